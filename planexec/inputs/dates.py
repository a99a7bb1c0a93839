"""Dates and times as people write them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.cells import Cells, blank, matches, plain, present
from planexec.inputs.grid import Indexes, Mask
from planexec.inputs.kinds import DATES, MONTHS

Order = Literal["day-first", "month-first", "year-first"]
_FIELDS: dict[Order, str] = {"day-first": "ymd", "month-first": "ydm", "year-first": "dmy"}
"""Which captured field of a numeric date is the year, the month and the day."""
_DAY = 86_400_000_000
_SERIAL_OF_1970 = 25_569


def iso_dates(values: Any) -> Any | None:
    """The quick way, for 2024-01-31 with or without a time, and with no time zone."""
    for kind in (pa.date32(), pa.timestamp("us")):
        try:
            values.drop_null().slice(0, 100).cast(kind)
            dates = values.cast(kind)
        except pa.ArrowInvalid:
            continue
        return None if pc.any(pc.starts_with(values, "0")).as_py() else dates
    return None


def numbered_dates(numbers: Any) -> tuple[Any, str] | None:
    """Numbers read as dates, and how: as 20240131, spreadsheet day numbers, or Unix time."""
    low, high = (pc.min_max(numbers)[end].as_py() for end in ("min", "max"))
    if pa.types.is_integer(numbers.type) and low >= 1800_00_00 and high < 2200_00_00:
        text = pc.replace_substring_regex(numbers.cast(pa.string()), r"^(....)(..)", r"\1-\2-")
        dates = iso_dates(text)
        return None if dates is None else (dates, "year, month and day run together")
    floats = numbers.cast(pa.float64(), safe=False)
    if low >= 61 and high < 110_000:
        seconds = pc.round(pc.multiply(pc.subtract(floats, _SERIAL_OF_1970), 86_400))
        moments = seconds.cast(pa.int64()).cast(pa.timestamp("s")).cast(pa.timestamp("us"))
        whole = pc.all(pc.equal(pc.floor(floats), floats)).as_py()
        return moments.cast(pa.date32()) if whole else moments, "spreadsheet day numbers"
    for unit, scale in (("seconds", 1), ("milliseconds", 1000)):
        if low >= 1e8 * scale and high < 1e10 * scale:
            micros = pc.round(pc.multiply(floats, 1e6 / scale)).cast(pa.int64())
            return micros.cast(pa.timestamp("us")), f"{unit} since 1970, in UTC"
    return None


@dataclass
class Dates:
    """A column taken apart into days, months, years and times. Null values are left alone."""

    values: Any

    @cached_property
    def forms(self) -> dict[str, Any]:
        rest, found = plain(self.values), {}
        for form, pattern in DATES.items():
            parts = pc.extract_regex(rest, pattern)
            if parts.null_count < len(parts):
                found[form], rest = parts, blank(rest, present(parts))
        return found

    def text(self, name: str) -> Any:
        parts = [
            pc.struct_field(p, name)
            for p in self.forms.values()
            if p.type.get_field_index(name) >= 0
        ]
        return pc.coalesce(*parts, pa.repeat("", len(self.values)))

    @cached_property
    def fields(self) -> dict[str, Indexes]:
        month = pc.utf8_lower(pc.utf8_slice_codeunits(self.text("m"), 0, 3))
        named = pc.add(pc.index_in(month, pa.array(MONTHS)), 1).cast(pa.string())
        texts = {name: self.text(name) for name in ("y", "d", "hour", "minute", "second")}
        texts["m"] = pc.coalesce(named, month)
        texts["part"] = pc.utf8_rpad(pc.utf8_slice_codeunits(self.text("part"), 0, 6), 6, "0")
        zone = pc.replace_substring_regex(self.text("zone"), r"\D", "")
        texts["zone"] = pc.utf8_rpad(zone, 4, "0")
        return {n: pc.utf8_lpad(t, 1, "0").cast(pa.int64()).to_numpy() for n, t in texts.items()}

    @cached_property
    def numeric(self) -> Mask:
        """Values such as 01/02/2024, whose order is not written in them."""
        return matches(self.text("mark"), ".")

    @cached_property
    def short_year(self) -> Mask:
        return matches(self.text("y"), "^..$")

    def dotted(self) -> bool:
        return bool(matches(self.text("mark"), r"\.").any())

    def moments(self, order: Order) -> tuple[Indexes, Mask]:
        """Microseconds since 1970, and which values are real dates in this order."""
        f = self.fields
        year, month, day = (
            np.where(self.numeric, f[own], f[usual])
            for own, usual in zip(_FIELDS[order], "ymd", strict=True)
        )
        year = np.where(self.short_year, year + np.where(year < 69, 2000, 1900), year)
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        first, after = (m.astype("datetime64[D]").astype(np.int64) for m in (months, months + 1))
        am, pm = (matches(self.text("half"), f"(?i){half}") for half in "ap")
        hour = np.where((am | pm) & (f["hour"] <= 12), f["hour"] % 12 + 12 * pm, f["hour"])
        zone = (f["zone"] // 100 * 60 + f["zone"] % 100) * np.where(
            matches(self.text("zone"), "-"), -1, 1
        )
        seconds = (hour * 60 + f["minute"] - zone) * 60 + f["second"]
        real = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= after - first)
        real &= (
            (hour < 24) & (f["minute"] < 60) & (f["second"] < 60) & ((year < 9999) | (zone == 0))
        )
        if self.dotted():  # 1.2.10 is a version or a section.
            real &= ~matches(self.values, r"^(\d\.\d\d?|\d\d\.\d)\.\d\d$")
        return (first + day - 1) * _DAY + seconds * 1_000_000 + f["part"], real

    @cached_property
    def orders(self) -> list[Order]:
        """The orders that read the most values, less any that reads them just as another does."""
        if not self.numeric.any():
            return ["day-first"]
        tried: list[Order] = ["day-first", "month-first"]
        first, last = (len(np.unique(self.fields[name][self.numeric])) for name in "dy")
        # In 24/01/31 the year may come first. It is believed only if it varies less than the day.
        if self.short_year[self.numeric].all() and first < last and first <= 5:
            tried.append("year-first")
        read = {order: self.moments(order) for order in tried}
        most = max(real.sum() for _, real in read.values())
        best = {
            moments[real].tobytes(): order
            for order, (moments, real) in reversed(read.items())
            if real.sum() == most
        }
        return [order for order in tried if order in best.values()]

    def proven(self) -> Order | None:
        differ = (self.numeric & (self.fields["d"] != self.fields["m"])).any()
        return self.orders[0] if differ and len(self.orders) == 1 else None

    def read(self, order: Order) -> Any:
        """The dates, null where a value is not one."""
        moments, real = self.moments(order)
        result = pa.array(np.where(real, moments, 0), pa.timestamp("us"), mask=~real)
        return result if matches(self.text("hour"), ".").any() else result.cast(pa.date32())

    def explain(self, cells: Cells, order: Order, result: Any) -> None:
        done = present(result)
        iso = matches(self.values, r"^\d{4}-\d\d-\d\d")
        for chosen, what in (
            (self.numeric, f"dates are read {order}"),
            (~self.numeric & ~iso, "text is read as dates"),
            (self.short_year, "two-digit years are read as 1969 to 2068"),
            (matches(self.text("zone"), "."), "times with a time zone are given in UTC"),
        ):
            cells.note(chosen & done, what, result)
