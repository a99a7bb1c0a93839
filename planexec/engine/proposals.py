"""What a model proposes, and how it becomes a sound plan. Small slips are mended here."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple

import sqlglot
from pydantic import AliasChoices, BaseModel, Field
from sqlglot import exp

from planexec.checks import check_problem
from planexec.plan import edits
from planexec.plan.file import sound_plan
from planexec.plan.model import Check, Input, Kind, Parameter, Plan, Step, Value

WHOLE_TASK = "(the whole task)"
NOT_TRUE_OR_FALSE = (exp.Avg, exp.Sum, exp.Count, exp.Round, exp.Star, exp.Div, exp.Sub, exp.Add)


class CheckDraft(BaseModel):
    title: str = ""
    sql: str


class StepDraft(BaseModel):
    id: str
    title: str
    kind: Kind
    needs: list[str]
    instruction: str = ""
    checks: list[CheckDraft] = []


class LoneStep(StepDraft):
    kind: Literal["sql", "python", "think"]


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
    # A small model, once inside a list, keeps adding to it; so one step needs no list.
    step: LoneStep | list[StepDraft] = Field([], validation_alias=AliasChoices("step", "steps"))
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


class Setting(NamedTuple):
    """What a proposal has to fit."""

    columns: Mapping[str, Sequence[str]]
    """Of each input."""
    task: str
    python: bool


def build_plan(draft: PlanDraft, inputs: Mapping[str, Input], setting: Setting) -> Plan:
    """Raises `ValueError` or `Refused` with what the model must put right."""
    parameters = _parameters(draft.parameters)
    drafts: list[StepDraft] = draft.step if isinstance(draft.step, list) else [draft.step]
    if len(drafts) == 1 and not drafts[0].instruction:
        # Nothing is lost in paraphrase, and no tokens are spent on one.
        whole = "\n".join((setting.task, *filter(None, draft.assumptions)))
        drafts = [drafts[0].model_copy(update={"instruction": whole})]
    names = _Names(inputs, setting, (), parameters, drafts)
    with sound_plan():
        steps = [_step(new, step, names) for new, step in names.added]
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
    names = _Names(
        plan.inputs, setting, list(steps), parameters, [s for s in draft.add if s.id not in kept]
    )
    with sound_plan():
        for edit in (*repeated, *draft.edit):
            if old := steps.get(edit.id):
                steps[edit.id] = _edited(old, edit, names)
        added = [_step(new, step, names) for new, step in names.added]
    return edits.with_steps(plan, [*steps.values(), *added], parameters=parameters)


class _Names:
    """Gives new steps usable ids, and finds what a model meant by a need."""

    def __init__(
        self,
        inputs: Mapping[str, Input],
        setting: Setting,
        steps: Sequence[str],
        parameters: Iterable[str],
        drafts: Sequence[StepDraft],
    ) -> None:
        self.inputs, self.parameters = list(inputs), list(parameters)
        self.python = setting.python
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
        self._holders: dict[str, list[str]] = defaultdict(list)
        for name, columns in setting.columns.items():
            for column in columns:
                self._holders[column.casefold()].append(name)

    def needs(self, said: Iterable[str]) -> list[str]:
        return [self._need(need) for need in said if need not in self.parameters]

    def _need(self, said: str) -> str:
        """A table or step by a near spelling, or the one table that has a column of this name."""
        word = said.casefold()
        if word in self._meant:
            return self._meant[word]
        near = difflib.get_close_matches(word, self._meant, n=len(self._meant) or 1, cutoff=0.9)
        # `sales_2025` is no misspelling of `sales_2024`.
        digits = re.findall(r"\d+", word)
        meant = {self._meant[name] for name in near if re.findall(r"\d+", name) == digits}
        meant = set(self._holders[word]) or meant
        return meant.pop() if len(meant) == 1 else said


def _step(step_id: str, draft: StepDraft, names: _Names) -> Step:
    needs = names.needs(draft.needs)
    if not needs and draft.kind != "think" and len(names.inputs) == 1:
        needs = names.inputs
    step = Step(
        id=step_id,
        title=draft.title,
        kind=draft.kind,
        needs=tuple(needs),
        instruction=draft.instruction or draft.title,
        checks=_checks(draft.checks),
    )
    return _workable(step, names.python)


def _edited(old: Step, edit: StepEdit, names: _Names) -> Step:
    fields = edit.model_dump(exclude_none=True)
    if edit.instruction == WHOLE_TASK:
        del fields["instruction"]
    if edit.checks is not None:
        fields["checks"] = _checks(edit.checks) or (old.checks if edit.checks else ())
    if edit.needs is not None:
        fields["needs"] = names.needs(edit.needs)
    if any(
        fields.get(name, getattr(old, name)) != getattr(old, name)
        for name in ("instruction", "kind")
    ):
        fields = {"instruction": old.instruction or old.label} | fields
        fields |= {"code": "", "guidance": edits.outranked(old.guidance)}
    return _workable(old.replace(**fields), names.python)


def _workable(step: Step, python: bool) -> Step:
    if step.kind == "python" and not python:
        raise ValueError(f"Step {step.id!r}: Python is not available here. Use sql.")
    for check in step.checks:
        if problem := check_problem(check.sql) or _wrong_tables(check, step):
            raise ValueError(f"Correct or leave out this check of step {step.id!r}. {problem}")
    return step


def _checks(drafts: Sequence[CheckDraft]) -> tuple[Check, ...]:
    """Without queries that give values rather than true or false: those test nothing."""

    def tests(sql: str) -> bool:
        parts = _parsed(sql).expressions
        return not any(isinstance(part.unalias(), NOT_TRUE_OR_FALSE) for part in parts)

    return tuple(Check(**draft.model_dump()) for draft in drafts if tests(draft.sql))


def _wrong_tables(check: Check, step: Step) -> str | None:
    query, known = _parsed(check.sql), ["result", *step.needs]
    own = {"", *(cte.alias.casefold() for cte in query.find_all(exp.CTE))}
    read = {table.name.casefold() for table in query.find_all(exp.Table)} - own
    if unknown := read - {name.casefold() for name in known}:
        return f"It reads {min(unknown)}, but can read only {', '.join(known)}."
    return None


def _parsed(sql: str) -> exp.Expr:
    try:
        return sqlglot.parse_one(sql, "duckdb")
    except sqlglot.errors.SqlglotError:
        # DuckDB has the last word on syntax.
        return exp.Select()


def _parameters(drafts: Sequence[ParameterDraft]) -> dict[str, Parameter]:
    return {p.name: Parameter(value=p.value, description=p.description) for p in drafts}
