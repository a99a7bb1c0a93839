"""Starts each step the moment that what it needs is ready."""

from planexec.engine import step_graph
from planexec.engine.budgets import OverBudget
from planexec.engine.crew import Crew
from planexec.engine.job import Job, StepJob
from planexec.engine.progress import Progress, StepProgress
from planexec.engine.threads import advance
from planexec.errors import Stopped

STEPS_AT_ONCE = 10


def run_steps(job: Job) -> str | None:
    """Return when no step can move, with the budget that holds one up, if any does."""
    limit = int(job.services.settings.number("STEPS_AT_ONCE", STEPS_AT_ONCE, least=1))
    crew: Crew[StepJob] = Crew(job.bell)
    held: dict[str, str] = {}
    started_at: dict[str, int] = {}
    wakes = None
    try:
        while not job.stop.is_set():
            job.bell.clear()
            ended = crew.collect()
            progress = job.progress()
            held |= {name: end.name for name, end in ended.items() if isinstance(end, OverBudget)}
            if wakes != progress.run.wakes:
                wakes = progress.run.wakes
                held, started_at = {}, {}
            crew.call_off(progress.standing)
            for now in progress.steps.values():
                name = now.thread
                if running := crew.jobs.get(name):
                    running.seen, running.now = progress, now
                elif name in held or name in crew.errors or not _can_move(now, progress):
                    continue
                elif len(crew.jobs) < limit:
                    if started_at.get(name) == progress.run.version:
                        raise RuntimeError(f"step {now.step.id} makes no progress")
                    started_at[name] = progress.run.version
                    crew.start(name, _job(job, progress, now), _advance)
            if not crew.jobs:
                for error in crew.errors.values():
                    raise error
                return next(iter(held.values()), None)
            job.bell.wait()
        raise Stopped
    finally:
        crew.dismiss()


def _can_move(now: StepProgress, progress: Progress) -> bool:
    if progress.run.paused or now.thread not in progress.standing or now.held_by:
        return False
    return now.status in ("pending", "running") or now.thread in progress.undelivered


def _job(run: Job, progress: Progress, now: StepProgress) -> StepJob:
    return StepJob(
        services=run.services, run_id=run.run_id, basis=now.thread, seen=progress, now=now
    )


def _advance(job: StepJob) -> None:
    advance(step_graph.graph, job.basis, step_graph.START_STATE, job)
