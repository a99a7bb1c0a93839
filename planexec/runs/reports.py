"""A run's current report, with its limits and the figures that moved."""

from collections.abc import Iterator
from dataclasses import dataclass

from planexec.engine.progress import Progress
from planexec.plan.document import Document, Move
from planexec.plan.keys import check_key
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Report, Result, Revision, Verdict

MET = {True: "Met", False: "Not met", None: "Not assessed"}


@dataclass(frozen=True)
class Limit:
    heading: str
    text: str
    serious: bool = True


@dataclass(frozen=True)
class ReportView:
    document: Document
    limits: list[Limit]
    by_model: bool

    @property
    def text(self) -> str:
        """As Markdown, with its limits."""
        from planexec.report.markdown import escape

        lines = [f"- {limit.heading}: {escape(limit.text)}" for limit in self.limits]
        return "\n".join((self.document.text, *(("", "## Limits", "", *lines) if lines else ())))


def report(who: Person, progress: Progress) -> ReportView | None:
    """None unless the report is of the plan and the results as they are now."""
    if not progress.reported:
        return None
    with who.store.read(progress.run.id) as ledger:
        stored = ledger.one(Report, key=progress.report_key)
        return ReportView(stored.document, list(_limits(ledger, progress, stored)), stored.by_model)


def moved_figures(who: Person, progress: Progress) -> list[Move] | None:
    """Against the report before the last edit; None if there was none."""
    run = progress.run
    if not progress.reported or not run.previous_report:
        return None
    from planexec.engine.report_sources import report_sources
    from planexec.report import moved

    with who.store.read(run.id) as ledger:
        old, new = (ledger.one(Report, key=key) for key in (run.previous_report, run.report))
        old_plan = ledger.one(Revision, number=old.revision).plan
        old_results = {step: ledger.one(Result, id=result) for step, result in old.results.items()}
        return moved(
            old.document,
            report_sources(who.store, old_plan, old_results),
            new.document,
            report_sources(who.store, progress.plan, progress.results),
        )


def _limits(ledger: Ledger, progress: Progress, stored: Report) -> Iterator[Limit]:
    plan = progress.plan
    if stored.caveat:
        yield Limit("Thin evidence", stored.caveat)
    for now in progress.steps.values():
        if now.skipped:
            yield Limit("Skipped", f"“{now.step.label}”. {now.skipped}")
    steps = {result.id: plan.by_id[name] for name, result in progress.results.items()}
    for verdict in ledger.all(Verdict, Verdict.overridden_by.is_not(None)):
        step = steps.get(verdict.result)
        if step and (
            verdict.source != "plan" or verdict.check in (check_key(plan, c) for c in step.checks)
        ):
            yield Limit(
                "Overridden check",
                f"“{step.label}” did not pass: {verdict.label.rstrip('.')}. "
                f"{verdict.overridden_by} accepted it: {verdict.reason}",
            )
    for problem in stored.document.broken:
        yield Limit("Not available", problem)
    for criterion in stored.criteria:
        text = f"{criterion['text']} ({criterion['reason']})".removesuffix(" ()")
        yield Limit(MET[criterion["met"]], text, serious=criterion["met"] is False)
    if prose := [f"“{step.label}”" for step in steps.values() if step.kind == "think"]:
        yield Limit("The model's own knowledge, not evidence", ", ".join(prose), serious=False)
    for assumption in plan.assumptions:
        yield Limit("Assumed", assumption, serious=False)
    for step in steps.values():
        for question, answer in step.answers.items():
            yield Limit("Decided", f"{question} {answer}", serious=False)
    used = {need for step in steps.values() for need in step.needs}
    for name, source in progress.sources.items():
        profile, repeats = source.profile, plan.inputs[name].reading.repeats
        if name in used and profile.set_aside_count:
            reasons = ", ".join(dict.fromkeys(row.reason for row in profile.set_aside))
            text = f"{profile.set_aside_count:,} in {profile.file} ({reasons})"
            yield Limit("Rows set aside", text, serious=False)
        if name in used and repeats == "keep":
            text = f"rows of {profile.file} that look imported twice were counted both times"
            yield Limit("Repeats kept", text, serious=False)
