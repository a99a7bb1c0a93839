"""Files of one shape as one block, so that types are settled over all of them together."""

from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa

from planexec.errors import Refused
from planexec.inputs.block import Block
from planexec.inputs.convert import SOURCE
from planexec.inputs.limits import check_shape


def stacked(files: list[str], blocks: list[Block]) -> Block:
    """Columns are matched by name, in any order and letter case."""
    first = blocks[0]
    names = {name.casefold(): name for name in first.data.column_names}
    if SOURCE in names:
        raise Refused(
            f"{files[0]} already has a column called {SOURCE}. Rename it to stack these files."
        )
    parts, exact = [], set()
    for file, block in zip(files, blocks, strict=True):
        own = {name.casefold(): name for name in block.data.column_names}
        if own.keys() != names.keys():
            lacks = [f"lacks “{names[key]}”" for key in names if key not in own]
            adds = [f"has “{own[key]}”" for key in own if key not in names]
            raise Refused(
                f"{file} does not have the same columns as {files[0]}: "
                f"it {', '.join(lacks[:5] + adds[:5])}. "
                "Correct that file, or add it as an input of its own."
            )
        parts.append(
            block.data.select([own[key] for key in names]).rename_columns(list(names.values()))
        )
        exact |= {names[name.casefold()] for name in block.exact}
        exact |= {field.name for field in parts[-1].schema if field.type == pa.float64()}
    check_shape(sum(map(len, parts)), len(names))
    is_alike = all(part.schema == parts[0].schema for part in parts)
    typed = is_alike and all(block.grid.typed for block in blocks)
    if not is_alike or (not typed and any(block.grid.typed for block in blocks)):
        parts = [
            pa.table([c.cast(pa.string()).fill_null("") for c in p.columns], p.column_names)
            for p in parts
        ]

    separators = {block.grid.separator for block in blocks}
    grid = replace(
        first.grid, typed=typed, separator=separators.pop() if len(separators) == 1 else None
    )
    result = Block(
        pa.concat_tables(parts),
        np.concatenate([b.rows for b in blocks]),
        grid,
        exact,
        first.number,
        first.title,
    )
    result.sources = list(zip(accumulate(map(len, parts), initial=0), files, strict=False))
    result.notes = [
        f"Files stacked: {len(files):,}. The column {SOURCE} names the file of each row."
    ]
    holders: dict[str, list[str]] = {}
    for file, block in zip(files, blocks, strict=True):
        for note in block.notes:
            holders.setdefault(note, []).append(file)
        result.set_aside += [row.model_copy(update={"file": file}) for row in block.set_aside]
        result.set_aside_count += block.set_aside_count
        asked = {doubt.id for doubt in result.doubts}
        result.doubts += [
            doubt.model_copy(update={"question": f"{file}: {doubt.question}"})
            for doubt in block.doubts
            if doubt.id not in asked
        ]
    for note, found in holders.items():
        others = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
        result.notes.append(note if len(found) == len(files) else f"{found[0]}{others}: {note}")
    return result
