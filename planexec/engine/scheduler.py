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
from planexec.engine.progress import Progress, StepProgress
from planexec.engine.threads import advance
from planexec.errors import Stopped
from planexec.plan.model import OUTWARD

STEPS_AT_ONCE = 10
REPORT_CALLS = 2
"""The report is written while the success criteria are judged."""
MOST_IDLE_TURNS = 3
"""A thread left by a crash can spend a turn on work that was already stored."""


def run_steps(job: Job) -> str | None:
    """Return when no step can move, with the budget that holds one up, if any does."""
    limit = int(job.services.settings.number("STEPS_AT_ONCE", STEPS_AT_ONCE, least=1))
    crew: Crew[Job] = Crew(job.bell)
    docket, at_once = Docket(), job.services.client.at_once("judge")
    held: dict[str, str] = {}
    turns: Counter[tuple[str, int]] = Counter()
    reports: set[str] = set()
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
            halting = progress.run.paused or held or crew.errors
            docket.allow(inf if halting else _room_for_verdicts(progress, at_once, limit))
            # A step that only awaits its verdict takes no place; the model's own limit holds it.
            judging = sum(
                bool(s.unjudged) and s.thread in crew.jobs for s in progress.steps.values()
            )
            drafting = False
            for now in _ready(progress):
                if len(crew.jobs) - judging >= limit:
                    break
                if (name := now.thread) in crew.jobs or name in held or name in crew.errors:
                    continue
                if job.drafting(name):
                    drafting = True
                    continue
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
            job.bell.wait()
        raise Stopped
    finally:
        crew.dismiss()


def _ready(progress: Progress) -> list[StepProgress]:
    """The steps that may move, those with the longest line of steps behind them first."""
    if progress.run.paused:
        return []
    behind: Counter[str] = Counter()
    for step in reversed(progress.plan.order):
        for need in step.needs:
            behind[need] = max(behind[need], behind[step.id] + 1)
    ready = (s for s in progress.steps.values() if s.may_start and s.thread in progress.standing)
    return sorted(ready, key=lambda now: -behind[now.step.id])


def _room_for_verdicts(progress: Progress, at_once: int, most_steps: int) -> float:
    """The calls left over by the steps being written and those next in line, or by the report."""
    if at_once == 1:
        return inf
    steps = progress.steps
    working = {name for name, now in steps.items() if now.may_start and not now.latest}

    def calls_soon(now: StepProgress) -> bool:
        if now.step.code or now.draft or now.latest:
            return False
        awaited = {need for need in now.step.needs if need in steps and not steps[need].usable}
        is_next = bool(awaited) and awaited <= working and now.step.kind not in OUTWARD
        return is_next or now.step.id in working

    writing = sum(map(calls_soon, steps.values()))
    return min(at_once - min(writing, most_steps), max(1, at_once - REPORT_CALLS))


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
