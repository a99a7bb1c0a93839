"""Copying a laptop's home into a server's store. The home itself is only read."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Table, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.store.audit_rows import Deletion
from planexec.store.database import BUSY_SECONDS, CHECKPOINTS_FILE, DATABASE_FILE, Store
from planexec.store.erasing import erase_run, finish_deletions, run_column
from planexec.store.ledger import Ledger, first_break
from planexec.store.outages import storage_errors
from planexec.store.rows import Event, Row, Run

BATCH_ROWS = 500


@dataclass
class Moved:
    moved: list[str] = field(default_factory=list)
    there_already: list[str] = field(default_factory=list)
    changed_since: list[str] = field(default_factory=list)
    """Moved before, and worked on in the home since. The server's copy is left as it is."""
    deleted_there: list[str] = field(default_factory=list)
    altered: list[str] = field(default_factory=list)
    """Moved as they are, with a record that does not hold."""
    files: int = 0


@contextmanager
def snapshot(home: Path) -> Iterator[Store]:
    """A copy to migrate and prune. Each of its files and tables is an empty stand-in."""
    if not (home / DATABASE_FILE).is_file():
        raise Refused(f"{home} holds no runs. Name the folder that has {DATABASE_FILE} in it.")
    with storage_errors(), tempfile.TemporaryDirectory() as name:
        # Checkpoints first: they may lag behind the store, but must not be ahead of it.
        for path in filter(Path.exists, (home / CHECKPOINTS_FILE, home / DATABASE_FILE)):
            # Even a reader leaves files beside a database that is not open, unless told so.
            mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
            address = f"{path.resolve().as_uri()}?{mode}"
            with (
                closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as source,
                closing(sqlite3.connect(Path(name, path.name))) as copy,
            ):
                source.backup(copy)
        for stored in _stored(home):
            Path(name, stored).parent.mkdir(exist_ok=True)
            Path(name, stored).touch()
        with closing(Store(Path(name))) as store:
            yield store


@dataclass
class Move:
    home: Path
    laptop: Store
    """A `snapshot` of the home."""
    server: Store
    actor: str
    owner: str
    """Who is to own what is moved; empty to leave that as it is."""

    def run(self, move_checkpoints: Callable[[str], None]) -> Moved:
        """Each run arrives in one transaction, after all that it needs."""
        outcome = Moved(deleted_there=self._leave_out_deleted())
        outcome.files = self.server.artifacts.take_from(self.home, _stored(self.laptop.home))
        with self.laptop.reading() as source:
            for table in Row.metadata.sorted_tables:
                if run_column(table) is None:
                    self._copy_shared(source, table)
            for run in source.scalars(select(Run).order_by(Run.created_at)).all():
                with self.server.reading() as target:
                    known = target.get(Run, run.id)
                    last = target.get(Event, {"run": run.id, "number": run.events})
                if known:
                    same = last and last.hash == run.head
                    (outcome.there_already if same else outcome.changed_since).append(run.id)
                    continue
                move_checkpoints(run.id)
                if not self._copy_run(source, run):
                    outcome.altered.append(run.id)
                outcome.moved.append(run.id)
        return outcome

    def _leave_out_deleted(self) -> list[str]:
        """What was deleted on the server must not come back, nor its files."""
        with self.server.reading() as session:
            deleted = set(session.scalars(select(Deletion.id)))
            living = set(session.scalars(select(Run.id)))
        with self.laptop.writing() as session:
            gone = [run_id for run_id in session.scalars(select(Run.id)) if run_id in deleted]
            for run_id in gone:
                erase_run(Ledger(session, run_id), "")
        finish_deletions(self.laptop)
        with self.laptop.writing() as session:
            for note in session.scalars(select(Deletion)).all():
                if note.id in living:
                    session.delete(note)
        return gone

    def _copy_shared(self, source: Session, table: Table) -> None:
        for rows in _batches(source, table, true()):
            with self.server.writing() as target:
                target.execute(insert(table).on_conflict_do_nothing(), self._owned(rows))

    def _copy_run(self, source: Session, run: Run) -> bool:
        """Whether its record holds."""
        with self.server.writing() as target:
            for table in Row.metadata.sorted_tables:
                if (column := run_column(table)) is not None:
                    for rows in _batches(source, table, column == run.id):
                        target.execute(insert(table).on_conflict_do_nothing(), self._owned(rows))
            ledger = Ledger(target, run.id, self.actor)
            whole = first_break(ledger.run, ledger.all(Event)) is None
            if ledger.run.owner != run.owner:
                ledger.record("run_moved", owner=ledger.run.owner, before=run.owner)
        return whole

    def _owned(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            row | {"owner": self.owner} if self.owner and "owner" in row else row for row in rows
        ]


def _batches(
    source: Session, table: Table, where: ColumnElement[bool]
) -> Iterator[list[dict[str, Any]]]:
    for rows in source.execute(select(table).where(where)).mappings().partitions(BATCH_ROWS):
        yield [dict(row) for row in rows]


def _stored(home: Path) -> list[str]:
    paths = (*home.glob("files/*"), *home.glob("tables/*"))
    return [path.relative_to(home).as_posix() for path in paths if path.suffix != ".partial"]
