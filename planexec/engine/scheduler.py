"""Starts each step the moment that what it needs is ready."""

from collections import Counter

from planexec.engine import step_graph
from planexec.engine.budgets import OverBudget
from planexec.engine.crew import Crew
from planexec.engine.job import Job, StepJob
from planexec.engine.progress import Progress, StepProgress
from planexec.engine.threads import advance
from planexec.errors import Stopped

STEPS_AT_ONCE = 10
MOST_IDLE_TURNS = 3
"""A thread left by a crash can spend a turn on work that was already stored."""


def run_steps(job: Job) -> str | None:
    """Return when no step can move, with the budget that holds one up, if any does."""
    limit = int(job.services.settings.number("STEPS_AT_ONCE", STEPS_AT_ONCE, least=1))
    crew: Crew[StepJob] = Crew(job.bell)
    held: dict[str, str] = {}
    turns: Counter[tuple[str, int]] = Counter()
    progress, wakes = None, None
    try:
        while not job.stop.is_set():
            job.bell.clear()
            ended = crew.collect()
            progress = job.progress(progress)
            held |= {name: end.name for name, end in ended.items() if isinstance(end, OverBudget)}
            if wakes != progress.run.wakes:
                wakes, held = progress.run.wakes, {}
            crew.call_off(progress.standing)
            for now in progress.steps.values():
                if len(crew.jobs) >= limit or not _can_move(now, progress):
                    continue
                if (name := now.thread) in crew.jobs or name in held or name in crew.errors:
                    continue
                turns[name, progress.run.version] += 1
                if turns[name, progress.run.version] > MOST_IDLE_TURNS:
                    raise RuntimeError(f"step {now.step.id} makes no progress")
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
    free = now.status in ("pending", "running") and not now.held_by and not progress.run.paused
    return free and now.thread in progress.standing


def _job(run: Job, progress: Progress, now: StepProgress) -> StepJob:
    return StepJob(
        services=run.services, run_id=run.run_id, basis=now.thread, seen=progress, now=now
    )


def _advance(job: StepJob) -> None:
    advance(step_graph.graph, job.basis, step_graph.START_STATE, job)
