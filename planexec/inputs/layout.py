"""Finding the tables on a sheet, among its titles, notes and empty rows."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from planexec.errors import Refused
from planexec.inputs.grid import Grid, Rows, runs
from planexec.inputs.header import Shape, count_filled, find_head, is_labelled
from planexec.inputs.kinds import kind_of
from planexec.inputs.totals import TOTAL
from planexec.plan.reading import Reading

_LOOK = 200
"""How many rows at each end of a run are read closely."""
_MAX_RUNS = 2_000
NOTE = re.compile(
    r"(?i)^((data )?sources?|notes?|备?注|说明|(数据|资料)?来源|(制表|导出)\w*) ?[:：]"
    r"|^(generated|exported|printed|prepared) (on|by|at|from)\b|^end of (report|file|data)"
    r"|^([*†‡©]|# |---|===|```|共\d+)|^\(?\d+ (rows?|records?)\b"
)
_DETAIL = re.compile(r"(?i)^(report|generated|export|created|period|account|author|账[户号]|导出)")


@dataclass
class Span:
    """One table's place on a grid."""

    grid: Grid
    header: range
    first: int
    stop: int
    shape: Shape
    number: int = 1
    """Its number on its sheet."""
    start: int = 0
    end: int = 0
    """The rows from `start` to `end` that are not in the table are its titles and notes."""


def find_spans(sheet: Grid) -> list[Span]:
    spans = []
    for grid in _side_by_side(sheet):
        found = _without_details(_scan(grid))
        for span in found:
            span.end = len(grid.cells)
        for above, below in pairwise(found):
            # The line just above a header is its title; earlier ones are notes on the table before.
            lines = above.stop + np.flatnonzero(grid.fill[above.stop : below.header.start])
            is_title = len(lines) and not _is_prose(grid.row(int(lines[-1])))
            above.end = below.start = int(lines[-1]) if is_title else below.header.start
        spans += found
    return spans


def _side_by_side(grid: Grid) -> list[Grid]:
    """Split at empty columns, where the two sides repeat a header or cover different rows."""
    groups = runs(np.asarray(grid.filled.any(axis=1)))
    if len(groups) < 2 or any(stop - start < 2 for start, stop in groups):
        return [grid]
    extents, headers = set(), set()
    for start, stop in groups:
        rows = np.flatnonzero(grid.filled[start:stop].sum(axis=0) > 1)
        if len(rows) < 2 or len(rows) < (rows[-1] - rows[0]) * 0.8:
            return [grid]
        extents.add((rows[0], rows[-1]))
        headers.add(grid.row(int(rows[0]))[start])
    if len(extents) == 1 and len(headers) == len(groups):
        return [grid]
    return [
        replace(
            grid,
            cells=grid.cells.select(range(start, stop)),
            fields=None,
            top=grid.top and grid.top[start:stop],
            exact=frozenset(n - start for n in grid.exact),
        )
        for start, stop in groups
    ]


def _blocks(grid: Grid) -> list[tuple[int, int]]:
    """Runs of rows, cut at empty rows and wherever a title is followed by a new header."""
    found = runs(grid.fill > 0)
    if len(found) > _MAX_RUNS:  # Empty rows this common are spacing, and separate nothing.
        return [(found[0][0], found[-1][1])]
    blocks = []
    titles = np.flatnonzero((grid.fill[1:-1] == 1) & (grid.fill[:-2] > 1) & (grid.fill[2:] > 1)) + 1
    for start, stop in found:
        for title in titles[(titles > start + 1) & (titles < stop - 2)][:50].tolist():
            above = grid.rows(max(start, title - 20), title)
            below = grid.rows(title + 1, min(stop, title + 4))
            shape = Shape.of(above)
            if (
                shape.fits(above[-1])
                and not shape.fits(below[0])
                and Shape.of(below).is_names(below[0])
            ):
                blocks.append((start, title))
                start = title
        blocks.append((start, stop))
    return blocks


def _scan(grid: Grid) -> list[Span]:
    spans: list[Span] = []
    is_wide = np.count_nonzero(grid.fill > 1) > 0
    for start, stop in _blocks(grid):
        rows = grid.rows(start, min(stop, start + _LOOK))
        last = spans[-1] if spans else None
        shape = Shape.of(rows)
        head = find_head(rows, shape)
        if last and _continues(last, rows, shape, bool(head.names), start):
            if last.first == last.stop:
                last.shape = replace(shape, used=shape.used | last.shape.used)
            last.stop = _stop(grid, start, stop, last.shape)
        elif shape.fill > 1 or not is_wide or _is_list(rows, shape):
            header = range(start + head.names.start, start + head.names.stop)
            first = start + head.first
            spans.append(Span(grid, header, first, _stop(grid, first, stop, shape), shape))
    return spans


def _is_list(rows: Rows, shape: Shape) -> bool:
    """Whether a lone column, on a sheet with wider tables, is a table and not lines of text."""
    return len(rows) > (3 if shape.typed else 30)


def _continues(last: Span, rows: Rows, own: Shape, has_header: bool, start: int) -> bool:
    """Whether rows after a gap belong to the table before it."""
    shape, grid = last.shape, last.grid
    wide = [row for row in rows if count_filled(row) > 1]
    if last.first == last.stop:  # So far only a header, or a title taken for one.
        if own.fill == 1:
            return shape.fill == 1 and not (
                has_header and len(rows) > 1 and _is_title(grid.row(last.header.start), own)
            )
        return (
            not (has_header and own.typed)
            and len(own.used - shape.used) <= (shape.fill > 2)
            and shape.fill > 1
        )
    if shape.fill == 1:
        return not wide and not _is_prose(rows[0]) and not (own.typed and has_header)
    if not wide:
        return any(shape.fits(row) for row in rows)
    titled = bool(grid.fill[last.stop : start].any()) or count_filled(rows[0]) == 1
    if last.header and wide[0] == grid.row(last.header[-1]):
        return not titled
    if any(TOTAL.search(cell) for cell in wide[0]) and shape.fits(wide[0]) and len(wide) < 3:
        return True
    if own.typed and has_header:
        return False
    outside = own.used - shape.used
    if not shape.typed:
        return not outside and not titled and not own.typed and own.fill > shape.fill * 0.6
    if len(wide) > 6:
        return sum(shape.fits(row) > shape.clashes(row) for row in wide) > len(wide) / 2
    fitting = [count_filled(row) for row in wide if shape.fits(row) and not shape.clashes(row)]
    if outside and last.header and not all(grid.row(last.header[-1])[n] for n in outside):
        return False
    if len(fitting) == len(wide):
        return max(fitting) >= shape.fill / 2 and not any(map(is_labelled, wide))
    mostly_fit = all(shape.fits(row) > shape.clashes(row) for row in wide)
    return max(map(count_filled, wide) if mostly_fit else fitting, default=0) >= shape.fill


def _is_title(row: list[str], below: Shape) -> bool:
    return bool(below.typed) or len(" ".join(row).split()) > 1


def _is_prose(row: list[str]) -> bool:
    text = " ".join(cell for cell in row if cell)
    return (
        bool(NOTE.search(text)) or len(text) > 100 or (text.count(" ") > 4 and text.endswith("."))
    )


def _stop(grid: Grid, first: int, stop: int, shape: Shape) -> int:
    """Where the data ends. A thin last row is a note only if something shows that it is one."""
    base = max(first, stop - _LOOK)
    rows = grid.rows(base, stop)
    cut = len(rows)
    while cut and not shape.fits(row := rows[cut - 1]):
        if count_filled(row) > max(1, shape.fill / 2) and not is_labelled(row):
            break
        cut -= 1
    if shape.fill == 1:
        marked = [bool(NOTE.search("".join(row))) for row in rows]
        return stop - 1 if marked[-1:] == [True] and sum(marked) == 1 and len(rows) > 1 else stop
    longest = max((len(cell) for row in rows[:cut] for cell in row), default=0)
    for index, row in enumerate(rows[cut:], cut):
        text = next((cell for cell in row if cell), "")
        if NOTE.search(text) or is_labelled(row):
            return base + index
        if shape.clashes(row) or (
            len(text) > 2 * longest and re.search(r"[:：，。]|( .+){3}", text)
        ):
            return base + cut
    return stop


def _without_details(spans: list[Span]) -> list[Span]:
    """Drop what only looks like a table: a stray line, or export details beside a real table."""
    widest = max((span.shape.fill for span in spans if span.stop > span.first), default=0)
    kept = [span for span in spans if not _is_details(span, widest, span is spans[0])]
    by_size = sorted(spans, key=lambda span: span.shape.fill * (span.stop - span.header.start))
    return kept or by_size[-1:]


def _is_details(span: Span, widest: int, is_first: bool) -> bool:
    count = span.stop - span.header.start
    if count == 1 or span.first == span.stop:
        return True
    if count > 20 or span.shape.fill > 4:
        return False
    rows = span.grid.rows(span.header.start, span.stop)
    pairs = [[cell for cell in row if cell] for row in rows if any(row)]
    if sum(map(is_labelled, rows)) > count / 2:
        return True
    if span.shape.fill != 2:
        return False
    kinds = {kind_of(pair[1]) for pair in pairs[len(span.header) :] if len(pair) > 1} - {"missing"}
    if (
        is_first
        and count < 7
        and kinds != {"number"}
        and any(_DETAIL.match(p[0]) for p in pairs[1:])
    ):
        return True
    return widest > 2 and len(kinds) > 1 and not (span.header and span.shape.typed and count > 6)


def corrected(spans: list[Span], span: Span, reading: Reading) -> list[Span]:
    """The sheet's tables once the analyst's rows are applied to one. It absorbs any it overlaps."""
    grid, height = span.grid, len(span.grid.cells)
    top = reading.header_row - 1 if reading.header_row else span.header.start
    count = reading.header_rows or (1 if reading.header_row else len(span.header))
    header = range(top, top if reading.header_row == 0 else top + count)
    first = span.first if header == span.header and not reading.header_rows else header.stop
    stop = min(reading.last_row or (span.stop if span.stop > first else height), height)
    if header.stop > height:
        raise Refused(
            f"It has {height:,} rows, so row {header.stop:,} is no header. Choose an earlier one."
        )
    if stop < first:
        raise Refused(
            f"The last row, {stop:,}, is above the data. Choose row {first + 1:,} or later."
        )
    shape = Shape.of(grid.rows(first, min(stop, first + _LOOK)))
    fixed = Span(
        grid, header, first, stop, shape, span.number, min(span.start, top), max(span.end, stop)
    )
    kept = []
    for other in spans:
        if other is span:
            kept.append(fixed)
        elif other.grid is not grid or other.stop <= top or other.header.start >= stop:
            kept.append(other)
        else:
            fixed.start, fixed.end = min(fixed.start, other.start), max(fixed.end, other.end)
    return kept
