"""Which cell of a result a written figure could be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from planexec.report.binding import Mention, Place
from planexec.report.matching import Claim, Measure
from planexec.report.numerals import numerals_in
from planexec.report.rows import Facet, RowIndex, label_key
from planexec.report.sentence import Sentence
from planexec.report.values import as_number

_IS = (
    r"(?: (?:was|were|is|are|of|at|reached|total+ed|came to|stood at))?"
    r"(?: ?=)?[:为是达到]{0,2} ?(?:about |约)?"
)
_EARLIER = re.compile(r"\b(?:last|prior|previous\w*|before|ago|earlier|20\d\d)\b|[去上]年|上[月期]")


@dataclass(frozen=True)
class Pick:
    index: RowIndex
    named: dict[Facet, Mention]
    row: int | None


def pick_row(index: RowIndex, sentence: Sentence, figure: Place) -> Pick:
    named = sentence.named(index, figure)
    row = 0 if index.result.count == 1 else index.pick(named, sentence.hints(index))
    return Pick(index, named, row)


def numbers_in(value: object, name: str) -> Iterator[tuple[Decimal, Measure]]:
    """The numbers in a cell or parameter, which may be text such as "12.5%" or a list."""
    if (number := as_number(value)) is not None:
        yield number, Measure(name, abs(number))
    elif isinstance(value, str | list | tuple | dict):
        for numeral in numerals_in(str(value)[:2000]):
            measure = (
                Measure("%", Decimal(100)) if numeral.percent else Measure(name, numeral.value)
            )
            yield numeral.value * (numeral.sign or 1), measure


def stated_columns(pick: Pick, claim: Claim, header: str) -> list[str]:
    """The columns of the picked row that the figure states, unless it names another column."""
    assert pick.row is not None
    measures = pick.index.measures
    stated = []
    for name, value in pick.index.rows[pick.row].items():
        if name not in measures and name in pick.index.result.labels and not isinstance(value, str):
            continue
        if any(claim.states(n, measures.get(name, m)) for n, m in numbers_in(value, name)):
            stated.append(name)
    called = [name for name in measures if stated and _calls(claim, header, label_key(name))]
    if not called or (
        claim.numeral.percent and not any(measures[n].largest <= 100 for n in called)
    ):
        return stated
    longest = label_key(max(called, key=len))
    around = (claim.before + claim.after).lower()
    # "Revenue was 90 last year" may mean prior_revenue.
    return [name for name in stated if label_key(name) == longest] or [
        name
        for name in stated
        if longest in label_key(name)
        and (
            _EARLIER.search(around)
            or any(
                w in around for w in re.findall(r"\w{2,}", label_key(name).replace(longest, " "))
            )
        )
    ]


def _calls(claim: Claim, header: str, name: str) -> bool:
    """Whether the figure is called by this column's name: "revenue was 100", "12 orders"."""
    if header:
        return label_key(re.sub(r"\(.*", "", header)) == name
    parts, around = re.split("[ _]", name), (claim.before + claim.after).lower()
    if not all(part in around for part in parts):
        return False  # Spares a pattern for each column of a wide result.
    word = "[ _]".join(map(re.escape, parts))
    before = re.search(rf"(?<![a-z]){word}(?:{_IS}|\[)$", claim.before.lower())
    after = not claim.numeral.percent and re.match(rf" {word}\b(?! per| each)", claim.after.lower())
    return bool(before or after)


def is_about_another(pick: Pick, column: str, tables: list[Pick], owners: list[Pick]) -> bool:
    """Catches "South sold 100" where 100 is the best region's, or all regions', figure."""
    result = pick.index.result
    if result.count == 1:
        own = {key for keys in pick.index.facets.values() for key in keys}
        for table in tables:
            rivals = {f: m for f, m in table.named.items() if own & table.index.facets[f].keys()}
            if any(mention.key not in own for mention in rivals.values()):
                return True
    mine = {mention.key for mention in pick.named.values()}
    about = label_key(f"{result.step} {result.title} {column}")
    overall = result.count == 1 and re.search("total|overall|总|合计", f"{result.step} {column}")
    return any(
        (overall or re.sub("^sum_", "", column) in table.index.measures)
        and mine < {mention.key for mention in table.named.values()}
        and any(
            not m.part and m.key not in mine and str(m.key) not in about
            for m in table.named.values()
        )
        for table in owners
    )
