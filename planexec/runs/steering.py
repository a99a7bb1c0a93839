"""Pausing, resuming and cancelling a run, and a person's say on a finished step."""

from planexec.engine import records
from planexec.engine.progress import Progress, measure
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.gates import Answer
from planexec.runs.access import reading
from planexec.runs.acting import acting, close_gate, revise_own
from planexec.runs.starting import typed
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Result


def pause(who: Person, run_id: str) -> None:
    """What is under way finishes; nothing new starts."""
    with acting(who, run_id, "steer") as ledger:
        _expect_unfinished(ledger)
        if not ledger.run.paused:
            ledger.run.paused = True
            ledger.record("run_paused")


def resume(who: Person, run_id: str) -> None:
    """Go on after a pause, a crash, a storage error or a model's outage."""
    with reading(who, run_id, "steer") as ledger:
        if ledger.run.status in ("done", "cancelled"):
            return
    with acting(who, run_id, "steer") as ledger:
        if ledger.run.paused or ledger.run.error:
            ledger.run.paused = False
            ledger.record("run_resumed")
        for gate in measure(ledger).gates:
            if gate.question.outage:
                close_gate(ledger, gate, Answer(choice="retry"))


def cancel(who: Person, run_id: str, reason: str = "") -> None:
    """Stop at once. Results so far are kept, and an edit reopens the run."""
    with acting(who, run_id, "steer") as ledger:
        _expect_unfinished(ledger)
        cancel_run(ledger, typed(reason))


def run_again(who: Person, run_id: str, step_id: str) -> None:
    """Do a finished or skipped step afresh."""
    with acting(who, run_id) as ledger:
        progress = measure(ledger)
        if progress.run.cancelled:
            raise Refused("This run was cancelled. Edit its plan to reopen it.")
        if not progress.revision:
            raise Refused("This run has no plan yet.")
        now = progress.steps[edits.step_of(progress.plan, step_id).id]
        if not now.finished or not now.key:
            raise Refused(f"“{now.step.label}” has not finished, or waits for another step.")
        track = records.track(ledger, now)
        track.generation, track.skipped, track.activity = track.generation + 1, "", ""
        ledger.record("step_reset", step_id, generation=track.generation)


def review_result(who: Person, run_id: str, result_id: str, approve: bool, reason: str) -> None:
    """Sign off a step's result, or reject it with a reason that the retry sees."""
    reason = typed(reason, None if approve else "Say what is wrong with the result.")
    with acting(who, run_id) as ledger:
        progress = measure(ledger)
        result = next((r for r in progress.results.values() if r.id == result_id), None)
        if result is None:
            raise Refused(
                "That result has been replaced or rejected. Look at the step as it is now."
            )
        if approve:
            records.decide(ledger, result, "accepted", reason)
        else:
            reject_result(ledger, progress, result, reason)


def reject_result(ledger: Ledger, progress: Progress, result: Result, reason: str) -> None:
    """A model writes the step again. Code that a person gave waits at a gate for their say."""
    step = progress.plan.by_id[result.step]
    # Otherwise an earlier result of the same work could step into its place.
    for twin in ledger.all(Result, step=step.id, key=result.key, generation=result.generation):
        if twin.state != "rejected":
            records.decide(ledger, twin, "rejected", reason)
    if not step.code:
        guided = edits.guide(progress.plan, step.id, reason)
        revise_own(ledger, guided, f"Result of “{step.label}” rejected")


def cancel_run(ledger: Ledger, reason: str) -> None:
    ledger.run.cancelled, ledger.run.paused = True, False
    ledger.record("run_cancelled", reason=reason)


def _expect_unfinished(ledger: Ledger) -> None:
    if ledger.run.cancelled or ledger.run.status == "done":
        raise Refused(f"This run is already {'cancelled' if ledger.run.cancelled else 'done'}.")
