"""What an edit would change, and what it would cost, before it is applied."""

from collections.abc import Iterator
from dataclasses import dataclass

from planexec.engine.progress import Progress, measure
from planexec.plan.diff import Difference, diff
from planexec.plan.model import Plan, Step
from planexec.runs.access import reading
from planexec.runs.holdings import source_for
from planexec.runs.second_person import gets_round_a_check, plan_needs_second
from planexec.runs.workspace import Person

EFFECTS = {
    "stops": "Stops now",
    "runs": "Will run",
    "may_run": "Will run only if what it needs comes out different",
    "checks": "Will only be checked again",
    "restores": "Gets its earlier result back",
}
TITLES_SHOWN = 12
WAITS = "All work on the run stops until a second person has approved this edit."


@dataclass(frozen=True)
class Preview:
    differences: list[Difference]
    effects: dict[str, list[Step]]
    """Empty while the plan is not approved, since nothing runs then."""
    waits: bool = False
    """The edit takes the plan's approval away."""

    @property
    def sentences(self) -> list[str]:
        first = [WAITS] * self.waits
        if self.differences and self.effects and not any(self.effects.values()):
            return [*first, "No step runs again."]
        return first + [
            f"{EFFECTS[effect]}: "
            + ", ".join(f"“{step.label}”" for step in steps[:TITLES_SHOWN])
            + (f" and {len(steps) - TITLES_SHOWN} more." if len(steps) > TITLES_SHOWN else ".")
            for effect, steps in self.effects.items()
            if steps
        ]


def preview(who: Person, run_id: str, plan: Plan) -> Preview:
    with reading(who, run_id) as ledger:
        before = measure(ledger)
        known = {source.id for source in before.sources.values()}
        for given in plan.inputs.values():
            if given.source not in known:
                source_for(ledger.session, who, given)
        differences = diff(before.plan, plan) if before.revision else []
        if not before.approved:
            return Preview(differences, {})
        after = measure(ledger, instead=plan)
        waits = plan_needs_second(ledger) or gets_round_a_check(ledger, plan)
    effects: dict[str, list[Step]] = {effect: [] for effect in EFFECTS}
    for effect, step in _effects(before, after, plan):
        effects[effect].append(step)
    return Preview(differences, effects, waits and bool(differences))


def _effects(before: Progress, after: Progress, plan: Plan) -> Iterator[tuple[str, Step]]:
    for name, old in before.steps.items():
        if old.status == "running" and (name not in plan.by_id or after.steps[name].key != old.key):
            yield "stops", old.step
    touched: set[str] = set()
    for step in plan.order:
        was, now = before.steps.get(step.id), after.steps[step.id]
        if now.status == "skipped" or (was and now.key and was.basis == now.basis):
            continue
        same_work = bool(was and now.key and was.key == now.key)
        if now.unchecked or (same_work and not now.result):
            yield "checks", step
        elif now.result:
            if not same_work:
                yield "restores", step
        elif now.key or not was or _ask(was.step, before.plan) != _ask(step, plan):
            touched.add(step.id)
            yield "runs", step
        elif touched.intersection(step.needs):
            touched.add(step.id)
            yield "may_run", step


def _ask(step: Step, plan: Plan) -> object:
    """All of a step's key that is known before the steps that it needs have run."""
    inputs = [plan.inputs.get(need) for need in step.needs]
    return (
        step.replace(title="", checks=(), review=None, edited=False),
        plan.parameters_of(step),
        inputs,
    )
