"""What goes first when a run has more to do than can be done at once."""

from collections import Counter
from math import inf

from planexec.engine.progress import Progress, StepProgress
from planexec.plan.model import OUTWARD

REPORT_CALLS = 2
"""The report is written while the success criteria are judged."""


def ready_steps(progress: Progress) -> list[tuple[int, StepProgress]]:
    """The steps that may move, with the length of the line behind each, the longest first."""
    if progress.run.paused:
        return []
    behind: Counter[str] = Counter()
    for step in reversed(progress.plan.order):
        for need in step.needs:
            behind[need] = max(behind[need], behind[step.id] + 1)
    ready = (s for s in progress.steps.values() if s.may_start and s.thread in progress.standing)
    return sorted(((behind[now.step.id], now) for now in ready), key=lambda pair: -pair[0])


def room_for_verdicts(progress: Progress, at_once: int, most_steps: int) -> float:
    """The calls left over by the steps being written and those next in line, or by the report."""
    if at_once < 2:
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
