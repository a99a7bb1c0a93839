"""A finished report, as it is stored, shown and exported. Field names are a stored format.

Every string here is plain text, except `Document.text`, which is Markdown.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Sourced = Literal["reference", "match", "row_count", "parameter", "task", "quote", "unverified"]
Standing = Literal["supported", "contradicted", "assumed"]
Language = Literal["en", "zh"]
BlockKind = Literal[
    "heading", "paragraph", "list", "item", "quote", "code", "rule", "table", "chart", "prose"
]


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Figure(_Stored):
    """A value in the report, and where it comes from."""

    id: str = ""
    """Stays the same while the report names the same cell, so a selection survives an edit."""
    text: str
    source: Sourced
    """`reference`: filled in from a cell. `match`: written as text, and equal to a cell.
    `quote`: written as text, and found in a fact's quote."""
    step: str | None = None
    row: int | None = None
    """Position in the step's result, from 0."""
    column: str | None = None
    """The cell's column, or the parameter's name."""
    label: str = ""
    """The source in words: "Revenue by region · North · revenue"."""
    value: str = ""
    """The source's value before any rounding."""
    note: str = ""
    """Why the figure is unverified."""


class Span(_Stored):
    """A run of text in one style."""

    text: str
    styles: tuple[Literal["strong", "em", "s", "code"], ...] = ()
    figure: str | None = None
    """The id of the figure that this text is."""
    broken: bool = False
    """Stands in for a reference that could not be resolved."""
    citation: int | None = None
    """The number of the citation that this text, such as "[2]", marks."""


class Citation(_Stored):
    """A fact that the report cites."""

    number: int
    step: str
    row: int
    fact: str
    quote: str
    source: str
    title: str = ""
    page: int | None = None
    published: str = ""
    retrieved: str = ""
    """Both in ISO form."""

    @property
    def place(self) -> tuple[str, int]:
        return self.step, self.row


class Claim(_Stored):
    """Something that the answer rests on."""

    text: str
    status: Standing
    citations: list[int] = []


class Finding(_Stored):
    """A claim as a model put it, before a report numbers its facts."""

    text: str
    status: Standing
    facts: list[tuple[str, int]] = []
    """Each as its step and row."""


class Weighing(_Stored):
    """How far the facts go towards an answer. Drafts of the same results share it."""

    findings: list[Finding] = []
    missing: list[str] = []
    unanswered: bool = False
    """No fact bears on the task, and there is no other result."""
    unchecked: str = ""
    """Why the claims could not be listed."""
    unread: int = 0
    """How many facts were too many to show to the model."""


class Block(_Stored):
    """A part of the report. `prose` holds words of a model that rest on no source."""

    kind: BlockKind
    spans: list[Span] = []
    """Of a heading, a paragraph or code."""
    children: list["Block"] = []
    """Of a list, an item, a quote or prose."""
    level: int = 0
    """Of a heading."""
    start: int | None = None
    """The first number of a numbered list."""
    cells: list[list[list[Span]]] = []
    """The rows of a table, or of a chart's data, header first."""
    numeric: list[bool] = []
    """Which columns align right."""
    step: str | None = None
    """The step whose result is placed here."""
    title: str = ""
    note: str = ""
    """What must be said beside it: rows left out, or that a model wrote it."""
    spec: str = ""
    data: list[dict[str, Any]] = []
    """A chart's spec and rows."""

    @property
    def text(self) -> str:
        """Its own, without that of its cells or children."""
        return "".join(span.text for span in self.spans)

    @property
    def bold(self) -> bool:
        return bool(self.spans) and all("strong" in span.styles for span in self.spans)

    @property
    def passages(self) -> list[list[Span]]:
        """Its own text and that of each cell."""
        return [self.spans, *(cell for row in self.cells for cell in row)]

    def figure_ids(self) -> Iterator[str]:
        """The figures in this block and those inside it, in reading order."""
        for spans in self.passages:
            yield from (span.figure for span in spans if span.figure)
        for child in self.children:
            yield from child.figure_ids()


class Document(_Stored):
    text: str = ""
    """The report as Markdown, with values filled in and unverified figures marked."""
    blocks: list[Block] = []
    figures: list[Figure] = []
    unverified: list[str] = []
    """Each figure without a source, as written, in reading order."""
    broken: list[str] = []
    """A sentence on each reference that could not be resolved."""
    citations: list[Citation] = []
    claims: list[Claim] = []
    missing: list[str] = []
    """Evidence that the answer needs and the facts lack."""
    weighing: Weighing | None = None
    strays: list[str] = []
    """What was given as a source and is not among the facts, as written. Never to be shown."""
    language: Language = "en"
    """Of the sentences that code adds."""


class Move(_Stored):
    """A figure before and after an edit."""

    label: str
    old: str
    new: str

    def __init__(self, label: str, old: str, new: str) -> None:
        super().__init__(**{"label": label, "old": old, "new": new})


def bullets(paragraphs: Iterable[Block]) -> Block:
    return Block(kind="list", children=[Block(kind="item", children=[p]) for p in paragraphs])


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block, in reading order."""
    for block in blocks:
        yield block
        yield from walk(block.children)
