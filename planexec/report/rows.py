"""Finding the row of a result that a sentence names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from planexec.report.binding import Mention
from planexec.report.dates import date_parts, find_dates
from planexec.report.matching import Measure
from planexec.report.numerals import fold, numerals_in
from planexec.report.results import Result, Row
from planexec.report.values import exact

READ_ROWS = 5000
MAX_LABEL = 80

Facet = tuple[str, str]
"""A label column, and the part of a date if it holds dates."""

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*%?|[^\W\d_\u2e80-\u9fff]+|\S")
_PLACE_SUFFIX = re.compile(r"(?<=..)(?:省|市|地区|区域|大区|区)$")
_PARTS = {"month": "month", "月": "month", "月份": "month", "quarter": "quarter", "季度": "quarter"}


def label_key(text: str) -> str:
    return " ".join(fold(text).replace("_", " ").casefold().split())


def phrases(text: str) -> Iterator[tuple[int, list[int]]]:
    """Where a label could start, and where it could then end, longest first."""
    tokens = [match.span() for match in _TOKEN.finditer(text)]
    for at, (start, _) in enumerate(tokens):
        yield start, [end for _, end in tokens[at : at + 24] if end - start <= MAX_LABEL][::-1]


class RowIndex:
    """A result's rows by their labels. Of a long result, only the rows that the report names."""

    def __init__(self, result: Result, report: Sequence[str]) -> None:
        self.result = result
        self.complete = result.count <= READ_ROWS
        self.crowded: set[str] = set()
        """Columns whose named labels stand on more rows than were read."""
        self.rows = (
            dict(enumerate(result.head(READ_ROWS))) if self.complete else self._named(report)
        )
        self.facets: dict[Facet, dict[str | int, set[int]]] = {}
        self.spellings: dict[str, set[str]] = defaultdict(set)
        self.numbered: dict[str, set[str]] = defaultdict(set)
        """For a label that is only digits, the words that announce it: "store" for store_id."""
        for column in result.labels:
            self._index(column)

    def _named(self, report: Sequence[str]) -> dict[int, Row]:
        wanted = set()
        for text in report:
            wanted |= {text[start:end].lower() for start, ends in phrases(text) for end in ends}
            for dated in find_dates(text):
                parts = [dated.parts.get(part) for part in ("year", "month", "day")]
                wanted.add("-".join(f"{part:02}" for part in parts if part))
        values, types = pa.array(wanted, pa.string()), self.result.types
        rows = dict(enumerate(self.result.first))
        # Column by column, so that a label on a million rows cannot crowd out one on a single row.
        for name in self.result.labels:
            if "binary" in str(types[name]):
                continue

            def is_named(batch: pa.RecordBatch) -> pa.Array:
                texts = pc.utf8_lower(batch.column(0).cast(pa.string()))
                if pa.types.is_timestamp(batch.column(0).type):
                    texts = pc.utf8_slice_codeunits(texts, 0, 10)
                return pc.is_in(texts, values)

            found, total = self.result.select([name], is_named, READ_ROWS)
            rows |= found
            if total > len(found):
                self.crowded.add(name)
        return rows

    def _index(self, column: str) -> None:
        positions: dict[str, set[int]] = defaultdict(set)
        for position, row in self.rows.items():
            if (value := row[column]) is not None:
                positions[fold(exact(value))].add(position)
        part = _PARTS.get(column.lower())
        dates = {}
        for label in positions:
            small = part and label.isdecimal() and len(label) < 3
            dates[label] = {part: int(label)} if part and small else date_parts(label)
        # A few names or codes may look like dates; a date column may end in a row named Total.
        if 2 * sum(map(bool, dates.values())) <= len(dates):
            dates = {}
        taken = {part for _, part in self.facets}
        for label, found in positions.items():
            for name, number in dates.get(label, {}).items():
                if name not in taken:
                    self._add((column, name), number, found)
            if not dates.get(label):
                self._add_label(column, label, found)

    def _add(self, facet: Facet, key: str | int, positions: set[int]) -> None:
        self.facets.setdefault(facet, {}).setdefault(key, set()).update(positions)

    def _add_label(self, column: str, label: str, positions: set[int]) -> None:
        if len(label) > MAX_LABEL or not re.search(r"\w", label):
            return
        if label.isdecimal():
            self.numbered[label].update(re.findall(r"[a-z]{2,}|[\u4e00-\u9fff]{2}", column.lower()))
        elif re.search(r"\d", label) and (self.result.count == 1 or re.match(r"[-+$€£¥\d]", label)):
            numerals = numerals_in(label)
            if len(numerals) == 1 and (self.result.count == 1 or len(label) == numerals[0].end):
                return  # A figure held as text, not a name.
        for spelling in {label, _PLACE_SUFFIX.sub("", label)}:
            self.spellings[label_key(spelling)].add(spelling)
            self._add((column, ""), label_key(spelling), positions)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        measures = {}
        for name in self.result.numeric:
            if name in self.result.labels and self.result.count > 1:
                continue
            values = [v for row in self.rows.values() if (v := row[name]) is not None and v == v]
            low, high = min(values, default=0), max(values, default=0)
            measures[name] = Measure(
                f"{name} {self.result.title}" if name == "value" else name,
                Decimal(max(-low, high)),
                signed=low < 0,
                whole=pa.types.is_integer(self.result.types[name]),
            )
        return measures

    def rivals(self, facet: Facet, mentions: Iterable[Mention]) -> list[Mention]:
        """The mentions that speak of this facet. Any date does, even one that has no row."""
        keys, part = self.facets[facet], facet[1]
        found = [m for m in mentions if m.part == part and (part or m.key in keys)]
        return [mention for mention in found if mention.exact] or found

    def pick(self, named: Mapping[Facet, Mention], hints: Mapping[Facet, Mention]) -> int | None:
        """The one row that fits all that is named. Hints only narrow what is left."""
        sets = {facet: self.facets[facet].get(m.key, set()) for facet, m in named.items()}
        rows = set.intersection(*sets.values()) if sets else set(self.rows)
        if not rows:
            # A customer's name is enough, whatever else the sentence says of regions or dates.
            keys = [sets[facet] for facet in sets if not facet[1] and self._is_key(facet)]
            rows = set.intersection(*keys) if keys else rows
        used = list(named)
        for facet, mention in hints.items():
            if len(rows) > 1 and facet not in named:
                rows = rows & self.facets[facet].get(mention.key, set())
                used.append(facet)
        sure = self.complete or any(column not in self.crowded for column, _ in used)
        return next(iter(rows)) if len(rows) == 1 and sure else None

    def _is_key(self, facet: Facet) -> bool:
        return all(len(rows) == 1 for rows in self.facets[facet].values())
