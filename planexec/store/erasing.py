"""Erasing a run, and the files and tables that nothing else uses.

A run's rows go in one transaction, which leaves a note of what else is to go. So a crash leaves
either the whole run, or a note from which `finish_deletions` goes on.
"""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from sqlalchemy import JSON, Column, Table, Text, cast, delete, select
from sqlalchemy.orm import Session

from planexec.store.audit_rows import Deletion, Ending, Hold, RunTerm, RunText
from planexec.store.database import BUSY_SECONDS, Store
from planexec.store.holds import held
from planexec.store.ledger import Ledger
from planexec.store.outages import storage_errors
from planexec.store.recipe_rows import SavedRecipe
from planexec.store.rows import AsJson, Event, Row, Run, Source
from planexec.store.run_index import unindex

HASH = re.compile(r"[0-9a-f]{64}")
NO_CLAIM = {
    row.__tablename__ for row in (Deletion, Ending, Hold, RunTerm, RunText, SavedRecipe, Source)
}
"""A hash in one of these tables is no reason to keep what it names."""
LAST_TIMES_FILES = re.compile(r'"files": ?\[(?:"[0-9a-f]{64}",? ?)+\]')
"""Nor is this part of a plan, by which a recipe knows the files that it was saved with."""
FILES_LOCK = "erasing"
"""While it is held, no file is erased by anyone else."""
DATABASES = ("planexec.db", "checkpoints.db")
REBUILD_BYTES = 256_000_000
"""A larger database would take too long to rebuild while runs wait to write."""


def erase_run(ledger: Ledger, reason: str) -> Deletion:
    """Remove a run's rows from every table. Call `finish_deletions` after the commit."""
    session, run = ledger.session, ledger.run
    note = Deletion(
        id=run.id,
        created_at=run.created_at,
        owner=run.owner,
        events=run.events,
        head=run.head,
        deleted_by=ledger.actor,
        reason=reason,
        leftovers=sorted(_named(session, [run.id], shared=False)),
    )
    unindex(session.connection(), run.id)
    session.expunge(run)
    for table in reversed(Row.metadata.sorted_tables):
        if (column := run_column(table)) is not None:
            session.execute(delete(table).where(column == run.id))
    session.add(note)
    return note


def finish_deletions(store: Store) -> None:
    """Remove what deleted runs have left. What an upload holds is left for a later call."""
    with store.reading() as session:
        notes = session.scalars(select(Deletion).filter_by(cleared=False)).all()
    for note in notes:
        store.remove_checkpoints(note.id)
        waiting = erase_unused(store, note.leftovers)
        with store.writing() as session:
            stored = session.get_one(Deletion, note.id)
            stored.leftovers, stored.cleared = sorted(waiting), not waiting
    if notes and not store.shared:
        _scrub(store)


def erase_unused(store: Store, hashes: Iterable[str]) -> set[str]:
    """Erase these sources, files and tables, but for those that a row or an upload still uses.

    Returns what is to be tried again once the uploads have ended.
    """
    with storage_errors(), store.lock(FILES_LOCK):
        # Reading every row takes a while, so writers wait only for what has changed meanwhile.
        with store.reading() as session:
            seen = set(session.execute(select(Run.id, Run.version)))
            used = _named(session, None, shared=False)
        unused = set(hashes) - used
        while unused:
            with store.writing() as session:
                now = set(session.execute(select(Run.id, Run.version)))
                used |= _named(session, [run_id for run_id, _ in now - seen], shared=True)
                unused, sources, waiting = _unused(session, unused, used)
                if not sources:
                    for name in unused - waiting:
                        _remove(store, name)
                    return waiting
                # Rows go first: a source without its table would be found and fail to load.
                session.execute(delete(Source).where(Source.id.in_(sources)))
                for note in session.scalars(select(Deletion).filter_by(cleared=False)):
                    note.leftovers = sorted({*note.leftovers, *unused})
    return set()


def _unused(
    session: Session, wanted: set[str], used: set[str]
) -> tuple[set[str], list[str], set[str]]:
    """What may go, the sources among it that can go now, and what must wait for an upload.

    Every reading of a file, its other sheets too, goes with the file and stays with it.
    """
    sources = [
        (source_id, {sha256 for _, sha256 in files}, content)
        for source_id, files, content in session.execute(
            select(Source.id, Source.files, Source.content)
        )
    ]
    uploads = held(session)
    wanted = wanted.union(*(files for name, files, _ in sources if name in wanted))
    used = used.union(*(files for name, files, _ in sources if name in used))
    unused = wanted - used
    going, waiting = [], unused & uploads
    for name, files, content in sources:
        if name not in used and (files & unused or (name in unused and not files)):
            unused |= {name, content}
            if files & uploads:
                waiting |= {name, content, *files}
            else:
                going.append(name)
        else:
            used |= {name, content}
    return unused - used, going, waiting - used


def _remove(store: Store, name: str) -> None:
    store.artifacts.remove_file(name)
    store.artifacts.remove_table(name)
    for index in store.home.glob(f"indexes/{name}.*"):
        index.unlink(missing_ok=True)


def _named(session: Session, run_ids: list[str] | None, shared: bool) -> set[str]:
    """Every hash in these runs' rows (None for all runs), and in rows of no run if `shared`."""
    found: set[str] = set()
    for table in Row.metadata.sorted_tables:
        column = run_column(table)
        if table.name in NO_CLAIM or (column is None and not shared):
            continue
        texts = [cast(c, Text) for c in table.c if isinstance(c.type, Text | JSON | AsJson)]
        query: Any = select(*texts)
        if table is Event.__table__:
            query = select(cast(Event.data, Text)).where(Event.kind != "model_call")
        if column is not None and run_ids is not None:
            query = query.where(column.in_(run_ids))
        for row in session.execute(query.execution_options(yield_per=500)):
            found.update(HASH.findall(LAST_TIMES_FILES.sub("", " ".join(filter(None, row)))))
    return found


def run_column(table: Table) -> Column[str] | None:
    key = Row.metadata.tables[Run.__tablename__].c.id
    return next((column for column in table.c if column is key or column.references(key)), None)


def _scrub(store: Store) -> None:
    """Leave no copy of deleted rows in SQLite's free space or its log."""
    for path in filter(lambda path: path.exists(), (store.home / name for name in DATABASES)):
        with storage_errors(), closing(sqlite3.connect(path, BUSY_SECONDS)) as connection:
            if path.stat().st_size <= REBUILD_BYTES:
                connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
