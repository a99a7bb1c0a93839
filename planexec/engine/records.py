"""The changes that both people and the engine make to a run, each with its event."""

import time
from collections.abc import Mapping
from dataclasses import replace

from planexec.engine.progress import Progress, StepProgress, measure_gates
from planexec.plan.gates import Question
from planexec.plan.hashing import digest
from planexec.plan.model import Input, Plan
from planexec.store import SYSTEM, Ledger
from planexec.store.rows import (
    Attempt,
    Change,
    ChangeState,
    Gate,
    Result,
    ResultState,
    Revision,
    Track,
)


def wake(ledger: Ledger) -> None:
    """Ask for a worker to look at the run."""
    run = ledger.run
    run.wakes += 1
    run.woken_at = time.time()
    run.status, run.error = "running", ""


def revise(ledger: Ledger, plan: Plan, reason: str, parent: int | None) -> None:
    """Make `plan` the current revision, not yet approved."""
    run = ledger.run
    run.revision += 1
    run.goal, run.draft = plan.goal, None
    author = ledger.actor
    ledger.add(
        Revision(number=run.revision, plan=plan, author=author, reason=reason, parent=parent)
    )
    ledger.record(
        "plan_revised",
        revision=run.revision,
        reason=reason,
        plan=plan.digest,
        inputs=fingerprints(ledger, plan.inputs),
    )


def fingerprints(ledger: Ledger, inputs: Mapping[str, Input]) -> dict[str, object]:
    sources = {name: ledger.source(given.source) for name, given in inputs.items()}
    return {name: {"content": s.content, "files": s.files} for name, s in sources.items()}


def approve(ledger: Ledger) -> None:
    revision = ledger.one(Revision, number=ledger.run.revision)
    revision.approved_by = ledger.actor
    ledger.record("plan_approved", revision=revision.number, plan=revision.plan.digest)


def open_gate(ledger: Ledger, gate_id: str, thread: str, question: Question) -> None:
    # After a power cut, a thread may have lost the checkpoint at which it last asked.
    for lost in ledger.all(Gate, thread=thread, state="open"):
        _withdraw(ledger, lost)
    ledger.add(Gate(id=gate_id, thread=thread, question=question))
    shown = question.model_dump(mode="json", exclude_defaults=True)
    ledger.record("gate_opened", question.step, gate=gate_id, question=shown)
    # An edit may have landed while the question was being prepared.
    withdraw_stale(ledger)


def withdraw_stale(ledger: Ledger, earlier: Progress | None = None) -> None:
    """Close the gates and replans that the run has moved past."""
    under_way = Change.state.in_(("wanted", "open"))
    if bool(ledger.all(Gate, state="open")) or ledger.all(Change, under_way):
        _close_stale(ledger, measure_gates(ledger, earlier))


def _close_stale(ledger: Ledger, progress: Progress) -> Progress:
    """Returns the run as it stands afterwards."""
    for change in progress.changes:
        if progress.change_basis(change) not in progress.standing:
            close_change(ledger, change, "dropped", by=SYSTEM)
            progress = measure_gates(ledger)
    for gate in progress.gates:
        if gate.question.basis not in progress.standing:
            _withdraw(ledger, gate)
    return replace(progress, gates=[gate for gate in progress.gates if gate.state == "open"])


def _withdraw(ledger: Ledger, gate: Gate) -> None:
    gate.state, gate.closed_by, gate.closed_at = "withdrawn", ledger.actor, time.time()
    ledger.record("gate_withdrawn", gate.question.step, gate=gate.id)


def end_attempt(ledger: Ledger, attempt: Attempt, why: str) -> None:
    """Close an attempt that gave no result."""
    attempt.ended_at, attempt.error = time.time(), why
    ledger.record("step_ended", attempt.step, attempt=attempt.number, error=why)


def track(ledger: Ledger, now: StepProgress) -> Track:
    found = ledger.get(Track, step=now.step.id, key=now.key)
    return found or ledger.add(Track(step=now.step.id, key=now.key))


def decide(ledger: Ledger, result: Result, state: ResultState, reason: str = "") -> None:
    """Accept or reject a result."""
    result.state, result.reason = state, reason
    result.decided_by = None if ledger.actor == SYSTEM else ledger.actor
    ledger.record(
        f"result_{state}", result.step, result=result.id, content=result.content, reason=reason
    )


def want_replan(ledger: Ledger, trigger: str, why: str) -> None:
    """Ask the model for a replan, once for each state of the run that calls for one."""
    change_id = digest(trigger)[:12]
    if not ledger.get(Change, id=change_id):
        ledger.add(Change(id=change_id, text=why, trigger=trigger))
        ledger.record("replan_wanted", change=change_id, text=why)
        wake(ledger)


def close_change(ledger: Ledger, change: Change, state: ChangeState, by: str = "") -> None:
    change.state = state
    ledger.record("change_closed", by=by, change=change.id, state=state, reason=change.reason)


def settle(ledger: Ledger, error: str = "") -> None:
    """Say why the run has come to rest."""
    progress, run = _close_stale(ledger, measure_gates(ledger)), ledger.run
    if run.working_since:
        run.seconds += time.time() - run.working_since
    run.working_since, run.draft, run.error = None, None, error
    if run.cancelled:
        run.status = "cancelled"
    elif error:
        run.status = "failed"
        ledger.record("run_failed", error=error)
    elif run.paused:
        run.status = "paused"
    elif (progress.reported or progress.replied) and not progress.gates:
        run.status = "done"
    elif progress.gates:
        run.status = "waiting"
    else:
        raise RuntimeError("the run can neither go on nor ask")
