"""Procrastinate's jobs, as far as they must share a transaction with a run's rows.

A run whose status is `running` has a job. The job's lock is the run's id, so one worker has it at
a time; so is its queue, so a command can take its own run and no other.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, text

from planexec.store.outages import Outage

TASK = "drive"
HELD = "id = %(job)s AND attempts = %(attempt)s AND status = 'doing'"


@dataclass(frozen=True)
class Claim:
    """A worker's hold on a run. Handing the job on counts an attempt, which ends the claim."""

    job: int
    attempt: int

    @property
    def tag(self) -> str:
        """What the database calls a transaction made under this claim."""
        return f"planexec job {self.job}.{self.attempt}"


def defer(connection: Connection, run_id: str) -> None:
    """The job exists if and only if the connection's transaction commits."""
    from procrastinate import SyncPsycopgConnector
    from procrastinate.jobs import Job
    from procrastinate.manager import JobManager

    job = Job(queue=run_id, lock=run_id, queueing_lock=None, task_name=TASK)
    JobManager(SyncPsycopgConnector()).defer_job(job, connection.connection.driver_connection)


def hold(connection: Connection, claim: Claim) -> None:
    """Raise unless the claim stands, and keep it standing until the transaction ends."""
    query = (
        "SELECT set_config('application_name', %(tag)s, true) "
        f"FROM procrastinate_jobs WHERE {HELD} FOR SHARE"
    )
    if not connection.exec_driver_sql(query, vars(claim) | {"tag": claim.tag}).first():
        raise Outage("Another worker has taken over this run.")


def forgotten(connection: Connection) -> list[str]:
    """Runs that should move and have no job, as after a move or a restore."""
    query = (
        "SELECT id FROM runs WHERE status = 'running' AND NOT EXISTS "
        "(SELECT FROM procrastinate_jobs WHERE lock = runs.id AND status IN ('todo', 'doing')) "
        "FOR NO KEY UPDATE SKIP LOCKED"
    )
    return list(connection.scalars(text(query)))


def attendance(connection: Connection, seconds: float, run_id: str = "") -> int:
    """How many workers have a recent heartbeat, and either take any run or hold this one."""
    query = (
        "SELECT count(*) FROM procrastinate_workers "
        "WHERE last_heartbeat > now() - make_interval(secs => :seconds) AND id IN ("
        "SELECT id FROM serving_workers UNION "
        "SELECT worker_id FROM procrastinate_jobs WHERE lock = :run AND status = 'doing')"
    )
    return int(connection.scalar(text(query), {"seconds": seconds, "run": run_id}))
