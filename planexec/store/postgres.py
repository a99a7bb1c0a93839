"""The store on PostgreSQL, where runs are written side by side."""

import copy
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine, Select, create_engine, event, exc, inspect, text
from sqlalchemy.orm import ORMExecuteState, Session

from planexec.errors import Refused, StorageError
from planexec.settings import DATABASE_URL, Settings
from planexec.store import database, jobs, postgres_values
from planexec.store.artifacts import Artifacts
from planexec.store.outages import Outage, storage_errors
from planexec.store.rows import Run
from planexec.store.shared_settings import SharedSettings

SCHEMA_LOCK, WRITING_LOCK = 0x706C616E_0001, 0x706C616E_0002
IDLE_SECONDS = 60
"""The database ends a write that stands still for this long, and so frees its locks."""
POOL_SIZE = 5
CONNECTING = {
    "application_name": "planexec",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
CHECKPOINT_TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
# Procrastinate's and LangGraph's tables, like these, have no counterpart on a laptop.
SERVER_TABLES = """
CREATE TABLE serving_workers (
    id bigint PRIMARY KEY REFERENCES procrastinate_workers ON DELETE CASCADE
);
CREATE TABLE saved_settings (key_file text, sealed text);
INSERT INTO saved_settings DEFAULT VALUES;
"""


class ServerStore(database.Store):
    """`write` locks its run. `writing` excludes other `writing`, and locks the runs it loads."""

    shared = True
    saved: SharedSettings

    def __init__(self, settings: Settings) -> None:
        self.address = _parse(settings.outside[DATABASE_URL])
        """For libpq. It holds the password, so it is never shown."""
        self.saved = SharedSettings(self)
        self._settings = settings
        self._claim: jobs.Claim | None = None
        super().__init__(settings.home, Artifacts(settings))

    def under(self, claim: jobs.Claim) -> "ServerStore":
        """The same store, for a worker: it writes nothing once the claim has ended."""
        fenced = copy.copy(self)
        fenced._claim = claim
        return fenced

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self.errors(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._writing_one_run() as session:
            session.execute(text(f"SELECT pg_advisory_xact_lock({WRITING_LOCK})"))
            yield session

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """A transaction for what is not a row of ours, such as a checkpoint or a job."""
        with self.errors(), self._writer.begin() as connection:
            if self._claim:
                jobs.hold(connection, self._claim)
            yield connection

    def remove_checkpoints(self, run_id: str) -> None:
        """A worker that still drives the run loses its job, and can write no more."""
        with self.connection() as connection:
            run = {"run": run_id}
            connection.execute(text("DELETE FROM procrastinate_jobs WHERE lock = :run"), run)
            for table in CHECKPOINT_TABLES:
                query = f"DELETE FROM {table} WHERE thread_id ~>=~ :first AND thread_id ~<~ :end"
                connection.execute(text(query), database.threads_of(run_id))

    def check_files(self) -> None:
        self.saved.check()

    def close(self) -> None:
        self._engine.dispose()
        self._writer.dispose()

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Tell of the database's trouble in words that are fit to show."""
        try:
            with storage_errors():
                yield
        except Exception as error:
            if not (trouble := _trouble(error)):
                raise
            message = self._settings.without_secrets(str(trouble))
            raise type(trouble)(message) from None

    @contextmanager
    def _writing_one_run(self) -> Iterator[Session]:
        with (
            self.connection() as connection,
            _Writing(connection, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    def _open(self) -> None:
        self._engine = self._connect("default_transaction_isolation = 'repeatable read'")
        self._writer = self._connect(
            "default_transaction_isolation = 'read committed'",
            f"lock_timeout = '{database.BUSY_SECONDS}s'",
            f"idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'",
        )
        try:
            with self.errors():
                if not self._is_current() or not inspect(self._engine).has_table("saved_settings"):
                    with self._schema_lock() as connection:
                        self._migrate()
                        _add_server_tables(connection)
            if self.artifacts.folder:
                self.check_files()
        except BaseException:
            self.close()
            raise

    def _connect(self, *options: str) -> Engine:
        def configure(connection: psycopg.Connection[Any], _: object) -> None:
            if connection.info.parameter_status("server_encoding") != "UTF8":
                raise Refused("The database must be UTF-8. Create it with createdb -E UTF8.")
            postgres_values.adapt(connection)
            connection.execute(";".join(f"SET {option}" for option in options))
            connection.commit()

        engine = create_engine(
            "postgresql+psycopg://",
            connect_args=self.address,
            json_serializer=postgres_values.dump_json,
            json_deserializer=postgres_values.load_json,
            hide_parameters=True,
            pool_pre_ping=True,
            pool_size=POOL_SIZE,
            max_overflow=POOL_SIZE // 2,
            use_native_hstore=False,
        )
        event.listen(engine, "connect", configure, insert=True)
        return engine

    @contextmanager
    def _schema_lock(self) -> Iterator[psycopg.Connection[Any]]:
        with psycopg.connect(autocommit=True, **self.address) as connection:
            # Waiting inside the database would block the holder's CREATE INDEX CONCURRENTLY.
            attempt = f"SELECT WHERE pg_try_advisory_lock({SCHEMA_LOCK})"
            while not connection.execute(attempt).rowcount:
                time.sleep(0.1)
            yield connection


class _Writing(Session):
    pass


@event.listens_for(_Writing, "do_orm_execute")
def _lock_runs(state: ORMExecuteState) -> None:
    query = state.statement
    if isinstance(query, Select) and [c["type"] for c in query.column_descriptions] == [Run]:
        state.statement = query.with_for_update(key_share=True, of=Run)


@event.listens_for(_Writing, "after_flush")
def _defer_woken(session: Session, _: object) -> None:
    """A run that was running already has its job, whose worker sees the wake before it rests."""
    for row in (*session.new, *session.dirty):
        running = isinstance(row, Run) and row.status == "running"
        if running and (row in session.new or inspect(row).attrs.status.history.has_changes()):
            jobs.defer(session.connection(), row.id)


def _add_server_tables(connection: psycopg.Connection[Any]) -> None:
    from langgraph.checkpoint.postgres import PostgresSaver
    from procrastinate.schema import SchemaManager

    PostgresSaver(connection).setup()
    for table in CHECKPOINT_TABLES:
        by_run = f"{table}_by_run ON {table} (thread_id text_pattern_ops)"
        connection.execute(f"CREATE INDEX IF NOT EXISTS {by_run}")
    if not connection.execute("SELECT WHERE to_regclass('saved_settings') IS NOT NULL").rowcount:
        with connection.transaction():
            connection.execute(SchemaManager.get_schema() + SERVER_TABLES)


def _parse(url: str) -> dict[str, Any]:
    scheme, _, rest = url.strip().partition("://")
    # libpq would read part of such a password as the host, and repeat it in its errors.
    unescaped = set(rest.rpartition("@")[0]) & set("@/")
    with suppress(psycopg.Error):
        if scheme in ("postgresql", "postgres", "postgresql+psycopg") and not unescaped:
            return (
                CONNECTING | conninfo_to_dict(f"postgresql://{rest}") | {"client_encoding": "utf8"}
            )
    raise Refused(
        f"{DATABASE_URL} cannot be read. Write it as postgresql://user:password@host/database, "
        "with %40 for @, %2F for / and %25 for % in the password."
    )


def _trouble(error: BaseException) -> StorageError | None:
    """None for an error that is not the database's, or is a mistake of ours."""
    if isinstance(error, exc.TimeoutError):
        return Outage("The database is busy. Try again in a moment; finished work is kept.")
    cause: BaseException | None = error
    while cause and not isinstance(cause, psycopg.Error | StorageError | Refused):
        cause = cause.__cause__
    if not isinstance(cause, psycopg.Error):
        return None
    detail = str(cause).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
    if isinstance(cause, psycopg.errors.InsufficientPrivilege):
        return StorageError(
            f"The database refuses ({detail}). Make the user in {DATABASE_URL} its owner."
        )
    if isinstance(cause, psycopg.OperationalError | psycopg.InternalError | psycopg.InterfaceError):
        return Outage(
            f"The database cannot be used now ({detail}). Runs go on by themselves once it is "
            f"back, and finished work is kept. If this lasts, check {DATABASE_URL}."
        )
    return None
