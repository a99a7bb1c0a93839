"""What an answer does to a run, other than amend its plan."""

from planexec.engine import budgets, records
from planexec.engine.progress import STOPPED_HERE, Progress, measure
from planexec.plan.gates import Answer, Question
from planexec.plan.model import UNJUDGED, Plan, Step
from planexec.runs import bundled, notes
from planexec.runs.acting import revise_own
from planexec.runs.steering import cancel_run, reject_result
from planexec.store import Ledger
from planexec.store.rows import Change, Result, Verdict


def carry_out(ledger: Ledger, progress: Progress, question: Question, given: Answer) -> None:
    if question.change:
        _decide_change(ledger, ledger.one(Change, id=question.change), given)
    elif question.choice and question.choice.topic.kind == "task" and given.words:
        ledger.run.clarifications = [*ledger.run.clarifications, [question.text, given.words]]
        if not bundled.is_example(ledger.run.task):
            notes.remember(ledger, question.text, given.words)
    elif not given.picked:
        _act(ledger, progress, question, given)


def _decide_change(ledger: Ledger, change: Change, given: Answer) -> None:
    if given.choice == "approve":
        assert change.proposal
        records.close_change(ledger, change, "applied")
        revise_own(ledger, change.proposal, change.text if change.asked_by else change.reason)
    elif given.choice == "reject":
        change.feedback = given.note
        records.close_change(ledger, change, "rejected")


def _act(ledger: Ledger, progress: Progress, question: Question, given: Answer) -> None:
    run, note = ledger.run, given.note
    now = progress.steps.get(question.step or "")
    result = ledger.get(Result, id=question.result or "")
    match question.kind, given.choice:
        case "plan", "approve":
            records.approve(ledger)
        case ("plan", "reject") | (_, "stop"):
            if now and question.kind in ("error", "failed_check"):
                records.track(ledger, now).activity = STOPPED_HERE
            cancel_run(ledger, note)
        case _, "skip" if now:
            records.track(ledger, now).skipped = given.why_skipped(ledger.actor)
        case "result", "approve" if result:
            records.decide(ledger, result, "accepted", note)
        case "result", "reject" if result:
            reject_result(ledger, progress, result, note)
        case _, "accept" if result and now:
            _override(ledger, result, now.step, progress.plan, note)
        case _, "extend" if question.budget:
            run.budget = run.budget | {question.budget: budgets.extended(run, question.budget)}
            ledger.record("budget_extended", budget=run.budget)
        case _, "finish":
            _finish_early(ledger, progress, given.why_skipped(ledger.actor))


def _override(ledger: Ledger, result: Result, step: Step, plan: Plan, reason: str) -> None:
    verdicts = ledger.all(Verdict, result=result.id)
    failed = [v for v in verdicts if not v.holds and v.applies(plan, step)]
    to_judge = result.by_model and step.kind not in UNJUDGED
    if to_judge and not any(verdict.source == "model" for verdict in verdicts):
        unjudged = Verdict(result=result.id, check="judge", source="model", passed=False)
        unjudged.label = "The model's verdict, which was not given"
        unjudged.evidence = unjudged.safe_evidence = "It was accepted without one."
        failed.append(ledger.add(unjudged))
    for verdict in failed:
        verdict.overridden_by, verdict.reason = ledger.actor, reason
        ledger.record(
            "check_overridden", result.step, result=result.id, label=verdict.label, reason=reason
        )
    records.decide(ledger, result, "accepted", reason)


def _finish_early(ledger: Ledger, progress: Progress, why: str) -> None:
    """Report on what there is, spending nothing more."""
    for now in progress.steps.values():
        if now.key and not now.finished:
            records.track(ledger, now).skipped = why
    for change in progress.changes:
        records.close_change(ledger, change, "dropped")
    ledger.run.plain_report = measure(ledger).wording
