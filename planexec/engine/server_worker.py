"""The worker on PostgreSQL: Procrastinate says who owns a run, in place of a file lock."""

import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from planexec.engine import records
from planexec.engine.worker import Worker
from planexec.errors import Refused, Stopped, StorageError
from planexec.settings import Settings
from planexec.store import Ledger, Outage, Store, jobs
from planexec.store.postgres import ServerStore

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

    from planexec.engine.queue import Turn

TIMEOUT_SECONDS = 30
RECONNECT_SECONDS = 1.0
LOOK_SECONDS = 0.1
UNRUNG_SECONDS = 5.0
"""How often a run in hand looks at the database although its bell has not rung."""
MOST_ATTEMPTS = 20
GIVEN_UP = (
    f"This run was interrupted {MOST_ATTEMPTS} times, by workers that stopped or storage that "
    "could not be reached. The workers' logs say which. Finished work is kept; "
    "resume to try again."
)
UNATTENDED_SECONDS = 5.0
"""A command that finds no worker has taken its own run by then."""
NO_WORKER = (
    "No worker is running, so this run is waiting. Nothing is lost: it goes on by itself once "
    "an admin starts one with planexec worker."
)

log = logging.getLogger(__name__)


class ServerWorker(Worker):
    _store: ServerStore

    def __init__(self, settings: Settings, store: Store) -> None:
        super().__init__(settings, store)
        self._timeout = settings.number("WORKER_TIMEOUT", TIMEOUT_SECONDS, least=1)
        self._shifts = 0

    def serve(self) -> None:
        self._store.check_files()
        super().serve()

    def finish(self, run_id: str) -> None:
        """Leave the run to the workers; drive it here only while there are none."""
        while self._is_due(run_id) and not self._closing.is_set():
            with self._store.reading() as session:
                attended = jobs.attendance(session.connection(), self._timeout, run_id)
            if not attended:
                self._shift(only=run_id)
            if attended or self._is_due(run_id):
                self._closing.wait(LOOK_SECONDS)

    def colleagues(self) -> int:
        with self._store.reading() as session:
            return jobs.attendance(session.connection(), self._timeout)

    def holdup(self, ledger: Ledger) -> str:
        run = ledger.run
        if run.status != "running" or time.time() - run.woken_at < UNATTENDED_SECONDS:
            return ""
        attended = jobs.attendance(ledger.session.connection(), self._timeout, run.id)
        return "" if attended else NO_WORKER

    def close(self) -> None:
        self._closing.set()
        with self._idle:
            self._idle.wait_for(lambda: not self._shifts)
        super().close()

    def _saver_for(self, store: Store) -> "BaseCheckpointSaver[str]":
        from planexec.engine.server_checkpoints import ServerSaver

        assert isinstance(store, ServerStore)
        return ServerSaver(store)

    def _watch(self) -> None:
        while self.limit and not self._closing.is_set():
            try:
                self._shift(limit=self.limit)
            except StorageError as error:
                log.warning("%s", error)
            except Exception:
                log.exception("The worker stopped on an unexpected error, and starts again")
            self._closing.wait(RECONNECT_SECONDS)

    def _shift(self, limit: int = 1, only: str = "") -> None:
        from planexec.engine.queue import Shift

        with self._idle:
            if self._closing.is_set():
                return
            self._shifts += 1
        try:
            Shift(self._store, self._work, self._closing, self._timeout, limit, only).run()
        finally:
            with self._idle:
                self._shifts -= 1
                self._idle.notify_all()

    def _work(self, turn: "Turn") -> None:
        """Returns once the run is at rest or gone. If it raises, the job is tried again."""
        store = self._store.under(turn.claim)
        with suppress(Refused):
            if turn.claim.attempt >= MOST_ATTEMPTS:
                with store.write(turn.run_id) as ledger:
                    if ledger.run.status == "running":
                        records.settle(ledger, GIVEN_UP)
                return
            try:
                self._own(turn.run_id, store, turn.bell, turn.stop, UNRUNG_SECONDS)
            except Outage as error:
                log.warning("%s", error, extra={"run": turn.run_id})
                raise
            if turn.stop.is_set():
                raise Stopped
