"""Where a run stands, worked out from its plan and stored results alone.

The scheduler, the pages and the preview of an edit all read this, so they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from planexec.engine import budgets
from planexec.engine.step_progress import STOPPED_HERE as STOPPED_HERE
from planexec.engine.step_progress import StepProgress as StepProgress
from planexec.engine.step_progress import measure_steps
from planexec.plan.hashing import digest
from planexec.plan.model import EVIDENCE, Plan, Step
from planexec.store import Ledger
from planexec.store.rows import Change, Gate, Result, Revision, Run, Source

PLANNING = "planning"
EARLIER_REPLY = "\nThe reply was: "
"""In a follow-up's notes, what comes after this is a model's word, not the analyst's."""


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
        return self.wording_under(self.run.report_wishes)

    def wording_under(self, wishes: Sequence[str]) -> str:
        """`wording` as it would be, had people asked only this of the report."""
        plan = self.plan
        contents = {name: result.content for name, result in self.results.items()}
        asks = {step.id: (step.kind, step.instruction) for step in plan.steps}
        words = (plan.goal, plan.criteria, plan.assumptions, plan.report)
        return digest(words, plan.values, contents, asks, *wishes)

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
        unfinished = [s for s in self.steps.values() if s.key and not s.finished]
        bases |= {f"ahead/{s.thread}" for s in unfinished}
        if self.approved:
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
    progress = _without_steps(ledger, instead)
    if instead or progress.revision:
        plan = instead or progress.plan
        progress.steps = measure_steps(ledger, plan, progress.sources, progress.gates, known)
    return progress


def measure_gates(ledger: Ledger, earlier: Progress | None = None) -> Progress:
    """Enough to say which gates and changes stand. Before approval, none rests on a step."""
    revision = current_revision(ledger)
    approved = revision and revision.approved_by
    return measure(ledger, earlier=earlier) if approved else _without_steps(ledger, None)


def _without_steps(ledger: Ledger, instead: Plan | None) -> Progress:
    revision = current_revision(ledger)
    plan = instead or (revision.plan if revision else None)
    source_ids = (
        {name: given.source for name, given in plan.inputs.items()}
        if plan
        else {name: given["source"] for name, given in ledger.run.inputs.items()}
    )
    return Progress(
        run=ledger.run,
        revision=revision,
        sources={name: ledger.source(source_id) for name, source_id in source_ids.items()},
        steps={},
        gates=ledger.all(Gate, state="open"),
        changes=ledger.all(Change, Change.state.in_(("wanted", "open"))),
    )
