"""Runs queries in database processes, which can be killed and are otherwise reused."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from planexec.errors import Stopped
from planexec.sandbox import interpreter
from planexec.sandbox.outcome import POLL_SECONDS, CodeError, Limits, Parameters, Tables
from planexec.sandbox.plain import plain_table
from planexec.sandbox.query import bind, explain, query_problem, quote_name

MOST_IDLE = 4
# Most queries end sooner than another process could start, so a new one waits this long first.
PATIENCE_SECONDS = 0.3


class Database:
    """One process. A query's tables are linked into its folder for as long as the query runs."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        scratch.mkdir(parents=True, exist_ok=True)
        self._limits = limits
        self._folder = Path(tempfile.mkdtemp(prefix="sql-", dir=scratch))
        self._process = interpreter.start(
            "database",
            *map(str, (self._folder, limits.memory_mb, limits.output_mb)),
            without=("numpy", "pandas"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def alive(self) -> bool:
        return self._process.poll() is None and self._folder.is_dir()

    def answer(self, query: str, tables: Tables) -> pa.Table:
        files = {name: f"{number}.parquet" for number, name in enumerate(tables)}
        try:
            for name, file in files.items():
                _link(tables[name], self._folder / file)
            if isinstance(reply := self._ask(query, files), str):
                without_rows = self._ask(query, files, "LIMIT 0")
                raise explain(reply, without_rows if isinstance(without_rows, str) else "", tables)
            return plain_table(reply)
        finally:
            for file in files.values():
                (self._folder / file).unlink(missing_ok=True)

    def _ask(self, query: str, files: dict[str, str], rows: str = "") -> pa.Table | str:
        """The result, or the database's error."""
        views = "".join(
            f"CREATE TEMP VIEW {quote_name(name)} AS FROM read_parquet('{file}') {rows};"
            for name, file in files.items()
        )
        try:
            self._requests.write(json.dumps({"views": views, "query": query}).encode() + b"\n")
            self._requests.flush()
            if not (header := json.loads(self._replies.readline())):
                return pa.ipc.open_stream(self._replies).read_all()
        except (OSError, ValueError):
            self.kill()
            raise CodeError.plain(
                "error", "The query ended without a result. It may have run out of memory."
            ) from None
        if "limit" in header:
            self.kill()
            raise self._limits.passed(header["limit"])
        return str(header["error"])

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        shutil.rmtree(self._folder, ignore_errors=True)


class Databases:
    def __init__(self, scratch: Path, limits: Limits) -> None:
        self._scratch = scratch
        self._limits = limits
        self._idle: list[Database] = []
        self._busy: set[Database] = set()
        self._changed = threading.Condition()
        self._last_progress = 0.0

    def warm(self) -> None:
        with self._changed, suppress(OSError):
            if not self._idle and not self._busy:
                self._idle.append(Database(self._scratch, self._limits))

    def run(
        self, sql: str, tables: Tables, parameters: Parameters, stop: threading.Event
    ) -> pa.Table:
        if problem := query_problem(sql):
            raise problem
        query = bind(sql, parameters)
        database = self._take(stop)
        started = time.monotonic()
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
            if database not in self._busy:
                raise Stopped
            return future.result()
        finally:
            if not future.done():
                database.kill()
                wait([future])
            self._give_back(database)

    def _take(self, stop: threading.Event) -> Database:
        with self._changed:
            while not stop.is_set():
                if self._idle:
                    database = self._idle.pop()
                    if not database.alive():
                        database.close()
                        continue
                elif not self._busy or time.monotonic() - self._last_progress > PATIENCE_SECONDS:
                    database = Database(self._scratch, self._limits)
                else:
                    self._changed.wait(POLL_SECONDS)
                    continue
                self._last_progress = time.monotonic()
                self._busy.add(database)
                return database
        raise Stopped

    def _give_back(self, database: Database) -> None:
        with self._changed:
            self._busy.discard(database)
            self._changed.notify()
            if database.alive() and len(self._idle) < MOST_IDLE:
                self._idle.append(database)
                return
        database.close()

    def close(self) -> None:
        with self._changed:
            while self._idle:
                self._idle.pop().close()
            while self._busy:
                self._busy.pop().kill()


def _link(source: Path, link: Path) -> None:
    try:
        os.link(source.resolve(), link)
    except OSError:
        shutil.copyfile(source, link)
