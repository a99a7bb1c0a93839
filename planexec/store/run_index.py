"""The index behind the history's search. It is written in the transaction that changes a run.

Importing this module is what keeps it up to date.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, event, exists, select, update
from sqlalchemy.orm import Session

from planexec.plan.document import Document
from planexec.store.audit_rows import Ending, RunTerm, RunText
from planexec.store.holds import take
from planexec.store.ledger import SYSTEM
from planexec.store.rows import Event, Report, Row, Run

# A term is one of these prefixes and a word or a name.
TEXT, FILE, PERSON = "t:", "f:", "p:"
OVERRIDDEN = "o:"

REPORT_LENGTH = 20_000
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
WORDS = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[^\W_{UNSPACED}]{{1,64}}")
BY_PEOPLE = (
    "run_started",
    "plan_approved",
    "gate_answered",
    "check_overridden",
    "change_asked",
    "result_accepted",
    "result_rejected",
    "step_reset",
    "run_paused",
    "run_resumed",
    "run_cancelled",
    "run_reopened",
)
ROUTINE = ("model_call", "verdict", "step_started", "step_ended", "result_stored", "gate_opened")
_ENTRY = (
    select(Run.created_at, Run.task, Run.goal, Run.owner, Run.reply, Report.document)
    .add_columns(RunText.files, RunText.folded_text)
    .outerjoin(Report, (Report.run == Run.id) & (Report.key == Run.report))
    .outerjoin(RunText, RunText.run == Run.id)
    .where(Run.id == bindparam("run"))
)


def fold(text: str) -> str:
    """Without the differences that a search ignores: case, width, and Markdown's escapes."""
    return re.sub(r"[\\\0]", "", unicodedata.normalize("NFKC", text).casefold())


def words(folded: str) -> set[str]:
    """Chinese has no spaces to go by, so each pair of characters counts as a word."""
    found: set[str] = set()
    for match in WORDS.finditer(folded):
        word = match[0]
        pairs = [word[at : at + 2] for at in range(len(word) - 1)] if match["unspaced"] else []
        found.update(pairs or [word])
    return found


def terms_with(start: str) -> Select[str]:
    """The terms that have an ending which starts so. `start` includes its prefix."""
    return select(Ending.term).where(Ending.ending >= start, Ending.ending < f"{start}\U0010ffff")


def index_stored_runs(connection: Connection) -> None:
    """For a migration, so it names only the columns that it needs."""
    facts = select(Event.kind, Event.actor, Event.data).where(Event.kind.not_in(ROUTINE))
    for run_id in connection.scalars(select(Run.id)).all():
        _index(connection, run_id, connection.execute(facts.where(Event.run == run_id)).all())


def unindex(connection: Connection, run_id: str) -> None:
    """Take a run out, and with it the words that no other run has."""
    other = RunTerm.__table__.alias()
    shared = exists().where(other.c.term == RunTerm.term, other.c.run != run_id)
    own = connection.scalars(select(RunTerm.term).where(RunTerm.run == run_id, ~shared))
    if endings := _endings(own):
        key = Ending.ending == bindparam("ending"), Ending.term == bindparam("term")
        connection.execute(delete(Ending).where(*key), endings)
    connection.execute(delete(RunTerm).where(RunTerm.run == run_id))


def _index(connection: Connection, run_id: str, events: Sequence[Any]) -> None:
    """Bring a run's entry up to date with its row and with these further events."""
    found = connection.execute(_ENTRY, {"run": run_id}).one()
    created_at, task, goal, owner, reply, report, listed, indexed = found
    before = [tuple(file) for file in listed or ()]
    files = list(dict.fromkeys((*before, *(file for e in events for file in _files_of(e)))))
    for _, sha256 in files[len(before) :]:
        take(connection, sha256)
    answer = (report or reply or Document()).text[:REPORT_LENGTH]
    names = fold("\n".join(name for name, _ in files))
    text = fold("\n".join((run_id, owner, task, goal, names, answer)))

    terms = {PERSON + e.actor for e in events if e.kind in BY_PEOPLE and e.actor != SYSTEM}
    terms |= {OVERRIDDEN for e in events if _overrides(e)}
    if text != indexed:
        entry = {"run": run_id, "files": files, "folded_files": names, "folded_text": text}
        if indexed is None:
            _insert(connection, RunText, [entry])
        else:
            connection.execute(update(RunText).where(RunText.run == run_id).values(entry))
        terms |= {TEXT + word for word in words(text) - words(indexed or "")}
        terms |= {FILE + word for word in words(names)}
    rows = [{"run": run_id, "term": term, "created_at": created_at} for term in sorted(terms)]
    _insert(connection, RunTerm, rows)
    _insert(connection, Ending, _endings(terms))


def _overrides(event: Any) -> bool:
    """A fork rests on the overrides behind the results that it took over."""
    inherited = event.data.get("verdicts", ()) if event.kind == "result_inherited" else ()
    return event.kind == "check_overridden" or any(v["overridden_by"] for v in inherited)


def _files_of(event: Any) -> list[tuple[str, ...]]:
    """The name and hash of each file that an event brings into its run."""
    inputs = event.data.get("inputs") if event.kind in ("run_started", "plan_revised") else None
    return [tuple(file) for given in (inputs or {}).values() for file in given["files"]]


def _endings(terms: Iterable[str]) -> list[dict[str, Any]]:
    """Sorted, so that two writers take their locks in the same order."""
    pairs = {
        (term[:2] + term[at:], term)
        for term in terms
        for at in (range(2, len(term)) if term[:2] in (TEXT, FILE) else (2,))
    }
    return [{"ending": ending, "term": term} for ending, term in sorted(pairs)]


def _insert(connection: Connection, table: type[Row], rows: list[dict[str, Any]]) -> None:
    if rows:
        dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
        connection.execute(dialect.insert(table).on_conflict_do_nothing(), rows)


@event.listens_for(Session, "transient_to_pending")
def _notice(session: Session, row: object) -> None:
    if not isinstance(row, Event) or row.kind in ROUTINE:
        return
    if (row.kind, row.actor) != ("result_accepted", SYSTEM):
        session.info.setdefault("unindexed", defaultdict(list))[row.run].append(row)


@event.listens_for(Session, "before_commit")
def _catch_up(session: Session) -> None:
    for run_id, events in session.info.pop("unindexed", {}).items():
        session.flush()
        _index(session.connection(), run_id, events)
