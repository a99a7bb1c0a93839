"""Turns the JSON that a tool returned into a table."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

import pyarrow as pa

from planexec.sources.tool import ToolError

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d.*)?")


class Columns(dict[str, list[Any]]):
    """A result that is a table already."""


def as_table(tool: str, value: object) -> pa.Table:
    """A mapping is one row, a list is rows, and anything else is one cell named `value`."""
    try:
        columns = value if isinstance(value, Columns) else _columns(value)
        return pa.table({name: _array(cells) for name, cells in columns.items()})
    except (pa.ArrowException, ValueError, RecursionError) as error:
        raise ToolError(
            f"The tool {tool} returned something that is not a table: {error}"
        ) from None


def _columns(value: object) -> dict[str, list[Any]]:
    rows: list[Any] = value if isinstance(value, list) else [value]
    if not (any(rows) and all(isinstance(row, dict) for row in rows)):
        return {"value": rows}
    records = [_record(row) for row in rows]
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _record(row: dict[str, Any]) -> dict[str, Any]:
    """Nested values get columns of their own, unless that would give two the same name."""
    cells = list(_cells(row))
    return dict(cells) if len(dict(cells)) == len(cells) else row


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, cell in record.items():
        if cell and isinstance(cell, dict):
            yield from _cells(cell, f"{prefix}{name}_")
        else:
            yield prefix + name, cell


def _array(cells: list[Any]) -> pa.Array:
    known = [cell for cell in cells if cell is not None]
    kinds = set(map(type, known))
    if kinds == {str} and all(map(_MOMENT.fullmatch, known)):
        with suppress(ValueError):
            return _moments([cell and datetime.fromisoformat(cell) for cell in cells])
    if kinds and (kinds <= {int, float} or kinds == {bool}):
        # A number too long to store exactly is most likely an id, and is kept as text.
        with suppress(OverflowError, pa.ArrowInvalid):
            return pa.array(cells, from_pandas=True)
    texts = [
        cell if cell is None or isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
        for cell in cells
    ]
    return pa.array(texts, pa.string())


def _moments(cells: list[datetime | None]) -> pa.Array:
    known = [cell for cell in cells if cell]
    zoned = {cell.tzinfo is not None for cell in known}
    if len(zoned) > 1:
        raise ValueError("some times have a zone and some do not")
    if zoned == {False} and all(cell.time() == time() for cell in known):
        days: list[date | None] = [cell.date() if cell else None for cell in cells]
        return pa.array(days)
    return pa.array(cells)
