"""Values and words that name a day, a month, a quarter or a year."""

import calendar
import re
from datetime import date, timedelta
from typing import Literal

from planexec.plan.model import Value

Unit = Literal["date", "month", "quarter", "year"]

_YEAR = r"(?:199|20\d)\d"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_NAMES = [
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
]
_NAME = "|".join((*_NAMES, *(name[:3] for name in _NAMES)))
_WHOLE: dict[Unit, str] = {
    "date": rf"{_YEAR}[-/.年]{_MONTH}[-/.月]\d\d?日?(?:[T ]\d\d:[\d:.]+)?|\d\d?/\d\d?/{_YEAR}",
    "month": rf"{_YEAR}[-/年]{_MONTH}月?|(?:{_NAME})[ -]{_YEAR}",
    "quarter": rf"{_YEAR}[- ]?Q[1-4]|Q[1-4][- ]{_YEAR}",
}
_PARTS: dict[Unit, tuple[str, str]] = {
    "year": (rf"{_YEAR}年?", r"year|yr|fy|%Y|年份?|年度"),
    "month": (rf"{_MONTH}月?|(?i:{_NAME})", r"month(?:_?name)?|%[mbB]|月份?"),
    "quarter": (r"Q?[1-4]", r"quarter|qtr|季度"),
}
_MENTION = re.compile(
    rf"(?<![\d.,])(?:{'|'.join(_WHOLE.values())}|{_YEAR}[01]\d(?:[0-3]\d)?(?<!000)|20[0-4]\d(?<!00)"
    rf"|{_MONTH}月)(?!\d|[.,]\d)|(?<![A-Za-z])(?:{'|'.join(_NAMES)}|Q[1-4])(?![A-Za-z\d])"
    r"|[一二三四五六七八九十]{1,2}月"
)


def unit_of(value: object, context: str = "") -> Unit | None:
    """A bare year or month counts only if `context`, what it is compared with, says so."""
    text = str(value)
    for unit, form in _WHOLE.items():
        if re.fullmatch(form, text):
            return unit
    if re.search(r"(?i)diff|count\(|per_|interval", context):
        return None
    for unit, (form, words) in _PARTS.items():
        if re.fullmatch(form, text) and re.search(rf"(?i)(?<![a-z])(?:{words})(?!\w)", context):
            return unit
    return None


def periods_in(text: str) -> list[str]:
    return list(dict.fromkeys(_MENTION.findall(text)))


def shifted(value: Value, unit: Unit, old_end: str, new_end: str) -> Value | None:
    """The value that stands to the new data's last date as `value` did to the old data's."""
    old, new = (re.match(r"(\d{4})(?:[-/](\d\d?))?(?:-(\d\d))?", end) for end in (old_end, new_end))
    if not (old and new):
        return None
    years, text = int(new[1]) - int(old[1]), str(value)
    months = 12 * years + int(new[2] or 0) - int(old[2] or 0)
    if unit == "year" and text.isdigit():
        return type(value)(int(text) + years)
    if unit == "month" and isinstance(value, int):
        return (value - 1 + months) % 12 + 1
    if text in _NAMES:
        return _NAMES[(_NAMES.index(text) + months) % 12]
    if not (given := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d)(.*))?", text)):
        return None
    year, month = divmod(12 * int(given[1]) + int(given[2]) - 1 + months, 12)
    if not given[3]:
        return f"{year}-{month + 1:02}"
    try:
        day = date.fromisoformat(text[:10])
        if not months:
            later = int(new[3] or 0) - int(old[3] or 0) if text >= old_end[:10] else 0
            return f"{day + timedelta(later)}{given[4]}"
        last = calendar.monthrange(year, month + 1)[1]
        ends_month = (day + timedelta(1)).day == 1
        return f"{date(year, month + 1, last if ends_month else min(day.day, last))}{given[4]}"
    except (ValueError, OverflowError):
        return None
