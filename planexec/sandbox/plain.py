"""Gives every result the same few column types, whichever language made it."""

import json

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from planexec.sandbox.outcome import CodeError

SECONDS_A_DAY = 86_400


def plain_table(table: pa.Table) -> pa.Table:
    """Only int64, float64, string, bool, date32 and timestamp[us], under distinct names."""
    return pa.table([_plain(column) for column in table.columns], _distinct(table.column_names))


def _distinct(names: list[str]) -> list[str]:
    # SQL ignores case, so `Total` and `total` could not both be read by a later step.
    given = {name.casefold() for name in names}
    chosen: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        stem = candidate = name if name.strip() else f"column_{position}"
        count = 1
        while (key := candidate.casefold()) in chosen or (candidate != name and key in given):
            count += 1
            candidate = f"{stem}_{count}"
        chosen[key] = candidate
    return list(chosen.values())


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if types.is_boolean(kind):
        return column
    if types.is_integer(kind) or (types.is_decimal(kind) and kind.scale == 0):
        try:
            return column.cast(pa.int64())
        except pa.ArrowInvalid:
            return column.cast(pa.float64(), safe=False)
    if types.is_decimal(kind) or types.is_float32(kind):
        # Through text, because the direct cast turns 0.1 into 0.10000000149.
        return _plain(column.cast(pa.string()).cast(pa.float64()))
    if types.is_floating(kind):
        column = column.cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, column)
    if types.is_date(kind):
        return _on_the_calendar(column.cast(pa.date32(), safe=False))
    if types.is_timestamp(kind):
        local = pc.local_timestamp(column) if kind.tz else column
        return _on_the_calendar(local.cast(pa.timestamp("us"), safe=False))
    if types.is_duration(kind):
        ticks = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        return pc.divide(_plain(column.cast(pa.int64())).cast("f8", False), ticks * SECONDS_A_DAY)
    if types.is_interval(kind):
        return pa.chunked_array([[_days(span) for span in column.to_pylist()]], pa.float64())
    if kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return column.cast(pa.string())
    return pa.chunked_array([[_text(value) for value in column.to_pylist()]], pa.string())


def _on_the_calendar(column: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        pc.min_max(column).as_py()
    except (OverflowError, ValueError):
        message = "The result holds a date outside the years 1 to 9999."
        raise CodeError.plain("error", message) from None
    return column


def _days(span: pa.MonthDayNano | None) -> float | None:
    if span is None:
        return None
    years, months = divmod(abs(span.months), 12)
    calendar = (years * 365.25 + months * 30) * (1 if span.months > 0 else -1)
    return float(calendar + span.days + span.nanoseconds / 1e9 / SECONDS_A_DAY)


def _text(value: object) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)
