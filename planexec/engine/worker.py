"""Finds runs that should move and takes them, one owner to a run."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import Timeout
from sqlalchemy import select

from planexec.engine import records
from planexec.engine.progress import measure
from planexec.errors import Refused, StorageError
from planexec.settings import Settings
from planexec.store import Store, storage_errors
from planexec.store.rows import Run

if TYPE_CHECKING:
    from langgraph.checkpoint.sqlite import SqliteSaver

    from planexec.engine.job import Services
    from planexec.sandbox import Sandbox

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
        with self._idle:
            self._idle.wait_for(lambda: not self._bells)
        with self._loading:
            if self._sandbox:
                self._sandbox.close()
            if self._saver:
                self._saver.conn.close()
            self._sandbox = self._saver = None

    def services(self) -> "Services":
        """With the settings as they are now, so that a corrected key needs no restart."""
        from planexec.engine.driver import open_saver
        from planexec.engine.job import Services
        from planexec.llm import Client

        settings, sandbox = self._settings.reloaded(), self._open_sandbox()
        with self._loading:
            self._saver = self._saver or open_saver(self._store)
            return Services(settings, self._store, sandbox, Client(settings), self._saver)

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
            if not self._saver:
                with suppress(Refused):
                    self._warm_for(run_id)
            from planexec.engine.driver import drive, explain

            with self._idle:
                if self._closing.is_set():
                    return False
                bell = self._bells[run_id] = threading.Event()
            try:
                drive(self.services(), run_id, bell, self._closing)
            except Exception as error:
                with self._store.write(run_id) as ledger:
                    records.settle(ledger, explain(error))
            finally:
                with self._idle:
                    del self._bells[run_id]
                    self._idle.notify_all()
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
