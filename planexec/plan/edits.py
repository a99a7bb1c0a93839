"""Ways to make one plan from another. Each raises `Refused` rather than return an unsound plan."""

import keyword
import re
from collections.abc import Collection, Iterable

from planexec.errors import Refused
from planexec.plan.file import sound_plan
from planexec.plan.model import RESERVED, Plan, Step
from planexec.plan.references import referenced_names

REWRITTEN = "The instruction is newer than the notes above; where they disagree, follow it."
# Words that cannot name a table in SQL without quotes.
SQL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """all analyse analyze and anti any array as asc at both by case cast check column create
        cross default describe desc distinct do else end except false for from full group having
        in inner into is join left like limit natural not null offset on only or order outer pivot
        qualify right select semi show some summarize table then to true union unique unpack
        unpivot using when where window with""",
    )
)


def free_name(wish: str, taken: Iterable[str]) -> str:
    """A usable name close to `wish` that is not among `taken`."""
    name = "".join(c for c in re.sub(r"\W+", "_", wish.lower()) if f"a{c}".isidentifier())
    name = name[:40].strip("_") or "step"
    if not name.isidentifier() or keyword.iskeyword(name) or name in RESERVED | SQL_WORDS:
        name = f"step_{name}"
    used = {other.casefold() for other in taken}
    candidates = (name, *(f"{name}_{n}" for n in range(2, len(used) + 2)))
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


def names_in(plan: Plan) -> list[str]:
    return [*plan.inputs, *plan.parameters, *plan.by_id]


def step_of(plan: Plan, step_id: str) -> Step:
    if step_id not in plan.by_id:
        raise Refused(f"There is no step {step_id!r}. There are: {', '.join(plan.by_id)}.")
    return plan.by_id[step_id]


def with_steps(plan: Plan, steps: Iterable[Step], **fields: object) -> Plan:
    """Replace the steps, and keep a given report in line with them."""
    steps = tuple(steps)
    gone = plan.by_id.keys() - {step.id for step in steps}
    lines = re.findall(r"(?:\{\{.*?\}\}|[^\n])*\n?", plan.report, re.DOTALL)
    report = "".join(line for line in lines if not referenced_names(line) & gone).strip()
    needed = {need for step in steps if step.kind != "chart" for need in step.needs}
    for step in steps:
        if report and step.id not in plan.by_id and step.id not in needed:
            report += f"\n\n{{{{ {step.id} }}}}"
    with sound_plan():
        return plan.replace(steps=steps, report=report, **fields)


def put_step(plan: Plan, step: Step) -> Plan:
    """Replace the step of the same id, or add it at the end."""
    return with_steps(plan, (dict(plan.by_id) | {step.id: step}).values())


def change_step(plan: Plan, step_id: str, **fields: object) -> Plan:
    with sound_plan():
        return put_step(plan, step_of(plan, step_id).replace(**fields))


def without(plan: Plan, doomed: Collection[str]) -> dict[str, Step]:
    """The other steps, by id. One that needed a removed step inherits that step's needs."""
    needs: dict[str, list[str]] = {}
    for step in plan.order:
        given = (needs[need] if need in doomed else [need] for need in step.needs)
        needs[step.id] = list(dict.fromkeys(name for names in given for name in names))
    with sound_plan():
        return {s.id: s.replace(needs=needs[s.id]) for s in plan.steps if s.id not in doomed}


def delete_step(plan: Plan, step_id: str) -> Plan:
    return with_steps(plan, without(plan, {step_id}).values())


def move_step(plan: Plan, step_id: str, places: int) -> Plan:
    steps = list(plan.steps)
    index = steps.index(step_of(plan, step_id))
    steps.insert(max(0, index + places), steps.pop(index))
    return with_steps(plan, steps)


def guide(plan: Plan, step_id: str, guidance: str) -> Plan:
    """Add to what the model is told. Code that a person gave becomes the model's to rewrite."""
    step = step_of(plan, step_id)
    return change_step(
        plan,
        step_id,
        guidance=(*step.guidance, guidance),
        instruction=step.instruction or step.label,
        code="",
    )


def as_edited(old: Plan | None, new: Plan) -> Plan:
    """A person's plan, with what follows from how it differs from the one before."""
    earlier, inputs = (old.by_id, old.inputs) if old else ({}, new.inputs)
    new_data = {n for n, given in new.inputs.items() if inputs.get(n, given).source != given.source}
    for step in new.order:
        if new_data.intersection(step.needs):
            new_data.add(step.id)

    def noted(step: Step) -> Step:
        before = earlier.get(step.id)
        if before and step.answers and step.id in new_data:
            step = step.replace(answers={})  # They were about the old data.
        if before and before.instruction == step.instruction:
            return step if step.edited == before.edited else step.replace(edited=before.edited)
        guidance = (
            outranked(step.guidance)
            if before and before.guidance == step.guidance
            else step.guidance
        )
        return step.replace(edited=bool(step.instruction), guidance=guidance)

    return new.replace(steps=[noted(step) for step in new.steps])


def outranked(guidance: tuple[str, ...]) -> tuple[str, ...]:
    """Guidance still holds under a new instruction, except where the two disagree."""
    return (*(note for note in guidance if note != REWRITTEN), REWRITTEN) if guidance else ()


def carry_decisions(old: Plan, new: Plan) -> Plan:
    """Keep what people decided during a run where a plan file is silent about it."""

    def carried(step: Step) -> Step:
        before = old.by_id.get(step.id)
        silent = {"guidance", "answers"} - step.model_fields_set
        return step.replace(**{name: getattr(before, name) for name in silent}) if before else step

    parameters = {
        name: parameter.replace(value=old.values[name])
        if parameter.value is None and old.values.get(name) in parameter.options
        else parameter
        for name, parameter in new.parameters.items()
    }
    return new.replace(
        steps=[carried(step) for step in new.steps],
        parameters=parameters,
        review=new.review if "review" in new.model_fields_set else old.review,
    )
