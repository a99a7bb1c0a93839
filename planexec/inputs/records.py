"""Formats that name their own columns: JSON, JSON Lines and Parquet."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from planexec.errors import Refused
from planexec.inputs.grid import Grid, as_cells
from planexec.inputs.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS, check_bytes, check_shape

_SPACE = re.compile(r"\s*")


def read_json(text: str) -> list[Grid]:
    try:
        values = list(_values(text))
        grids = _tables(values[0], None) if len(values) == 1 else []
        return grids or [_from_records(values, None)]
    except json.JSONDecodeError as error:
        near = " ".join(text[max(error.pos - 15, 0) : error.pos + 15].split())
        raise Refused(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}, near "
            f"“{near}”. Correct it there, or export it again."
        ) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise Refused(
            "It is nested too deeply, or a number is far too long. Export it as plain records."
        ) from None


def _values(text: str) -> Iterator[Any]:
    """One value, or one to a line. Fractions stay exact, and are told apart from text."""
    decoder = json.JSONDecoder(
        parse_float=Decimal,
        parse_constant=str,
        object_pairs_hook=_unique,
        strict=False,
    )
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise Refused(f"A record has the key “{key}” twice. Rename or remove one of them.")
    return record


def _tables(value: Any, name: str | None) -> list[Grid]:
    if isinstance(value, list):
        return [_from_records(value, name)] if value else []
    if not isinstance(value, dict) or not value:
        return []
    parts = list(value.values())
    names, rows = value.get("columns"), value.get("data")
    if _all(names, str) and _all(rows, list) and {len(row) for row in rows} == {len(names)}:  # type: ignore[union-attr,arg-type]
        return [_from_records([dict(zip(names, row, strict=True)) for row in rows], name)]  # type: ignore[union-attr,arg-type]
    nested = any(_all(part, dict) for part in parts)
    if (
        _all(parts, list)
        and not nested
        and len({len(part) for part in parts}) == 1
        and not _all(parts[0], list)
    ):
        records = [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
        return [_from_records(records, name)]
    grids = []
    for key, part in value.items():
        if isinstance(part, dict) or _all(part, dict) or _all(part, list):
            inner = isinstance(part, list) or any(_all(item, dict) for item in part.values())
            grids += _tables(part, f"{name}.{key}" if name else key) if inner else []
    if grids:
        if others := [key for key, part in value.items() if not isinstance(part, list | dict)]:
            grids[0].notes.append(f"Keys outside the table are left out: {', '.join(others[:20])}.")
        return grids
    if _all(parts, dict) and len(parts) > 1:
        if all(key.isdigit() for key in parts[0]):
            keys = dict.fromkeys(key for part in parts for key in part)
            return [
                _from_records([{n: part.get(k) for n, part in value.items()} for k in keys], name)
            ]
        return [_from_records([{"": key} | part for key, part in value.items()], name)]
    return []


def _all(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _from_records(records: list[Any], sheet: str | None) -> Grid:
    names = None
    if not _all(records, list):
        flat = [dict(_flatten(r if isinstance(r, dict) else {"value": r}, "")) for r in records]
        names = list(dict.fromkeys(key for record in flat for key in record))
        check_shape(len(flat), len(names), MAX_SHEET_CELLS)
        records = [[record.get(name) for name in names] for record in flat]
    exact = {n for row in records for n, value in enumerate(row) if isinstance(value, Decimal)}
    cells = as_cells([[_text(value) for value in row] for row in records])
    return Grid(cells, sheet=sheet, names=names, exact=frozenset(exact))


def _flatten(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _text(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=_scalar)
    return "" if value is None else str(value)


def _scalar(value: Any) -> float | str:
    return float(value) if isinstance(value, Decimal) else str(value)


def read_parquet(path: Path) -> Grid:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(path)
        check_shape(about.num_rows, about.num_columns)
        size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        check_bytes(size, MAX_FILE_BYTES, "unpacks to")
        # Text is read as a dictionary first: one long value repeated takes no room in the file.
        flat = [column.path for column in about.schema if column.path == column.name]
        data = pq.ParquetFile(path, read_dictionary=flat).read()
        check_bytes(sum(map(_text_size, data.columns)), MAX_FILE_BYTES, "unpacks to")
        notes: list[str] = []
        columns = [
            _plain(*pair, notes) for pair in zip(data.column_names, data.columns, strict=True)
        ]
    except (pa.ArrowException, OSError):
        raise Refused("It is a damaged or unusual Parquet file. Export it again.") from None
    cells = pa.table(columns, names=[str(n) for n in range(len(columns))])
    return Grid(cells, names=data.column_names, typed=True, notes=notes)


def _text_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _plain(name: str, column: pa.ChunkedArray, notes: list[str]) -> pa.ChunkedArray:
    """The column in one of the six types that a table may have."""
    kind, is_ = column.type, pa.types
    if is_.is_dictionary(kind):
        return _plain(name, column.cast(kind.value_type), notes)
    if is_.is_floating(kind) or (is_.is_decimal(kind) and kind.scale):
        # By way of text, 0.1 stays 0.1 instead of becoming 0.10000000149.
        column = column if kind == pa.float64() else column.cast(pa.string()).cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, column)
    if is_.is_timestamp(kind):
        if kind.tz:
            notes.append(f"“{name}”: times in the zone {kind.tz} are given in UTC.")
        return column.cast(pa.timestamp("us"), safe=False)
    if is_.is_boolean(kind) or is_.is_date(kind):
        return column if is_.is_boolean(kind) else column.cast(pa.date32())
    for target in [pa.int64()] * (is_.is_integer(kind) or is_.is_decimal(kind)) + [pa.string()]:
        try:
            if not is_.is_duration(kind):
                return column.cast(target)
        except pa.ArrowException:
            continue
    notes.append(f"“{name}”: values of type {kind} are read as text.")
    return pa.chunked_array(
        [[None if v is None else _text(v) for v in column.to_pylist()]], pa.string()
    )
