"""Finds runs that should move and takes them, one owner to a run."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import Timeout
from sqlalchemy import select

from planexec.engine import records
from planexec.errors import Refused, StorageError
from planexec.settings import Settings
from planexec.store import Store, storage_errors
from planexec.store.rows import Run

if TYPE_CHECKING:
    from planexec.engine.job import Services

POLL_SECONDS = 0.25
RUNS_AT_ONCE = 32
GRACE_SECONDS = 1.0
"""A command gets this long to take the run that it woke, so that its own settings apply."""
RETRY_SECONDS = 5.0


class Worker:
    """The engine is slow to import, so it is loaded only when a run has to move."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.trouble: dict[str, str] = {}
        """Why runs stopped, where the store could not be told."""
        self._settings, self._store = settings, store
        self._services: Services | None = None
        self._bells: dict[str, threading.Event] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._loading, self._starting = threading.Lock(), threading.Lock()
        self._closing = threading.Event()
        self._serving = False

    def serve(self) -> None:
        """From now on take every run that should move, those left by a crash included."""
        self._serving = True
        threading.Thread(target=self._watch, name="worker", daemon=True).start()

    def warm(self) -> None:
        """Load the engine and prove the sandbox now, so that the first run need not wait."""
        with suppress(Refused, StorageError):
            services = self.services()
            services.sandbox.warm()
            services.client.warm()

    def wake(self, run_id: str) -> None:
        if bell := self._bells.get(run_id):
            bell.set()
        elif self._serving:
            self._take(run_id)

    def finish(self, run_id: str) -> None:
        """Return when the run can go no further, whichever process drives it."""
        while self._is_due(run_id) and not self._closing.is_set():
            if not self._drive(run_id):
                time.sleep(0.05)

    def close(self) -> None:
        """Stop all work. Runs carry on from their checkpoints at the next start."""
        self._closing.set()
        with self._starting:
            threads = list(self._threads.values())
        for thread in threads:
            thread.join()
        with self._loading:
            if self._services:
                self._services.sandbox.close()

    def services(self) -> "Services":
        """With the settings as they are now, so that a corrected key needs no restart."""
        from planexec.engine.driver import open_saver
        from planexec.engine.job import Services
        from planexec.llm import Client
        from planexec.sandbox import Limits, Sandbox

        settings = self._settings.reloaded()
        with self._loading:
            if kept := self._services:
                sandbox, saver = kept.sandbox, kept.saver
            else:
                sandbox = Sandbox(self._store.home / "scratch", Limits.from_settings(settings))
                saver = open_saver(self._store)
            self._services = Services(settings, self._store, sandbox, Client(settings), saver)
            return self._services

    def _is_due(self, run_id: str) -> bool:
        with self._store.read(run_id) as ledger:
            return ledger.run.status == "running"

    def _drive(self, run_id: str) -> bool:
        """False if the run has another owner."""
        with storage_errors():
            try:
                owning = self._store.lock(run_id).acquire(timeout=0)
            except Timeout:
                return False
        with owning:
            from planexec.engine.driver import drive, explain

            bell = self._bells[run_id] = threading.Event()
            try:
                drive(self.services(), run_id, bell, self._closing)
            except Exception as error:
                with self._store.write(run_id) as ledger:
                    records.settle(ledger, explain(error))
            finally:
                del self._bells[run_id]
        self.trouble.pop(run_id, None)
        return True

    def _take(self, run_id: str) -> None:
        def work() -> None:
            try:
                while self._drive(run_id) and self._is_due(run_id) and not self._closing.is_set():
                    continue
            except StorageError as error:
                self.trouble[run_id] = str(error)
                self._closing.wait(RETRY_SECONDS)
            finally:
                with self._starting:
                    del self._threads[run_id]

        with self._starting:
            full = len(self._threads) >= RUNS_AT_ONCE
            if run_id not in self._threads and not full and not self._closing.is_set():
                self._threads[run_id] = threading.Thread(target=work, name=run_id, daemon=True)
                self._threads[run_id].start()

    def _watch(self) -> None:
        while not self._closing.wait(POLL_SECONDS):
            due = Run.status == "running", Run.woken_at < time.time() - GRACE_SECONDS
            with suppress(StorageError), self._store.reading() as session:
                for run_id in session.scalars(select(Run.id).where(*due).order_by(Run.woken_at)):
                    self._take(run_id)
