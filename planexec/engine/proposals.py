"""How what a model proposes becomes a sound plan."""

from collections.abc import Iterable, Mapping, Sequence

from planexec.engine.proposal_forms import (
    ChangeDraft,
    ParameterDraft,
    PlanDraft,
    StepDraft,
    StepEdit,
)
from planexec.engine.proposed_steps import Names, Setting, edited_step, new_step
from planexec.plan import edits
from planexec.plan.file import sound_plan
from planexec.plan.model import EVIDENCE, Input, Parameter, Plan, Step

SHORT_TASK = 200


def build_plan(
    draft: PlanDraft, inputs: Mapping[str, Input], setting: Setting, earlier: Plan | None = None
) -> Plan:
    """Raises `ValueError` or `Refused` with what the model must put right.

    `earlier` holds the finished steps that a follow-up may build on. Those it uses are kept.
    """
    parameters = (earlier.parameters if earlier else {}) | _parameters(draft.parameters)
    drafts: list[StepDraft] = draft.step if isinstance(draft.step, list) else [draft.step]
    if len(drafts) == 1 and not drafts[0].instruction:
        # Nothing is lost in paraphrase, and no tokens are spent on one.
        whole = "\n".join((setting.task, *filter(None, draft.assumptions)))
        drafts = [drafts[0].model_copy(update={"instruction": whole})]
    if [d.kind for d in drafts] == ["lookup"] and not earlier and len(setting.task) <= SHORT_TASK:
        # The analyst's own words often find more than a weak model's.
        drafts = [drafts[0].model_copy(update={"queries": [*drafts[0].queries, setting.task]})]
    names = Names(inputs, setting, list(earlier.by_id) if earlier else (), parameters, drafts)
    with sound_plan():
        steps = [new_step(new, step, names) for new, step in names.added]
        if earlier:
            used = {*names.needs(draft.reuse), *(need for step in steps for need in step.needs)}
            used = earlier.by_id.keys() & (used if used or steps else earlier.by_id)
            used |= {name for step_id in used for name in earlier.upstream(step_id)}
            steps = [*(step for step in earlier.steps if step.id in used), *steps]
        return Plan(
            goal=draft.goal,
            assumptions=tuple(filter(None, draft.assumptions)),
            criteria=tuple(filter(None, draft.criteria)),
            parameters=parameters,
            inputs=dict(inputs),
            steps=tuple(steps),
        )


def apply_change(
    draft: ChangeDraft, plan: Plan, unfinished: Iterable[str], setting: Setting
) -> Plan:
    """The plan with these edits and nothing else changed. Raises as `build_plan` does."""
    if unknown := {*draft.remove, *(edit.id for edit in draft.edit)} - plan.by_id.keys():
        raise ValueError(f"There is no step {min(unknown)!r}. A new step goes under add.")
    kept = plan.by_id.keys() - {*draft.remove}
    repeated = [StepEdit(**s.model_dump(exclude_defaults=True)) for s in draft.add if s.id in kept]
    parameters = plan.parameters | _parameters(draft.parameters)
    steps = edits.without(plan, {*draft.remove, *(unfinished if draft.finish_early else ())})
    names = Names(
        plan.inputs, setting, list(steps), parameters, [s for s in draft.add if s.id not in kept]
    )
    with sound_plan():
        for edit in (*repeated, *draft.edit):
            if old := steps.get(edit.id):
                steps[edit.id] = edited_step(old, edit, names)
        added = [new_step(new, step, names) for new, step in names.added]
    changed = edits.with_steps(plan, _informed(plan, steps, added), parameters=parameters)
    # Assumptions describe the steps, so they change only along with those.
    restated = changed != plan and draft.assumptions
    return changed.replace(assumptions=draft.assumptions) if restated else changed


def _informed(plan: Plan, steps: Mapping[str, Step], added: Sequence[Step]) -> list[Step]:
    """Prose that was reasoned from facts is reasoned again, from the new facts as well."""
    gathered = {name for name, step in steps.items() if step.kind in EVIDENCE}
    reasoned = {n for n, s in steps.items() if s.kind == "think" and gathered & set(s.needs)}
    after = reasoned | {n for n in plan.by_id if reasoned & set(plan.upstream(n))}
    after |= {step.id for step in added}
    new = [step for step in added if step.kind in EVIDENCE and not after & set(step.needs)]
    kept = [
        step.replace(needs=(*step.needs, *(n.id for n in new))) if name in reasoned else step
        for name, step in steps.items()
    ]
    first = min((at for at, step in enumerate(kept) if step.id in reasoned), default=None)
    if first is None:
        return [*kept, *added]
    return [*kept[:first], *new, *kept[first:], *(step for step in added if step not in new)]


def _parameters(drafts: Sequence[ParameterDraft]) -> dict[str, Parameter]:
    return {p.name: Parameter(value=p.value, description=p.description) for p in drafts}
