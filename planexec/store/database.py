"""Connections, transactions and migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.hashing import canonical
from planexec.settings import Keeper, Settings
from planexec.store.artifacts import Artifacts
from planexec.store.ledger import SYSTEM, Ledger
from planexec.store.outages import storage_errors

BUSY_SECONDS = 10
DATABASE_FILE, CHECKPOINTS_FILE = "planexec.db", "checkpoints.db"
MIGRATIONS = Path(__file__).with_name("migrations")
_migrating = threading.Lock()


class Store:
    """Everything kept in one home. Safe to share between threads and processes."""

    shared = False
    """Whether the database is a server that other machines use too."""
    saved: Keeper | None = None
    """On a server, it also holds what the settings page saved."""

    def __init__(self, home: Path, artifacts: Artifacts | None = None) -> None:
        self.home = home
        self.artifacts = artifacts or Artifacts(Settings(home, {}, {}))
        with storage_errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._open()

    def _open(self) -> None:
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.home / DATABASE_FILE)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            json_serializer=canonical,
            max_overflow=-1,
            pool_size=16,
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        self._writer: Engine = self._engine.execution_options(writing=True)
        # SQLite makes a waiting writer sleep and poll; within a process, a lock hands over at once.
        self._turn = threading.Lock()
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
        with self._writing_one_run() as session:
            ledger = Ledger(session, run_id, actor)
            yield ledger
            ledger.run.version += 1

    def remove_checkpoints(self, run_id: str) -> None:
        """Call it outside any transaction, once nothing drives the run."""
        if not (path := self.home / CHECKPOINTS_FILE).exists():
            return
        with storage_errors(), closing(sqlite3.connect(path, BUSY_SECONDS)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            with connection:
                for table in tables & {"checkpoints", "writes"}:
                    query = f"DELETE FROM {table} WHERE thread_id >= :first AND thread_id < :end"
                    connection.execute(query, threads_of(run_id))

    def check_files(self) -> None:
        """Raise unless the artifacts can be reached."""
        with storage_errors():
            self.artifacts.shelf.has("files/any")
            self.artifacts.shelf.root.stat()

    def close(self) -> None:
        self._engine.dispose()

    def _writing_one_run(self) -> AbstractContextManager[Session]:
        return self.writing()

    def _is_current(self) -> bool:
        known = sorted(
            path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py")
        )
        with self._engine.connect() as connection:
            started = inspect(connection).has_table("alembic_version")
            version = started and connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version and version not in known:
            where = "the database" if self.shared else self.home
            raise Refused(f"The data in {where} is from a newer planexec. Upgrade to open it.")
        return bool(version == known[-1])

    def _migrate(self) -> None:
        if self._is_current():
            return
        # Alembic is slow to import, and is needed only once after an install or upgrade.
        from alembic import command, config

        options = config.Config()
        options.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        # Alembic keeps the migration under way in a global.
        with _migrating, self._writer.begin() as connection:
            options.attributes["connection"] = connection
            command.upgrade(options, "head")


def threads_of(run_id: str) -> dict[str, str]:
    """In byte order, the range of the names that start with `RUN/`."""
    return {"first": f"{run_id}/", "end": f"{run_id}0"}


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON"
    )


def _begin(connection: Connection) -> None:
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
