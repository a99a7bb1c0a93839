"""A recipe's figures beside last time's."""

import time
from dataclasses import dataclass

from sqlalchemy import select

from planexec.engine.progress import Progress, measure
from planexec.plan.document import Document, walk
from planexec.runs.access import expect, reading, visible
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.recipe_rows import RecipeRun
from planexec.store.rows import Report, Run

MOST_FIGURES = 300
ABSENT = "—"

Figures = dict[str, int | float | str]


@dataclass(frozen=True)
class Beside:
    label: str
    last: str
    now: str
    change: str


@dataclass(frozen=True)
class LastTime:
    run: str | None
    """The run compared with; None if these are the figures that the recipe remembers."""
    day: str
    figures: list[Beside]


def last_time(who: Person, progress: Progress) -> LastTime | None:
    """Against the recipe's latest run that finished before this one began."""
    expect(who, progress.run.id, "read")
    if not progress.reported or not (recipe := progress.plan.recipe):
        return None
    run = progress.run
    earlier = (
        select(Run.id)
        .join(RecipeRun)
        .where(RecipeRun.recipe == recipe.run, Run.owner == run.owner, Run.status == "done")
        .where(Run.created_at < run.created_at)
        .order_by(Run.created_at.desc())
    )
    with reading(who, run.id) as ledger:
        now = _figures(who, ledger, progress)
        old, day = recipe.figures, recipe.made
        if old_id := ledger.session.scalar(earlier.where(visible(ledger.session, who)).limit(1)):
            before = Ledger(ledger.session, old_id)
            old = _figures(who, before, measure(before))
            day = time.strftime("%Y-%m-%d", time.localtime(before.run.created_at))
    return LastTime(old_id, day, [_beside(label, old, now) for label in now | old])


def shown_steps(progress: Progress, document: Document) -> list[str]:
    """The steps that a report draws on, in its order, then the other final ones."""
    steps = {figure.id: figure.step for figure in document.figures}
    drawn = [
        name
        for block in walk(document.blocks)
        for name in (block.step, *map(steps.get, block.figure_ids()))
    ]
    names = dict.fromkeys((*drawn, *(step.id for step in progress.final_steps)))
    return [name for name in names if name and name in progress.results]


def figures_of(who: Person, progress: Progress, document: Document) -> Figures:
    """The cells of the tables that the report draws on, each under a label that says which."""
    expect(who, progress.run.id, "read")
    return _cells(who, progress, document)


def _cells(who: Person, progress: Progress, document: Document) -> Figures:
    from planexec.engine.report_sources import report_sources
    from planexec.report.results import open_results
    from planexec.report.values import as_number, show

    plan, shown = progress.plan, shown_steps(progress, document)
    results = open_results(report_sources(who.store, plan, progress.results))
    steps = [
        step
        for step in map(plan.by_id.__getitem__, shown)
        if step.kind in ("sql", "python") or (step.kind == "chart" and step.needs[0] not in shown)
    ]
    figures: Figures = {}
    for step in steps:
        result = results[step.id]
        columns = [c for c in result.types if result.count == 1 or c not in result.labels]
        named = {f.row for f in document.figures if f.step == step.id and f.row is not None}
        rows = dict(enumerate(result.first)) | result.rows(sorted(named))
        cells = [(at, row, column) for at, row in rows.items() for column in columns]
        for at, row, column in cells[: max(MOST_FIGURES // len(steps), 1)]:
            label, value = result.describe(row, column), row[column]
            if label in figures:
                label += f" · row {at + 1}"
            measured = as_number(value) is not None and column not in result.labels
            figures[label] = (
                (value if isinstance(value, int) else float(value))
                if measured
                else show(value, column)[:200]
            )
    return figures


def _figures(who: Person, ledger: Ledger, progress: Progress) -> Figures:
    return _cells(who, progress, ledger.one(Report, key=ledger.run.report).document)


def _beside(label: str, old: Figures, new: Figures) -> Beside:
    from planexec.report.values import as_number, show

    was, now = (show(side[label]) if label in side else ABSENT for side in (old, new))
    a, b = as_number(old.get(label)), as_number(new.get(label))
    if a is None or b is None or was == now:
        return Beside(label, was, now, "same" if was == now else "")
    share = f" ({(b - a) / a:+.1%})" if 0 < a <= 2000 * abs(b - a) else ""
    return Beside(label, was, now, f"{'+' * (b > a)}{show(b - a)}{share}")
