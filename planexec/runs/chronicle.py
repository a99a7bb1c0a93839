"""A run's record, a page at a time, and where its time went."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, func, select, true

from planexec.errors import Refused
from planexec.runs.access import reading
from planexec.runs.overview import merged
from planexec.runs.timeline import sentence
from planexec.runs.workspace import Person
from planexec.store import SYSTEM, Ledger
from planexec.store.rows import Attempt, Event, Gate, Revision, Usage

Activity = Literal["Model at work", "Step running", "Waiting for a person"]

SENT = ("model_call", "search_sent", "tool_called")
WORK = (
    "code_drafted",
    "step_started",
    "step_ended",
    "result_stored",
    "result_inherited",
    "verdict",
)
OF_NOTE = ("gate_opened", "quick_outgrown", "plan_approved", "run_failed", "report_made")
SELECTIONS: dict[str, ColumnElement[bool]] = {
    "decisions": Event.kind.in_(OF_NOTE)
    | (Event.kind.not_in((*SENT, *WORK, "gate_withdrawn")) & (Event.actor != SYSTEM)),
    "work": Event.kind.in_((*WORK, "result_accepted", "result_rejected", "check_overridden")),
    "sent": Event.kind.in_(SENT),
    "everything": true(),
}
WHOLE_RUN = "The run as a whole"


@dataclass(frozen=True)
class Line:
    event: Event
    text: str
    """What the event's actor did."""


@dataclass(frozen=True)
class Bar:
    step: str
    """Its title."""
    activity: Activity
    start: float
    end: float


@dataclass(frozen=True)
class ModelUse:
    name: str
    calls: int
    tokens: int
    cost: float | None


@dataclass(frozen=True)
class Summary:
    bars: list[Bar]
    waited: float
    models: list[ModelUse]
    versions: list[tuple[float, dict[str, str]]]
    """Each set that did some of the work, and from when."""


def count(who: Person, run_id: str, selection: str) -> int:
    with reading(who, run_id) as ledger:
        query = select(func.count()).where(Event.run == run_id, SELECTIONS[selection])
        return ledger.session.scalar(query) or 0


def lines(
    who: Person, run_id: str, selection: str = "everything", part: slice = slice(None)
) -> list[Line]:
    query = select(Event).where(Event.run == run_id, SELECTIONS[selection]).order_by(Event.number)
    with reading(who, run_id) as ledger:
        events = ledger.session.scalars(query.slice(part.start, part.stop)).all()
        names = titles(ledger, {event.step for event in events})
        return [Line(event, sentence(event, names)) for event in events]


def event_at(ledger: Ledger, number: int) -> Event:
    if not 0 < number <= ledger.run.events or not (event := ledger.get(Event, number=number)):
        raise Refused(
            f"This run has no event {number}. Its events are numbered 1 to {ledger.run.events}."
        )
    return event


def titles(ledger: Ledger, steps: set[str | None]) -> dict[str, str]:
    """Each step's last title, also if it has been deleted from the plan since."""
    found: dict[str, str] = {}
    for number in range(ledger.run.revision, 0, -1):
        if not steps - found.keys() - {None}:
            break
        if revision := ledger.get(Revision, number=number):
            found = {step.id: step.label for step in revision.plan.steps} | found
    return found


def summary(who: Person, run_id: str) -> Summary:
    bills = (
        select(Event.actor, func.count(), func.sum(Usage.tokens), func.sum(Usage.cost))
        .join(Usage, (Usage.run == Event.run) & (Usage.event == Event.number))
        .where(Event.run == run_id)
        .group_by(Event.actor)
    )
    with reading(who, run_id) as ledger:
        bars = _bars(ledger)
        waits = merged((b.start, b.end) for b in bars if b.activity == "Waiting for a person")
        return Summary(
            bars=bars,
            waited=sum(end - start for start, end in waits),
            models=[ModelUse(*bill) for bill in ledger.session.execute(bills)],
            versions=[(e.at, e.data["versions"]) for e in ledger.all(Event, kind="versions_noted")],
        )


def _bars(ledger: Ledger) -> list[Bar]:
    now, run, read = time.time(), ledger.run, ledger.session.execute
    ran = select(Attempt.step, Attempt.at, Attempt.ended_at).filter_by(run=run.id)
    thought = select(Usage.step, Usage.at - Usage.seconds, Usage.at).filter_by(run=run.id)
    stretches: dict[Activity, Iterable[Any]] = {
        "Model at work": read(thought).all(),
        "Step running": read(ran).all(),
        "Waiting for a person": ((g.question.step, g.at, g.closed_at) for g in ledger.all(Gate)),
    }
    lanes = defaultdict(list)
    for activity, rows in stretches.items():
        for step, start, end in rows:
            lanes[step, activity].append((start, end or now))
    names = titles(ledger, {step for step, _ in lanes})
    bars = [
        Bar(names.get(step, step) if step else WHOLE_RUN, activity, start, end)
        for (step, activity), own in lanes.items()
        for start, end in merged(own)
    ]
    return sorted(bars, key=lambda bar: bar.start)
