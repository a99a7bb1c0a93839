"""A sheet as rows and columns of text, before anything is known about the tables on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planexec.inputs.kinds import PADDING, YEAR, kind_of
from planexec.inputs.limits import check_shape

Mask = NDArray[np.bool_]
Indexes = NDArray[np.int64]
Counts = NDArray[np.int16]
Rows = list[list[str]]
T = TypeVar("T")
R = TypeVar("R")


@dataclass
class Grid:
    """Row `i` is the one a spreadsheet shows as `i + 1`. Only typed columns have nulls."""

    cells: pa.Table
    sheet: str | None = None
    title: str | None = None
    names: list[str] | None = None
    """Column names, where the format states them. Every row is then data."""
    top: list[str] | None = None
    """The text of the first row, where some columns were typed as they were parsed."""
    separator: str | None = None
    fields: Counts | None = None
    """How many fields each line of a separated file has."""
    exact: frozenset[int] = frozenset()
    """Columns with fractions stored as numbers, in which a point is certain to be a decimal."""
    typed: bool = False
    """Whether the format states the type of each column."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def filled(self) -> Mask:
        """Which cells hold something, by column and then row."""
        filled = np.zeros((self.cells.num_columns, len(self.cells)), bool)

        def look(index: int) -> None:
            column = self.cells.column(index)
            if column.type != pa.string():  # Its first row is always null.
                filled[index] = mask(column.is_valid()) if column.null_count > 1 else True
                filled[index, 0] = bool(self.top and self.top[index].strip())
            else:
                filled[index] = mask(pc.greater(pc.binary_length(column), pa.scalar(0, pa.int32())))
                if not is_unpadded(column):
                    filled[index] &= ~mask(pc.utf8_is_space(column))

        each(look, range(len(filled)), len(self.cells))
        return filled

    @cached_property
    def fill(self) -> Counts:
        """How many cells of each row hold something."""
        return np.asarray(self.filled.sum(axis=0, dtype=np.int16))

    def rows(self, start: int, stop: int) -> Rows:
        part = self.cells.slice(start, max(stop - start, 0))
        columns = [column.to_pylist() for column in part.columns]
        rows = list(zip(*columns, strict=True))
        if self.top and start == 0 and rows:
            rows[0] = tuple(self.top)
        return [[as_text(cell).strip(PADDING) for cell in row] for row in rows]

    def row(self, index: int) -> list[str]:
        return self.rows(index, index + 1)[0]


def each(work: Callable[[T], R], columns: Iterable[T], rows: int) -> list[R]:
    """Work on long columns side by side; Arrow and NumPy release the interpreter's lock."""
    if rows < 50_000:
        return list(map(work, columns))
    with ThreadPoolExecutor(min(pa.cpu_count(), 3)) as pool:  # Each takes memory of its own.
        return list(pool.map(work, columns))


def _bytes(values: Any) -> Iterator[NDArray[np.uint8]]:
    for chunk in values.chunks if isinstance(values, pa.ChunkedArray) else [values]:
        _, offsets, data = chunk.buffers()
        if data and len(chunk):
            start, stop = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)[
                [0, -1]
            ]
            yield np.frombuffer(data, np.uint8)[start:stop]


def is_ascii(values: Any) -> bool:
    return all(part.max(initial=0) < 128 for part in _bytes(values))


def is_unpadded(values: Any) -> bool:
    """A quick proof that there is nothing to trim: only ASCII, and no space or control."""
    return all(part.view(np.int8).min(initial=127) > 32 for part in _bytes(values))


def runs(flags: Mask, least: int = 1) -> list[list[int]]:
    """The start and stop of each unbroken run of true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return list(edges[edges[:, 1] - edges[:, 0] >= least].tolist())


def as_text(value: object) -> str:
    return "" if value is None else str(value)


def mask(flags: Any) -> Mask:
    """Arrow booleans as a NumPy array, with null as false."""
    flags = pc.fill_null(flags, False) if flags.null_count else flags
    return np.asarray(flags.to_numpy(zero_copy_only=False), bool)


def as_cells(rows: Sequence[Sequence[str]]) -> pa.Table:
    """Rows of any lengths as columns, padded with empty cells."""
    check_shape(len(rows), max(map(len, rows), default=0))
    columns = list(zip_longest(*rows, fillvalue="")) or [("",) * len(rows)]
    return pa.table({str(n): pa.array(cells, pa.string()) for n, cells in enumerate(columns)})


def join_cells(parts: Sequence[pa.Table]) -> pa.Table:
    """One part below another, padded to the widest."""
    width = max(part.num_columns for part in parts)
    check_shape(sum(map(len, parts)), width)
    padded = []
    for part in parts:
        columns = part.columns + [pa.repeat("", len(part))] * (width - part.num_columns)
        padded.append(pa.table(columns, names=[str(n) for n in range(width)]))
    return pa.concat_tables(padded)


def fill_merged(rows: Rows, merges: Iterable[tuple[int, int, int]]) -> list[str]:
    """Repeat each label merged from (top, column) down to bottom, and return a note if any was.

    An amount is not repeated, because a sum would then count it twice.
    """
    done = []
    for top, column, bottom in merges:
        below = [row for row in rows[top + 1 : bottom + 1] if column < len(row)]
        if below and column < len(rows[top]) and (text := rows[top][column]):
            if column and kind_of(text) == "number" and not YEAR.fullmatch(text):
                continue
            for row in below:
                row[column] = text
            done.append(f"“{text}” in row {top + 1}")
    note = f"Labels merged over several rows are repeated in each: {len(done):,}, such as"
    return [f"{note} {done[0]}."] if done else []
