"""Blocks made from plain text, which is first made fit to print."""

from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width

from planexec.plan.document import Block, Span

MARK = "unverified"
"""The `figure` of a span that marks the one before it."""
WARNING = "warning"
"""The `title` of a quote that must stand out."""
SHORT_ROWS = 14
"""A table with fewer is kept on one page."""
# XML cannot hold these, and a terminal would obey them.
UNPRINTABLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | {
    0x0D: None,
    0xFFFE: 0xFFFD,
    0xFFFF: 0xFFFD,
}


def printable(text: str) -> str:
    return text.translate(UNPRINTABLE)


def letters(text: str) -> int:
    """Its width, in which a Chinese character counts twice."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def heading(text: str, level: int = 2) -> Block:
    return Block(kind="heading", level=level, spans=[_line(text)])


def paragraph(*parts: str | Span) -> Block:
    spans = [Span(text=printable(part)) if isinstance(part, str) else part for part in parts]
    return Block(kind="paragraph", spans=spans)


def code(text: str) -> Span:
    return Span(text=text, styles=("code",))


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[int] = ()
) -> Block:
    cells = [[[_line(cell)] for cell in row] for row in (header, *rows)]
    return Block(kind="table", cells=cells, numeric=[n in numeric for n in range(len(header))])


def _line(text: str) -> Span:
    return Span(text=" ".join(printable(text).split()))
