"""Column summaries, and the keys by which equal values and equal rows are found."""

from typing import Any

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
        keys = _joined(values, np.float64)
        keys += 0.0  # Makes -0.0 the same as 0.0.
    elif values.type != pa.string():
        whole = pa.int32() if values.type in (pa.date32(), pa.bool_()) else pa.int64()
        keys = _joined(values.cast(whole), np.int64)
    elif len(values) <= 50_000:
        keys = _joined(pc.index_in(values, pc.unique(values)), np.int64)
    else:
        import duckdb

        with duckdb.connect(config={"threads": 1}) as database:
            hashed = database.from_arrow(pa.table({"v": values})).project("hash(v) AS h")
            keys = np.array(hashed.fetchnumpy()["h"], copy=None)
    keys = keys.view(np.uint64)
    if values.null_count:
        keys[~present(values)] = _NULL
    return keys


def _joined(numbers: Any, kind: type) -> NDArray[Any]:
    numbers = pc.fill_null(numbers, 0) if numbers.null_count else numbers
    chunks = numbers.chunks if isinstance(numbers, pa.ChunkedArray) else [numbers]
    # Arrow's allocator still holds the memory that parsing freed, and fresh memory is slow to get.
    joined: NDArray[Any] = np.frombuffer(pa.allocate_buffer(8 * len(numbers)), kind)
    return np.concatenate([joined[:0], *(chunk.to_numpy() for chunk in chunks)], out=joined)


def mix(rows: Keys, keys: Keys) -> None:
    """Fold one more column into each row's key."""
    for start in range(0, len(rows), 1 << 16):  # In pieces that stay in the processor's cache.
        part = rows[start : start + (1 << 16)]
        part += keys[start : start + (1 << 16)]
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            part ^= part >> np.uint64(31)
            part *= np.uint64(factor)


def summarise(name: str, values: Any, weights: NDArray[np.int64] | None = None) -> ColumnProfile:
    """`weights` is how many rows have each of `values`; None means one each."""
    if weights is None:
        missing, known = values.null_count, values.drop_null()
        count, common = _count_by_sorting(known)
    else:
        missing = int(weights[~present(values)].sum())
        known = values.drop_null().dictionary_encode()
        counts = np.bincount(known.indices, weights[present(values)]).astype(np.int64)
        count, common = len(counts), known.dictionary.take(_greatest(counts)).to_pylist()
    low, high = (display(end) if count else None for end in pc.min_max(values).as_py().values())
    shown = tuple(map(display, common[: _ALL if count <= _ALL else _SOME]))
    return ColumnProfile(
        name=name,
        type=TYPES[values.type],
        missing=missing,
        distinct=count,
        low=low,
        high=high,
        common=shown,
    )


def _greatest(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    counts, found = counts.copy(), []
    for _ in range(min(len(counts), _ALL)):
        found.append(int(counts.argmax()))
        counts[found[-1]] = -1
    return np.array(found, np.int64)


def _count_by_sorting(values: Any) -> tuple[int, list[Any]]:
    """How many distinct values there are, and the most common. There are no nulls."""
    keys = keys_of(values)
    ordered = keys.copy() if values.type == pa.string() else keys
    if not (ordered[1:] >= ordered[:-1]).all():
        ordered.sort()
    same = ordered[1:] == ordered[:-1]
    count = len(keys) - int(np.count_nonzero(same))
    if count <= _ALL:
        counts = pc.value_counts(values)
        return count, counts.field("values").take(
            _greatest(counts.field("counts").to_numpy())
        ).to_pylist()
    starts, stops = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2).T
    top = ordered[starts[_greatest(stops - starts)[:_SOME]]]
    if values.type == pa.string():
        common = [values[int((keys == key).argmax())].as_py() for key in top]
    else:
        numbers = top.view(np.float64 if values.type == pa.float64() else np.int64)
        common = (
            pa.array(numbers, pa.int32() if values.type == pa.date32() else None)
            .cast(values.type)
            .to_pylist()
        )
    return count, list(dict.fromkeys(common + values[:_ALL].to_pylist()))
