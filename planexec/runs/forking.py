"""A new run that starts where another once stood. The other is only read."""

from collections.abc import Mapping
from dataclasses import dataclass

from planexec.engine.inheriting import inherit
from planexec.engine.reopening import reopen
from planexec.errors import Refused
from planexec.plan.model import Plan
from planexec.plan.values import with_values
from planexec.runs import second_person
from planexec.runs.access import reading
from planexec.runs.building_on import inputs_from, notes_from
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL, Options, start
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import policy_in
from planexec.store.rows import Change, Event, Gate, Revision


@dataclass(frozen=True)
class Point:
    """A moment that a run can be forked from."""

    revision: int
    """The plan at that moment; 0 if there was none yet."""
    gate: str | None
    text: str
    """Why the revision was made, or what the gate asked."""
    answer: str = ""


def points(who: Person, run_id: str) -> list[Point]:
    """Oldest first."""
    with reading(who, run_id) as ledger:
        return _points(ledger)


def fork(
    who: Person,
    run_id: str,
    revision: int | None = None,
    gate_id: str | None = None,
    values: Mapping[str, str] | None = None,
) -> str:
    """From a revision, from a gate, or else from the plan as it is. The plan needs approval."""
    with reading(who, run_id) as ledger:
        parent, number = ledger.run, _revision_at(ledger, revision, gate_id)
        gate = ledger.one(Gate, id=gate_id) if gate_id else None
        plan = _plan_at(ledger, number, gate)
        later = {g.question.text for g in ledger.all(Gate, Gate.at >= gate.at)} if gate else set()
        plan = with_values(plan, values or {}) if plan else None
        authors = second_person.contributors(ledger)
        wishes = [] if policy_in(ledger.session).plans else parent.report_wishes
        doubtful = plan and second_person.gets_round_a_check(ledger, plan)
    if plan:
        plan = plan.replace(inputs=inputs_from(who, parent, plan))
    elif values:
        raise Refused("There was no plan at that point, so there is no parameter to set.")
    elif not has_model(who):
        raise Refused(f"There was no plan at that point. A model would make one, and {NO_MODEL}")
    reopening = gate if gate and gate.question.step else None
    asks_again = gate and not gate.question.outage and (reopening or not plan)
    saver = who.workspace.worker.services().saver if asks_again else None

    def prepare(ledger: Ledger) -> None:
        ledger.record("run_forked", parent=run_id, revision=number or None, gate=gate_id)
        if doubtful:
            second_person.refer(ledger)
        inherit(ledger, run_id, reopening=reopening)
        if gate and saver:
            reopen(ledger, saver, gate)

    return start(
        who,
        parent.task,
        inputs_from(who, parent, None),
        Options(parent.review, parent.strict, parent.budget),
        plan,
        prepare=prepare,
        authors=authors,
        reason=f"Forked from revision {number} of run {run_id}",
        parent=run_id,
        depth="plan",
        playbook=parent.playbook,
        notes=notes_from(who, parent),
        clarifications=[pair for pair in parent.clarifications if pair[0] not in later],
        report_wishes=wishes,
    )


def _points(ledger: Ledger) -> list[Point]:
    gates = {gate.id: gate for gate in ledger.all(Gate)}
    found, revision = [], 0
    for event in ledger.all(Event, Event.kind.in_(("plan_revised", "gate_opened"))):
        if event.kind == "plan_revised":
            revision = event.data["revision"]
            found.append(Point(revision, None, event.data["reason"]))
        else:
            question, answer = (gate := gates[event.data["gate"]]).question, gate.answer
            text = " ".join((question.text, *(choice.text for choice in question.together)))
            found.append(
                Point(revision, gate.id, text, answer.words or answer.choice if answer else "")
            )
    return found


def _revision_at(ledger: Ledger, revision: int | None, gate_id: str | None) -> int:
    latest = ledger.run.revision
    if gate_id is not None:
        if revision is not None:
            raise Refused("Fork from a revision or from a gate, not both.")
        gates = {point.gate: point.revision for point in _points(ledger) if point.gate}
        if gate_id not in gates:
            known = ", ".join(gates) or "none"
            raise Refused(f"This run has no gate {gate_id!r}. Its gates are: {known}.")
        return gates[gate_id]
    if not latest:
        raise Refused("This run has no plan to fork. Fork it from one of its questions, if any.")
    if revision is not None and not 1 <= revision <= latest:
        raise Refused(f"This run has no revision {revision}. Its latest is {latest}.")
    return revision or latest


def _plan_at(ledger: Ledger, number: int, gate: Gate | None) -> Plan | None:
    """At a proposed change, the fork takes the way that the run did not."""
    if gate and gate.question.change:
        change = ledger.one(Change, id=gate.question.change)
        if change.proposal and change.state != "applied":
            return change.proposal
    return ledger.one(Revision, number=number).plan if number else None
