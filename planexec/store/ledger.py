"""One run's rows and its chain of events, inside one transaction."""

import json
import time
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnExpressionArgument, Select, bindparam, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.store.rows import Event, OfRun, Report, Result, Revision, Row, Run, Source

R = TypeVar("R", bound=OfRun)

SYSTEM = "planexec"
"""The actor of what no person or model decided."""
SEALED: dict[type[Row], tuple[str, ...]] = {
    Source: ("id", "files", "stacked", "content", "profile"),
    Result: ("id", "step", "key", "generation", "code", "by_model", "needs", "printed", "trace"),
    Report: ("key", "template", "by_model", "document", "results", "criteria", "caveat"),
    Revision: ("number", "parent"),
}
"""Columns that never change, the key first. The event after a row is added holds their hash.

A stored format: a longer list would make every earlier seal look broken.
"""


class Ledger:
    def __init__(self, session: Session, run_id: str, actor: str = SYSTEM) -> None:
        run = session.get(Run, run_id)
        if run is None:
            raise Refused(f"There is no run {run_id!r}. The history lists all runs.")
        self.session = session
        self.run = run
        self.actor = actor
        self._unsealed: list[Row] = []

    def all(self, table: type[R], *where: ColumnExpressionArgument[bool], **equal: Any) -> list[R]:
        """The run's rows that match, oldest first."""
        equal["run"] = self.run.id
        where += tuple(getattr(table, name).is_(None) for name in equal if equal[name] is None)
        query = _oldest_first(table, *(name for name in equal if equal[name] is not None))
        return list(self.session.scalars(query.where(*where) if where else query, equal))

    def get(self, table: type[R], **key: Any) -> R | None:
        return self.session.get(table, {"run": self.run.id, **key})

    def one(self, table: type[R], **key: Any) -> R:
        return self.session.get_one(table, {"run": self.run.id, **key})

    def add(self, row: R) -> R:
        row.run = self.run.id
        self.session.add(row)
        self.session.flush()
        if type(row) in SEALED:
            self._unsealed.append(row)
        if isinstance(row, Revision):
            self._unsealed += [self.source(given.source) for given in row.plan.inputs.values()]
        return row

    def source(self, source_id: str) -> Source:
        return self.session.get_one(Source, source_id)

    def record(self, kind: str, step: str | None = None, by: str = "", **data: Any) -> None:
        """Append an event to the chain."""
        if self._unsealed:
            data["seals"] = {seal_name(row): seal(row) for row in self._unsealed}
            self._unsealed = []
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


@cache
def _oldest_first(table: type[OfRun], *columns: str) -> Select[Any]:
    """Building a query takes longer than running it, and pages ask the same ones at every click."""
    counter = getattr(table, "number", getattr(table, "attempt", table.at))
    return select(table).filter_by(**{name: bindparam(name) for name in columns}).order_by(counter)


def seal_name(row: Row) -> str:
    return f"{row.__tablename__}/{getattr(row, SEALED[type(row)][0])}"


def seal(row: Row) -> str:
    return digest([as_stored(getattr(row, column)) for column in SEALED[type(row)]])


def as_stored(value: object) -> Any:
    """Plain data that is the same before and after storing, and after a field is added."""
    if isinstance(value, BaseModel):
        return json.loads(value.model_dump_json(exclude_defaults=True))
    return json.loads(json.dumps(value))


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
