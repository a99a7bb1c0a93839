"""The figures in a piece of text: what each says, and how precisely."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from math import prod

from planexec.report.dates import find_dates
from planexec.report.spelled import CHINESE, ENGLISH, chinese_number, english_number

BLANK = "\0"

_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"} | {
    ord(char): ord(plain) for char, plain in zip("−﹣﹪￥’\u3000萬億", "--%¥' 万亿", strict=True)
}
SCALES = {
    **dict.fromkeys(["k", "thousand", "千"], 10**3),
    **dict.fromkeys(["m", "mm", "mn", "mln", "mil", "million", "百万"], 10**6),
    **dict.fromkeys(["b", "bn", "bln", "billion", "十亿"], 10**9),
    **dict.fromkeys(["t", "tn", "trillion", "万亿"], 10**12),
    **{"万": 10**4, "十万": 10**5, "千万": 10**7, "亿": 10**8, "百亿": 10**10, "千亿": 10**11},
    **{"十万亿": 10**13, "百万亿": 10**14, "千万亿": 10**15},
    **{"hundred": 100, "百": 100, "lakh": 10**5, "crore": 10**7},
}
_SCALE = (
    r"(?:[ -]?(?:(?:thousand|million|billion|trillion|lakh|crore)s?|hundred(?: thousand| million)?"
    r"|bl?n|ml?n|mil|tn)|(?-i:[kKmMB]|MM| [kKMB]))(?![a-z])"
    r"| ?[多余]?(?:[十百千]?万亿?|[十百千]?亿|千(?![克米瓦卡])|百(?=[元件人个单多余]))"
)
# 5t and 5b are a weight and a flat, unless they are money.
_MONEY_SCALE = r"(?(currency)[tb](?![a-z])|(?!))"
_PERCENT = (
    r"(?P<percent> ?[%‰]|[ -]?(?:per ?cent(?:age[ -]points?)?|pct|pp|ppts?|bps?|basis points?)"
    r"(?![a-z])| ?个?百分点| ?个?基点|成(?![本交为员功立品长不])半?)?"
)
_CURRENCY = r"(?:(?:US|HK|[ACS])?[$€£¥₹]|(?<![a-z])(?:USD|EUR|GBP|RMB|CNY|JPY)(?=\d))"
_DIGITS = re.compile(
    rf"(?P<sign>(?<![a-z\d%)\0-])[-+]|(?<![^\s(])–|负)?(?P<currency>{_CURRENCY} ?)?"
    r"(?P<inner>(?<=[$€£¥])-)?"
    r"(?P<prefix>百分之)?"
    r"(?P<number>\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}"
    r"|\d{1,3}(?:,\d\d){0,3}(?:[,'\u00a0\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?"
    r"|\d+,\d\d?(?= ?[%€])|(?:\d+(?:\.\d+)?|(?<![\w.)])\.\d+)(?:e[-+]?\d\d?(?!\d))?)"
    rf"(?:(?P<compound>(?:[亿万]\d{{1,4}}[千百]?万?){{1,2}}(?![\d.,]\d|[年月]))"
    rf"|(?P<scale>{_SCALE}|{_MONEY_SCALE}))?" + _PERCENT,
    re.IGNORECASE,
)
_IN_ENGLISH = re.compile(rf"(?P<sign>minus )?(?P<number>{ENGLISH}){_PERCENT}", re.IGNORECASE)
_IN_CHINESE = re.compile(rf"(?P<sign>负)?(?P<prefix>百分之)?(?P<number>{CHINESE}){_PERCENT}")
_FRACTION = re.compile(
    r"(?<!first )(?<!second )(?<!last )(?<!the )\b(?:half(?= of | the )(?! (?:of )?(?:the year|\0))"
    r"|(?P<top>a|one|two|three|four)[ -](?P<bottom>third|quarter|fifth|tenth)s?(?= of ))"
    r"|(?P<han_bottom>[二三四五六七八九十])分之(?P<han_top>[一二三四五六七八九])|(?<![另后前])一半",
    re.IGNORECASE,
)
_COUNTED = re.compile(
    r" (?:\w+ )?(?:units|orders|customers|rows|records|products|stores|regions|dollars|euros"
    r"|yuan|people|employees|transactions|items|returns|times)\b"
    r"|[多余]?(?:[元件人单笔倍家台]|个订单|名客户)"
)
_NOT_FIGURES = re.compile(
    r"(?:https?://|www\.)[!-~]+|(?<![\d.,])\d\d?:\d\d(?::\d\d)?(?!\d)|\b\d\d? ?[ap]m\b"
    r"|(?<!\d)\d+(?:st|nd|rd|th|0s)\b|(?<![\d.])\d+(?:\.\d\d?){2,}(?!\d)|\[\d\d?\]|\b24/7\b"
    r"|(?:\b(?:step|table|figure|fig\.|chart|section|page|appendix|note|phase|tier|level|grade"
    r"|version|revision|no\.|number|rank|ranked|top|bottom|week|day|month|quarter|row|line) |#"
    rf"|第 ?|步骤 ?|(?<![代发列])[图表] ?|(?<![目此之以提当])前 ?|top)"
    rf"\d{{1,3}}(?![\d%]|[.,]\d|{_SCALE})"
    rf"|第{CHINESE}|\b(?:top|bottom) {ENGLISH}|(?<![\d.,])\d\d? ?[日号](?!均)|双(?:11|12|十一|十二)"
    r"|(?:^|(?<=[\n:;。] )|(?<=[\n:;。]))(?:\(\d\d?\)(?= ?[^\W\d])|\d\d?(?:\)|、(?!\d)|\.(?= \w)))"
    r"|(?<![a-z])(?!USD|EUR|GBP|RMB|CNY|JPY)[a-z_]++-?\d++(?![%万亿]|[.,]\d)(?:[-_]?[a-z\d])*+"
    r"|(?<![\d.,$€£¥])\d++(?-i:(?![KMBX]\b|MM\b|E[-+]?\d|USD|EUR|RMB|CNY|[KMGT]B\b|KG\b)[A-Z])[a-z\d]*",
    re.IGNORECASE | re.ASCII,
)
_RANGE = re.compile(r" ?[-–~] ?|至|到| to | and ")


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    value: Decimal
    """Without its sign, and scaled: 1.2M is 1200000, and 12% is 12."""
    place: Decimal
    """The size of its last digit."""
    sign: int = 0
    percent: bool = False
    scale: int = 1
    more: bool = False
    """Written as 120多万."""

    def times(self, scale: int) -> "Numeral":
        return replace(self, value=self.value * scale, place=self.place * scale, scale=scale)


def fold(text: str) -> str:
    """Full-width digits and signs as plain ones. Positions do not change."""
    return re.sub(r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))", ",", text).translate(_FOLD)


def blank(text: str, start: int, end: int) -> str:
    return text[:start] + BLANK * (end - start) + text[end:]


def numerals_in(text: str) -> list[Numeral]:
    """The figures of a text that stands alone."""
    text = fold(text)
    for dated in list(find_dates(text)):
        text = blank(text, dated.start, dated.end)
    return find_numerals(text)


def find_numerals(text: str) -> list[Numeral]:
    """The figures of a folded text in which dates and names have been blanked."""
    text = _NOT_FIGURES.sub(lambda match: BLANK * len(match[0]), text)
    found = [_from_digits(match) for match in _DIGITS.finditer(text)]
    for at, (low, high) in enumerate(pairwise(list(found))):
        bare = not low.percent and low.scale == 1 and low.value * high.scale < high.value
        if bare and (between := _RANGE.fullmatch(text, low.end, high.start)):
            opened = text[: low.start].lower().endswith(("from ", "between "))
            if opened or between[0] not in (" to ", " and "):
                found[at] = replace(low.times(high.scale), percent=high.percent)
    text = _DIGITS.sub(lambda match: BLANK * len(match[0]), text)
    return sorted([*found, *_from_words(text)], key=lambda numeral: numeral.start)


def _from_digits(match: re.Match[str]) -> Numeral:
    digits = match["number"]
    if re.search(r"\.\d+,|\..*\.|^\d+,\d\d?$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    digits = re.sub(r"[,'\s]", "", digits)[:100]
    if match["compound"]:
        value, place = chinese_number(digits + match["compound"])
    else:
        value = Decimal(digits)
        place = Decimal(1).scaleb(int(value.as_tuple().exponent))
    words = re.findall("[^ 多余-]+", (match["scale"] or "").lower())
    scale = prod(SCALES.get(word.removesuffix("s"), 1) for word in words)
    more = bool(re.search("[多余]", match[0]))
    return replace(_numeral(match, value, place).times(scale), more=more)


def _numeral(match: re.Match[str], value: Decimal, place: Decimal) -> Numeral:
    found = match.groupdict()
    unit = (found["percent"] or "").lower()
    if "成" in unit:
        value, place = value * 10 + (5 if "半" in unit else 0), place * 5
    elif re.search("‰|bp|basis|基点", unit):
        size = 10 if "‰" in unit else 100
        value, place = value / size, place / size
    sign = {None: 0, "+": 1}.get(found["sign"] or found.get("inner"), -1)
    return Numeral(*match.span(), value, place, sign, bool(unit or found.get("prefix")))


def _from_words(text: str) -> Iterator[Numeral]:
    """Small numbers in words are mostly figures of speech; they count only with a unit."""
    for match in _FRACTION.finditer(text):
        top = english_number(match["top"] or "one")[0] * chinese_number(match["han_top"] or "一")[0]
        parts = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
        bottom = parts.get((match["bottom"] or "").lower())
        share = 100 * top / (bottom or chinese_number(match["han_bottom"] or "二")[0])
        yield Numeral(*match.span(), share, min(Decimal(5), share / 5), percent=True)
        text = blank(text, *match.span())
    for form, read, least in (
        (_IN_ENGLISH, english_number, 11),
        (_IN_CHINESE, chinese_number, 100),
    ):
        for match in form.finditer(text):
            value, place = read(match["number"])
            numeral = _numeral(match, value, place)
            counted = value > 1 and _COUNTED.match(text, match.end())
            listed = re.fullmatch("[^十百千万亿点]{2,}", match["number"]) and form is _IN_CHINESE
            if not listed and (numeral.percent or value >= least or counted):
                yield replace(numeral, scale=int(place) if place >= 1000 else 1)
