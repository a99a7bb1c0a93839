"""Whether a figure, with the words around it, states a given value."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from planexec.report.numerals import SCALES, Numeral


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_DOWN = (
    r"\b(?:f[ae]ll(?:en|s|ing)?|drop(?:ped|s|ping)?|declin\w+|decreas\w+|down|shr[aiu]nk\w*|lost"
    r"|los[es]\w*|slipp?\w*|slid|dipp?\w*|plung\w+|contract(?:ed|ion)|reduc\w+|lower|less|fewer"
    r"|below|deficit|shortfall|short|negative(?: growth)?|minus|behind|cut)\b"
    r"|下降|下滑|减少|下跌|降低|回落|亏损|萎缩|缩减|降幅|跌幅|负增长|[降跌亏低]|(?<!至)少"
)
_UP = (
    r"\b(?:r[io]se[ns]?|rising|gr[eo]w(?:n|s|th|ing)?|increas\w+|up|gain\w*|climb\w*|jump\w*"
    r"|higher|more|above)\b|增长|上升|增加|上涨|提高|提升|增幅|涨幅|[增涨升]"
)
_ABOUT = (
    r"\b(?:about|around|roughly|approximately|approx\.|some|circa|close to)|大约|大概|约为?|[~≈]"
)
_OVER = (
    r"\b(?:(?:just )?over|more than|at least|above|exceed(?:s|ed|ing)?)|超过?了?|逾|突破了?|至少|>"
)
_UNDER = r"\b(?:nearly|almost|(?:just )?under|less than|fewer than|below)|接近|将近|近|不到|不足|<"
_LINK = rf"(?: \w+ly)?,?(?: by| of)?[了达为]{{0,2}} ?(?:{_ABOUT}|{_OVER}|{_UNDER})? ?$"
_FELL, _ROSE = _pattern(f"(?:{_DOWN}){_LINK}"), _pattern(f"(?:{_UP}){_LINK}")
_FELL_AFTER = _pattern(
    r" (?:drop|decline|decrease|fall|loss|reduction|lower|less|fewer)\b|的[降跌]幅"
)
_ROSE_AFTER = _pattern(r" (?:rise|increase|growth|gain|higher|more)\b|的[增涨][幅长]")
_DIRECTION = _pattern(f"(?P<down>{_DOWN})|{_UP}")
_LEVEL = _pattern(r"(?:\b(?:to|from|at)|[至到从由]) ?$")
# "Not far above" is still above, and "not nearly" still under.
_DENIED = _pattern(
    r"(?:(?:\bnot?|n't|\bnever) (?!much|far|only|just)(?:\w+ )?(?!nearly)|[不未没][有曾能得]?)"
    rf"(?:(?P<over>{_OVER})|{_UNDER}) ?$"
)
_IS_ABOUT, _IS_OVER, _IS_UNDER = (_pattern(f"(?:{h}) ?$") for h in (_ABOUT, _OVER, _UNDER))

_IN_PERCENT = _pattern(r"pct|percent|%|百分|\bpp\b|points")
_CHANGE = _pattern(
    r"change|growth|delta|diff|\b(?:yoy|mom|qoq)\b|variance|增长|增幅|变[化动]|[同环]比"
)
_RATIO = _pattern(
    r"share|rate|ratio|margin|growth|change|discount|\b(?:yoy|mom|roi)\b|率|比|幅|份额"
)
_AMOUNT = _pattern(
    r"revenue|sales|amount|cost|price|profit|units|count|orders|qty|[额量数价]|收入|利润"
)
_LOSS = _pattern(_DOWN)
_UNIT = _pattern(
    r"(?:[(_]|\bin )[$€£¥]? ?(k|m|mn|bn|thousand|million|billion)s?(?: ?[$€£a-z]{0,3}\)|$)"
    r"|([百千]?万|亿|千)(?:[元件人台吨]|\)|$)"
)
_ROUGHEST = Decimal("0.1")


@dataclass(frozen=True)
class Measure:
    """What is known of the column that a value stands in."""

    name: str
    largest: Decimal
    signed: bool = False
    whole: bool = False


@dataclass(frozen=True)
class Claim:
    """A figure with the rest of its sentence."""

    numeral: Numeral
    before: str = ""
    after: str = ""

    @classmethod
    def within(cls, text: str, numeral: Numeral) -> "Claim":
        before = text[max(0, numeral.start - 80) : numeral.start]
        return cls(numeral, before, text[numeral.end : numeral.end + 40])

    def under(self, header: str) -> "Claim":
        """The figure as read below a table header such as "Share (%)" or "收入(万元)"."""
        numeral = self.numeral
        if not numeral.percent and numeral.scale == 1:
            percent = bool(_IN_PERCENT.search(header))
            numeral = replace(numeral.times(_unit(header)), percent=percent)
        return Claim(numeral, self.before or f"{header} ", self.after)

    def states(self, value: Decimal, measure: Measure) -> bool:
        readings = self._readings(abs(value), measure)
        return any(map(self._rounds_from, readings)) and self._agrees_in_sign(value, measure)

    def _readings(self, size: Decimal, measure: Measure) -> list[Decimal]:
        if not self.numeral.percent:
            return [size * _unit(measure.name), *([size] if self.numeral.scale == 1 else [])]
        name = measure.name.replace("_", " ")
        if _IN_PERCENT.search(name):
            return [size, size * 100] if measure.largest <= 1 else [size]
        if not _RATIO.search(name) and (measure.whole or _AMOUNT.search(name)):
            return []
        # 0.12 is 12%, never 0.12%; in a column that reaches 35, it is the other way round.
        if measure.largest <= 1:
            return [size * 100]
        return [size] if measure.largest > 10 else [size, size * 100]

    def _rounds_from(self, size: Decimal) -> bool:
        value, place = self.numeral.value, self.numeral.place
        gap = size - value
        if not gap or not (value or self.numeral.percent or place < 1):
            return not gap
        rough = max(place, Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)))
        near = abs(gap) <= value * _ROUGHEST
        if self._hedge in ("over", "under"):
            return (gap > 0) == (self._hedge == "over") and abs(gap) < rough and near
        # 1,200 may be a rounded 1,234. Unless it says "about", 1,230 or 1,000 claims more.
        if self._hedge or (rough >= 100 * place and value >= 10 * rough):
            place = rough if near else place
        return abs(gap) * 2 <= place and (near or self.numeral.scale == 1)

    @cached_property
    def direction(self) -> int:
        """1 or -1 if its sign, or the words beside it, say that it is a rise or a fall."""
        if self.numeral.sign:
            return self.numeral.sign
        if self.before.endswith(("above ", "below ")) and _DENIED.search(self.before):
            return 0
        if _FELL.search(self.before) or _FELL_AFTER.match(self.after):
            return -1
        return int(bool(_ROSE.search(self.before) or _ROSE_AFTER.match(self.after)))

    @cached_property
    def _hedge(self) -> str:
        if denied := _DENIED.search(self.before):
            return "under" if denied["over"] else "over"
        if (
            self.numeral.more
            or _IS_OVER.search(self.before)
            or re.match(r"[多余+]|元?以上", self.after)
        ):
            return "over"
        if _IS_UNDER.search(self.before):
            return "under"
        about = _IS_ABOUT.search(self.before) or re.match(r".?左右| or so", self.after)
        return "about" if about else ""

    def _agrees_in_sign(self, value: Decimal, measure: Measure) -> bool:
        if not value:
            return True
        if self.numeral.sign:
            return (value > 0) == (self.numeral.sign > 0)
        fell = self.direction < 0
        if value > 0:
            name = measure.name.replace("_", " ")
            directed = measure.signed or _CHANGE.search(name)
            return not (fell and directed) or bool(_LOSS.search(name))
        if fell or (self.before.endswith("(") and self.after.startswith(")")):
            return True
        if self.direction > 0 or _LEVEL.search(self.before):
            return False
        words = list(_DIRECTION.finditer(self.before))
        word = words[-1] if words else _DIRECTION.search(self.after[:24])
        return bool(word and word["down"])


@lru_cache(1024)
def _unit(name: str) -> int:
    match = _UNIT.search(name.replace("（", "(").replace("）", ")"))
    return SCALES[(match[1] or match[2]).lower()] if match else 1
