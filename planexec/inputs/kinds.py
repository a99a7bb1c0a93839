"""How numbers, dates and missing values are spelled.

The patterns run in Python, to find a table's bounds, and in Arrow, to convert its columns.
"""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["empty", "missing", "number", "date", "text"]

PADDING = " \t\r\n\0\u00a0\u2007\u202f\u3000\u200b\ufeff"
YEAR = re.compile(r"(?:18|19|20)\d\d(?:\.0)?")

MISSING_ANYWHERE = ("NULL", "null", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "\\N")
MISSING = frozenset(
    {text.lower() for text in MISSING_ANYWHERE}
    | {"na", "n.a.", "n.a", "none", "nil", "nat", "missing", "?", ".", "..", "...", "/"}
    | {"-", "--", "---", "–", "—", "——", "－", "$-", "$ -", "无", "暂无", "空", "缺失"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
"""In lower case. These mean "no value" among numbers and dates; among words they may be words."""

_CODES = "USD|EUR|GBP|JPY|CNY|RMB|HKD|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN"
_CURRENCY = rf"(?:US|HK|NT|[ACRS])?\$|[€£¥￥₹₩₽]|{_CODES}"
_UNIT = rf"{_CURRENCY}|[%‰元]|美元|kr|zł|Kč|[km]?g|[kcm]m|ms|m[lL]|min|kWh|[MG]B|Hz|°[CF]|℃"
SCALES = {"k": 3, "K": 3, "M": 6, "m": 6, "B": 9, "bn": 9, "万": 4, "亿": 8, "万亿": 12}
NUMBER = (
    rf"^(?P<open>\()? ?(?P<sign>[-+])? ?(?P<currency>{_CURRENCY})? ?(?P<inner>[-+(])? ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    rf"(?P<scale>[kKMmB]|bn| ?万亿| ?[万亿])??(?P<unit> ?(?:{_UNIT})| [mshlLVW])?"
    r"(?P<close>\))?(?P<after>-|%)?$"
)
EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
"""Numbers that a decimal point and a decimal comma read differently."""
LOOKALIKES = {"−": "-", "–": "-", "’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " "} | {
    chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,+-()%:/$"
}

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DAYS = {
    "year-first": r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?) ?日?",
    "numeric": r"(?P<d>\d\d?)(?P<mark>[-/.])(?P<m>\d\d?)[-/.](?P<y>\d{4}|\d\d)",
    "day-month": rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<m>{_MONTH})[-/., ]*(?P<y>\d{{4}}|\d\d)",
    "month-day": rf"(?P<m>{_MONTH})[-/. ]+(?P<d>\d\d?)(?:st|nd|rd|th)?[-/, ]+(?P<y>\d{{4}})",
}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?"
)
DATES = {
    form: rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{day}{_TIME}$"
    for form, day in _DAYS.items()
}

DATE_NAME = re.compile(
    r"(?i:(^|(?<!\bto)(?<!_to)[\W_])(date|datum)$|^date[ _](of|on)[ _])|[a-z](?<!To)Date$|日期$"
)
TIME_NAME = re.compile(r"(?i)date|time|stamp|epoch|created|updated|(^|_)(ts|at)$|时间")

_DATES = [re.compile(pattern) for pattern in DATES.values()]
_NUMBER = re.compile(NUMBER)
_PLAIN = str.maketrans(LOOKALIKES)


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    if not cell:
        return "empty"
    if cell.lower() in MISSING:
        return "missing"
    cell = cell.translate(_PLAIN)
    if re.fullmatch(r"-?\d+(\.\d+)?", cell):
        return "number"
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return "date"
    if len(cell) > 60 or not re.search(r"\d", cell):
        return "text"
    if any(pattern.match(cell) for pattern in _DATES):
        return "date"
    found = _NUMBER.match(cell)
    return (
        "number"
        if found and (found["currency"] or not found["scale"] or not cell.isascii())
        else "text"
    )
