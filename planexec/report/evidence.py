"""The source of a figure that was written as plain text, if it has one."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property

from planexec.plan.document import Figure
from planexec.report.cells import is_about_another, numbers_in, pick_row, stated_columns
from planexec.report.facts import Place
from planexec.report.matching import Claim, Measure
from planexec.report.names import Names
from planexec.report.numerals import Numeral, numerals_in
from planexec.report.placing import cell_figure, parameter_figure
from planexec.report.quotes import Quotes
from planexec.report.results import Result
from planexec.report.rows import RowIndex
from planexec.report.sentence import Sentence
from planexec.report.values import exact

NO_SOURCE = "No result, parameter or part of the task has this value."
NOT_THIS_ROW = "It does not match the row named here."
NO_ROW = "It matches no single result, and the sentence does not name one row of a table."
NOT_QUOTED = "It is in no quote from a source, no result and no part of the task."
FROM_A_MODEL = "A model wrote this number; no code computed it."

_RATE = re.compile(r"rate|pct|percent|share|margin|率|比", re.IGNORECASE)
_ROWS = re.compile(
    r" (?:\w+ )?(?:rows|records|entries|results|groups|items|lines|categories)\b| ?[行条项个种类]"
)
_COUNTS = re.compile(
    r"\b(?:all|across|among|of(?: the)?|there (?:are|were)) $|[共有] ?$", re.IGNORECASE
)


class Evidence:
    """All that a figure may rest on: results, quotes, row counts, parameters and the task."""

    def __init__(
        self,
        results: Mapping[str, Result],
        parameters: Mapping[str, object],
        task: str,
        report: Sequence[str],
        quotes: Quotes,
    ) -> None:
        self._results = results
        self._quotes = quotes
        self._parameters = parameters
        self._task = task
        self._report = report
        self._prose: dict[tuple[str, ...], set[Decimal]] = {}

    @cached_property
    def _indexes(self) -> list[RowIndex]:
        results = [
            result
            for result in self._results.values()
            if result.source.kind != "think" and not result.holds_facts
        ]
        # A chart repeats the cells of the step that computed them, which is the better source.
        results.sort(key=lambda result: result.source.kind == "chart")
        return [RowIndex(result, self._report) for result in results if self._report]

    @cached_property
    def names(self) -> Names:
        return Names(self._indexes)

    @cached_property
    def _asked(self) -> list[Numeral]:
        return numerals_in(self._task)

    def is_from_prose(self, step: str, column: str, value: object) -> bool:
        """Whether a cell only repeats a number that a `think` step upstream wrote."""
        prose = self._results[step].source.prose
        if not prose:
            return False
        if prose not in self._prose:
            found = [numeral for text in prose for numeral in numerals_in(text)]
            self._prose[prose] = {n.value / n.scale for n in found} | {n.value for n in found}
            self._prose[prose] |= {n.value / 100 for n in found if n.percent}
        if not any(abs(number) in self._prose[prose] for number, _ in numbers_in(value, "")):
            return False
        # The model may only have quoted what code had computed without it.
        return not any(
            result.find([(column, exact(value))], 0)[1]
            for result in self._results.values()
            if column in result.types and result.source.kind != "think" and not result.source.prose
        )

    def trace(
        self, sentence: Sentence, numeral: Numeral, text: str, cited: Sequence[Place]
    ) -> Figure:
        """`cited` are the facts that are cited near the figure, likeliest first."""
        place = (numeral.start, numeral.end)
        plain = Claim.within(sentence.text, numeral)
        claim = plain.under(sentence.header) if sentence.header else plain
        if quoted := self._quotes.among(cited, claim, text):
            return quoted
        picks = [pick_row(index, sentence, place) for index in self._indexes]
        tables = [pick for pick in picks if pick.index.result.count > 1 and pick.row is not None]
        owners = [p for p in tables if any(sentence.owns(m, place) for m in p.named.values())]
        note = NOT_THIS_ROW if tables else NO_SOURCE
        if not tables and any(pick.index.result.count > 1 for pick in picks):
            note = NO_ROW
        if self._quotes.facts and not tables:
            note = NOT_QUOTED
        for pick in sorted(picks, key=lambda pick: -len(pick.named)):
            if pick.row is None:
                continue
            result, row = pick.index.result, pick.index.rows[pick.row]
            for column in stated_columns(pick, claim, sentence.header):
                if is_about_another(pick, column, tables, owners):
                    continue
                if self.is_from_prose(result.step, column, row[column]):
                    note = FROM_A_MODEL
                    continue
                figure = cell_figure(result, pick.row, row, column, text)
                return figure.model_copy(update={"source": "match"})
        found = self._given(claim, text, bool(owners)) or self._count(plain, text, bool(owners))
        if not found and not owners:
            found = self._quotes.anywhere(claim, text, sentence.text)
        return found or Figure(text=text, source="unverified", note=note)

    def _given(self, claim: Claim, text: str, owned: bool) -> Figure | None:
        """A parameter or a number in the task. Neither can stand in for a row's own value."""
        around = (claim.before + claim.after).lower()
        for name, value in self._parameters.items():
            named = any(word in around for word in _words(name))
            # A count that happens to be 12 is no source for 12%.
            by_chance = claim.numeral.percent and isinstance(value, int) and not _RATE.search(name)
            if (owned or by_chance) and not named:
                continue
            if any(claim.states(*reading) for reading in numbers_in(value, name)):
                return parameter_figure(name, value, text)
        for asked in self._asked:
            same = (asked.value, asked.percent) == (claim.numeral.value, claim.numeral.percent)
            unit = self._task[asked.end :][:3].strip(" -")
            if same and (not owned or (unit.isalpha() and claim.after[:3].strip(" -") == unit)):
                value = self._task[asked.start : asked.end]
                return Figure(text=text, source="task", label="The task", value=value)
        return None

    def _count(self, claim: Claim, text: str, owned: bool) -> Figure | None:
        if claim.numeral.percent or claim.numeral.sign or not text[:1].isalnum():
            return None
        near = " ".join(
            [*claim.after.lower().split()[:2], *re.findall(r"(\w+): $", claim.before.lower())]
        )
        counted = _ROWS.match(claim.after) or _COUNTS.search(claim.before)
        for index in self._indexes:
            result = index.result
            words = _words(" ".join([result.step, result.title, *result.labels]))
            if owned or not (counted or any(word in near for word in words)):
                continue
            if claim.states(Decimal(result.count), Measure("", Decimal(result.count))):
                return Figure(
                    text=text,
                    source="row_count",
                    step=result.step,
                    label=f"{result.title} · number of rows",
                    value=str(result.count),
                )
        return None


def _words(name: str) -> list[str]:
    """The stems of a name's words."""
    return [
        word[:5].rstrip("sy") for word in re.findall(r"[a-z]{3,}|[\u4e00-\u9fff]{2}", name.lower())
    ]
