"""Taking runs from Procrastinate, and handing on those of workers that have gone quiet."""

import asyncio
import datetime
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector, RetryStrategy
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager
from psycopg import AsyncConnection

from planexec.store import Outage, jobs
from planexec.store.database import BUSY_SECONDS
from planexec.store.postgres import ServerStore

WATCH_SECONDS = 0.1
FETCH_SECONDS = 0.5
"""A new job is announced. One that is retried, or was behind a lock, is found by looking."""
BEATS_IN_A_TIMEOUT = 6

log = logging.getLogger(__name__)


@dataclass
class Turn:
    """One worker's time with one run."""

    run_id: str
    claim: jobs.Claim
    bell: threading.Event = field(default_factory=threading.Event)
    stop: threading.Event = field(default_factory=threading.Event)
    wakes: int | None = None

    def end(self) -> None:
        self.stop.set()
        self.bell.set()


@dataclass
class Shift:
    """From registering as a worker until `closing` is set, or the database is lost.

    With `only`, it takes that run alone, and ends when the run has no job left to take.
    """

    store: ServerStore
    work: Callable[[Turn], None]
    closing: threading.Event
    timeout: float
    limit: int = 1
    only: str = ""
    _turns: dict[jobs.Claim, Turn] = field(default_factory=dict)

    def run(self) -> None:
        # Procrastinate's own threads are few, and shared by the whole process.
        with (
            self.store.errors(),
            asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
            ThreadPoolExecutor(self.limit, "turn") as self._threads,
        ):
            self._defer_forgotten()
            runner.run(self._run())

    async def _run(self) -> None:
        connector = PsycopgConnector(
            kwargs=self.store.address, configure=_configure, min_size=1, max_size=3, timeout=5
        )
        app = App(connector=connector)
        app.job_manager = self._jobs = _Jobs(connector, serving=not self.only)
        app.task(name=jobs.TASK, pass_context=True, retry=RetryStrategy(linear_wait=1))(self._take)
        try:
            await _until_one_ends(self._work(app), self._watch(), self._sweep_often())
        finally:
            await connector.close_async()

    async def _work(self, app: App) -> None:
        await app.connector.open_async()
        await self._sweep()
        await app.run_worker_async(
            queues=[self.only] if self.only else None,  # type: ignore[arg-type]
            concurrency=self.limit,
            wait=not self.only,
            listen_notify=not self.only,
            fetch_job_polling_interval=FETCH_SECONDS,
            update_heartbeat_interval=self.timeout / BEATS_IN_A_TIMEOUT,
            stalled_worker_timeout=self.timeout,
            shutdown_graceful_timeout=0,
            install_signal_handlers=False,
        )

    async def _take(self, context: JobContext) -> None:
        turn = Turn(str(context.job.lock), _claim(context.job))
        self._turns[turn.claim] = turn
        work = asyncio.get_running_loop().run_in_executor(self._threads, self.work, turn)
        try:
            await asyncio.shield(work)
        except asyncio.CancelledError:
            turn.end()
            await asyncio.gather(work, return_exceptions=True)
            raise
        finally:
            del self._turns[turn.claim]

    async def _watch(self) -> None:
        """One query tells every run in hand of an edit, a pause, a cancel or a new owner."""
        query = (
            "SELECT job.id, attempts, wakes FROM procrastinate_jobs job "
            "JOIN runs ON runs.id = lock WHERE job.id = ANY(%(ids)s) AND job.status = 'doing'"
        )
        while not self.closing.is_set():
            if self._jobs.unsure:
                raise Outage("The database may not know that this worker has let go of a run.")
            if turns := list(self._turns.values()):
                ids = [turn.claim.job for turn in turns]
                rows = await self._jobs.connector.execute_query_all_async(query, ids=ids)
                held = {jobs.Claim(row["id"], row["attempts"]): row["wakes"] for row in rows}
                for turn in turns:
                    if turn.claim not in held:
                        turn.end()
                    elif turn.wakes != held[turn.claim]:
                        turn.wakes = held[turn.claim]
                        turn.bell.set()
            await asyncio.sleep(WATCH_SECONDS)

    async def _sweep_often(self) -> None:
        while True:
            await asyncio.sleep(self.timeout / BEATS_IN_A_TIMEOUT)
            await self._sweep()
            await asyncio.to_thread(self._defer_forgotten)

    async def _sweep(self) -> None:
        for job in await self._jobs.get_stalled_jobs(seconds_since_heartbeat=self.timeout):
            log.warning("Handing on the run of a silent worker", extra={"run": job.lock})
            # A worker that froze in the middle of a write still holds the run's locks.
            await self._jobs.connector.execute_query_async(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = "
                "%(tag)s AND datname = current_database() AND usename = current_user",
                tag=_claim(job).tag,
            )
            await self._jobs.retry_job(job)

    def _defer_forgotten(self) -> None:
        with self.store.connection() as connection:
            for run_id in jobs.forgotten(connection):
                jobs.defer(connection, run_id)


class _Jobs(JobManager):
    """Procrastinate ends a job by its id, so a thawed worker would end its successor's."""

    def __init__(self, connector: PsycopgConnector, serving: bool) -> None:
        super().__init__(connector)
        self._serving = serving
        self.unsure = False
        """A job may be stuck in this worker's name. Only a new name frees it."""

    async def register_worker(self) -> int:
        worker = await super().register_worker()
        if self._serving:
            query = "INSERT INTO serving_workers VALUES (%(worker)s)"
            await self.connector.execute_query_async(query, worker=worker)
        return worker

    async def update_heartbeat(self, worker_id: int) -> None:
        await super().update_heartbeat(worker_id)
        query = "SELECT id FROM procrastinate_workers WHERE id = %(worker)s"
        if not await self.connector.execute_query_all_async(query, worker=worker_id):
            raise Outage("This worker was silent for too long, and must register again.")

    async def finish_job(self, job: Job, status: Status, delete_job: bool) -> None:
        await self._if_held(job, "procrastinate_finish_job_v1(id, %(end)s, true)", end=status.value)

    async def retry_job(
        self, job: Job, retry_at: datetime.datetime | None = None, *_: Any, **__: Any
    ) -> None:
        now = datetime.datetime.now(datetime.UTC)
        wait = max((retry_at or now) - now, datetime.timedelta())
        call = "procrastinate_retry_job_v2(id, now() + %(wait)s, NULL, NULL, NULL)"
        await self._if_held(job, call, wait=wait)

    async def _if_held(self, job: Job, call: str, **arguments: Any) -> None:
        held = f"SELECT id FROM procrastinate_jobs WHERE {jobs.HELD} FOR UPDATE"
        query = f"WITH held AS MATERIALIZED ({held}) SELECT {call} FROM held"
        try:
            await self.connector.execute_query_async(query, **vars(_claim(job)), **arguments)
        except ConnectorException:
            self.unsure = True


def _claim(job: Job) -> jobs.Claim:
    assert job.id
    return jobs.Claim(job.id, job.attempts)


async def _configure(connection: AsyncConnection[Any]) -> None:
    # With no transaction left open, a frozen worker holds no lock on the queue.
    await connection.set_autocommit(True)
    await connection.execute(f"SET lock_timeout = '{BUSY_SECONDS}s'")


async def _until_one_ends(*work: Coroutine[Any, Any, None]) -> None:
    tasks = list(map(asyncio.create_task, work))
    ended, others = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in others:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    ended.pop().result()
