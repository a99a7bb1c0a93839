"""A run's current report, with its limits and the figures that moved."""

from collections.abc import Iterator
from dataclasses import dataclass

from planexec.engine.progress import Progress
from planexec.language import preferred, translate
from planexec.plan.document import Document, Move, Weighing
from planexec.plan.keys import check_key
from planexec.plan.model import EVIDENCE, Plan, Step
from planexec.report.limits import UNANSWERED
from planexec.report.limits import Limit as Limit
from planexec.runs.access import expect, reading
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Report, Result, Revision, Verdict

PAGES_LISTED = 20
MET = {True: "Met", False: "Not met", None: "Not assessed"}


NOT_REVIEWED = Limit("Not reviewed", "A quick answer: nobody approved a plan for it.", False, True)
DIRECT_REPLY = Limit(
    "Direct reply", "From the model's own knowledge. No file or source was read.", False, True
)


@dataclass(frozen=True)
class ReportView:
    document: Document
    limits: list[Limit]
    by_model: bool

    @property
    def text(self) -> str:
        """As Markdown, with its key claims and its limits."""
        from planexec.report.appendix import claim_blocks
        from planexec.report.markdown import escape, to_markdown

        language, above, lines = self.document.language, [], []
        for limit in self.limits:
            heading, text = map(escape, limit.worded(language))
            if limit is NOT_REVIEWED and language != "en":
                heading += f" ({limit.heading})"
            if limit.leading:
                above.append(f"**{heading}:** {text}")
            else:
                lines.append(f"- {heading}: {text}")
        claims = to_markdown(claim_blocks(self.document), ())
        title = translate(preferred(language), "Limits")
        below = "\n".join((f"## {title}", "", *lines)) if lines else ""
        return "\n\n".join(filter(None, (*above, self.document.text, claims, below)))


def report(who: Person, progress: Progress) -> ReportView | None:
    """None unless the report is of the plan and the results as they are now."""
    with reading(who, progress.run.id) as ledger:
        if progress.run.reply and not progress.revision:
            return ReportView(progress.run.reply, [DIRECT_REPLY], by_model=True)
        if not progress.reported:
            return None
        stored = ledger.one(Report, key=progress.report_key)
        return ReportView(stored.document, list(_limits(ledger, progress, stored)), stored.by_model)


def moved_figures(who: Person, progress: Progress) -> list[Move] | None:
    """Against the report before the last edit; None if there was none."""
    expect(who, progress.run.id, "read")
    run = progress.run
    if not progress.reported or not run.previous_report:
        return None
    from planexec.engine.report_sources import report_sources
    from planexec.report.moves import moved

    with reading(who, run.id) as ledger:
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
    if progress.run.depth == "quick":
        yield NOT_REVIEWED
    for note in plan.recipe.notes if plan.recipe else ():
        yield Limit(note.heading, note.text, note.serious)
    if progress.run.report_wishes and _unheeded(progress, stored):
        wish = progress.run.report_wishes[-1]
        yield Limit("Not revised", f"No model was at hand to do this: {wish}")
    yield from _evidence_limits(progress, stored.document)
    if stored.caveat:
        yield Limit("Thin evidence", stored.caveat)
    for now in progress.steps.values():
        if now.skipped:
            yield Limit("Skipped", f"“{now.step.label}”. {now.skipped}")
    steps = {result.id: plan.by_id[name] for name, result in progress.results.items()}
    for verdict in ledger.all(Verdict, Verdict.overridden_by.is_not(None)):
        if (step := steps.get(verdict.result)) and verdict.applies(plan, step):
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
    yield from _checked(ledger, plan, steps)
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
        for file in profile.document.files if name in used and profile.document else ():
            if pages := file.unread_pages:
                listed = ", ".join(map(str, pages[:PAGES_LISTED])) + " …" * bool(
                    pages[PAGES_LISTED:]
                )
                text = f"{file.file} has pages that are pictures, with no text to search: {listed}"
                yield Limit("Pages not searched", text, serious=False)
        if name in used and repeats == "keep":
            text = f"rows of {profile.file} that look imported twice were counted both times"
            yield Limit("Repeats kept", text, serious=False)


def _checked(ledger: Ledger, plan: Plan, steps: dict[str, Step]) -> Iterator[Limit]:
    """`steps` is by the id of each one's result."""
    passed = {(v.result, v.check) for v in ledger.all(Verdict, source="plan", passed=True)}
    titles = [
        check.title.rstrip(".。")
        for result, step in steps.items()
        for check in step.checks
        if check.title and (result, check_key(plan, check)) in passed
    ]
    if titles:
        yield Limit("Checked", "; ".join(dict.fromkeys(titles)), serious=False)


def _unheeded(progress: Progress, stored: Report) -> bool:
    weighing = stored.document.weighing
    declined = progress.run.plain_report == stored.wording
    return (declined or not stored.by_model) and not (weighing and weighing.unanswered)


def _evidence_limits(progress: Progress, document: Document) -> Iterator[Limit]:
    weighing, plan = document.weighing or Weighing(), progress.plan
    gathered = [r for name, r in progress.results.items() if plan.by_id[name].kind in EVIDENCE]
    if document.missing:
        yield Limit("Missing evidence", "; ".join(document.missing))
    elif weighing.unanswered:
        yield Limit("Missing evidence", UNANSWERED)
    elif empty := [f"“{plan.by_id[r.step].label}”" for r in gathered if not r.row_count]:
        yield Limit("Nothing found", ", ".join(empty), serious=len(empty) == len(gathered))
    if weighing.unchecked:
        yield Limit("Key claims not checked", weighing.unchecked)
    elif document.claims and all(claim.status == "assumed" for claim in document.claims):
        yield Limit("Only assumed", "No fact supports any of the key claims.")
    elif progress.run.strict and any(result.row_count for result in gathered):
        yield Limit("Key claims not checked", "Strict mode keeps facts from the model.", False)
    if document.strays:
        yield Limit("Sources removed", "The text named sources that are not among the facts.")
    for result in gathered:
        for failure in result.trace.get("failures", ()):
            text = f"“{plan.by_id[result.step].label}”. {failure}"
            yield Limit("Incomplete search", text, serious=not result.row_count)
    if weighing.unread:
        text = f"{weighing.unread:,} more than the model could be shown. The steps hold them all."
        yield Limit("Facts left out", text, serious=False)
