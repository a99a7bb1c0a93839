"""Erasing a run, and the files and tables that nothing else uses.

A run's rows go in one transaction, which leaves a note of what else is to go. So a crash leaves
either the whole run, or a note from which `finish_deletions` goes on. Every question here is
answered from an index, so a long history costs no more than a short one.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from sqlalchemy import Column, Table, bindparam, delete, exists, or_, select
from sqlalchemy.orm import Session

from planexec.store.access_rows import RunFile
from planexec.store.audit_rows import Deletion, SourceFile
from planexec.store.database import BUSY_SECONDS, CHECKPOINTS_FILE, DATABASE_FILE, Store
from planexec.store.holds import held
from planexec.store.ledger import Ledger
from planexec.store.library_rows import LibraryDocument
from planexec.store.outages import storage_errors
from planexec.store.rows import Result, Row, Run, Source
from planexec.store.run_index import unindex

FILES_LOCK = "erasing"
"""While it is held, no file is erased by anyone else."""
QUICK_REBUILD_BYTES = 16_000_000
REBUILD_BYTES = 256_000_000
"""A larger database would take too long to rebuild while runs wait to write."""

_HASH = bindparam("hash", type_=Source.id.type)
_IS_USED = select(
    or_(
        exists().where(RunFile.file == _HASH),
        exists().where(SourceFile.file == _HASH, LibraryDocument.source == SourceFile.source),
        exists().where(Result.content == _HASH),
        exists().where(Source.content == _HASH),
    )
)


def erase_run(ledger: Ledger, reason: str) -> Deletion:
    """Remove a run's rows from every table. Call `finish_deletions` after the commit."""
    session, run = ledger.session, ledger.run
    leftovers = set(session.scalars(select(RunFile.file).filter_by(run=run.id)))
    results = select(Result.content, Result.needs).filter_by(run=run.id)
    for content, needs in session.execute(results):
        leftovers |= {content, *needs.values()}
    note = Deletion(
        id=run.id,
        created_at=run.created_at,
        owner=run.owner,
        events=run.events,
        head=run.head,
        deleted_by=ledger.actor,
        reason=reason,
        leftovers=sorted(leftovers),
    )
    unindex(session.connection(), run.id)
    session.expunge(run)
    for table in reversed(Row.metadata.sorted_tables):
        if (column := run_column(table)) is not None:
            session.execute(delete(table).where(column == run.id))
    session.add(note)
    return note


def finish_deletions(store: Store, in_a_hurry: bool = False) -> None:
    """Remove what deleted runs have left. What an upload holds is left for a later call.

    With `in_a_hurry`, so is rebuilding a database, unless it is small.
    """
    with store.reading() as session:
        notes = session.scalars(select(Deletion).filter_by(cleared=False)).all()
    for note in notes:
        store.remove_checkpoints(note.id)
        waiting = erase_unused(store, note.leftovers)
        with store.writing() as session:
            stored = session.get_one(Deletion, note.id)
            stored.leftovers, stored.cleared = sorted(waiting), not waiting
    scrub(store, bool(notes), in_a_hurry)


def scrub(store: Store, deleted: bool = False, in_a_hurry: bool = False) -> None:
    """Rebuild each database that rows have been deleted from since it was last rebuilt."""
    for name in () if store.shared else (DATABASE_FILE, CHECKPOINTS_FILE):
        with storage_errors():
            _scrub(store, name, deleted, QUICK_REBUILD_BYTES if in_a_hurry else REBUILD_BYTES)


def erase_unused(store: Store, hashes: Iterable[str]) -> set[str]:
    """Erase these files and tables, and the files of these sources, unless something uses them.

    Every reading of a file, its other sheets too, goes with the file and stays with it. Returns
    what is to be tried again once the uploads that hold it have ended.
    """
    wanted = set(hashes)
    with storage_errors(), store.lock(FILES_LOCK):
        while True:
            with store.writing() as session:
                # Holds first: a run ends the hold on an upload as it begins to use the file.
                uploads = held(session)
                wanted.update(
                    session.scalars(select(SourceFile.file).where(SourceFile.source.in_(wanted)))
                )
                unused = {name for name in wanted if not session.scalar(_IS_USED, {"hash": name})}
                going, waiting = _readings(session, unused, uploads)
                if not going:
                    _remove(store, unused - waiting)
                    return waiting
                # Rows go first: a source without its table would be found and fail to load.
                session.execute(delete(Source).where(Source.id.in_(going)))
                wanted.update(going.values())
                for note in session.scalars(select(Deletion).filter_by(cleared=False)):
                    note.leftovers = sorted({*note.leftovers, *going.values()})


def run_column(table: Table) -> Column[str] | None:
    key = Row.metadata.tables[Run.__tablename__].c.id
    return next((column for column in table.c if column is key or column.references(key)), None)


def _readings(
    session: Session, unused: set[str], uploads: set[str]
) -> tuple[dict[str, str], set[str]]:
    """The sources read from `unused` that can go, with their tables, and what must wait."""
    going, waiting = {}, unused & uploads
    read = Source.id.in_(select(SourceFile.source).where(SourceFile.file.in_(unused)))
    for name, files, content in session.execute(
        select(Source.id, Source.files, Source.content).where(read)
    ):
        if (hashes := {sha256 for _, sha256 in files}) & uploads:
            waiting |= hashes & unused
        else:
            going[name] = content
    return going, waiting


def _remove(store: Store, hashes: set[str]) -> None:
    for name in hashes:
        store.artifacts.remove_file(name)
        store.artifacts.remove_table(name)
    for index in store.home.glob("indexes/*") if hashes else ():
        if index.name.partition(".")[0] in hashes:
            index.unlink(missing_ok=True)


def _scrub(store: Store, name: str, deleted: bool, most_bytes: int) -> None:
    """Leave no copy of deleted rows in a database's log, nor, once rebuilt, in its free space."""
    path, due = store.home / name, store.home / f"{name}-rebuild"
    if not path.exists() or not (deleted or due.exists()):
        return
    # It keeps the mark of one deletion from being cleared by a rebuild that began before it.
    with store.lock("rebuilding"):
        if deleted:
            due.touch()
        rebuild = due.exists() and path.stat().st_size <= most_bytes
        if rebuild or deleted:
            with closing(sqlite3.connect(path, BUSY_SECONDS)) as connection:
                if rebuild:
                    connection.execute("VACUUM")
                    due.unlink()
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
