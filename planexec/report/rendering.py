"""From a template and results to a document."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from planexec.errors import Refused
from planexec.plan.document import Block, Document, Figure, Span
from planexec.plan.references import Malformed, Reference, quote_name, split_template
from planexec.report import draft
from planexec.report.evidence import FROM_A_MODEL, Evidence
from planexec.report.markdown import escape, to_markdown
from planexec.report.placing import Prose, Table, Value, resolve
from planexec.report.results import Result, Source, open_results
from planexec.report.tracing import Tracer, text_to_trace

MAX_TEMPLATE = 200_000
MAX_REFERENCES = 5000
MAX_PLACED = 100
NOT_AVAILABLE = "[not available]"


def render(
    template: str,
    sources: Mapping[str, Source],
    parameters: Mapping[str, object],
    task: str,
    partial: bool = False,
) -> Document:
    """Fill in the references and trace every figure.

    A reference that cannot be resolved is listed in `broken`. Only a template past the size
    limits is refused.
    """
    if len(template) > MAX_TEMPLATE or template.count("{{") > MAX_REFERENCES:
        raise Refused(
            f"A report has at most {MAX_TEMPLATE:,} characters and {MAX_REFERENCES:,} references. "
            "Place whole tables with {{ step }} instead of listing their cells."
        )
    filler = _Filler(open_results(sources), parameters)
    parts = split_template(draft.clean(template), partial)
    slotted = "".join(part if isinstance(part, str) else filler.slot(part) for part in parts)
    blocks = filler.fill(draft.parse(slotted))
    evidence = Evidence(filler.results, parameters, task, text_to_trace(blocks))
    for figure_id, value in filler.values.items():
        figure = filler.figures[figure_id]
        if figure.step and evidence.is_from_prose(figure.step, figure.column or "", value):
            figure.source, figure.note = "unverified", FROM_A_MODEL
    Tracer(evidence, filler.enter).trace(blocks)
    figures = [filler.figures[name] for block in blocks for name in block.figure_ids()]
    unverified = {figure.id: figure.text for figure in figures if figure.source == "unverified"}
    return Document(
        text=to_markdown(blocks, unverified),
        blocks=blocks,
        figures=figures,
        unverified=list(unverified.values()),
        broken=list(dict.fromkeys(filler.broken)),
    )


def plain_template(names_and_titles: Sequence[tuple[str, str]]) -> str:
    """A report that shows these steps' results as they are."""
    return "\n\n".join(
        f"## {escape(' '.join((title or name).split()))}\n\n{{{{ {quote_name(name)} }}}}"
        for name, title in names_and_titles
    )


class _Filler:
    """Puts what references stand for into the blocks, and keeps the register of figures."""

    def __init__(self, results: Mapping[str, Result], parameters: Mapping[str, object]) -> None:
        self.results = results
        self.parameters = parameters
        self.figures: dict[str, Figure] = {}
        self.values: dict[str, object] = {}
        """The cell behind each figure that was filled in."""
        self.broken: list[str] = []
        self._slots: list[Value | Table | Prose | None] = []
        self._uses: Counter[str] = Counter()

    def slot(self, part: Reference | Malformed) -> str:
        self._slots.append(self._resolve(part))
        return chr(draft.FIRST_SLOT + len(self._slots) - 1)

    def _resolve(self, part: Reference | Malformed) -> Value | Table | Prose | None:
        if isinstance(part, Malformed):
            self.broken.append(part.problem)
            return None
        try:
            found = resolve(part, self.results, self.parameters)
            if isinstance(found, Value):
                return found
            if sum(isinstance(slot, Table | Prose) for slot in self._slots) < MAX_PLACED:
                return found
            raise Refused(f"A report places at most {MAX_PLACED} whole results.")
        except Refused as error:
            self.broken.append(f"{part.written} is not available. {error}")
            return None

    def enter(self, figure: Figure) -> str:
        """Register a figure and return its id."""
        place = f"{figure.source}/{figure.step or ''}/{figure.row}/{figure.column or ''}"
        self._uses[place] += 1
        entered = figure.model_copy(update={"id": f"{place}#{self._uses[place]}"})
        self.figures[entered.id] = entered
        return entered.id

    def fill(self, blocks: Sequence[Block]) -> list[Block]:
        filled: list[Block] = []
        for block in blocks:
            if block.kind == "paragraph":
                filled += self._paragraphs(block)
                continue
            below: list[Block] = []
            block.children = self.fill(block.children)
            block.spans = self._inline(block.spans, below)
            block.cells = [[self._inline(cell, below) for cell in row] for row in block.cells]
            filled += [block, *below]
        return filled

    def _paragraphs(self, block: Block) -> list[Block]:
        """A whole result cuts its paragraph in two."""
        blocks = [Block(kind="paragraph")]
        for piece in self._pieces(block.spans):
            if isinstance(piece, Span):
                blocks[-1].spans.append(piece)
            else:
                blocks += [piece, Block(kind="paragraph")]
        for part in blocks:
            if part.spans:
                part.spans[0].text = part.spans[0].text.lstrip()
                part.spans[-1].text = part.spans[-1].text.rstrip()
        return [part for part in blocks if part.kind != "paragraph" or _says_something(part)]

    def _inline(self, spans: Sequence[Span], below: list[Block]) -> list[Span]:
        pieces = self._pieces(spans)
        below += [piece for piece in pieces if isinstance(piece, Block)]
        return [piece for piece in pieces if isinstance(piece, Span)]

    def _pieces(self, spans: Sequence[Span]) -> list[Span | Block]:
        pieces: list[Span | Block] = []
        for span in spans:
            for at, text in enumerate(draft.SLOT.split(span.text)):
                if at % 2:
                    pieces.append(self._place(self._slots[ord(text) - draft.FIRST_SLOT], span))
                elif text:
                    pieces.append(Span(text=text, styles=span.styles))
        return pieces

    def _place(self, slot: Value | Table | Prose | None, around: Span) -> Span | Block:
        if slot is None:
            return Span(text=NOT_AVAILABLE, styles=around.styles, broken=True)
        if isinstance(slot, Value):
            return self._span(slot).model_copy(update={"styles": around.styles})
        if isinstance(slot, Prose):
            return Block(
                kind="prose",
                step=slot.step,
                title=slot.title,
                note="Written by a model",
                children=draft.parse(slot.text),
            )
        slot.block.cells = [
            [[Span(text=name)] for name in slot.header],
            *([[self._span(cell)] for cell in row] for row in slot.rows),
        ]
        return slot.block

    def _span(self, value: Value) -> Span:
        figure_id = self.enter(value.figure)
        self.values[figure_id] = value.raw
        return Span(text=value.figure.text, figure=figure_id)


def _says_something(block: Block) -> bool:
    """False for the full stop that is left over after a placed table."""
    return any(span.figure or re.search(r"[^\s.。,，;；]", span.text) for span in block.spans)
