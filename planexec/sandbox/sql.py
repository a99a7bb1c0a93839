"""Runs one query in a DuckDB database that can read its own folder and nothing else."""

import os
import shutil
import tempfile
import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path

import duckdb
import pyarrow as pa

from planexec.sandbox.outcome import MB, POLL_SECONDS, Limits, Parameters, Tables
from planexec.sandbox.plain import plain_table
from planexec.sandbox.query import bind, explain, query_problem, quote_name, quote_text

MOST_IDLE = 10
BATCH_ROWS = 16_384


class Database:
    """Serves one query at a time. Opening one costs more than a small query, so it is reused."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        scratch.mkdir(parents=True, exist_ok=True)
        self._limits = limits
        self._folder = Path(tempfile.mkdtemp(prefix="sql-", dir=scratch))
        self._root = duckdb.connect(
            config={
                # With more threads, row order and the last digits of sums change from run to run.
                "threads": 1,
                "memory_limit": f"{limits.memory_mb}MiB",
                "temp_directory": str(self._folder / "spill"),
                "max_temp_directory_size": f"{4 * limits.memory_mb}MiB",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "enable_external_file_cache": False,
            }
        )
        self._root.execute(
            f"SET allowed_directories = [{quote_text(str(self._folder))}];"
            "SET GLOBAL TimeZone = 'UTC'; SET enable_external_access = false;"
            "SET lock_configuration = true"
        )
        self._session = self._root

    def answer(self, query: str, tables: Tables) -> pa.Table:
        links = {name: self._folder / f"{number}.parquet" for number, name in enumerate(tables)}
        try:
            for name, link in links.items():
                _link(tables[name], link)
            return self._fetch(query, links)
        except duckdb.OutOfMemoryException:
            raise self._limits.passed("memory") from None
        except duckdb.InterruptException:
            raise
        except (duckdb.Error, OSError, pa.ArrowException) as error:
            if not all(link.exists() for link in links.values()):
                raise
            raise explain(str(error), self._error_without_rows(query, links), tables) from None
        finally:
            for link in links.values():
                link.unlink(missing_ok=True)

    def _fetch(self, query: str, links: Tables, rows: str = "") -> pa.Table:
        with self._root.cursor() as session:
            self._session = session
            views = [
                f"CREATE TEMP VIEW {quote_name(name)} AS "
                f"FROM read_parquet({quote_text(str(link))}, hive_partitioning = false) {rows};"
                for name, link in links.items()
            ]
            session.execute("".join(views) + "SELECT setseed(0)").fetchall()
            reader = session.sql(query).to_arrow_reader(BATCH_ROWS)
            batches, size = [], 0
            for batch in reader:
                batches.append(batch)
                if (size := size + batch.nbytes) > self._limits.output_mb * MB:
                    raise self._limits.passed("output")
            return plain_table(pa.Table.from_batches(batches, reader.schema))

    def _error_without_rows(self, query: str, links: Tables) -> str:
        try:
            self._fetch(query, links, "LIMIT 0")
        except (duckdb.Error, OSError, pa.ArrowException) as error:
            return str(error)
        return ""

    def interrupt(self) -> None:
        try:
            self._session.interrupt()
        except duckdb.ConnectionException:
            return

    def close(self) -> None:
        self._root.close()
        shutil.rmtree(self._folder, ignore_errors=True)


class Databases:
    def __init__(self, scratch: Path, limits: Limits) -> None:
        self._scratch = scratch
        self._limits = limits
        self._idle: list[Database] = []
        self._lock = threading.Lock()

    def run(
        self, sql: str, tables: Tables, parameters: Parameters, stop: threading.Event
    ) -> pa.Table:
        started = time.monotonic()
        self._limits.enforce(started, stop)
        if problem := query_problem(sql):
            raise problem
        query = bind(sql, parameters)
        with self._lock:
            idle = self._idle.pop() if self._idle else None
        database = idle or Database(self._scratch, self._limits)
        future: Future[pa.Table] = Future()

        def work() -> None:
            try:
                future.set_result(database.answer(query, tables))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            while not wait([future], POLL_SECONDS).done:
                self._limits.enforce(started, stop)
        except BaseException:
            threading.Thread(target=_abandon, args=(database, future)).start()
            raise
        with self._lock:
            if len(self._idle) < MOST_IDLE and not future.exception():
                self._idle.append(database)
            else:
                database.close()
        return future.result()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()


def _abandon(database: Database, future: Future[pa.Table]) -> None:
    # An interrupt that lands between two statements is lost, so it is repeated.
    while not future.done():
        database.interrupt()
        wait([future], POLL_SECONDS)
    database.close()


def _link(source: Path, link: Path) -> None:
    try:
        os.link(source.resolve(), link)
    except OSError:
        shutil.copyfile(source, link)
