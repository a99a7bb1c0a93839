"""Drives one run until it can go no further. The caller owns the run meanwhile."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Collection

from langgraph.checkpoint.sqlite import SqliteSaver

from planexec.engine import change_graph, records, run_graph
from planexec.engine.ahead import draft_code, to_draft
from planexec.engine.crew import Crew
from planexec.engine.job import ChangeJob, Job, Services, StepJob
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

    It looks for what people have done when `bell` rings, and every `poll` seconds. With
    `ahead`, it drafts code while a plan awaits approval, and stays until the drafts are in.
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
    drafters: Crew[StepJob] = Crew(bell)
    looked_at: dict[str, int] = {}
    wakes = rested_at = None
    try:
        while True:
            bell.clear()
            if closing.is_set():
                break
            ended, drafted = crew.collect(), drafters.collect()
            for end in ended.values():
                if isinstance(end, Outage):
                    raise end
            with store.read(run_id) as ledger:
                progress = (
                    measure(ledger) if ended or drafted or ledger.run.wakes != wakes else None
                )
            if progress:
                wakes = progress.run.wakes
                if rested_at not in (None, wakes) and not progress.run.working_since:
                    with store.write(run_id) as ledger:
                        ledger.run.working_since = time.time()
                for thread, end in ended.items():
                    if isinstance(end, Stopped) and not progress.run.paused:
                        del looked_at[thread]
                crew.call_off(progress.standing)
                for job in crew.jobs.values():
                    job.bell.set()
                drafters.call_off(progress.standing)
                for drafter in drafters.jobs.values():
                    if _is_outdated(drafter, progress):
                        drafter.stop.set()
                _start_threads(services, progress, crew, looked_at, drafters.jobs.copy)
                for now in to_draft(progress) if ahead else ():
                    if (basis := f"ahead/{now.thread}") not in looked_at:
                        looked_at[basis] = wakes
                        drafter = StepJob(
                            services=services, run_id=run_id, basis=basis, seen=progress, now=now
                        )
                        drafters.start(now.thread, drafter, draft_code)
            if crew.jobs or (drafters.jobs and rested_at == wakes):
                bell.wait(poll)
                continue
            if rested_at == wakes:
                break
            with store.write(run_id) as ledger:
                if ledger.run.wakes != wakes:
                    continue
                errors = (explain(error, run_id) for error in crew.errors.values())
                records.settle(ledger, next(errors, ""))
            told = "Run kept for its drafts" if drafters.jobs else "Run at rest"
            log.info(told, extra={"run": run_id, "status": ledger.run.status})
            rested_at = wakes
            if not drafters.jobs:
                return
        log.info("Run let go", extra={"run": run_id})
    finally:
        crew.dismiss()
        drafters.dismiss()


def explain(error: BaseException, run_id: str) -> str:
    if isinstance(error, StorageError | Refused):
        return str(error)
    log.error("A run stopped on an unexpected error", exc_info=error, extra={"run": run_id})
    return (
        f"planexec met an unexpected error ({type(error).__name__}). Finished work is kept. "
        "Resume to try again; the details are in planexec.log in the data folder."
    )


def _is_outdated(drafter: StepJob, progress: Progress) -> bool:
    """A step's key leaves out words that its draft is written from, such as those of its checks.

    A draft that came in after the approval would follow words that nobody approved.
    """
    old, plan = drafter.now.step, progress.plan
    new = plan.by_id.get(old.id)
    return (
        not new
        or new.checks != old.checks
        or plan.parameters_of(new) != drafter.plan.parameters_of(old)
    )


def _start_threads(
    services: Services,
    progress: Progress,
    crew: Crew[Job],
    looked_at: dict[str, int],
    drafting: Callable[[], Collection[str]],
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
        crew.start(
            RUN_THREAD, Job(services=services, run_id=run.id, drafting=drafting), _advance_run
        )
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
