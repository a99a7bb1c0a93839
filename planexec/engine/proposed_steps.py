"""How one step that a model proposes becomes a sound one. Small slips are mended here."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from types import MappingProxyType
from typing import NamedTuple, get_args

import sqlglot
from sqlglot import exp

from planexec.checks import check_problem
from planexec.engine.proposal_forms import WHOLE_TASK, CheckDraft, StepDraft, StepEdit
from planexec.plan import edits
from planexec.plan.model import EVIDENCE, Check, Input, Kind, Step
from planexec.sources.web import read_queries
from planexec.steps.tips import needs_python

NOT_TRUE_OR_FALSE = (exp.Avg, exp.Sum, exp.Count, exp.Round, exp.Star, exp.Div, exp.Sub, exp.Add)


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


class Names:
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


def new_step(step_id: str, draft: StepDraft, names: Names) -> Step:
    needs, documents = names.needs(draft.needs), names.setting.documents
    tables = [name for name in names.inputs if name not in documents]
    if not needs and draft.kind in ("sql", "python", "chart") and len(tables) == 1:
        needs = tables
    if draft.kind == "lookup" and not set(needs) & set(documents):
        needs += documents
    instruction = draft.instruction or draft.title
    beyond_sql = draft.kind == "sql" and needs_python(instruction)
    step = Step(
        id=step_id,
        title=draft.title,
        kind="python" if beyond_sql and names.setting.python else draft.kind,
        needs=tuple(needs),
        instruction=instruction,
        code=one_to_a_line(draft.queries) if draft.kind in EVIDENCE else "",
        checks=_checks(draft.checks),
    )
    return _workable(with_queries(step, instruction), names.setting)


def edited_step(old: Step, edit: StepEdit, names: Names) -> Step:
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
    step = old.replace(**fields)
    return _workable(step if step == old else with_queries(step, step.instruction), names.setting)


def with_queries(step: Step, otherwise: str) -> Step:
    """What leaves the machine is in the plan, unless it has to wait for a result."""
    lines = step.code.splitlines()
    if step.kind != "search" or read_queries(lines)[0]:
        return step
    return step.replace(code="" if step.needs else one_to_a_line([otherwise, *lines]))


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
