"""Where each step stands: its key, its result, and whether it may start."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from sqlalchemy import select

from planexec.plan.hashing import digest
from planexec.plan.keys import check_key, step_key
from planexec.plan.model import OUTWARD, Plan, Step
from planexec.store import Ledger
from planexec.store.rows import Gate, Result, Source, Track, Verdict

StepStatus = Literal["pending", "running", "waiting", "done", "skipped", "failed"]

STOPPED_HERE = "stopped"
UNTOUCHED = Track(generation=0, activity="", skipped="", draft="")
_terms = lru_cache(1024)(digest)
"""Of a step's checks and review level, which most steps share."""


@dataclass
class StepProgress:
    step: Step
    status: StepStatus = "pending"
    key: str = ""
    """Empty until the content of everything that it needs is known."""
    generation: int = 0
    needs: dict[str, str] = field(default_factory=dict)
    basis: str = ""
    result: Result | None = None
    unchecked: bool = False
    """The result was accepted, but an edited check has yet to pass it."""
    activity: str = ""
    skipped: str = ""
    held_by: list[str] = field(default_factory=list)
    draft: str = ""
    unjudged: Result | None = None
    """It has passed the checks in code, and a model is judging it."""
    grounded: bool = False
    """Each of its needs has a result to build on, though verdicts may still be out."""

    @property
    def latest(self) -> Result | None:
        """The result that the keys of later steps are made from."""
        return self.result or self.unjudged

    @property
    def usable(self) -> Result | None:
        """That result, if later steps may start from it."""
        return self.latest if self.grounded and not self.unchecked else None

    @property
    def may_start(self) -> bool:
        """Only work that can be thrown away without trace starts ahead of a verdict."""
        ahead = self.grounded and self.step.kind not in OUTWARD
        free = ahead or not self.held_by
        return (
            free and self.status in ("pending", "running") and (not self.result or self.unchecked)
        )

    @property
    def finished(self) -> bool:
        return self.status in ("done", "skipped")

    @property
    def thread(self) -> str:
        return f"{self.step.id}/{self.key}/{self.generation}"


def measure_steps(
    ledger: Ledger,
    plan: Plan,
    sources: dict[str, Source],
    gates: list[Gate],
    known: dict[str, StepProgress],
) -> dict[str, StepProgress]:
    """In the plan's order. Those that are finished in `known` are not read again."""
    run = ledger.run
    # A skip of work begun under a verdict goes when that verdict rejects what it was built on.
    steps = {name: now for name, now in known.items() if now.finished and not now.held_by}
    tracks = {(t.step, t.key): t for t in ledger.all(Track, Track.step.not_in(steps))}
    in_question = Result.state.in_(("accepted", "checked")) & Result.step.not_in(steps)
    stored = defaultdict(list)
    for result in ledger.all(Result, in_question):
        stored[result.step, result.key, result.generation].append(result)
    of_those = Verdict.result.in_(select(Result.id).where(in_question, Result.run == run.id))
    verdicts = ledger.all(Verdict, of_those, Verdict.source != "built in") if stored else []
    holding = {(v.result, v.check) for v in verdicts if v.holds}
    judged_wrong = {v.result for v in verdicts if v.source == "model" and not v.holds}
    asking = {gate.question.basis for gate in gates}
    contents = {name: source.content for name, source in sources.items()}
    contents |= {name: now.result.content for name, now in steps.items() if now.result}

    for step in plan.order:
        if step.id in steps:
            continue
        now = steps[step.id] = StepProgress(step)
        before = [steps[need] for need in step.needs if need in steps]
        now.held_by = [need.step.id for need in before if need.status != "done"]
        now.grounded = all(need.usable for need in before)
        if lost := [need.step.label for need in before if need.status == "skipped"]:
            now.status, now.skipped = "skipped", f"It needs “{lost[0]}”, which was skipped."
            continue
        if not all(need in contents for need in step.needs):
            continue
        now.needs = {need: contents[need] for need in step.needs}
        same = step.id in known and known[step.id].needs == now.needs and known[step.id].key
        now.key = same or step_key(plan, step, contents)
        track = tracks.get((step.id, now.key), UNTOUCHED)
        now.generation, now.draft = track.generation, "" if track.generation else track.draft
        checks = tuple(sorted(check_key(plan, check) for check in step.checks))
        now.basis = f"{now.thread}/{_terms(checks, plan.review_of(step))}"
        if track.skipped:
            now.status, now.skipped = "skipped", track.skipped
            continue
        found = stored[step.id, now.key, now.generation]
        sound = [r for r in found if all((r.id, check) in holding for check in checks)]
        results, passing = ([r for r in rs if r.state == "accepted"] for rs in (found, sound))
        if now_result := next(iter(passing or results[-1:]), None):
            now.result, contents[step.id] = now_result, now_result.content
            now.unchecked = not passing
        if passing:
            now.status = "pending" if now.held_by else "done"
        elif now.basis in asking:
            now.status = "waiting"
        elif track.activity == STOPPED_HERE:
            now.status = "failed" if run.cancelled else "pending"
        elif track.activity and run.status == "running" and not run.cancelled:
            now.status, now.activity = "running", track.activity
        judging = now.status == "running" and not results and plan.review_of(step) != "results"
        if judging and sound and sound[-1].by_model and sound[-1].id not in judged_wrong:
            now.unjudged, contents[step.id] = sound[-1], sound[-1].content
    return {step.id: steps[step.id] for step in plan.steps}
