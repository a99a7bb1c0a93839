"""Finds runs that should move and takes them, one owner to a run."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar
from typing import TYPE_CHECKING

from filelock import Timeout
from sqlalchemy import select

from planexec.engine import records
from planexec.engine.progress import measure
from planexec.errors import Refused, StorageError
from planexec.settings import Settings
from planexec.store import Ledger, Outage, Store, storage_errors
from planexec.store.rows import Run

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.checkpoint.sqlite import SqliteSaver

    from planexec.engine.job import Services
    from planexec.sandbox import Sandbox

POLL_SECONDS = 0.25
RUNS_AT_ONCE = 32
GRACE_SECONDS = 1.0
"""A command gets this long to take the run that it woke, so that its own settings apply."""
RETRY_SECONDS = 5.0
DRIVE_POLL_SECONDS, SERVING_POLL_SECONDS = 0.1, 0.5
"""For what other processes do to a run. A server drives many runs, and its pages ring a bell."""
HOUSEKEEPING_SECONDS = 3600
GIVE_WAY_SECONDS = 0.1

log = logging.getLogger(__name__)
_giving_way = ContextVar("giving_way", default=False)


@contextmanager
def giving_way() -> Iterator[None]:
    """Runs woken within move a moment later. Their threads would hold up a page being drawn."""
    token = _giving_way.set(True)
    try:
        yield
    finally:
        _giving_way.reset(token)


class Worker:
    """The engine is slow to import, so it is loaded only when a run has to move."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._trouble: dict[str, str] = {}
        """Why runs stopped, where the store could not be told."""
        least = 0 if store.shared else 1
        self.limit = int(settings.number("RUNS_AT_ONCE", RUNS_AT_ONCE, least))
        self._settings, self._store = settings, store
        self._sandbox: Sandbox | None = None
        self._saver: SqliteSaver | None = None
        self._bells: dict[str, threading.Event] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._loading, self._starting = threading.Lock(), threading.Lock()
        self._closing, self._idle = threading.Event(), threading.Condition()
        self._serving = False

    def serve(self) -> None:
        """From now on take every run that should move, those left by a crash included."""
        self._serving = True
        log.info("Worker started, for %d runs at a time", self.limit)
        for work in (self._watch, self._keep_house):
            threading.Thread(target=work, name="worker", daemon=True).start()

    def warm(self) -> None:
        """Load the engine and prove the sandbox now, so that the first run need not wait."""
        with suppress(Refused, StorageError):
            services = self.services()
            services.sandbox.warm()
            services.client.warm()

    def wake(self, run_id: str) -> None:
        if _giving_way.get():
            threading.Timer(GIVE_WAY_SECONDS, Context().run, (self.wake, run_id)).start()
        elif bell := self._bells.get(run_id):
            bell.set()
        elif self._serving and not self._store.shared:
            self._take(run_id)

    def finish(self, run_id: str) -> None:
        """Return when the run can go no further, whichever process drives it."""
        while self._is_due(run_id) and not self._closing.is_set():
            if self._serving or not self._drive(run_id):
                time.sleep(0.02)

    @property
    def busy(self) -> int:
        """How many runs this process is driving."""
        return len(self._bells)

    def colleagues(self) -> int:
        """How many workers are known to be taking runs, this one included."""
        return int(self._serving)

    def holdup(self, ledger: Ledger) -> str:
        """Why a run that should move does not, where its own rows cannot say."""
        return self._trouble.get(ledger.run.id, "")

    def close(self) -> None:
        """Stop all work. Runs carry on from their checkpoints at the next start."""
        self._closing.set()
        with self._starting:
            threads = list(self._threads.values())
        for thread in threads:
            thread.join()
        with self._idle:
            self._idle.wait_for(lambda: not self._bells)
        with self._loading:
            if self._sandbox:
                self._sandbox.close()
            if self._saver:
                self._saver.conn.close()
            self._sandbox = self._saver = None

    def services(self, store: Store | None = None) -> "Services":
        """With the settings as they are now, so that a corrected key needs no restart."""
        from planexec.engine.job import Services
        from planexec.llm import Client

        store = store or self._store
        settings, sandbox = self._settings.reloaded(), self._open_sandbox()
        return Services(settings, store, sandbox, Client(settings), self._saver_for(store))

    def _saver_for(self, store: Store) -> "BaseCheckpointSaver[str]":
        from planexec.engine.driver import open_saver

        with self._loading:
            self._saver = self._saver or open_saver(store)
            return self._saver

    def _keep_house(self) -> None:
        """Complete any deletion that a crash cut short, and drop old copies of remote files."""
        from planexec.store.erasing import finish_deletions

        while not self._closing.is_set():
            with suppress(Refused, StorageError), storage_errors():
                finish_deletions(self._store)
                self._store.artifacts.shelf.tidy()
            self._closing.wait(HOUSEKEEPING_SECONDS)

    def _open_sandbox(self) -> "Sandbox":
        from planexec.sandbox import Limits, Sandbox

        with self._loading:
            if not self._sandbox:
                limits = Limits.from_settings(self._settings.reloaded())
                self._sandbox = Sandbox(self._store.home / "scratch", limits)
            return self._sandbox

    def _warm_for(self, run_id: str) -> None:
        """Have the interpreter start while the engine loads, if the run will need it."""
        with self._store.read(run_id) as ledger:
            progress = measure(ledger)
        to_do = (now.step for now in progress.steps.values() if not now.finished)
        if not progress.revision or any(step.kind == "python" for step in to_do):
            self._open_sandbox().warm()

    def _is_due(self, run_id: str) -> bool:
        with self._store.read(run_id) as ledger:
            return ledger.run.status == "running"

    def _drive(self, run_id: str) -> bool:
        """False if the run has another owner, or this worker is closing."""
        with storage_errors():
            try:
                owning = self._store.lock(run_id).acquire(timeout=0)
            except Timeout:
                return False
        with owning:
            bell = threading.Event()
            poll = SERVING_POLL_SECONDS if self._serving else DRIVE_POLL_SECONDS
            return self._own(run_id, self._store, bell, self._closing, poll)

    def _own(
        self, run_id: str, store: Store, bell: threading.Event, stop: threading.Event, poll: float
    ) -> bool:
        """Drive a run that no other worker can take meanwhile. False if told to stop first."""
        if not self._sandbox:
            with suppress(Refused):
                self._warm_for(run_id)
        from planexec.engine.driver import drive, explain

        with self._idle:
            if stop.is_set():
                return False
            self._bells[run_id] = bell
        try:
            drive(self.services(store), run_id, bell, stop, poll, self._serving)
        except Outage:
            raise
        except Exception as error:
            with store.write(run_id) as ledger:
                records.settle(ledger, explain(error, run_id))
        finally:
            with self._idle:
                if self._bells.get(run_id) is bell:
                    del self._bells[run_id]
                self._idle.notify_all()
        self._trouble.pop(run_id, None)
        return True

    def _take(self, run_id: str) -> None:
        def work() -> None:
            try:
                while self._drive(run_id) and self._is_due(run_id) and not self._closing.is_set():
                    continue
            except Refused:
                log.info("Run deleted", extra={"run": run_id})
            except StorageError as error:
                log.warning("%s", error, extra={"run": run_id})
                self._trouble[run_id] = str(error)
                self._closing.wait(RETRY_SECONDS)
            finally:
                with self._starting:
                    del self._threads[run_id]

        with self._starting:
            full = len(self._threads) >= self.limit
            if run_id not in self._threads and not full and not self._closing.is_set():
                self._threads[run_id] = threading.Thread(target=work, name=run_id, daemon=True)
                self._threads[run_id].start()

    def _watch(self) -> None:
        while not self._closing.wait(POLL_SECONDS):
            due = Run.status == "running", Run.woken_at < time.time() - GRACE_SECONDS
            with suppress(StorageError), self._store.reading() as session:
                for run_id in session.scalars(select(Run.id).where(*due).order_by(Run.woken_at)):
                    self._take(run_id)
