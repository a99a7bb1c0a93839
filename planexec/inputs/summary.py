"""Column summaries, and the keys by which equal values and equal rows are found."""

from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planexec.inputs.cells import display, present
from planexec.plan.reading import ColumnProfile, ColumnType

Keys = NDArray[np.uint64]
TYPES: dict[Any, ColumnType] = {
    pa.int64(): "integer",
    pa.float64(): "number",
    pa.string(): "text",
    pa.bool_(): "boolean",
    pa.date32(): "date",
    pa.timestamp("us"): "datetime",
}
_NULL = np.uint64(0x7FF8_DEAD_BEEF_0001)
_ALL, _SOME = 12, 5


def keys_of(values: Any) -> Keys:
    """A number for each value, the same for equal values.

    Keys are counted by sorting, which keeps its pace on long columns where a hash table does not.
    """
    if values.type == pa.float64():
        numbers = pc.add(values, 0.0)  # Makes -0.0 the same as 0.0.
    elif values.type != pa.string():
        numbers = (values.cast(pa.int32()) if values.type == pa.date32() else values).cast(
            pa.int64()
        )
    elif len(values) <= 50_000:
        numbers = pc.index_in(values, pc.unique(values)).cast(pa.int64())
    else:
        with duckdb.connect(config={"threads": 1}) as database:
            hashed = database.from_arrow(pa.table({"v": values})).project("hash(v) AS h")
            numbers = pa.array(hashed.fetchnumpy()["h"])
    if not values.null_count:
        return np.asarray(numbers).view(np.uint64)
    return np.where(present(values), np.asarray(pc.fill_null(numbers, 0)).view(np.uint64), _NULL)


def mix(rows: Keys, keys: Keys) -> None:
    """Fold one more column into each row's key."""
    for start in range(0, len(rows), 1 << 16):  # In pieces that stay in the processor's cache.
        part = rows[start : start + (1 << 16)]
        part += keys[start : start + (1 << 16)]
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            part ^= part >> np.uint64(31)
            part *= np.uint64(factor)


def _repeated(keys: Keys) -> tuple[Keys, NDArray[np.int64], int]:
    """Keys with their counts, and how many more were left out because they occur only once."""
    ordered = np.sort(keys)
    same = ordered[1:] == ordered[:-1]
    starts, stops = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2).T
    distinct, counts = ordered[starts], stops - starts + 1
    # A few single values stay, to serve as examples and so that a lone null is counted.
    if len(keys) - counts.sum() <= _ALL + 1:
        few = ordered[~np.append(same, False) & ~np.append(False, same)] if len(keys) else keys
    else:
        few = np.unique(np.append(keys[:100], _NULL))
        few = few[np.searchsorted(ordered, few, "right") - np.searchsorted(ordered, few) == 1]
    left = len(keys) - int(counts.sum()) - len(few)
    return np.append(distinct, few), np.append(counts, np.ones(len(few), np.int64)), left


def summarise(
    name: str, values: Any, keys: Keys, weights: NDArray[np.int64] | None
) -> ColumnProfile:
    """`weights` is how many rows have each of `values`; None means one each."""
    if weights is None:
        distinct, counts, singles = _repeated(keys)
    else:
        distinct, inverse = np.unique(keys, return_inverse=True)
        counts, singles = np.bincount(inverse, weights).astype(np.int64), 0
    missing = int(counts[distinct == _NULL].sum())
    counts[distinct == _NULL] = 0
    count = int(np.count_nonzero(counts)) + singles
    common = []
    for _ in range(count if count <= _ALL else _SOME):
        top = int(counts.argmax())
        if not counts[top]:
            break
        common.append(display(values[int((keys == distinct[top]).argmax())].as_py()))
        counts[top] = 0
    low, high = (display(end) if count else None for end in pc.min_max(values).as_py().values())
    return ColumnProfile(
        name=name,
        type=TYPES[values.type],
        missing=missing,
        distinct=count,
        low=low,
        high=high,
        common=tuple(common),
    )
