"""Choosing each column's type. A column is converted only if every value in it can be."""

import hashlib
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.cells import Cells, blank, composed, display, matches, present
from planexec.inputs.dates import Dates, Order, iso_dates, numbered_dates
from planexec.inputs.grid import Mask, is_ascii, mask
from planexec.inputs.kinds import DATE_NAME, EITHER, MISSING, MISSING_ANYWHERE, TIME_NAME, kind_of
from planexec.inputs.numbers import Mark, Numbers, codes_among, plain_numbers
from planexec.plan.reading import ColumnReading, Doubt


@dataclass
class Habits:
    """What the file as a whole shows about how it writes numbers and dates."""

    separator: str | None
    marks: set[Mark] = field(default_factory=set)
    likely_marks: set[Mark] = field(default_factory=set)
    orders: set[Order] = field(default_factory=set)


class Column:
    """Made for every column of a file, adding to its habits, before any is converted."""

    def __init__(self, cells: Cells, reading: ColumnReading, exact: bool, habits: Habits) -> None:
        self.cells, self.reading, self.exact, self.habits = cells, reading, exact, habits
        self.doubt: Doubt | None = None
        self.ready: Any = None
        self.written: Numbers | Dates | None = None
        self.mark: Mark | None = None
        self.is_unclear = False
        self.values = cells.values
        self.missing: Mask = np.zeros(len(cells.values), bool)
        kind = reading.type or ("date" if reading.date_order else None) or self._usual_kind()
        if kind == "text" or cells.values.null_count == len(cells.values):
            if (
                len(cells.values)
                and cells.values.null_count == len(cells.values)
                and reading.type != "text"
            ):
                self.ready = pa.nulls(
                    len(cells.values), pa.date32() if kind == "date" else pa.float64()
                )
            return
        self.ready = self._quick(kind)
        if self.ready is None:
            self.missing = mask(pc.is_in(pc.utf8_lower(cells.values), pa.array(sorted(MISSING))))
            self.values = blank(cells.values, self.missing)
            if self.values.null_count == len(self.values):
                return
            self.ready = self._quick(kind) if self.missing.any() else None
        if kind == "date" and self.ready is None:
            self.written = Dates(self.values)
            if order := self.written.proven():
                habits.orders.add(order)
        elif kind == "number":
            self._weigh_number()

    def _usual_kind(self) -> str:
        values = self.cells.values.drop_null()
        sample = [values[n].as_py() for n in range(0, len(values), len(values) // 40 + 1)]
        if sample and all(
            text.lower() in ("true", "false") or kind_of(text) == "missing" for text in sample
        ):
            return "boolean"
        kinds = Counter(kind_of(text) for text in sample)
        kind: Literal["date", "number"] = "date" if kinds["date"] > kinds["number"] else "number"
        return kind if kinds[kind] and kinds[kind] >= kinds["text"] else "text"

    def _quick(self, kind: str) -> Any:
        if kind == "boolean":
            lower = pc.utf8_lower(self.values)
            known = pc.is_in(lower.drop_null(), pa.array(["true", "false"]))
            return pc.equal(lower, "true") if pc.all(known).as_py() else None
        numbers = plain_numbers(self.values)
        if kind == "date":
            return iso_dates(self.values) if numbers is None else numbers
        return numbers

    def _weigh_number(self) -> None:
        if self.ready is not None and pa.types.is_floating(self.ready.type) and not self.exact:
            # Nearly always the first few values settle it, and the rest need not be looked at.
            parts = (self.values.slice(0, 100), self.values)
            clear = any((matches(v, r"\.") & ~matches(v, EITHER)).any() for v in parts)
            self.is_unclear = not clear and bool(matches(self.values, EITHER).any())
            if self.reading.decimal == "comma" or (
                self.is_unclear and self.habits.separator != ","
            ):
                self.ready = None
            elif clear:
                self.habits.marks.add("point")
        if self.ready is None:
            self.written = Numbers(self.values)
            self.mark = self.written.proven()
            if self.mark and (self.written.readable[self.mark] == present(self.values)).all():
                self.habits.marks.add(self.mark)
            elif likely := self.written.likely(self.cells.name, self.habits.separator):
                self.habits.likely_marks.add(likely)

    def convert(self) -> Any:
        """The typed values, one for each of the cells' values."""
        if self.ready is not None and self.ready.null_count == len(self.ready):
            return self.ready
        if self.is_unclear and "comma" in self.habits.marks:
            self.written = Numbers(self.values)
        result = None
        is_number = isinstance(self.written, Numbers) or (
            self.ready is not None and self.ready.type in (pa.int64(), pa.float64())
        )
        if is_number and not self.reading.type and not self.reading.decimal and self._holds_codes():
            result = None
        elif isinstance(self.written, Numbers):
            result = self._numbers(self.written)
        elif isinstance(self.written, Dates):
            result = self._dates(self.written)
        elif self.ready is not None:
            result = self._maybe_dates(self.ready) if is_number else self.ready
        if result is None:
            return self._text()
        self._note_missing(self.missing)
        if pa.types.is_floating(result.type):
            self.cells.note(mask(pc.is_inf(result)), "holds infinite numbers")
        return result

    def _holds_codes(self) -> bool:
        if self.ready is not None and matches(self.values.slice(0, 100), r"\.\d").mean() > 0.5:
            return False  # Among fractions, long digits are only a large number.
        codes = codes_among(self.values)
        self.cells.note(codes, "kept as text, since a number would lose leading zeros or digits")
        return bool(codes.any())

    def _maybe_dates(self, numbers: Any) -> Any:
        name, asked = self.cells.name, self.reading.type == "date"
        is_named = bool(DATE_NAME.search(name))
        if self.reading.type == "number" or not (asked or is_named or TIME_NAME.search(name)):
            return numbers
        found, filled = numbered_dates(numbers), present(numbers)
        if found is None:
            if asked:
                self.cells.note(filled, "kept as numbers, which cannot be read as dates")
            return numbers
        dates, how = found
        low, high = (pc.min_max(dates)[end].as_py().year for end in ("min", "max"))
        if asked or (is_named and low >= 1910 and high < 2070 and "1970" not in how):
            self.cells.note(filled, f"numbers are read as {how}", dates)
            return dates
        if low >= 1990 and high < 2070:
            self.cells.note(
                filled, f"kept as numbers, but may be {how}; if so, set its type to date"
            )
        return numbers

    def _numbers(self, numbers: Numbers) -> Any:
        if not self.reading.type and self._mixes_units(numbers):
            return None
        unclear = numbers.unclear()
        mark = (
            self.reading.decimal or self.mark or (self._mark(numbers) if unclear.any() else "point")
        )
        result = numbers.read(mark or "point")
        if not self._accepts(result, "number"):
            return None
        if mark is None:
            readings = {"point": result, "comma": numbers.read("comma")}
            self._ask("decimal", unclear, readings, "What is the decimal mark")
            return None
        if mark == "point" and not (self.mark or self.exact or self.habits.separator == ","):
            points = unclear & numbers.has("digits", r"\.")
            self.cells.note(points, "the point is read as the decimal mark", result)
        numbers.explain(self.cells, mark, result)
        return (
            result
            if numbers.units or result.null_count == len(result)
            else self._maybe_dates(result)
        )

    def _mixes_units(self, numbers: Numbers) -> bool:
        marked = numbers.has("unit") | numbers.has("currency") | numbers.has("after", "%")
        bare = numbers.has("digits", "[1-9]") & ~marked
        if len(numbers.units) < 2 and not (numbers.units == ["%"] and bare.any()):
            return False
        mixed = " and ".join(numbers.units) + (" and plain numbers" if bare.any() else "")
        self.cells.note(marked, f"kept as text, since it mixes {mixed}")
        return True

    def _mark(self, numbers: Numbers) -> Mark | None:
        habits = self.habits
        has_points = not (numbers.unclear() & numbers.has("digits", ",")).any()
        if has_points and (self.exact or (habits.separator == "," and "comma" not in habits.marks)):
            return "point"
        likely = numbers.likely(self.cells.name, habits.separator)
        if has_points and habits.separator == ",":
            return likely
        if likely and habits.marks and likely not in habits.marks:
            return None
        for marks in (habits.marks, {likely} if likely else set(), habits.likely_marks):
            if len(marks) == 1:
                return next(iter(marks))
        return None

    def _dates(self, dates: Dates) -> Any:
        orders = [self.reading.date_order] if self.reading.date_order else dates.orders
        if len(self.habits.orders) == 1 and self.habits.orders <= set(orders):
            orders = list(self.habits.orders)
        elif len(orders) == 2 and "year-first" not in orders and dates.dotted():
            european = self.habits.separator == ";" or self.habits.marks == {"comma"}
            orders = ["day-first"] if european else orders
        result = dates.read(orders[0])
        if not self._accepts(result, "date"):
            return None
        if len(orders) > 1:
            readings = {str(order): dates.read(order) for order in orders}
            differ = mask(pc.not_equal(result, readings[orders[1]]))
            self._ask("date_order", differ, readings, "Which comes first in the dates")
            return None
        dates.explain(self.cells, orders[0], result)
        return result

    def _accepts(self, result: Any, kind: str) -> bool:
        unread = present(self.values) & ~present(result)
        if self.reading.type:
            self._note_missing(unread, f"is not a {kind}, and is read as missing")
        elif unread.any():
            if present(result).any():
                advice = f"Correct the file, or set the type to {kind} to read these as missing"
                self.cells.note(
                    unread, f"kept as text, since not every value is a {kind}. {advice}"
                )
            return False
        return True

    def _ask(
        self,
        setting: Literal["decimal", "date_order"],
        chosen: Mask,
        readings: dict[str, Any],
        question: str,
    ) -> None:
        index, example = self.cells.example(chosen)
        text, name = self.values[index].as_py(), self.cells.name
        labels = []
        for option, values in readings.items():
            value = values[index].as_py()
            if setting == "decimal":
                labels.append(f"The decimal mark is a {option}: {text} is {display(value)}.")
            else:
                labels.append(
                    f"{option.split('-')[0].title()} first: {text} is {value.day} {value:%B %Y}."
                )
        # The id is typed on command lines, and must not change when columns are moved.
        digest = hashlib.sha256(name.encode()).hexdigest()[:6]
        self.doubt = Doubt(
            id=f"{setting.split('_')[0]}-{digest}",
            setting=setting,
            column=name,
            question=f"{question} in “{name}”? The file does not show how to read {example}.",
            options=tuple(readings),
            labels=tuple(labels),
        )

    def _note_missing(self, chosen: Mask, what: str = "is read as missing") -> None:
        if chosen.any():
            texts = pc.unique(self.cells.values.filter(pa.array(chosen))).to_pylist()
            for text in texts[:20]:
                self.cells.note(
                    mask(pc.equal(self.cells.values, text)), f"“{display(text)}” {what}"
                )
            rest = chosen & ~mask(pc.is_in(self.cells.values, pa.array(texts[:20])))
            self.cells.note(rest, f"other text {what}")

    def _text(self) -> Any:
        cells, values = self.cells, self.cells.values
        cells.note(cells.trimmed, "spaces around values are removed")
        if pc.any(pc.starts_with(values, '="')).as_py():
            cells.note(matches(values, '^="[^"]*"$'), 'the ="…" around codes is removed')
            values = pc.replace_substring_regex(values, '^="([^"]*)"$', r"\1")
        if not is_ascii(values):
            spaced, loose = (
                matches(values, "\u00a0"),
                matches(values, r"[\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]"),
            )
            cells.note(spaced, "no-break spaces are read as ordinary spaces")
            cells.note(loose, "accents stored apart are joined to their letters")
            values = pc.replace_substring(values, "\u00a0", " ") if spaced.any() else values
            values = composed(values) if loose.any() else values
        if self.reading.type == "text":
            return values
        missing = mask(pc.is_in(values, pa.array([*MISSING_ANYWHERE, "NA"])))
        if missing.any():
            is_na = mask(pc.equal(values, "NA"))
            # Among short codes, NA is Namibia or North America.
            if matches(values, "^[A-Z]{2,5}$")[~missing].any():
                cells.note(is_na, "“NA” is kept as a code, not read as missing")
                missing = missing & ~is_na
            self._note_missing(missing)
        values = blank(values, missing)
        if cells.codes is not None and len(values) <= 1000:
            self._note_near_twins(values)
        return values

    def _note_near_twins(self, values: Any) -> None:
        seen: dict[str, str] = {}
        for text in filter(None, values.to_pylist()):
            first = seen.setdefault(
                unicodedata.normalize("NFKC", text).casefold().rstrip(".。"), text
            )
            if first != text:
                what = f"“{display(first)}” has another spelling, which is counted apart"
                self.cells.note(mask(pc.equal(values, text)), what)
                return
