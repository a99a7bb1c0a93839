"""Two runs side by side: plan, code, tables and figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from planexec.engine.progress import Progress
from planexec.errors import Refused
from planexec.plan.diff import Difference, diff
from planexec.plan.document import Move
from planexec.runs.holdings import expect_table
from planexec.runs.reports import ReportView, report
from planexec.runs.views import RunView, view
from planexec.runs.workspace import Person

if TYPE_CHECKING:
    from planexec.runs.table_changes import TableChanges


@dataclass(frozen=True)
class TablePair:
    """An input or a step's result in either run. A content is None where there is no table."""

    name: str
    title: str
    is_input: bool
    old: str | None
    new: str | None

    @property
    def state(self) -> Literal["same", "different", "only_first", "only_second"]:
        if self.old and self.new:
            return "same" if self.old == self.new else "different"
        return "only_first" if self.old else "only_second"


@dataclass(frozen=True)
class Comparison:
    first: RunView
    second: RunView
    plan: list[Difference]
    code: list[Difference]
    """Of the code that ran, where the plans do not show it."""
    tables: list[TablePair]
    reports: tuple[ReportView | None, ReportView | None]
    figures: list[Move] | None
    """Those that differ; None unless both runs have a report."""


def compare(who: Person, first_id: str, second_id: str) -> Comparison:
    if first_id == second_id:
        raise Refused("That is the same run twice. Choose another to compare it with.")
    first, second = view(who, first_id), view(who, second_id)
    a, b = first.progress, second.progress
    reports = report(who, a), report(who, b)
    asked = Difference(heading="Task and answers", old=_asked(a), new=_asked(b))
    plan = [asked] * (asked.old != asked.new)
    figures = None
    if a.revision and b.revision:
        plan += diff(a.plan, b.plan)
        if reports[0] and reports[1]:
            from planexec.engine.report_sources import report_sources
            from planexec.report.moves import moved

            was, now = (report_sources(who.store, p.plan, p.results) for p in (a, b))
            figures = moved(reports[0].document, was, reports[1].document, now)
    return Comparison(first, second, plan, _code(a, b), _tables(a, b), reports, figures)


def changes_in(who: Person, pair: TablePair) -> "TableChanges":
    """For a pair that is different. This reads both tables whole."""
    from planexec.runs.table_changes import table_changes

    assert pair.old and pair.new
    expect_table(who, pair.old)
    expect_table(who, pair.new)
    return table_changes(who.store.artifacts.table(pair.old), who.store.artifacts.table(pair.new))


def contents_of(progress: Progress) -> dict[str, str]:
    """The stored table of each input and finished step."""
    inputs = {name: source.content for name, source in progress.sources.items()}
    return inputs | {name: result.content for name, result in progress.results.items()}


def _asked(progress: Progress) -> str:
    return "\n".join((progress.run.task, *map(" ".join, progress.run.clarifications))).strip()


def _code(a: Progress, b: Progress) -> list[Difference]:
    return [
        Difference(heading=f"“{b.plan.by_id[name].label}”", old=old.code, new=new.code)
        for name, new in b.results.items()
        if (old := a.results.get(name)) and old.code != new.code and (old.by_model or new.by_model)
    ]


def _tables(a: Progress, b: Progress) -> list[TablePair]:
    old, new = contents_of(a), contents_of(b)
    titles = {name: now.step.label for p in (a, b) for name, now in p.steps.items()}
    return [
        TablePair(name, titles.get(name, name), name not in titles, old.get(name), new.get(name))
        for name in old | new
    ]
