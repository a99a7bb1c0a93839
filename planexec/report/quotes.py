"""Whether a figure stands in the quote of a fact. A model's paraphrase does not count."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from planexec.plan.document import Figure, Language
from planexec.report.facts import Facts, Place
from planexec.report.matching import Claim
from planexec.report.numerals import SCALES, Numeral, fold, numerals_in
from planexec.report.phrases import where
from planexec.report.spelled import CHINESE, ENGLISH, chinese_number, english_number

# Any long text has a 3 or a 20% somewhere.
_COMMON_BELOW = 100
_SPELLED = re.compile(rf"({ENGLISH})|(?<!第)({CHINESE})(?=[年个天日周次名人倍岁])", re.IGNORECASE)
_TABLE_SCALE = re.compile(
    r"(?:\bin |\()\W?(thousand|million|billion)s?\b|(?:单位:? ?|\()(?:人民币)?(百万|万|亿|千)元",
    re.IGNORECASE,
)
_TABLE_PERCENT = re.compile(r"(?:\(|\bin |单位:? ?)%")

_Amount = tuple[Decimal, bool]


class Quotes:
    def __init__(self, facts: Facts, language: Language) -> None:
        self.facts = facts
        self._language = language
        self._amounts: dict[Place, dict[_Amount, list[Claim]]] = {}

    def among(self, places: Iterable[Place], claim: Claim, text: str) -> Figure | None:
        """The figure as the first of these facts that has it gives it."""
        for place in places:
            if quoted := self._find(place, claim):
                value = _flat(self.facts[place].quote)[quoted.start : quoted.end]
                return self.figure(place, text, value)
        return None

    def anywhere(self, claim: Claim, text: str, sentence: str) -> Figure | None:
        """From the fact that has the figure and most words in common with its sentence."""
        words = _words(sentence)
        shared = {
            place: len(words & _words(f"{fact.fact} {fact.quote}"))
            for place, fact in self.facts.items()
            if self._find(place, claim)
        }
        common = claim.numeral.value < _COMMON_BELOW and claim.numeral.value % 1 == 0
        likely = [place for place in shared if shared[place] or not common]
        return self.among(sorted(likely, key=lambda place: -shared[place]), claim, text)

    def figure(self, place: Place, text: str, value: str) -> Figure:
        fact = self.facts[place]
        return Figure(
            text=text,
            source="quote",
            step=fact.step,
            row=fact.row,
            column="quote",
            label=where(fact, self._language),
            value=value,
        )

    def _find(self, place: Place, claim: Claim) -> Numeral | None:
        """A fall of 5% in the quote is no source for a rise of 5%."""
        if place not in self._amounts:
            quote, amounts = fold(_flat(self.facts[place].quote)), defaultdict(list)
            for amount, numeral in _amounts(quote):
                amounts[amount].append(Claim.within(quote, numeral))
            self._amounts[place] = amounts
        quoted = self._amounts[place].get((claim.numeral.value, claim.numeral.percent), [])
        return next((q.numeral for q in quoted[::-1] if q.direction * claim.direction >= 0), None)


def _flat(quote: str) -> str:
    """A line break in a source may fall between a number and its scale."""
    return " ".join(quote.split())


def _amounts(text: str) -> Iterator[tuple[_Amount, Numeral]]:
    """Each reading of each number, with the unit that a table's heading may give it."""
    numerals = numerals_in(text)
    scales = [SCALES[(m[1] or m[2]).lower()] for m in _TABLE_SCALE.finditer(text)]
    in_percent = _TABLE_PERCENT.search(text)
    for match in _SPELLED.finditer(text):
        if not any(n.start < match.end() and match.start() < n.end for n in numerals):
            value, place = english_number(match[1]) if match[1] else chinese_number(match[2])
            yield (value, False), Numeral(*match.span(), value, place)
    for numeral in numerals:
        yield (numeral.value, numeral.percent), numeral
        if numeral.scale == 1 and not numeral.percent:
            yield from (((numeral.value * scale, False), numeral) for scale in scales)
            if in_percent:
                yield (numeral.value, True), numeral


def _words(text: str) -> set[str]:
    stems = {word[:4] for word in re.findall("[a-z]{4,}", text.lower())}
    pairs = re.findall("(?=([\u4e00-\u9fff]{2}))", text)
    return (stems - {"that", "this", "with", "from", "than", "have", "were", "will"}) | set(pairs)
