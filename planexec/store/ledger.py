"""One run's rows and its chain of events, inside one transaction."""

import time
from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnExpressionArgument, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.store.rows import Event, OfRun, Run, Source

R = TypeVar("R", bound=OfRun)

SYSTEM = "planexec"
"""The actor of what no person or model decided."""


class Ledger:
    def __init__(self, session: Session, run_id: str, actor: str = SYSTEM) -> None:
        run = session.get(Run, run_id)
        if run is None:
            raise Refused(f"There is no run {run_id!r}. The history lists all runs.")
        self.session = session
        self.run = run
        self.actor = actor

    def all(self, table: type[R], *where: ColumnExpressionArgument[bool], **equal: Any) -> list[R]:
        """The run's rows that match, oldest first."""
        query = select(table).filter_by(run=self.run.id, **equal).where(*where)
        counter = getattr(table, "number", getattr(table, "attempt", table.at))
        return list(self.session.scalars(query.order_by(counter)))

    def get(self, table: type[R], **key: Any) -> R | None:
        return self.session.get(table, {"run": self.run.id, **key})

    def one(self, table: type[R], **key: Any) -> R:
        return self.session.get_one(table, {"run": self.run.id, **key})

    def add(self, row: R) -> R:
        row.run = self.run.id
        self.session.add(row)
        self.session.flush()
        return row

    def source(self, source_id: str) -> Source:
        return self.session.get_one(Source, source_id)

    def record(self, kind: str, step: str | None = None, by: str = "", **data: Any) -> None:
        """Append an event to the chain."""
        self.run.events += 1
        event = Event(
            run=self.run.id,
            number=self.run.events,
            at=time.time(),
            actor=by or self.actor,
            kind=kind,
            step=step,
            data=data,
            previous=self.run.head,
        )
        self.run.head = event.hash = event_hash(event)
        self.session.add(event)


def event_hash(event: Event) -> str:
    e = event
    return digest(e.run, e.number, e.at, e.actor, e.kind, e.step, e.data, e.previous)


def first_break(run: Run, events: Sequence[Event]) -> int | None:
    """The number of the first event that was altered, removed or moved; None if all hold."""
    previous = ""
    for number, event in enumerate(events, 1):
        if (event.number, event.previous, event.hash) != (number, previous, event_hash(event)):
            return number
        previous = event.hash
    return None if previous == run.head else len(events) + 1
