"""What a model proposes, and how it becomes a sound plan. Small slips are mended here."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from types import MappingProxyType
from typing import NamedTuple, get_args

import sqlglot
from pydantic import AliasChoices, BaseModel, Field
from sqlglot import exp

from planexec.checks import check_problem
from planexec.plan import edits
from planexec.plan.file import sound_plan
from planexec.plan.model import EVIDENCE, Check, Depth, Input, Kind, Parameter, Plan, Step, Value
from planexec.steps.tips import needs_python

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
    queries: list[str] = []
    checks: list[CheckDraft] = []


class LoneStep(StepDraft):
    pass


class StepEdit(BaseModel):
    id: str
    title: str | None = None
    kind: Kind | None = None
    needs: list[str] | None = None
    instruction: str | None = None
    queries: list[str] | None = None
    checks: list[CheckDraft] | None = None


class ParameterDraft(BaseModel):
    name: str
    value: Value
    description: str = ""


class QuestionDraft(BaseModel):
    text: str = Field(min_length=1)
    options: list[str] = Field(min_length=2)


class PlanDraft(BaseModel):
    depth: Depth = "plan"
    goal: str = ""
    # A small model, once inside a list, keeps adding to it; so one step needs no list.
    step: LoneStep | list[StepDraft] = Field([], validation_alias=AliasChoices("step", "steps"))
    assumptions: list[str] = []
    criteria: list[str] = []
    parameters: list[ParameterDraft] = []
    question: QuestionDraft | None = None
    reply: str = ""
    playbook: str | None = None
    queries: list[str] = []
    reuse: list[str] = []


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
    documents: Sequence[str] = ()
    """The inputs that are not tables."""
    search: bool = False
    tools: Mapping[str, str] = MappingProxyType({})
    """What each does."""

    @property
    def kinds(self) -> list[Kind]:
        here = {
            "python": self.python,
            "lookup": self.documents,
            "search": self.search,
            "tool": self.tools,
        }
        return [kind for kind in get_args(Kind) if here.get(kind, True)]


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
    names = _Names(inputs, setting, list(earlier.by_id) if earlier else (), parameters, drafts)
    with sound_plan():
        steps = [_step(new, step, names) for new, step in names.added]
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
    names = _Names(
        plan.inputs, setting, list(steps), parameters, [s for s in draft.add if s.id not in kept]
    )
    with sound_plan():
        for edit in (*repeated, *draft.edit):
            if old := steps.get(edit.id):
                steps[edit.id] = _edited(old, edit, names)
        added = [_step(new, step, names) for new, step in names.added]
    return edits.with_steps(plan, _informed(plan, steps, added), parameters=parameters)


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
        self.setting = setting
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
    needs, documents = names.needs(draft.needs), names.setting.documents
    tables = [name for name in names.inputs if name not in documents]
    if not needs and draft.kind in ("sql", "python", "chart") and len(tables) == 1:
        needs = tables
    if draft.kind == "lookup" and not set(needs) & set(documents):
        needs += documents
    instruction = draft.instruction or draft.title
    beyond_sql = draft.kind == "sql" and needs_python(instruction)
    queries = one_to_a_line(draft.queries) if draft.kind in EVIDENCE else ""
    if draft.kind == "search" and not queries and not needs:
        # What leaves the machine is in the plan, unless it has to wait for a result.
        queries = one_to_a_line([instruction])
    step = Step(
        id=step_id,
        title=draft.title,
        kind="python" if beyond_sql and names.setting.python else draft.kind,
        needs=tuple(needs),
        instruction=instruction,
        code=queries,
        checks=_checks(draft.checks),
    )
    return _workable(step, names.setting)


def _edited(old: Step, edit: StepEdit, names: _Names) -> Step:
    fields = edit.model_dump(exclude_none=True, exclude={"queries"})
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
    if edit.queries and fields.get("kind", old.kind) in EVIDENCE:
        fields["code"] = one_to_a_line(edit.queries)
    return _workable(old.replace(**fields), names.setting)


def one_to_a_line(queries: Iterable[str]) -> str:
    """A model's queries are words, never references to be filled in."""
    return "\n".join(
        dict.fromkeys(" ".join(re.sub("[{}]", " ", q).split()) for q in queries)
    ).strip()


def _workable(step: Step, setting: Setting) -> Step:
    if step.kind not in setting.kinds:
        kinds = ", ".join(setting.kinds)
        raise ValueError(f"Step {step.id!r}: {step.kind} is not available here. Use: {kinds}.")
    if step.kind != "lookup" and (read := set(step.needs) & set(setting.documents)):
        raise ValueError(
            f"Step {step.id!r}: only a lookup can read the document {min(read)}. Need that lookup."
        )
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
