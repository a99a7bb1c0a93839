"""Cutting one table out of its sheet, with an account of every row that is left behind."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.block import MAX_LISTED, Block, line
from planexec.inputs.cells import shorten
from planexec.inputs.grid import Grid, mask
from planexec.inputs.header import Shape, join_names, tidy_name
from planexec.inputs.layout import NOTE, Span
from planexec.inputs.names import column_names
from planexec.inputs.totals import find_totals
from planexec.plan.reading import Reading, SetAside

_NO_TITLE = re.compile(r"^sep=|[：；。]|^\d+\.|^[\W\d]*$")


def whole(grid: Grid, number: int) -> Block:
    """A grid whose format names its columns."""
    names, notes = column_names([tidy_name(name) for name in grid.names or []])
    data = grid.cells.select(range(len(names))).rename_columns(names)
    exact = {names[n] for n in grid.exact}
    return Block(
        data,
        np.arange(1, len(data) + 1, dtype=np.int32),
        grid,
        exact,
        number,
        notes=grid.notes + notes,
    )


def cut(span: Span, reading: Reading) -> Block:
    grid, body = span.grid, slice(span.first, span.stop)
    header = grid.rows(span.header.start, span.header.stop)
    given = join_names(header) if header else [""] * grid.cells.num_columns
    notes = [*grid.notes, _header_note(span.header)]
    if _has_row_names(span, given):
        given = ["", *given[:-1]]
        notes.append("The header is one name short, so the first column is read as row labels.")
    used = [n for n, name in enumerate(given) if name or grid.filled[n, body].any()]
    names, renamed = column_names([given[n] for n in used])
    block = Block(
        grid.cells.select(used).rename_columns(names)[body],
        np.arange(span.first + 1, span.stop + 1, dtype=np.int32),
        grid,
        {name for n, name in zip(used, names, strict=True) if n in grid.exact},
        span.number,
        notes=notes + (renamed if header else []),
    )
    _list_surroundings(block, span)
    filled = grid.fill[body] > 0
    if not filled.all():
        block.notes.append(f"Empty rows are skipped: {np.count_nonzero(~filled):,}.")
        block.keep(filled)
    _drop_text_lines(block, span)
    _check_widths(
        block, span, reading, [name for n, name in zip(used, names, strict=True) if not given[n]]
    )
    if not reading.keep_totals:
        _drop_totals(block, dict(zip(used, names, strict=True)), span.shape, reading)
    return block


def _header_note(header: range) -> str:
    if not header:
        return "There is no header row, so the columns are named column_1, column_2 and so on."
    if len(header) == 1:
        return f"The header is row {header.stop:,}."
    return f"The header is rows {header.start + 1:,} to {header.stop:,}, joined."


def _has_row_names(span: Span, names: list[str]) -> bool:
    """R writes no name over its row numbers, so that every name sits one place too far left."""
    if (
        not span.header
        or span.grid.fields is None
        or span.grid.fields[span.header[-1]] != len(names) - 1
    ):
        return False
    rows = span.grid.rows(span.first, min(span.stop, span.first + 20))
    return len(rows) > 1 and all(row[0] == str(n) and row[-1] for n, row in enumerate(rows, 1))


def _list_surroundings(block: Block, span: Span) -> None:
    grid, titles = span.grid, []
    for start, stop, reason in (
        (span.start, span.header.start, "above the table"),
        (span.header.stop, span.first, "units or a second header"),
        (span.stop, span.end, "below the table"),
    ):
        rows = start + np.flatnonzero(grid.fill[start:stop])
        block.set_aside_count += len(rows)
        for row in rows[: MAX_LISTED // 3].tolist():
            text = line(grid.row(row))
            block.set_aside.append(SetAside(row=row + 1, reason=reason, text=text))
            is_title = row < span.header.start and grid.fill[row] == 1 and len(text) <= 120
            if is_title and not (NOTE.search(text) or _NO_TITLE.search(text)):
                titles.append((row, text))
    if titles:
        # A short preamble ends with this table's own heading; a long one starts with its title.
        block.title = titles[-1 if len(titles) <= 2 and titles[-1][0] - titles[0][0] > 1 else 0][1]
    block.title = grid.title or block.title


def _drop_text_lines(block: Block, span: Span) -> None:
    """Comments, page headings and repeats of the header among the rows."""
    grid, shape, reasons = span.grid, span.shape, {}
    body = slice(span.first, span.stop)
    has_thin = shape.fill > 1 and (grid.fill[body] == 1).any()
    if not has_thin and not _is_all_text(grid):
        return
    indexes = block.rows - 1
    if has_thin:
        thin = np.flatnonzero(grid.fill[indexes] == 1)
        for row in thin.tolist() if len(thin) <= max(min(len(indexes) // 3, 5_000), 2) else []:
            if grid.fields is not None and 1 < grid.fields[indexes[row]] < shape.fill:
                continue  # A heading has no separators, or all of them; this is a broken record.
            cells = grid.row(int(indexes[row]))
            is_comment = "".join(cells).startswith(("# ", "```", "---"))
            if is_comment or (shape.fill > 2 and cells[min(shape.used)] and shape.clashes(cells)):
                reasons[row] = "a line of text among the rows"
    if span.header and len(indexes) and _is_all_text(grid) and (shape.fill > 1 or shape.typed):
        same = np.ones(len(indexes), bool)
        for column in grid.cells.columns:
            if same.any():
                # A second file pasted on may begin with its byte-order mark.
                name = column[span.header[-1]].as_py()
                found = mask(pc.ends_with(column, name) if name else pc.equal(column, ""))
                same &= found[body] if len(indexes) == span.stop - span.first else found[indexes]
        header = grid.row(span.header[-1])
        again = (
            row for row in np.flatnonzero(same).tolist() if grid.row(int(indexes[row])) == header
        )
        reasons |= dict.fromkeys(again, "the header again")
    block.drop(reasons)


def _is_all_text(grid: Grid) -> bool:
    return all(kind == pa.string() for kind in grid.cells.schema.types)


def _check_widths(block: Block, span: Span, reading: Reading, unnamed: list[str]) -> None:
    """A line with a field too many or too few may have its values in the wrong columns."""
    grid = span.grid
    if grid.fields is None or not span.header or not len(block.rows):
        return
    width, indexes = int(grid.fields[span.header.start : span.header.stop].max()), block.rows - 1
    named = int(np.flatnonzero(grid.filled[:, span.header[-1]]).max(initial=0)) + 1
    short = np.flatnonzero((grid.fields < named)[indexes])
    if len(short):
        block.notes.append(
            f"Rows with fewer values than the header have their last columns read as missing: "
            f"{len(short):,}, such as {block.place(short[0])}."
        )
    long = np.asarray(grid.filled[width:].any(axis=0))[indexes]
    if not long.any() or (long.all() and _has_row_names(span, [""] * grid.cells.num_columns)):
        return
    rows = np.flatnonzero(long)
    if reading.long_rows == "drop":
        block.list_aside(rows, "more values than the header has names")
        block.keep(~long)
        empty = [n for n in unnamed if not pc.any(pc.not_equal(block.data[n], "")).as_py()]
        block.data = block.data.drop_columns(empty)
    elif reading.long_rows is None:
        block.ask(
            "long_rows",
            f"Should rows with more values than the header has names ({len(rows):,}) count? "
            f"In {block.place(rows[0])}, “{shorten(block.text(rows[0]))}”, a separator inside "
            "a value may have pushed the rest into the wrong columns.",
            "Keep them as they are, with the extra values in a column of their own.",
            "Set them aside.",
        )


def _drop_totals(block: Block, names: dict[int, str], shape: Shape, reading: Reading) -> None:
    columns = {n: block.cells[name] for n, name in names.items() if name in block.cells}
    found = find_totals(columns, len(block.rows), shape)
    if found.kept is not None:
        block.notes.append(
            f"“{shorten(block.text(found.kept))}” in {block.place(found.kept)} is kept as data: "
            "it is not the sum of the other rows."
        )
    if found.unmatched is not None and reading.unmatched_total == "drop":
        found.certain[found.unmatched] = "a total, as you said"
    elif found.unmatched is not None and reading.unmatched_total is None:
        block.ask(
            "unmatched_total",
            f"Is {block.place(found.unmatched)}, “{shorten(block.text(found.unmatched))}”, data? "
            "It is labelled as a total, but is not the sum of the rows above it.",
            "It is data: keep it.",
            "It is a total: set it aside.",
        )
    block.drop(found.certain)
