"""A source's own words, which may hold a table that is written with bars."""

import re
from collections.abc import Iterator
from itertools import groupby

from planexec.plan.document import Block, Span

_RULE = re.compile(r"[ \t|:]*+-[ \t|:-]*+")
_BAR = re.compile(r"(?<!\\)\|")


def quote_blocks(quote: str) -> Iterator[Block]:
    """Paragraphs and tables. Rows that may have lost their header are given a line each."""
    for has_bars, group in groupby(quote.splitlines(), lambda line: "|" in line):
        lines = [line.strip() for line in group]
        rows = [_cells(line) for line in lines if not _is_rule(line)]
        if not (has_bars and _is_table(lines)):
            if text := " ".join(" ".join(lines).split()):
                yield Block(kind="paragraph", spans=[Span(text=text)])
        elif len(rows) > 1 and _is_rule(lines[1]):
            width = max(map(len, rows))
            cells = [[[Span(text=c)] for c in row + [""] * (width - len(row))] for row in rows]
            yield Block(kind="table", cells=cells, numeric=[False] * width)
        elif rows:
            yield Block(kind="paragraph", spans=[Span(text=_in_lines(rows))])


def running_quote(quote: str) -> str:
    """To stand inside a sentence: on one line, but for the rows of a table."""
    return "\n".join(
        block.text or _in_lines([[cell[0].text for cell in row] for row in block.cells])
        for block in quote_blocks(quote)
    )


def _is_rule(line: str) -> bool:
    """A single dash is how a table shows an empty cell."""
    return bool(_RULE.fullmatch(line)) and " - " not in line


def _is_table(lines: list[str]) -> bool:
    return any(map(_is_rule, lines)) or all("|" in (line[0], line[-1]) for line in lines)


def _cells(line: str) -> list[str]:
    cells = _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line))
    return [" ".join(cell.replace(r"\|", "|").split()) for cell in cells]


def _in_lines(rows: list[list[str]]) -> str:
    """The semicolon keeps rows apart where a line break is not shown, as in Markdown."""
    return ";\n".join(" · ".join(cell or "–" for cell in row) for row in rows)
