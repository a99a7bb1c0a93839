"""Finding runs. No query here reads more of a long history than of a short one."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, get_args

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, aliased

from planexec.errors import Refused
from planexec.runs.access import visible
from planexec.runs.workspace import Person
from planexec.store.audit_rows import Deletion, Ending, RunTerm, RunText
from planexec.store.rows import Run, RunStatus
from planexec.store.run_index import FILE, OVERRIDDEN, PERSON, TEXT, fold, terms_with, words

DELETED = "deleted"
STATUSES = (*get_args(RunStatus), DELETED)
SEARCH_LENGTH = 200
ENOUGH_TO_COMPARE = 100
"""Counting stops here when looking for a search's rarest part."""
STILL_HELD = (
    "Some of its files have yet to be removed, as a new upload may be using them. They go at the "
    "next deletion or start of planexec after that, unless another run has taken them."
)
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Filter:
    text: str = ""
    """Each word must be in the task, goal, report, a file's name, the owner's name or the id."""
    status: str = ""
    person: str = ""
    """Who started the run, or decided something in it."""
    since: date | None = None
    until: date | None = None
    """Both days count, in local time."""
    file: str = ""
    overridden: bool = False


@dataclass(frozen=True)
class Entry:
    id: str
    created_at: float
    owner: str
    status: str
    goal: str = ""
    files: Sequence[str] = ()
    overridden: bool = False
    unreviewed: bool = False
    """A quick answer or a direct reply, which nobody approved."""
    tokens: int = 0
    cost: float | None = None
    deletion: Deletion | None = None

    @property
    def facts(self) -> dict[str, Any]:
        """As the command line and the download give them."""
        note = self.deletion
        return {
            "run": self.id,
            "status": self.status,
            "started": iso_time(self.created_at),
            "owner": self.owner,
            "goal": deletion_text(note) if note else self.goal,
            "files": list(self.files),
            "overridden": self.overridden,
            "unreviewed": self.unreviewed,
            "tokens": self.tokens,
            "cost": self.cost,
        }


def search(
    who: Person, wanted: Filter, count: int | None = None, start: int = 0, notes: bool = False
) -> list[Entry]:
    """Newest first. With `notes`, those of deleted runs stand where the runs stood."""
    _check(wanted)
    end = None if count is None else start + count
    with who.store.reading() as session:
        found = [] if wanted.status == DELETED else _runs(session, who, wanted, end)
        if wanted.status == DELETED or (notes and not wanted.status):
            found += _notes(session, who, wanted, end)
    return sorted(found, key=lambda entry: entry.created_at, reverse=True)[start:end]


def people(who: Person) -> list[str]:
    """Everyone who can be picked as a filter's person."""
    took_part = exists().where(RunTerm.term == Ending.term, RunTerm.run == Run.id)
    with who.store.reading() as session:
        terms = session.scalars(terms_with(PERSON).where(took_part.where(visible(session, who))))
        return sorted((term.removeprefix(PERSON) for term in terms), key=str.casefold)


def deletion_of(who: Person, run_id: str) -> Deletion | None:
    with who.store.reading() as session:
        notes = select(Deletion).where(visible(session, who, Deletion))
        return session.scalar(notes.filter_by(id=run_id))


def deletion_text(note: Deletion) -> str:
    when = datetime.fromtimestamp(note.deleted_at).strftime("%d %b %Y at %H:%M")
    return f"{note.deleted_by} deleted this run on {when}" + (
        f": {note.reason}" if note.reason else "."
    )


def as_csv(who: Person, wanted: Filter, notes: bool = True) -> bytes:
    """Every match. Excel reads it as UTF-8, and takes no cell for a formula."""
    names = list(Entry("", 86400, "", "").facts)
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names)
    for entry in search(who, wanted, notes=notes):
        # Excel would turn an id such as 12e4567890 into a number, and a time zone into text.
        facts = entry.facts | {"run": f"run {entry.id}"}
        facts["started"] = facts["started"][:19].replace("T", " ")
        writer.writerow(map(_cell, facts.values()))
    return text.getvalue().encode("utf-8-sig")


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")


def within(column: Any, since: date | None, until: date | None) -> Iterator[ColumnElement[bool]]:
    """Clauses that keep a time within these local days."""
    if since and until and since > until:
        raise Refused("The period ends before it starts. Swap the two dates.")
    for day in filter(None, (since, until)):
        if not 1971 <= day.year < 3000:
            raise Refused(f"{day} is too far from today. Check the year.")
    if since:
        yield column >= datetime.combine(since, time.min).timestamp()
    if until:
        yield column <= datetime.combine(until, time.max).timestamp()


def status_of(run: Run) -> RunStatus:
    return "cancelled" if run.cancelled else run.status


def _check(wanted: Filter) -> None:
    if wanted.status and wanted.status not in STATUSES:
        raise Refused(f"A run's status is one of: {', '.join(STATUSES)}.")
    if max(len(wanted.text), len(wanted.file)) > SEARCH_LENGTH:
        raise Refused(f"A search can be {SEARCH_LENGTH} characters long. Use fewer words.")


def _runs(session: Session, who: Person, wanted: Filter, count: int | None) -> list[Entry]:
    text, file = fold(wanted.text), fold(wanted.file)
    marks = [PERSON + wanted.person] * bool(wanted.person) + [OVERRIDDEN] * wanted.overridden
    conditions = [
        visible(session, who),
        *_having_status(wanted.status),
        *map(_marked, marks),
        *(RunText.folded_text.contains(part, autoescape=True) for part in text.split()),
        *(RunText.folded_files.contains(part, autoescape=True) for part in file.split()),
    ]
    # The index only narrows down which runs are tried; the conditions decide.
    parts = [*(TEXT + word for word in words(text)), *(FILE + word for word in words(file))]
    # A lone letter or digit is in most words, so trying the newest runs is quicker.
    parts = [part for part in parts if len(part) > len(TEXT) + 1 or not part.isascii()]
    leads = [RunTerm.term == mark for mark in marks]
    leads += [RunTerm.term.in_(terms_with(part)) for part in sorted(parts, key=len)[::-1][:6]]
    columns = (Run.id, Run.created_at, Run.owner, Run.status, Run.cancelled, Run.goal, Run.task)
    query: Any = select(*columns, Run.depth, Run.tokens, Run.cost, RunText.files)
    query = query.add_columns(_marked(OVERRIDDEN).label("overridden")).outerjoin(RunText)
    if (lead := _rarest(session, leads, wanted.status)) is None:
        query = query.where(*conditions, *within(Run.created_at, wanted.since, wanted.until))
        rows = session.execute(query.order_by(Run.created_at.desc()).limit(count)).all()
    else:
        holds = exists().where(Run.id == RunTerm.run, RunText.run == Run.id, *conditions)
        newest = (
            select(RunTerm.created_at, RunTerm.run)
            .where(lead, *within(RunTerm.created_at, wanted.since, wanted.until), holds)
            .order_by(RunTerm.created_at.desc())
            .distinct()
            .limit(count)
            .subquery()
        )
        rows = session.execute(query.where(Run.id.in_(select(newest.c.run)))).all()
    return [_entry(row) for row in rows]


def _rarest(
    session: Session, leads: list[ColumnElement[bool]], status: str
) -> ColumnElement[bool] | None:
    """The term that the fewest runs have; None if there is none, or the status is rarer."""
    options: list[tuple[Select[Any], ColumnElement[bool] | None]]
    options = [(select(RunTerm.run).where(lead), lead) for lead in leads]
    if status:
        options.append((select(Run.id).where(*_having_status(status)), None))
    if len(options) < 2:
        return options[0][1] if options else None
    samples = (query.limit(ENOUGH_TO_COMPARE).subquery() for query, _ in options)
    counts = (select(func.count()).select_from(sample).scalar_subquery() for sample in samples)
    found = list(session.execute(select(*counts)).one())
    return options[found.index(min(found))][1]


def _having_status(status: str) -> list[ColumnElement[bool]]:
    # A run that has just been cancelled is `running` until its work has stopped.
    if status == "cancelled":
        return [Run.status.in_(("cancelled", "running")), Run.cancelled.is_(True)]
    return [Run.status == status, Run.cancelled.is_(False)] if status else []


_MARK = aliased(RunTerm)


def _marked(term: str) -> ColumnElement[bool]:
    return exists().where(_MARK.run == Run.id, _MARK.term == term).correlate(Run)


def _entry(row: Any) -> Entry:
    return Entry(
        id=row.id,
        created_at=row.created_at,
        owner=row.owner,
        status=status_of(row),
        goal=row.goal or row.task,
        files=list(dict.fromkeys(name for name, _ in row.files or ())),
        overridden=row.overridden,
        unreviewed=row.depth in ("quick", "reply"),
        tokens=row.tokens,
        cost=row.cost,
    )


def _notes(session: Session, who: Person, wanted: Filter, count: int | None) -> list[Entry]:
    """A note has no content, so a search finds it only by the run's id."""
    if wanted.file or wanted.overridden:
        return []
    query = select(Deletion).where(*within(Deletion.created_at, wanted.since, wanted.until))
    if text := fold(wanted.text).strip():
        query = query.filter_by(id=text)
    if wanted.person:
        query = query.where(
            (Deletion.owner == wanted.person) | (Deletion.deleted_by == wanted.person)
        )
    query = query.where(visible(session, who, Deletion))
    query = query.order_by(Deletion.created_at.desc()).limit(count)
    return [Entry(n.id, n.created_at, n.owner, DELETED, deletion=n) for n in session.scalars(query)]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    value = ", ".join(value) if isinstance(value, list) else value
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value
