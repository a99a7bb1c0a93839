"""Starts each step the moment that what it needs is ready."""

from collections import Counter
from functools import partial
from math import inf

from planexec.engine import step_graph
from planexec.engine.ahead import draft_report
from planexec.engine.budgets import OverBudget
from planexec.engine.crew import Crew
from planexec.engine.docket import Docket
from planexec.engine.job import Job, StepJob
from planexec.engine.priorities import ready_steps, room_for_verdicts
from planexec.engine.progress import Progress, StepProgress
from planexec.engine.threads import advance
from planexec.errors import Stopped

STEPS_AT_ONCE = 10
HEAD_START_SECONDS, MOST_HEAD_STARTS = 0.05, 4
"""Steps that start together share the processor, and end together. Urgent ones get this lead."""
MOST_IDLE_TURNS = 3
"""A thread left by a crash can spend a turn on work that was already stored."""


def run_steps(job: Job) -> str | None:
    """Return when no step can move, with the budget that holds one up, if any does."""
    limit = int(job.services.settings.number("STEPS_AT_ONCE", STEPS_AT_ONCE, least=1))
    crew: Crew[Job] = Crew(job.bell)
    docket, at_once = Docket(), job.services.client.calls_in_common()
    held: dict[str, str] = {}
    turns: Counter[tuple[str, int]] = Counter()
    passed_over: Counter[str] = Counter()
    reports: set[str] = set()
    progress, wakes = None, None
    try:
        while not job.stop.is_set():
            job.bell.clear()
            ended = crew.collect()
            # In this order, a draft that has just ended is seen in one or the other.
            being_drafted, progress = job.drafting(), job.progress(progress)
            held |= {name: end.name for name, end in ended.items() if isinstance(end, OverBudget)}
            if wakes != progress.run.wakes:
                wakes, held = progress.run.wakes, {}
            crew.call_off(progress.standing)
            halting = progress.run.paused or held or crew.errors
            docket.allow(inf if halting else room_for_verdicts(progress, at_once, limit))
            # A step that only awaits its verdict takes no place; the model's own limit holds it.
            judging = sum(
                bool(s.unjudged) and s.thread in crew.jobs for s in progress.steps.values()
            )
            drafting, started, later = False, 0, False
            for behind, now in ready_steps(progress):
                if len(crew.jobs) - judging >= limit:
                    break
                if (name := now.thread) in crew.jobs or name in held or name in crew.errors:
                    continue
                if name in being_drafted:
                    drafting = True
                    continue
                if behind < started and passed_over[name] < MOST_HEAD_STARTS:
                    passed_over[name], later = passed_over[name] + 1, True
                    continue
                started = max(started, behind)
                turns[name, progress.run.version] += 1
                if turns[name, progress.run.version] > MOST_IDLE_TURNS:
                    raise RuntimeError(f"step {now.step.id} makes no progress")
                crew.start(name, _job(job, progress, now, docket), _advance)
            if judging and (hoped := progress.hoped) and hoped.wording not in reports:
                reports.add(hoped.wording)
                basis = f"ahead/{hoped.wording}"
                early = Job(
                    services=job.services, run_id=job.run_id, basis=basis, written=job.written
                )
                crew.start(basis, early, partial(draft_report, hoped=hoped))
            if not crew.jobs and not drafting:
                for error in crew.errors.values():
                    raise error
                return next(iter(held.values()), None)
            job.bell.wait(HEAD_START_SECONDS if later else None)
        raise Stopped
    finally:
        crew.dismiss()


def _job(run: Job, progress: Progress, now: StepProgress, docket: Docket) -> StepJob:
    return StepJob(
        services=run.services,
        run_id=run.run_id,
        basis=now.thread,
        seen=progress,
        now=now,
        bell=run.bell,
        docket=docket,
    )


def _advance(job: Job) -> None:
    advance(step_graph.graph, job.basis, step_graph.START_STATE, job)
