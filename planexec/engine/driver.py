"""Drives one run until it can go no further. The caller owns the run meanwhile."""

import logging
import sqlite3
import threading
import time

from langgraph.checkpoint.sqlite import SqliteSaver

from planexec.engine import change_graph, records, run_graph
from planexec.engine.crew import Crew
from planexec.engine.job import ChangeJob, Job, Services
from planexec.engine.progress import Progress, measure
from planexec.engine.threads import advance
from planexec.errors import Refused, Stopped, StorageError
from planexec.store import Outage, Store, storage_errors
from planexec.store.database import BUSY_SECONDS, CHECKPOINTS_FILE
from planexec.store.rows import Attempt
from planexec.store.versions import note_versions

RUN_THREAD = "run"

log = logging.getLogger(__name__)


def open_saver(store: Store) -> SqliteSaver:
    with storage_errors(), store.lock("schema"):
        connection = sqlite3.connect(
            store.home / CHECKPOINTS_FILE, timeout=BUSY_SECONDS, check_same_thread=False
        )
        saver = SqliteSaver(connection)
        saver.setup()
        # After a power cut, checkpoints may lag behind the store; nodes are safe to repeat.
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        return saver


def drive(
    services: Services,
    run_id: str,
    bell: threading.Event,
    closing: threading.Event,
    poll: float,
    ahead: bool,
) -> None:
    """Return once the run is at rest, or `closing` is set; then it is left to be picked up.

    It looks for what people have done when `bell` rings, and every `poll` seconds.
    """
    store = services.store
    with store.write(run_id) as ledger:
        if ledger.run.status != "running":
            return
        ledger.run.working_since = time.time()
        note_versions(ledger)
        for attempt in ledger.all(Attempt, ended_at=None):
            records.end_attempt(ledger, attempt, "Interrupted before it finished.")
    log.info("Run taken", extra={"run": run_id})
    crew: Crew[Job] = Crew(bell)
    looked_at: dict[str, int] = {}
    wakes = None
    try:
        while True:
            bell.clear()
            if closing.is_set():
                break
            ended = crew.collect()
            for end in ended.values():
                if isinstance(end, Outage):
                    raise end
            with store.read(run_id) as ledger:
                progress = measure(ledger) if ended or ledger.run.wakes != wakes else None
            if progress:
                wakes = progress.run.wakes
                for thread, end in ended.items():
                    if isinstance(end, Stopped) and not progress.run.paused:
                        del looked_at[thread]
                crew.call_off(progress.standing)
                for job in crew.jobs.values():
                    job.bell.set()
                _start_threads(services, progress, crew, looked_at)
            if crew.jobs:
                bell.wait(poll)
                continue
            with store.write(run_id) as ledger:
                if ledger.run.wakes != wakes:
                    continue
                errors = (explain(error, run_id) for error in crew.errors.values())
                records.settle(ledger, next(errors, ""))
            log.info("Run at rest", extra={"run": run_id, "status": ledger.run.status})
            return
        log.info("Run let go", extra={"run": run_id})
    finally:
        crew.dismiss()


def explain(error: BaseException, run_id: str) -> str:
    if isinstance(error, StorageError | Refused):
        return str(error)
    log.error("A run stopped on an unexpected error", exc_info=error, extra={"run": run_id})
    return (
        f"planexec met an unexpected error ({type(error).__name__}). Finished work is kept. "
        "Resume to try again; the details are in planexec.log in the data folder."
    )


def _start_threads(
    services: Services, progress: Progress, crew: Crew[Job], looked_at: dict[str, int]
) -> None:
    """Give each thread one turn for each time that the run is woken."""
    run = progress.run

    def due(thread: str) -> bool:
        if run.cancelled or thread in crew.jobs or looked_at.get(thread) == run.wakes:
            return False
        looked_at[thread] = run.wakes
        crew.errors.pop(thread, None)
        return True

    if due(RUN_THREAD):
        crew.start(RUN_THREAD, Job(services=services, run_id=run.id), _advance_run)
    replans_wait = run.paused or progress.budget_for_replan
    for change in progress.changes:
        thread, basis = f"change/{change.id}", progress.change_basis(change)
        waits = change.trigger and change.state == "wanted" and replans_wait
        if basis in progress.standing and not waits and due(thread):
            job = ChangeJob(services=services, run_id=run.id, basis=basis, change_id=change.id)
            crew.start(thread, job, _advance_change)


def _advance_run(job: Job) -> None:
    advance(run_graph.graph, RUN_THREAD, run_graph.START_STATE, job)


def _advance_change(job: Job) -> None:
    assert isinstance(job, ChangeJob)
    advance(change_graph.graph, f"change/{job.change_id}", change_graph.START_STATE, job)
