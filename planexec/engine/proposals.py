"""What a model proposes, and how it becomes a sound plan. Small slips are mended here."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

import sqlglot
from pydantic import BaseModel, Field
from sqlglot import exp

from planexec.checks import check_problem
from planexec.plan import edits
from planexec.plan.file import sound_plan
from planexec.plan.model import Check, Input, Kind, Parameter, Plan, Step, Value

NOT_TRUE_OR_FALSE = (exp.Avg, exp.Sum, exp.Count, exp.Round, exp.Star, exp.Div, exp.Sub)


class CheckDraft(BaseModel):
    title: str = ""
    sql: str


class StepDraft(BaseModel):
    id: str
    title: str
    kind: Kind
    needs: list[str]
    instruction: str
    checks: list[CheckDraft] = []


class StepEdit(BaseModel):
    id: str
    title: str | None = None
    kind: Kind | None = None
    needs: list[str] | None = None
    instruction: str | None = None
    checks: list[CheckDraft] | None = None


class ParameterDraft(BaseModel):
    name: str
    value: Value
    description: str = ""


class QuestionDraft(BaseModel):
    text: str = Field(min_length=1)
    options: list[str] = Field(min_length=2)


class PlanDraft(BaseModel):
    goal: str = ""
    steps: list[StepDraft] = []
    assumptions: list[str] = []
    criteria: list[str] = []
    parameters: list[ParameterDraft] = []
    question: QuestionDraft | None = None


class ChangeDraft(BaseModel):
    reason: str
    edit: list[StepEdit] = []
    add: list[StepDraft] = []
    remove: list[str] = []
    parameters: list[ParameterDraft] = []
    finish_early: bool = False


def build_plan(draft: PlanDraft, inputs: Mapping[str, Input], python: bool) -> Plan:
    """Raises `ValueError` or `Refused` with what the model must put right."""
    parameters = _parameters(draft.parameters)
    names = _Names(inputs, (), parameters, draft.steps)
    with sound_plan():
        steps = [_step(new, step, names, python) for new, step in names.added]
        return Plan(
            goal=draft.goal,
            assumptions=tuple(filter(None, draft.assumptions)),
            criteria=tuple(filter(None, draft.criteria)),
            parameters=parameters,
            inputs=dict(inputs),
            steps=tuple(steps),
        )


def apply_change(draft: ChangeDraft, plan: Plan, unfinished: Iterable[str], python: bool) -> Plan:
    """The plan with these edits and nothing else changed. Raises as `build_plan` does."""
    if unknown := {*draft.remove, *(edit.id for edit in draft.edit)} - plan.by_id.keys():
        raise ValueError(f"There is no step {min(unknown)!r}. A new step goes under add.")
    if twice := [step.id for step in draft.add if step.id in plan.by_id.keys() - {*draft.remove}]:
        raise ValueError(f"There is a step {twice[0]!r} already. Changes to it go under edit.")
    parameters = plan.parameters | _parameters(draft.parameters)
    steps = edits.without(plan, {*draft.remove, *(unfinished if draft.finish_early else ())})
    names = _Names(plan.inputs, list(steps), parameters, draft.add)
    with sound_plan():
        for edit in draft.edit:
            if old := steps.get(edit.id):
                steps[edit.id] = _edited(old, edit, names, python)
        added = [_step(new, step, names, python) for new, step in names.added]
    return edits.with_steps(plan, [*steps.values(), *added], parameters=parameters)


class _Names:
    """Gives new steps usable ids, and finds what a model meant by a need."""

    def __init__(
        self,
        inputs: Mapping[str, Input],
        steps: Sequence[str],
        parameters: Iterable[str],
        drafts: Sequence[StepDraft],
    ) -> None:
        self.inputs, self.parameters = list(inputs), list(parameters)
        self.added: list[tuple[str, StepDraft]] = []
        self._meant = {
            spelling.casefold(): name
            for name, given in inputs.items()
            for spelling in (given.file, PurePath(given.file).stem)
            if sum(other.file == given.file for other in inputs.values()) == 1
        } | {name.casefold(): name for name in (*inputs, *steps)}
        taken = [*inputs, *steps, *self.parameters]
        for draft in drafts:
            wordy = draft.id[:1].isalpha()
            taken.append(edits.free_name(draft.id if wordy else draft.title or draft.id, taken))
            self.added.append((taken[-1], draft))
            self._meant.setdefault(draft.id.casefold(), taken[-1])

    def needs(self, said: Iterable[str]) -> list[str]:
        needs = [self._meant.get(need.casefold(), need) for need in said]
        return [need for need in needs if need not in self.parameters]


def _step(step_id: str, draft: StepDraft, names: _Names, python: bool) -> Step:
    needs = names.needs(draft.needs)
    if not needs and draft.kind != "think" and len(names.inputs) == 1:
        needs = names.inputs
    step = Step(
        id=step_id,
        title=draft.title,
        kind=draft.kind,
        needs=tuple(needs),
        instruction=draft.instruction,
        checks=tuple(Check(**check.model_dump()) for check in draft.checks),
    )
    return _workable(step, python)


def _edited(old: Step, edit: StepEdit, names: _Names, python: bool) -> Step:
    fields = edit.model_dump(exclude_none=True)
    if edit.needs is not None:
        fields["needs"] = names.needs(edit.needs)
    if any(
        fields.get(name, getattr(old, name)) != getattr(old, name)
        for name in ("instruction", "kind")
    ):
        fields = {"instruction": old.instruction or old.label} | fields | {"code": ""}
    return _workable(old.replace(**fields), python)


def _workable(step: Step, python: bool) -> Step:
    if step.kind == "python" and not python:
        raise ValueError(f"Step {step.id!r}: Python is not available here. Use sql.")
    for check in step.checks:
        if problem := check_problem(check.sql) or _wrong_tables(check, step):
            raise ValueError(f"Correct or leave out this check of step {step.id!r}. {problem}")
    return step


def _wrong_tables(check: Check, step: Step) -> str | None:
    query = sqlglot.parse_one(check.sql, "duckdb", error_level=sqlglot.ErrorLevel.IGNORE)
    known = ["result", *step.needs]
    own = {"", *(cte.alias.casefold() for cte in query.find_all(exp.CTE))}
    read = {table.name.casefold() for table in query.find_all(exp.Table)} - own
    if unknown := read - {name.casefold() for name in known}:
        return f"It reads {min(unknown)}, but can read only {', '.join(known)}."
    if isinstance(query, exp.Select) and isinstance(query.selects[0].unalias(), NOT_TRUE_OR_FALSE):
        return f"It must give true or false, but gives a value: {check.sql}"
    return None


def _parameters(drafts: Sequence[ParameterDraft]) -> dict[str, Parameter]:
    return {p.name: Parameter(value=p.value, description=p.description) for p in drafts}
