"""Describes an exception raised by step code, for the product to put into words."""

import errno
import re
import traceback
from typing import Any

import pandas as pd

from .watch import FILENAME

NO_MEMORY = re.compile("failed to map segment|Cannot allocate memory|can't start new thread")
LOOKS_UP_COLUMNS = {
    "__getitem__",
    "_get_label_or_level_values",
    "dropna",
    "duplicated",
    "get_grouper",
    "melt",
    "normalize_dictlike_arg",
    "pivot_table",
    "set_index",
}


def describe(error: BaseException) -> dict[str, Any]:
    number = getattr(error, "errno", None)
    if isinstance(error, MemoryError) or NO_MEMORY.search(str(error)):
        return {"limit": "memory"}
    if number == errno.EFBIG:
        return {"limit": "output"}
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    failure = {
        "type": type(error).__name__,
        "text": str(error)[:2000],
        "line": lines[-1] if lines else None,
        "name": str(getattr(error, "name", None) or ""),
        "disk_full": number in (errno.ENOSPC, errno.EDQUOT),
    }
    return {"failure": failure | _missing_column(error, [frame for frame, _ in frames])}


def _missing_column(error: BaseException, frames: list[Any]) -> dict[str, Any]:
    """The name and the table's real columns, if a table was asked for a column that it lacks."""
    if isinstance(error, AttributeError):
        # `table.revnue` looks like a column, `table.applymap(...)` does not.
        table = getattr(error.obj, "obj", error.obj)
        return _lacking(table, error.name) | {"attribute": True}
    if not isinstance(error, KeyError | pd.errors.UndefinedVariableError):
        return {}
    quoted = re.search(r"'(.+?)'|Column not found: (.+)", str(error.args and error.args[0]))
    name = (quoted[1] or quoted[2]) if quoted else error.args and error.args[0]
    for frame in frames:
        if frame.f_code.co_name in LOOKS_UP_COLUMNS | {"query", "eval"}:
            for owner in (frame.f_locals.get(local) for local in ("self", "obj", "data", "frame")):
                if type(owner).__name__ == "DataFrameGroupBy":
                    owner = owner.obj
                if found := _lacking(owner, name):
                    return found
    return {}


def _lacking(table: object, name: object) -> dict[str, Any]:
    if isinstance(table, pd.DataFrame) and isinstance(name, str) and name not in table.columns:
        return {"name": name, "columns": [str(column) for column in table.columns[:100]]}
    return {}
