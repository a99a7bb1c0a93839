"""Checking a record: its chain, its rows, and the files and tables that they name."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from io import BufferedIOBase
from typing import IO, TYPE_CHECKING, Protocol, cast

from planexec.errors import Refused
from planexec.exports.agreement import disagreements, unsealed
from planexec.exports.record import Record
from planexec.exports.replay import Replay
from planexec.store import first_break
from planexec.store.ledger import event_hash
from planexec.store.rows import Event, Revision

if TYPE_CHECKING:
    import pyarrow as pa

HASH = re.compile("[0-9a-f]{64}")
SHORTEST_HEAD = 16
UNREADABLE = "The record was altered: part of it can no longer be read."
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
"""What reading a row raises when something other than planexec wrote it."""


class Holdings(Protocol):
    """Where a record's data lies. Both raise `FileNotFoundError` for what is not there."""

    def file(self, sha256: str) -> AbstractContextManager[IO[bytes]]: ...

    def table(self, content: str) -> "pa.Table | None":
        """None if it cannot be read as a table."""


@dataclass(frozen=True)
class Verification:
    run: str
    problem: str = ""
    """A sentence on the first thing that was altered, removed or reordered."""
    head: str = ""
    """The hash of the last event."""
    events: int = 0
    files: int = 0
    tables: int = 0
    head_event: int | None = None
    """The event at which the head that was given stands in the chain."""
    notes: list[str] = field(default_factory=list)
    """What the check could not cover."""
    goal: str = ""
    report: str = ""
    """Of a bundle that holds: the Markdown of its latest report, from the record itself."""

    @property
    def ok(self) -> bool:
        return not self.problem

    @property
    def sentences(self) -> list[str]:
        """What a record that holds can be said to show."""
        counts = f"events: {self.events:,}, input files: {self.files:,}, tables: {self.tables:,}"
        if self.head_event is None:
            head = "No head was given, so a record that was rewritten as a whole would pass too."
        elif self.head_event == self.events:
            head = "It ends at the head that you gave."
        else:
            head = f"The head that you gave is event {self.head_event:,}; the run went on after it."
        return [f"The record of run {self.run} is intact ({counts}).", head, *self.notes]


def wanted_head(typed: str) -> str:
    """A head as copied from an export, where it may have been broken over lines."""
    head = re.sub(r"\s", "", typed).lower()
    if head and not re.fullmatch(f"[0-9a-f]{{{SHORTEST_HEAD},64}}", head):
        raise Refused(
            "That is not a record's head. Copy it from the end of an export: 64 characters, 0 to 9 "
            f"and a to f. The first {SHORTEST_HEAD} are enough."
        )
    return head


def verify(record: Record, holdings: Holdings | None, head: str = "") -> Verification:
    """`head` is what `wanted_head` returned. Without `holdings`, no file or table is read."""
    run, events = record.run, record.all(Event)
    at = next((event.number for event in events if head and event.hash.startswith(head)), None)
    try:
        problem = _chain(record) or (_without_head(events) if head and not at else "")
        if not problem:
            told = Replay(events, {r.number: r.plan for r in record.all(Revision)})
            problem = next(disagreements(record, told), "")
        if not problem and holdings:
            problem = next(_data(record, holdings), "")
    except MISSHAPEN:
        problem = "The record was altered: part of it is not in the form that planexec writes."
    if problem:
        return Verification(run.id, problem, run.head, len(events))
    notes = []
    if unsealed(record, told):
        notes.append(
            "An earlier version of planexec stored this run. Its report's text and figures were "
            "checked, but not its layout, its charts or what steps printed."
        )
    counts = len(events), len(record.files), len(record.contents)
    return Verification(run.id, "", run.head, *counts, at, notes, run.goal or run.task)


def stream_hash(stream: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").hexdigest()


def _chain(record: Record) -> str:
    run, events = record.run, record.all(Event)
    if foreign := next((event for event in events if event.run != run.id), None):
        return f"Event {foreign.number} belongs to another run."
    number = first_break(run, events)
    if number is None and events and run.events == len(events):
        return ""
    if number is None or number > len(events):
        if run.events > len(events) or not events:
            return f"Event {len(events) + 1} and any after it were removed from the record's end."
        return f"The record's end was altered: the run's head is not that of event {len(events)}."
    event = events[number - 1]
    if event.number > number:
        return f"Event {number} was removed."
    name = f"Event {number} ({event.kind.replace('_', ' ')})"
    if event.number < number:
        return f"{name} was added."
    if event.hash == event_hash(event):
        return f"Event {max(number - 1, 1)} was altered or replaced: the next does not follow it."
    if was := _first_number(event, events):
        if any(other.hash == event.previous for other in events) or not event.previous:
            return f"The events were reordered: event {was} now stands in place {number}."
        return f"Event {number} was removed, and later events were renumbered."
    return f"{name} was altered."


def _first_number(event: Event, events: Sequence[Event]) -> int | None:
    """The other number under which this event has the hash that it carries."""
    follower = next((e.number for e in events if e.previous == event.hash), len(events) + 1)
    copy = Event(**{column.name: getattr(event, column.name) for column in Event.__table__.columns})
    for copy.number in (follower - 1, *range(event.number + 1, event.number + 10)):
        if event_hash(copy) == event.hash:
            return copy.number
    return None


def _without_head(events: Sequence[Event]) -> str:
    return (
        f"None of the record's {len(events):,} events has the head that you gave. Its end was cut "
        "off, it was rewritten, or the head is from another run or a later export."
    )


def _data(record: Record, holdings: Holdings) -> Iterator[str]:
    from planexec.store.content import content_hash

    def file_hash(sha256: str) -> str:
        with holdings.file(sha256) as stream:
            return stream_hash(stream)

    def table_hash(content: str) -> str:
        table = holdings.table(content)
        return "" if table is None else content_hash(table)

    for sha256, name in record.files.items():
        yield from _same(f"The input file {name}", sha256, file_hash)
    for content, name in record.contents.items():
        yield from _same(f"T{name[1:]}", content, table_hash)


def _same(name: str, recorded: str, hash_now: Callable[[str], str]) -> Iterator[str]:
    if not HASH.fullmatch(recorded):
        raise ValueError("a hash is also a file's name")
    try:
        if hash_now(recorded) != recorded:
            yield f"{name} was altered."
    except FileNotFoundError:
        yield f"{name} was removed."
