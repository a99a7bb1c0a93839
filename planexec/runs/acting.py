"""The frame around everything that a person does to a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from planexec.engine import quick, records
from planexec.engine.progress import current_revision
from planexec.errors import Conflict
from planexec.plan.gates import Answer
from planexec.plan.model import Plan
from planexec.runs import second_person
from planexec.runs.access import Right, writing
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rights import expect_origin
from planexec.store.rows import Gate, Revision


@contextmanager
def acting(who: Person, run_id: str, need: Right = "change") -> Iterator[Ledger]:
    """All of it is stored or none. Gates that it makes pointless close with it."""
    with writing(who, run_id, need) as ledger:
        yield ledger
        if not who.holds_home:
            expect_origin(ledger)
        records.withdraw_stale(ledger)
        records.wake(ledger)
    who.workspace.worker.wake(run_id)


def close_gate(ledger: Ledger, gate: Gate, answer: Answer) -> None:
    gate.state, gate.answer = "answered", answer
    gate.closed_by, gate.closed_at = ledger.actor, time.time()
    ledger.record("gate_answered", gate.question.step, gate=gate.id, **answer.model_dump())


def expect_revision(ledger: Ledger, number: int) -> None:
    if ledger.run.revision != number and (current := current_revision(ledger)):
        raise Conflict(
            f"{current.author} changed the plan in the meantime ({current.reason}). "
            "Nothing of yours was applied. Look at the plan as it is now, then apply yours again."
        )


def revise_own(ledger: Ledger, plan: Plan, reason: str, restoring: Revision | None = None) -> None:
    """A person's own edit to an approved plan counts as their approval of it.

    Not where the policy takes a second person, nor where undo brings back a plan that nobody
    approved.
    """
    before = current_revision(ledger)
    parent = restoring.parent if restoring else before.number if before else None
    if second_person.gets_round_a_check(ledger, plan):
        second_person.refer(ledger)
    records.revise(ledger, plan, reason, parent)
    if ledger.run.depth == "quick":
        quick.admit(ledger)
        return
    approved = before and before.approved_by and (not restoring or restoring.approved_by)
    if approved and not second_person.plan_needs_second(ledger):
        records.approve(ledger)
