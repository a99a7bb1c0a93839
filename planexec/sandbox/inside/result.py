"""Turns whatever the code left in `result` into a table."""

import json
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_integer_dtype, is_list_like, is_scalar


class Unstorable(Exception):
    pass


def to_table(result: object) -> pa.Table:
    frame = _frame(result)
    levels = [
        (name, frame.index.get_level_values(position))
        for position, name in enumerate(frame.index.names)
        if _says_something(frame, position)
    ]
    columns = [("label" if name is None else _name(name), level) for name, level in levels]
    columns += [(_name(name), column) for name, column in frame.items()]
    return pa.table([_array(pd.Series(c)) for _, c in columns], [name for name, _ in columns])


def _frame(result: Any) -> pd.DataFrame:
    if isinstance(result, pd.DataFrame):
        return result
    if isinstance(result, pa.Table):
        return result.to_pandas()
    if isinstance(result, pd.Series):
        return _from_series(result)
    if isinstance(result, np.ndarray) and result.ndim != 1:
        return _frame(result.tolist())
    if hasattr(result, "_asdict"):
        result = result._asdict()
    if isinstance(result, Mapping):
        return _from_mapping(dict(result))
    if isinstance(result, set | frozenset):
        result = sorted(result, key=str)
    if isinstance(result, pd.Index | np.ndarray | pd.api.extensions.ExtensionArray):
        return pd.DataFrame({getattr(result, "name", None) or "value": result})
    if isinstance(result, Collection | Iterator) and not is_scalar(result):
        return _from_rows(list(result))
    if not is_scalar(result):
        raise Unstorable(f"`result` is a {type(result).__name__}, which is not data.")
    return pd.DataFrame({"value": [result]})


def _from_series(series: pd.Series) -> pd.DataFrame:
    labelled = series.index.nlevels == 1 and series.index.name is None
    if labelled and series.dtype == object and len({type(value) for value in series}) > 1:
        # Values of several types are one record, such as `table.loc[best]`.
        return _from_mapping(series.to_dict())
    named = isinstance(series.name, str) and series.name not in series.index.names
    return series.to_frame(series.name if named else "value")


def _from_mapping(result: dict[Any, Any]) -> pd.DataFrame:
    values = list(result.values())
    if len(values) == 1 and isinstance(values[0], pd.DataFrame):
        return values[0]
    if values and all(isinstance(value, pd.Series) for value in values):
        return pd.DataFrame(result)
    if values and all(isinstance(value, pd.DataFrame) for value in values):
        return pd.concat(result, names=["table"])
    lists = all(isinstance(value, list | np.ndarray | pd.Index | range) for value in values)
    if lists and len({len(value) for value in values}) == 1:
        return pd.DataFrame({name: list(value) for name, value in result.items()})
    cells = list(_cells(result))
    row = pd.DataFrame({n: pd.Series([value], dtype=object) for n, (_, value) in enumerate(cells)})
    return row.set_axis([name for name, _ in cells], axis="columns")


def _cells(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, Mapping) and value:
            yield from _cells(value, f"{prefix}{_name(name)}_")
        else:
            yield prefix + _name(name), value


def _from_rows(rows: list[Any]) -> pd.DataFrame:
    if rows and all(isinstance(row, Mapping | pd.Series) for row in rows):
        return pd.DataFrame([dict(row) for row in rows])
    if rows and all(isinstance(row, pd.DataFrame) for row in rows):
        return pd.concat(rows)
    if rows and all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return pd.DataFrame(rows).rename(
            columns=lambda name: f"column_{name + 1}" if isinstance(name, int) else name
        )
    return pd.DataFrame({"value": pd.Series(rows, dtype=object)})


def _says_something(frame: pd.DataFrame, position: int) -> bool:
    """Row numbers left over from a filter or a sort do not, nor does a copy of a column."""
    level = frame.index.get_level_values(position)
    if level.name is None:
        return not is_integer_dtype(level.dtype) and len(level) > 0
    return not any(
        name == level.name and level.equals(pd.Index(column)) for name, column in frame.items()
    )


def _name(label: object) -> str:
    if isinstance(label, tuple):
        return "_".join(filter(None, map(_name, label)))
    return str(label).removesuffix(" 00:00:00")


def _array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype | pd.SparseDtype):
        column = column.astype(object)
    if isinstance(column.dtype, pd.PeriodDtype | pd.IntervalDtype) or column.dtype.kind == "c":
        column = column.astype("str")
    if column.dtype == object:
        return _from_objects([_cell(value) for value in column])
    if column.dtype.kind == "M":
        # Dates arrive as timestamps, so that `.dt` works, and leave as dates again.
        known = column.dropna().dt.tz_localize(None)
        if (known == known.dt.normalize()).all():
            return pa.array(column.dt.tz_localize(None)).cast(pa.date32())
    return pa.array(column, from_pandas=True)


def _from_objects(values: list[Any]) -> pa.Array:
    kinds = {type(value) for value in values if value is not None}
    if kinds and all(issubclass(kind, date) for kind in kinds):
        return _array(pd.Series(pd.to_datetime(values)))
    if kinds == {int, float} or (kinds == {int} and any(abs(v or 0) >= 2**63 for v in values)):
        return pa.array([None if value is None else float(value) for value in values])
    if len(kinds) <= 1:
        return pa.array(values)
    return pa.array([None if value is None else str(value) for value in values], pa.string())


def _cell(value: Any) -> Any:
    if is_list_like(value):
        return json.dumps(_nested(value), ensure_ascii=False, default=str)
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value]).iloc[0]
    elif isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if pd.isna(value):
        return None
    if isinstance(value, bool | int | float | str | date | datetime | time | timedelta):
        return value
    if isinstance(value, Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    return str(value)


def _nested(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return to_table(value).to_pylist()
    if isinstance(value, Mapping | pd.Series):
        return {_name(name): _nested(part) for name, part in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    return [_nested(part) for part in value] if is_list_like(value) else _cell(value)
