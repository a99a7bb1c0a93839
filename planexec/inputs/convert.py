"""From a block of cells to a typed table and its profile."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from planexec.inputs.block import MAX_LISTED, Block
from planexec.inputs.cells import Cells, shorten
from planexec.inputs.columns import Column, Habits
from planexec.inputs.grid import each
from planexec.inputs.repeats import count_duplicates, find_repeats
from planexec.inputs.summary import Keys, keys_of, mix, summarise
from planexec.plan.reading import ColumnProfile, ColumnReading, Profile, Reading

SOURCE = "source_file"
_AS_FOUND = ColumnReading()


@dataclass(frozen=True)
class Table:
    data: pa.Table
    profile: Profile


def survey(block: Block, reading: Reading, habits: Habits) -> dict[str, Column]:
    """The columns that need converting. What they show is added to `habits`."""
    if block.grid.typed:
        asked = [
            name
            for name in block.data.column_names
            if reading.columns.get(name, _AS_FOUND) != _AS_FOUND
        ]
        texts = {name: block.data[name].cast(pa.string()).fill_null("") for name in asked}
        cells = {name: Cells.of(text, name, block.place) for name, text in texts.items()}
    else:
        cells = {name: c for name, c in block.cells.items() if c.values.type == pa.string()}
        if pa.float64() in block.data.schema.types:
            habits.marks.add("point")

    def look(name: str) -> Column:
        exact = block.grid.typed or name in block.exact
        return Column(cells[name], reading.columns.get(name, _AS_FOUND), exact, habits)

    return dict(zip(cells, each(look, cells, len(block.rows)), strict=True))


def finish(
    block: Block, columns: dict[str, Column], reading: Reading, name: str, file: str
) -> Table:
    labels = block.data.column_names
    done = each(lambda label: _convert(label, columns.get(label), block), labels, len(block.rows))
    data = pa.table([part.values for part in done], names=labels)
    profiles = [part.profile for part in done]
    for column in columns.values():
        block.notes += column.cells.notes
        block.doubts += [column.doubt] if column.doubt else []

    duplicates, copies = 0, []
    if all(profile.distinct < len(data) for profile in profiles):  # Else an id tells rows apart.
        row_keys = np.zeros(len(data), np.uint64)
        for part in done:
            mix(row_keys, part.keys())
        duplicates = count_duplicates(row_keys)
        if duplicates >= 3 and data.num_columns > 1 and reading.repeats != "keep":
            copies = _settle_repeats(block, data, row_keys, reading)
    if block.sources:
        starts, files = zip(*block.sources, strict=True)
        origin = pa.array(files).take(np.repeat(range(len(files)), np.diff([*starts, len(data)])))
        data = data.append_column(SOURCE, origin)
        profiles.append(summarise(SOURCE, origin))
    if len(copies):
        data = data.take(np.delete(np.arange(len(data)), copies))
        duplicates = count_duplicates(np.delete(row_keys, copies))
        profiles = [summarise(label, data[label]) for label in data.column_names]
    if unknown := sorted(set(reading.columns) - set(data.column_names)):
        block.notes.append(
            f"Corrections are not used for these absent columns: {', '.join(unknown)}."
        )

    profile = Profile(
        name=name,
        file=file,
        sheet=block.grid.sheet,
        table=block.number,
        title=block.title,
        row_count=len(data),
        columns=tuple(profiles),
        duplicates=duplicates,
        notes=tuple(block.notes + _aside_note(block)),
        set_aside=tuple(
            sorted(block.set_aside[: MAX_LISTED + 10], key=lambda row: (row.file or "", row.row))
        ),
        set_aside_count=block.set_aside_count,
        doubts=tuple(block.doubts),
    )
    return Table(data, profile)


@dataclass
class _Converted:
    values: Any
    profile: ColumnProfile
    keys: Callable[[], Keys]
    """Each row's key, made only if rows need comparing."""


def _convert(label: str, column: Column | None, block: Block) -> _Converted:
    values = column.convert() if column else block.data[label]
    if column is None or column.cells.codes is None:
        return _Converted(values, summarise(label, values), lambda: keys_of(values))
    cells = column.cells
    weights = np.zeros(len(values), np.int64)
    for chunk in cells.codes.chunks:  # np.bincount would first copy them all at twice the size.
        np.add.at(weights, chunk.to_numpy(), 1)
    is_unchanged = values is cells.values and not cells.trimmed.any() and not values.null_count
    spread = cells.raw if is_unchanged else cells.spread(values)
    return _Converted(
        spread, summarise(label, values, weights), lambda: cells.spread(keys_of(values))
    )


def _settle_repeats(block: Block, data: pa.Table, keys: Any, reading: Reading) -> Any:
    """The rows to drop. Unless the analyst said to, there are none, and a question instead."""
    found = find_repeats(data, keys)
    if found is None:
        return []
    if reading.repeats == "drop":
        block.list_aside(found.rows, "imported twice")
        return found.rows
    count, first = len(found.rows), int(found.rows[0])
    block.ask(
        "repeats",
        f"{found.what} looks imported twice: {count:,} rows repeat others exactly, as "
        f"{block.place(first)} (“{shorten(block.text(first))}”) repeats "
        f"{block.place(found.original)}. Should the repeats count?",
        f"They are real: keep all {len(data):,} rows.",
        f"They are copies: set {count:,} aside, which leaves {len(data) - count:,} rows.",
    )
    return []


def _aside_note(block: Block) -> list[str]:
    if not block.set_aside_count:
        return []
    counts = Counter(row.reason for row in block.set_aside)
    firsts = {row.reason: row for row in reversed(block.set_aside)}
    parts = [
        f"row {firsts[reason].row:,}, “{shorten(firsts[reason].text, 60)}”"
        f"{', and others' * (count > 1)} ({reason})"
        for reason, count in list(counts.items())[:8]
    ]
    return [f"Rows set aside: {block.set_aside_count:,}. They are {'; '.join(parts)}."]
