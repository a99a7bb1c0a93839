"""Where a run stands, worked out from its plan and stored results alone.

The scheduler, the pages and the preview of an edit all read this, so they cannot disagree.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from sqlalchemy import select

from planexec.engine import budgets
from planexec.plan.hashing import digest
from planexec.plan.keys import check_key, step_key
from planexec.plan.model import EVIDENCE, OUTWARD, Plan, Step
from planexec.store import Ledger
from planexec.store.rows import Change, Gate, Result, Revision, Run, Source, Track, Verdict

StepStatus = Literal["pending", "running", "waiting", "done", "skipped", "failed"]

PLANNING = "planning"
EARLIER_REPLY = "\nThe reply was: "
"""In a follow-up's notes, what comes after this is a model's word, not the analyst's."""
STOPPED_HERE = "stopped"
UNTOUCHED = Track(generation=0, activity="", skipped="", draft="")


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


@dataclass
class Progress:
    run: Run
    revision: Revision | None
    sources: dict[str, Source]
    steps: dict[str, StepProgress]
    gates: list[Gate]
    """Open gates, oldest first."""
    changes: list[Change]
    """Changes that are wanted, or open: being written or reviewed."""

    @property
    def plan(self) -> Plan:
        assert self.revision
        return self.revision.plan

    @property
    def approved(self) -> bool:
        return bool(self.revision and self.revision.approved_by)

    @property
    def complete(self) -> bool:
        return self.approved and all(step.finished for step in self.steps.values())

    @cached_property
    def results(self) -> dict[str, Result]:
        return {name: s.result for name, s in self.steps.items() if s.result and s.status == "done"}

    @cached_property
    def hoped(self) -> "Progress | None":
        """The complete run, if all that is left is for some verdicts to pass."""
        if not self.approved or not all(s.finished or s.usable for s in self.steps.values()):
            return None
        steps = {
            name: now if now.finished else replace(now, status="done", result=now.usable)
            for name, now in self.steps.items()
        }
        return self if self.complete else replace(self, steps=steps)

    @property
    def final_steps(self) -> list[Step]:
        """The finished steps whose results no later one takes further. Charts and prose add to
        a table rather than replace it."""
        done = {name: self.plan.by_id[name] for name in self.results}
        used = {
            need
            for step in done.values()
            for need in done.keys() & step.needs
            if step.kind in ("sql", "python") or step.kind == done[need].kind not in EVIDENCE
        }
        return [step for step in done.values() if step.id not in used]

    @cached_property
    def wording(self) -> str:
        """Covers what a report's text depends on."""
        plan = self.plan
        contents = {name: result.content for name, result in self.results.items()}
        asks = {step.id: (step.kind, step.instruction) for step in plan.steps}
        words = (plan.goal, plan.criteria, plan.assumptions, plan.report)
        return digest(words, plan.values, contents, asks, *self.run.report_wishes)

    @cached_property
    def report_key(self) -> str:
        """Also covers the titles and the results that the report shows and leads back to."""
        steps = [
            (step.id, step.title, step.id in self.results and self.results[step.id].id)
            for step in self.plan.steps
        ]
        return digest(self.wording, steps)

    @property
    def reported(self) -> bool:
        return self.complete and self.run.report == self.report_key

    @property
    def replied(self) -> bool:
        """A direct reply has taken the place of a plan."""
        return bool(self.run.reply and not self.revision)

    @property
    def own_notes(self) -> list[str]:
        """The run's notes, as far as they are the analyst's words."""
        return [note.partition(EARLIER_REPLY)[0] for note in self.run.notes]

    @property
    def plan_basis(self) -> str:
        return f"plan/{self.run.revision}"

    @property
    def report_basis(self) -> str:
        return f"report/{self.wording}"

    def change_basis(self, change: Change) -> str:
        return f"change/{change.id}/{self.run.revision}"

    @property
    def budget_for_replan(self) -> str | None:
        """The budget that keeps a wanted replan from starting."""
        wanted = any(c.trigger and c.state == "wanted" for c in self.changes)
        return budgets.reached(self.run, budgets.REPLAN) if wanted else None

    @cached_property
    def standing(self) -> set[str]:
        """Every basis that still holds. Gates and work on any other are called off."""
        if self.run.cancelled:
            return set()
        if not self.revision:
            return {PLANNING}
        bases = {self.report_basis} if self.complete else set()
        bases |= {f"ahead/{self.hoped.wording}"} if self.hoped else set()
        bases |= {f"ahead/{s.thread}" for s in self.steps.values() if s.key and not s.finished}
        if self.approved:
            unfinished = [s for s in self.steps.values() if s.key and not s.finished]
            bases |= {basis for s in unfinished for basis in (s.thread, s.basis)}
        else:
            bases.add(self.plan_basis)
        bases |= {self.change_basis(c) for c in self.changes if c.trigger in bases or not c.trigger}
        spending = () if self.reported else (*budgets.MODEL_CALL, *budgets.EXECUTION)
        over = [name for name in spending if budgets.reached(self.run, [name])]
        return bases | {f"budget/{name}" for name in (*over, self.budget_for_replan) if name}


def current_revision(ledger: Ledger) -> Revision | None:
    return ledger.get(Revision, number=ledger.run.revision)


def measure(
    ledger: Ledger, instead: Plan | None = None, earlier: Progress | None = None
) -> Progress:
    """The run as it stands; with `instead`, its steps as they would stand under that plan.

    `earlier` only saves time. Nothing but a wake can undo a finished step, so until the next
    one, those that it found need not be read again.
    """
    known = earlier.steps if earlier and earlier.run.wakes == ledger.run.wakes else {}
    revision = current_revision(ledger)
    plan = instead or (revision.plan if revision else None)
    gates = ledger.all(Gate, state="open")
    source_ids = (
        {name: given.source for name, given in plan.inputs.items()}
        if plan
        else {name: given["source"] for name, given in ledger.run.inputs.items()}
    )
    sources = {name: ledger.source(source_id) for name, source_id in source_ids.items()}
    return Progress(
        run=ledger.run,
        revision=revision,
        sources=sources,
        steps=_steps(ledger, plan, sources, gates, known) if plan else {},
        gates=gates,
        changes=ledger.all(Change, Change.state.in_(("wanted", "open"))),
    )


def _steps(
    ledger: Ledger,
    plan: Plan,
    sources: dict[str, Source],
    gates: list[Gate],
    known: dict[str, StepProgress],
) -> dict[str, StepProgress]:
    run = ledger.run
    # A skip of work begun under a verdict goes when that verdict rejects what it was built on.
    steps = {name: now for name, now in known.items() if now.finished and not now.held_by}
    tracks = {(t.step, t.key): t for t in ledger.all(Track, Track.step.not_in(steps))}
    in_question = Result.state.in_(("accepted", "checked")) & Result.step.not_in(steps)
    stored = defaultdict(list)
    for result in ledger.all(Result, in_question):
        stored[result.step, result.key, result.generation].append(result)
    of_those = Verdict.result.in_(select(Result.id).where(in_question, Result.run == run.id))
    verdicts = ledger.all(Verdict, of_those, Verdict.source != "built in")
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
        checks = sorted(check_key(plan, check) for check in step.checks)
        now.basis = f"{now.thread}/{digest(checks, plan.review_of(step))}"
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
