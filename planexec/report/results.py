"""Steps' results, read a little at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from planexec.errors import Refused
from planexec.plan.model import EVIDENCE
from planexec.report.values import is_code, show
from planexec.store.slices import read_rows

Row = dict[str, Any]

PLACED_ROWS = 50
_BATCH = 65_536
_KEPT_CELLS = 1_000_000
"""A result up to this size is read once, however many references pick rows from it."""
_PERIODS = ("month", "quarter", "week", "day", "hour", "月", "月份", "季度")


@dataclass(frozen=True)
class Source:
    """A step's result, as a report may use it."""

    kind: str
    path: Path
    title: str
    code: str = ""
    """A chart's spec, or the queries of a lookup or search."""
    prose: tuple[str, ...] = ()
    """What `think` steps upstream wrote. Their numbers are not evidence in this result either."""
    searched: tuple[str, ...] = ()
    """The files that a lookup read."""


class Result:
    def __init__(self, step: str, source: Source) -> None:
        self.step = step
        self.source = source
        self.title = source.title or step
        self.holds_facts = source.kind in EVIDENCE

    @cached_property
    def _file(self) -> pq.ParquetFile:
        return pq.ParquetFile(self.source.path, buffer_size=1 << 20, pre_buffer=False)

    @cached_property
    def types(self) -> dict[str, pa.DataType]:
        return {
            field.name: field.type.value_type if pa.types.is_dictionary(field.type) else field.type
            for field in self._file.schema_arrow
        }

    @property
    def count(self) -> int:
        return int(self._file.metadata.num_rows)

    @cached_property
    def first(self) -> list[Row]:
        return self.head(PLACED_ROWS)

    def head(self, limit: int) -> list[Row]:
        rows: list[Row] = read_rows(self.source.path, limit).to_pylist()
        return rows

    @cached_property
    def numeric(self) -> list[str]:
        tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        return [name for name, kind in self.types.items() if any(test(kind) for test in tests)]

    @cached_property
    def labels(self) -> list[str]:
        """The columns that say which row is which: text, dates, years and ids."""
        labels = [
            name
            for name, kind in self.types.items()
            if not pa.types.is_nested(kind) and not pa.types.is_null(kind)
            if name not in self.numeric or self._holds_codes(name)
        ]
        leading = next(iter(self.types), "")
        if not labels and self.count > 1 and len(self.types) > 1 and self._is_whole(leading):
            return [leading]
        return labels

    def _holds_codes(self, column: str) -> bool:
        values = [row[column] for row in self.first if row[column] is not None]
        if column.lower() in _PERIODS and self._is_whole(column):
            return True
        return bool(values) and all(is_code(column, value) for value in values)

    def _is_whole(self, column: str) -> bool:
        return bool(pa.types.is_integer(self.types[column]))

    def describe(self, row: Row | None, column: str | None) -> str:
        """A cell's place in words."""
        names = [] if row is None or self.count == 1 else [n for n in self.labels if n != column]
        which = ", ".join(show(row[name], name)[:40] for name in names[:3]) if row else ""
        lone = len(self.types) == 1 and column == "value"
        return " · ".join(part for part in (self.title, which, "" if lone else column) if part)

    def column(self, name: str) -> str:
        """The column that a reference means; case matters only where it tells columns apart."""
        if name in self.types:
            return name
        alike = [column for column in self.types if column.casefold() == name.casefold()]
        if len(alike) != 1:
            raise Refused(f"{self.step} has no column {name}. It has: {listing(list(self.types))}.")
        return alike[0]

    def find(self, conditions: Sequence[tuple[str, str]], limit: int) -> tuple[dict[int, Row], int]:
        """The first rows that meet all conditions, by position, and how many do."""
        wanted = [(self.column(name), text) for name, text in conditions]

        def meets(batch: pa.RecordBatch) -> pa.Array:
            mask = pa.repeat(True, batch.num_rows)
            for name, text in wanted:
                mask = pc.and_(mask, _equals(batch[name].cast(self.types[name]), text))
            return mask

        return self.select([name for name, _ in wanted], meets, limit)

    def select(
        self, columns: Sequence[str], test: Callable[[pa.RecordBatch], pa.Array], limit: int
    ) -> tuple[dict[int, Row], int]:
        """The first rows that pass a test of some columns, by position, and how many do."""
        positions: list[int] = []
        total = 0
        for start, batch in self._batches(list(dict.fromkeys(columns))):
            hits = pc.indices_nonzero(test(batch))
            positions += [start + hit for hit in hits[: limit - len(positions)].to_pylist()]
            total += len(hits)
        return self.rows(positions), total

    def rows(self, positions: Sequence[int]) -> dict[int, Row]:
        last = max(positions, default=0)
        if last < PLACED_ROWS:
            return {position: self.first[position] for position in positions}
        found: dict[int, Row] = {}
        for start, batch in self._batches(None):
            if here := [position for position in positions if 0 <= position - start < len(batch)]:
                taken = batch.take([position - start for position in here])
                found.update(zip(here, taken.to_pylist(), strict=True))
            if start + len(batch) > last:
                break
        return found

    @cached_property
    def _kept(self) -> list[pa.RecordBatch]:
        small = self.count * len(self.types) <= _KEPT_CELLS
        return list(self._file.iter_batches(_BATCH)) if small else []

    def _batches(self, columns: list[str] | None) -> Iterator[tuple[int, pa.RecordBatch]]:
        start = 0
        for batch in self._kept or self._file.iter_batches(_BATCH, columns=columns):
            yield start, batch.select(columns) if columns else batch
            start += len(batch)


def open_results(sources: Mapping[str, Source]) -> dict[str, Result]:
    return {step: Result(step, source) for step, source in sources.items()}


def listing(names: Sequence[str]) -> str:
    return ", ".join(names[:30]) + (", …" if len(names) > 30 else "") or "nothing"


def _equals(values: pa.Array, text: str) -> pa.Array:
    kind = values.type
    try:
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            if len(text) == 7:
                # A month is all its days: the 1st must not pass for the whole of it.
                month = date.fromisoformat(f"{text}-01")
                in_year = pc.equal(pc.year(values), month.year)
                return pc.and_(in_year, pc.equal(pc.month(values), month.month))
            moment = datetime.fromisoformat(text)
            if getattr(kind, "tz", None) and not moment.tzinfo:
                values = pc.local_timestamp(values)
            elif pa.types.is_date(kind):
                values = values.cast(pa.timestamp("s"))
            return pc.equal(values, pa.scalar(moment, values.type))
        if pa.types.is_floating(kind):
            return pc.equal(values, pa.scalar(float(text), kind))
        if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
            number = Decimal(text)
            if number.adjusted() < 40 and (pa.types.is_decimal(kind) or number == int(number)):
                typed = number if pa.types.is_decimal(kind) else int(number)
                return pc.equal(values, pa.scalar(typed, kind))
        else:
            wanted = text.lower() if pa.types.is_boolean(kind) else text
            return pc.equal(values.cast(pa.string()), wanted)
    except (ValueError, OverflowError, InvalidOperation, pa.ArrowException):
        pass
    return pa.repeat(False, len(values))
