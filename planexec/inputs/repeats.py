"""Noticing a month or a block of rows that was imported twice."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.grid import Indexes, Mask, mask, runs
from planexec.inputs.summary import Keys

_USUAL_SHARE = 0.2
"""Where more of the other rows than this repeat, repeating is just what the table does."""


@dataclass(frozen=True)
class Repeats:
    rows: Indexes
    """The copies."""
    original: int
    """The row that the first of them repeats."""
    what: str


def count_duplicates(keys: Keys) -> int:
    ordered = np.sort(keys)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def find_repeats(data: pa.Table, keys: Keys) -> Repeats | None:
    first, copies, rank = _twins(keys)
    chosen, what = _blocks(first, rank > 0), "A block of rows"
    for column in data.columns:
        if (months := _months(column)) is not None:
            doubled, names = _periods(months, copies, rank)
            if names:
                # A block that lies within these months is the same finding, counted another way.
                beyond = chosen & ~np.isin(months, months[doubled])
                chosen = doubled | beyond
                what = " and ".join(names[:3]) + " and more" * (
                    len(names) > 3 or bool(beyond.any())
                )
                break
    rows = np.flatnonzero(chosen)
    return Repeats(rows, int(first[rows[0]]), what) if len(rows) else None


def _twins(keys: Keys) -> tuple[Indexes, Indexes, Indexes]:
    """For each row: the first row equal to it, how many there are, and how many come before it."""
    ordered = np.sort(keys)
    repeated = pa.array(ordered[1:][ordered[1:] == ordered[:-1]])
    rows = np.flatnonzero(mask(pc.is_in(pa.array(keys), repeated)))
    order = rows[np.argsort(keys[rows], kind="stable")]
    starts = np.flatnonzero(np.append(True, np.diff(keys[order]) != 0))
    sizes = np.diff(starts, append=len(order))
    first, copies, rank = (np.zeros(len(keys), np.int64) for _ in range(3))
    first[order], copies[order] = np.repeat(order[starts], sizes), np.repeat(sizes, sizes)
    rank[order] = np.arange(len(order)) - np.repeat(starts, sizes)
    return first, copies, rank


def _months(column: pa.ChunkedArray) -> Indexes | None:
    """Months since year 0, or 0 where missing, if the column holds dates or text like 2024-03."""
    if pa.types.is_temporal(column.type):
        year, month = pc.year(column), pc.month(column)
    elif column.type == pa.string():
        pattern = r"^(?P<y>(?:19|20)\d\d)[-/年](?P<m>0?[1-9]|1[0-2])月?$"
        if not pc.all(pc.match_substring_regex(column[:50], pattern)).as_py():
            return None
        parts = pc.extract_regex(column, pattern)
        year, month = (pc.struct_field(parts, name).cast(pa.int64()) for name in "ym")
    else:
        return None
    return np.asarray(pc.fill_null(pc.add(pc.multiply(year, 12), pc.subtract(month, 1)), 0))


def _periods(months: Indexes, copies: Indexes, rank: Indexes) -> tuple[Mask, list[str]]:
    """The extra copies in months where nearly every row has a twin."""
    size = np.bincount(months)
    twins = np.bincount(months, copies > 1)
    originals = np.bincount(months, (copies > 1) & (rank == 0))
    suspect = (twins >= 0.85 * size) & (originals >= 3)
    suspect[0] = False
    rest = ~suspect[months]
    chosen, names = np.zeros(len(months), bool), []
    share = float((copies[rest] > 1).mean()) if rest.any() else 1.0
    if share > 2 * _USUAL_SHARE or np.count_nonzero(suspect) > np.count_nonzero(size) / 2:
        return chosen, []
    for month in np.flatnonzero(suspect).tolist():
        if share ** originals[month] * np.count_nonzero(size) < 0.001:  # Beyond chance.
            inside = months == month
            times = max(int(np.median(copies[inside & (rank == 0)])), 2)
            # Two equal sales in a month that came twice are four rows, of which two stay.
            chosen |= inside & (rank >= -(-copies // times))
            names.append(f"{month // 12}-{month % 12 + 1:02}")
    return chosen, names


def _blocks(first: Indexes, repeated: Mask) -> Mask:
    """Runs of rows that repeat earlier ones: in the same order, or too many for chance."""
    chosen = np.zeros(len(first), bool)
    for start, stop in runs(repeated, least=5):
        originals = first[start:stop]
        in_order = np.diff(originals) == 1
        if in_order.mean() >= 0.7:
            # A stray duplicate next to the block is not part of it.
            steps = np.flatnonzero(in_order)
            chosen[start + steps[0] : start + steps[-1] + 2] = True
        elif stop - start >= 30 and len(np.unique(originals)) >= 0.8 * len(originals):
            chosen[start:stop] = True
    return chosen if repeated[~chosen].mean() < _USUAL_SHARE else np.zeros(len(first), bool)
