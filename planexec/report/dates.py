"""Dates in English and Chinese text, as the parts that they state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from planexec.report.spelled import chinese_number

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_NAME = (
    r"(?<![A-Za-z])(?P<month>(?i:january|february|april|june|july|august|september|october"
    r"|november|december)|March|May|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?![A-Za-z])"
)
_START = r"(?<![\dA-Za-z$€£¥])(?<!\d[.,])"
_END = r"(?![\dA-Za-z%万亿]|[.,]\d)"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_COUNTED = r"(?i:units|rows|records|items|people|dollars|euros|yuan|percent|million|thousand)\b"
_NOT_A_COUNT = rf"(?! ?(?:{_COUNTED}|orders|customers|[元件人个单笔台条行次家]))"
_HAN = "[一二三四五六七八九十]{1,3}"
_HAN_YEAR = r"(?P<year>\d{4}|[一二][〇零一二三四五六七八九]{3}) ?(?:年度?|财年)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_START}{_YEAR}([-/.]){_MONTH}\2{_DAY}(?!\d)(?:[T ]\d\d:\d\d(?::\d\d)?)?",
        rf"{_START}(?P<day>1[3-9]|2\d|3[01])([-/.]){_MONTH}\2{_YEAR}{_END}",
        rf"{_START}{_MONTH}([-/.])(?P<day>1[3-9]|2\d|3[01])\2{_YEAR}{_END}",
        rf"{_START}\d\d?([-/.])\d\d?\1(?:{_YEAR}|\d\d){_END}",
        rf"{_START}{_YEAR}[-/]{_MONTH}{_END}",
        rf"{_START}{_MONTH}/{_YEAR}{_END}",
        rf"{_START}(?:{_HAN_YEAR} ?)?(?:\d\d?[-–~至到])?(?P<month>1[0-2]|0?[1-9]|{_HAN}) ?月份?"
        rf"(?: ?(?P<day>\d\d?|{_HAN}) ?[日号])?",
        rf"{_START}(?:{_HAN_YEAR} ?)?第?(?P<quarter>[1-4一二三四]) ?季度",
        rf"{_START}{_YEAR}[- 年]?Q(?P<quarter>[1-4]){_END}",
        rf"(?<![A-Za-z\d])Q(?P<quarter>[1-4])(?!\d)(?:(?:[- /]| of ){_YEAR}{_END}{_NOT_A_COUNT})?",
        rf"\b(?P<quarter>(?i:first|second|third|fourth))[ -]quarter(?: (?:of )?{_YEAR}{_END})?",
        rf"{_NAME}\.? (?:\d\d?[-–])?{_DAY}(?:st|nd|rd|th)?{_END}{_NOT_A_COUNT}"
        rf"(?:,? {_YEAR}{_END})?",
        rf"{_START}(?:\d\d?[-–])?{_DAY}(?:st|nd|rd|th)?[ -](?:of )?{_NAME}(?:,?[ -]{_YEAR}{_END})?",
        rf"{_NAME}(?:(?:\.?,? | of |-){_YEAR}{_END}{_NOT_A_COUNT})?",
        rf"{_START}{_HAN_YEAR}",
        rf"{_START}(?:FY ?)?{_YEAR}(?:[-–/]\d\d)?{_END}(?P<bare>)",
    )
]
_AMOUNT_BEFORE = re.compile(
    r"(?:\b(?:sold|was|were|is|are|had|has|have|total+ed|total of|reached|hit|at|only|about)"
    r"|[为达共有约了]|达到|合计|共计) ?$",
    re.IGNORECASE,
)
_AMOUNT_AFTER = re.compile(rf" ?(?:{_COUNTED}|[元件人个单笔台条行次家])")


@dataclass(frozen=True)
class Dated:
    start: int
    end: int
    parts: dict[str, int]
    """Any of year, quarter, month and day."""


def find_dates(text: str) -> Iterator[Dated]:
    for form in _FORMS:
        for match in form.finditer(text):
            found = match.groupdict()
            if found.pop("bare", None) is not None and _is_amount(text, match):
                continue
            text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
            yield Dated(*match.span(), {part: _number(v) for part, v in found.items() if v})


def date_parts(label: str) -> dict[str, int]:
    """The parts of a label that is a date and nothing else."""
    for form in _FORMS:
        if match := form.fullmatch(label):
            return {part: _number(value) for part, value in match.groupdict().items() if value}
    return {}


def _is_amount(text: str, match: re.Match[str]) -> bool:
    """Tells "sold 2019 units" from "in 2019"."""
    before = text[max(0, match.start() - 40) : match.start()]
    if _AMOUNT_AFTER.match(text, match.end()):
        return True
    return bool(_AMOUNT_BEFORE.search(before) and not re.search(r"(?i)\byear\b|年份", before))


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if not text.isascii():
        return int(chinese_number(text)[0])
    return _ORDINALS.get(text.lower()) or _MONTHS.split().index(text[:3].lower()) + 1
