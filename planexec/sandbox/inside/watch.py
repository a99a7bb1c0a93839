"""Notes what pandas does silently: rows repeated, dropped or not summed, and values blanked."""

import functools
import inspect
from typing import Any

import numpy as np
import pandas as pd
from pandas.core.groupby.groupby import GroupBy
from pandas.core.reshape.merge import _MergeOperation

FILENAME = "<step>"
MOST_NOTES = 30
MOST_COLUMNS = 200
EXAMPLES = 3

trace: dict[str, list[dict[str, Any]]] = {}


def install() -> None:
    """`merge`, `DataFrame.merge` and `DataFrame.join` all end in `_reindex_and_concat`."""
    combine, add_up = _MergeOperation._reindex_and_concat, GroupBy.sum

    def merging(merge: Any, index: pd.Index, left: Any, right: Any) -> Any:
        if (line := _step_line()) and type(merge).__name__ not in ("_AsOfMerge", "_OrderedMerge"):
            try:
                _note("merges", {"line": line} | _describe(merge, len(index), left, right))
            except (TypeError, ValueError, IndexError):
                _note("merges", {"line": line, "unreadable": True})
        return combine(merge, index, left, right)

    @functools.wraps(add_up)
    def summing(groups: Any, *arguments: Any, **options: Any) -> Any:
        # Bands made by `pd.cut` are meant to leave out what they do not cover.
        banded = any(key._passed_categorical for key in groups._grouper.groupings)
        if not banded and groups._grouper.has_dropped_na and (line := _step_line()):
            rows = int((groups._grouper.ids < 0).sum())
            keys = [str(name) for name in groups._grouper.names]
            _note("ungrouped", {"line": line, "rows": rows, "keys": keys})
        return add_up(groups, *arguments, **options)

    _MergeOperation._reindex_and_concat = merging
    GroupBy.sum = summing
    pd.to_numeric, pd.to_datetime = _converting(pd.to_numeric), _converting(pd.to_datetime)


def _converting(convert: Any) -> Any:
    @functools.wraps(convert)
    def converting(*arguments: Any, **options: Any) -> Any:
        after = convert(*arguments, **options)
        before = arguments[0] if arguments else None
        lenient = options.get("errors") == "coerce" and isinstance(before, pd.Series)
        if lenient and before is not None and (line := _step_line()):
            lost = before[before.notna().to_numpy() & after.isna().to_numpy()]
            counts = {"present": int(before.count()), "lost": len(lost)}
            example = str(next(iter(lost), ""))[:60]
            column = str(before.name or "")[:60]
            _note("conversions", {"line": line, "column": column, "example": example} | counts)
        return after

    return converting


def _step_line() -> int | None:
    """The line of the step that called pandas; None if another library called it."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("pandas", __name__)):
        frame = frame.f_back
    return frame.f_lineno if frame and frame.f_code.co_filename == FILENAME else None


def _note(kind: str, note: dict[str, Any]) -> None:
    # A loop repeats a line; its worst pass stands for all.
    notes = trace.setdefault(kind, [])
    alike = [n for n in notes if (n["line"], n.get("keys")) == (note["line"], note.get("keys"))]
    if len(alike) >= 4:
        notes.remove(min(alike, key=_harm))
    if len(notes) < MOST_NOTES:
        notes.append(note)


def _harm(note: dict[str, Any]) -> int:
    return sum(note[s]["extra"] + note[s]["unmatched"] for s in ("left", "right") if s in note)


def _describe(merge: Any, rows: int, left: Any, right: Any) -> dict[str, Any]:
    left, right = (np.arange(rows) if taken is None else taken for taken in (left, right))
    paired = (left >= 0) & (right >= 0)
    left, right = left[paired], right[paired]
    left_copies = np.bincount(left, minlength=len(merge.left))
    right_copies = np.bincount(right, minlength=len(merge.right))
    crossed = type(merge).__name__ == "_CrossMergeOperation"
    keys = [] if crossed else [*merge.left_on, *merge.right_on]
    sides = {}
    for name, frame, values, copies in (
        ("left", merge.left, merge.left_join_keys, left_copies),
        ("right", merge.right, merge.right_join_keys, right_copies),
    ):
        if getattr(merge, f"{name}_index") or not values:
            values = [frame.index.get_level_values(n) for n in range(frame.index.nlevels)]
        sides[name] = _side(frame, values, copies)
    return sides | {
        "how": "anti" if merge.anti_join else "cross" if crossed else merge.how,
        "keys": list(dict.fromkeys(key for key in keys if isinstance(key, str))),
        "many_to_many": bool(((left_copies[left] > 1) & (right_copies[right] > 1)).any()),
    }


def _side(frame: pd.DataFrame, keys: list[Any], copies: Any) -> dict[str, Any]:
    index = pd.MultiIndex.from_arrays(keys) if len(keys) > 1 else pd.Index(keys[0])
    first = ~index.duplicated()

    def examples(rows: Any) -> list[str]:
        chosen = index[np.flatnonzero(rows & first)[:EXAMPLES]]
        return [", ".join(map(str, k if isinstance(k, tuple) else [k]))[:60] for k in chosen]

    kinds = list(frame.dtypes.items())[:MOST_COLUMNS]
    return {
        "rows": len(frame),
        "keys": int(first.sum()),
        "extra": int((copies[copies > 1] - 1).sum()),
        "repeated_keys": int(((copies > 1) & first).sum()),
        "repeated_examples": examples(copies > 1),
        "unmatched": int((copies == 0).sum()),
        "unmatched_keys": int(((copies == 0) & first).sum()),
        "unmatched_examples": examples(copies == 0),
        "columns": [str(name)[:60] for name, _ in kinds],
        "numbers": [str(name)[:60] for name, dtype in kinds if dtype.kind in "iuf"],
    }
