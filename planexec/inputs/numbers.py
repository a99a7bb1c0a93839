"""Numbers as people write them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.cells import Cells, blank, matches, plain, present
from planexec.inputs.grid import Mask, mask
from planexec.inputs.kinds import EITHER, NUMBER, SCALES

Mark = Literal["point", "comma"]
_DIGITS: dict[Mark, str] = {
    "point": r"^(\d*|[1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$",
    "comma": r"^(\d*|[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+))(,\d+)?$",
}
_COUNT = re.compile(r"(?i)^#|\b(number of|no\. of|count|population)\b|[人次笔]数")
_SAME_UNIT = {
    "￥": "¥",
    "元": "¥",
    "RMB": "¥",
    "CNY": "¥",
    "EUR": "€",
    "GBP": "£",
    "USD": "$",
    "US$": "$",
}


def plain_numbers(values: Any) -> Any | None:
    """The quick way, for digits with at most a sign, a point and an exponent."""
    try:
        start = values.slice(0, 100)
        start.cast(pa.float64())  # A failing cast is slow, so fail on a few.
        if (
            _is_digits(start)
            and _is_digits(values)
            and pc.max(pc.binary_length(values)).as_py() < 19
        ):
            return values.cast(pa.int64())
        floats = values.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if pc.any(pc.is_nan(floats)).as_py():
        return None
    if all(_is_digits(pc.ascii_ltrim(part, "+-")) for part in (start, values)):
        return floats.cast(pa.int64()) if (pc.max(pc.abs(floats)).as_py() or 0) < 2**53 else floats
    return floats


def _is_digits(values: Any) -> bool:
    return bool(pc.all(pc.ascii_is_decimal(values), min_count=0).as_py())


def codes_among(values: Any) -> Mask:
    """Digits that a number would spoil: leading zeros, long identifiers, telephone numbers."""
    lengths = pc.binary_length(values)
    suspect = mask(pc.or_(pc.starts_with(values, "0"), pc.greater(lengths, 10)))
    if suspect.any():
        suspect[suspect] = matches(values.filter(suspect), r"^(0\d+|\+\d{10,}|-?\d{16,})$")
    return suspect


@dataclass
class Numbers:
    """A column taken apart into signs, digits and units. Null values are left alone."""

    values: Any

    @cached_property
    def parts(self) -> Any:
        return pc.extract_regex(plain(self.values), NUMBER)

    def part(self, name: str) -> Any:
        return pc.utf8_trim_whitespace(pc.struct_field(self.parts, name))

    def has(self, name: str, pattern: str = ".") -> Mask:
        return matches(self.part(name), pattern)

    @cached_property
    def readable(self) -> dict[Mark, Mask]:
        """Which values are numbers under each decimal mark."""
        brackets = (self.has("open") | self.has("inner", r"\(")) == self.has("close")
        signs = sum(
            self.has(name, "[-(]").astype(int) for name in ("open", "sign", "inner", "after")
        )
        # “3M” and “5k” are amounts only next to a currency sign.
        scaled = ~self.has("scale", "[A-Za-z]") | self.has("currency") | self.has("unit", "[€£$]")
        sound = brackets & (signs < 2) & scaled
        return {mark: sound & self.has("digits", pattern) for mark, pattern in _DIGITS.items()}

    @cached_property
    def units(self) -> list[str]:
        percent = pc.replace_substring(self.part("after"), "-", "")
        found = (
            pc.unique(part).to_pylist()
            for part in (self.part("currency"), self.part("unit"), percent)
        )
        return sorted({_SAME_UNIT.get(unit, unit) for units in found for unit in units if unit})

    def unclear(self) -> Mask:
        """Values such as 1,234, which the two marks read differently."""
        return self.has("digits", EITHER)

    def proven(self) -> Mark | None:
        """The mark under which more values are numbers."""
        point, comma = (int(self.readable[mark].sum()) for mark in _DIGITS)
        return "point" if point > comma else "comma" if comma > point else None

    def likely(self, name: str, separator: str | None) -> Mark | None:
        """The mark that the column's habits show, where no value proves one."""
        unclear = self.unclear()
        commas, points = (bool((unclear & self.has("digits", mark)).any()) for mark in (",", r"\."))
        if commas == points:
            return None
        grouping: Mark = "point" if commas else "comma"
        if {"$", "£", "¥"} & set(self.units) and separator != ";":
            return "point"
        if commas and _COUNT.search(name):
            return "point"
        # A column that shows three decimals shows them for 776 too, and one that drops
        # trailing zeros does not write 1,200.
        bare = self.has("digits", r"^[1-9]\d{0,2}$").any()
        ends_in_zero = (unclear & self.has("digits", "0$")).any()
        return grouping if bare and (ends_in_zero or (commas and separator != ";")) else None

    def read(self, mark: Mark) -> Any:
        """The numbers, null where a value is not one."""
        digits = blank(self.part("digits"), ~self.readable[mark])
        digits = pc.replace_substring_regex(digits, "[,' ]" if mark == "point" else "[.' ]", "")
        digits = pc.replace_substring(digits, ",", ".")
        power = pc.replace_substring_regex(self.part("power"), r"^\+?", "")
        powers = (
            pc.fill_null(blank(power, ~self.has("power")).cast(pa.int64()), 0).to_numpy().copy()
        )
        scale = pc.index_in(self.part("scale"), pa.array(list(SCALES)))
        powers += pc.fill_null(pa.array(list(SCALES.values())).take(scale), 0).to_numpy()
        sign = pa.array(np.where(self.negative(), "-", ""))
        # Scaled as text, so that 1.1万 is exactly 11000.
        text = pc.binary_join_element_wise(
            sign, digits, "e", pa.array(powers).cast(pa.string()), ""
        )
        floats = pc.add(text.cast(pa.float64()), 0.0)
        fractions = matches(digits, r"\.") | self.has("power") | self.has("scale")
        if fractions[present(floats)].any() or (pc.max(pc.abs(floats)).as_py() or 0) >= 2**53:
            return floats
        return floats.cast(pa.int64())

    def negative(self) -> Mask:
        return (
            self.has("close")
            | self.has("sign", "-")
            | self.has("inner", "-")
            | self.has("after", "-")
        )

    def explain(self, cells: Cells, mark: Mark, result: Any) -> None:
        done = present(result)
        percent = self.has("unit", "%") | self.has("after", "%")
        for chosen, what in (
            (
                self.has("digits", "[,' ]" if mark == "point" else "[.' ]"),
                "thousands separators are removed",
            ),
            (self.has("digits", ",") & (mark == "comma"), "the comma is read as the decimal mark"),
            (percent, "percent signs are removed, so the values are percentages, not fractions"),
            (
                (self.has("currency") | self.has("unit")) & ~percent,
                "the currency or unit is removed",
            ),
            (self.has("scale"), "abbreviated amounts are written out"),
            (self.has("close"), "numbers in brackets are read as negative"),
            (self.has("after", "-"), "a minus sign after the number is read as negative"),
            (
                mask(pc.not_equal(plain(self.values), self.values)),
                "special digits, signs and spaces are read as plain ones",
            ),
        ):
            cells.note(chosen & done, what, result)
