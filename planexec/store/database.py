"""Connections, transactions and migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from planexec.errors import Refused, StorageError
from planexec.plan.hashing import canonical
from planexec.store.artifacts import Artifacts
from planexec.store.ledger import SYSTEM, Ledger

BUSY_SECONDS = 10
MIGRATIONS = Path(__file__).with_name("migrations")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn a full disk, a locked database and the like into `StorageError`."""
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if isinstance(cause, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        if "locked" in str(cause):
            problem = "The database is locked by another program. Close that program"
        else:
            problem = (
                f"planexec's data folder cannot be used ({cause}). Free some disk space or fix "
                "its permissions"
            )
        raise StorageError(f"{problem}, then resume. Finished work is kept.") from error


class Store:
    """Everything kept in one home. Safe to share between threads and processes."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.artifacts = Artifacts(home)
        self._engine = create_engine(
            URL.create("sqlite", database=str(home / "planexec.db")),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            json_serializer=canonical,
            max_overflow=-1,
            pool_size=16,
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        self._writer = self._engine.execution_options(writing=True)
        # SQLite makes a waiting writer sleep and poll; within a process, a lock hands over at once.
        self._turn = threading.Lock()
        with storage_errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.lock("schema"):
                self._migrate()

    def lock(self, name: str) -> FileLock:
        """A lock between processes that the system releases if its holder dies."""
        return FileLock(self.home / "locks" / f"{name}.lock")

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view. Rows stay readable after it ends."""
        with storage_errors(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """The only writer until it ends; an exception undoes everything."""
        with storage_errors():
            if not self._turn.acquire(timeout=2 * BUSY_SECONDS):
                raise sqlite3.OperationalError("database is locked")
            try:
                with Session(self._writer, expire_on_commit=False) as session, session.begin():
                    yield session
            finally:
                self._turn.release()

    @contextmanager
    def read(self, run_id: str) -> Iterator[Ledger]:
        with self.reading() as session:
            yield Ledger(session, run_id)

    @contextmanager
    def write(self, run_id: str, actor: str = SYSTEM) -> Iterator[Ledger]:
        with self.writing() as session:
            ledger = Ledger(session, run_id, actor)
            yield ledger
            ledger.run.version += 1

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        known = sorted(
            path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py")
        )
        with self._engine.connect() as connection:
            started = inspect(connection).has_table("alembic_version")
            version = started and connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version == known[-1]:
            return
        if version and version not in known:
            raise Refused(f"The data in {self.home} is from a newer planexec. Upgrade to open it.")
        # Alembic is slow to import, and is needed only once after an install or upgrade.
        from alembic import command, config

        options = config.Config()
        options.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self._writer.begin() as connection:
            options.attributes["connection"] = connection
            command.upgrade(options, "head")


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"
    )


def _begin(connection: Connection) -> None:
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
