"""A plan and its parts. A `Plan` that exists is sound: known needs, unique names, no cycle."""

import keyword
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.plan.reading import Reading
from planexec.plan.recipe import Recipe
from planexec.plan.references import referenced_names

MAX_STEPS = 1000
LIBRARY = "library"
"""As a need, and as an input's file: the documents that are kept between runs."""
RESERVED = frozenset({"result", "pd", "np", "params", "ask"})
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")

Kind = Literal["sql", "python", "chart", "think", "lookup", "search", "tool"]
EVIDENCE: tuple[Kind, ...] = ("lookup", "search")
"""The kinds whose results are facts."""
OUTWARD: tuple[Kind, ...] = ("search", "tool")
"""The kinds that send something out."""
UNJUDGED: tuple[Kind, ...] = (*EVIDENCE, "tool")
"""No model rules on these: code checks each quote, and a tool's answer is what it is."""
Depth = Literal["reply", "quick", "plan"]
Review = Literal["failures", "results", "code"]
Value = bool | int | float | str


def _usable_name(name: str) -> str:
    if not name.isidentifier():
        raise ValueError(
            f"{name!r} cannot be a name: use letters, digits and _, and start with a letter"
        )
    if name.lower() in RESERVED or keyword.iskeyword(name):
        raise ValueError(f"{name!r} already has a meaning in step code: choose another name")
    return name


Name = Annotated[str, AfterValidator(_usable_name)]
Text = Annotated[str, AfterValidator(str.strip)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    def replace(self, **changes: object) -> Self:
        """A validated copy with some fields changed."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(fields | changes)


class Check(Frozen):
    sql: Text = Field(min_length=1)
    title: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_sql(cls, given: Any) -> Any:
        return {"sql": given} if isinstance(given, str) else given


class Parameter(Frozen):
    """A named value. With `options` and no value it is a question for the analyst."""

    value: Value | None = None
    description: Text = ""
    options: tuple[Value, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_bare_value(cls, given: Any) -> Any:
        return given if isinstance(given, dict | cls) else {"value": given}

    @field_validator("value", "options", mode="before")
    @classmethod
    def _date_as_text(cls, given: Any) -> Any:
        if isinstance(given, list):
            return [cls._date_as_text(option) for option in given]
        return given.isoformat() if isinstance(given, date) else given

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        if self.value is None and not self.options:
            raise ValueError("give it a value, or options to choose from")
        if any(isinstance(v, float) and not math.isfinite(v) for v in (self.value, *self.options)):
            raise ValueError("a number must be finite")
        return self


class Input(Frozen):
    file: str
    sheet: str | None = None
    table: int | None = None
    reading: Reading = Reading()
    source: str = ""
    """The stored table that this stands for; empty until the file has been read."""
    replaced: bool = False
    """Another file was given in the place of `file` when the run started."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_file(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str) else given


class Step(Frozen):
    id: Name
    title: Text = ""
    kind: Kind
    needs: tuple[str, ...] = ()
    instruction: Text = ""
    code: Text = ""
    """Code that a person gave. Code that a model writes is kept with its result."""
    checks: tuple[Check, ...] = ()
    review: Review | None = None
    guidance: tuple[str, ...] = ()
    """What people said about earlier attempts, oldest first."""
    answers: dict[str, str] = Field(default_factory=dict)
    """Answers to what the code asked with `ask()`."""
    edited: bool = False
    """A person wrote the instruction, so it outranks the task."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        return (
            {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given
        )

    @field_validator("code", mode="before")
    @classmethod
    def _spec_as_text(cls, given: Any, info: ValidationInfo) -> Any:
        queries = isinstance(given, list) and info.data.get("kind") in EVIDENCE
        if queries and all(isinstance(line, str) for line in given):
            return "\n".join(given)
        if isinstance(given, dict):
            return yaml.safe_dump(given, allow_unicode=True, sort_keys=False)
        return given

    @field_validator("needs")
    @classmethod
    def _each_once(cls, needs: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(needs))

    @model_validator(mode="after")
    def _runnable(self) -> Self:
        if self.kind == "think" and (self.code or not self.instruction):
            raise ValueError("a think step takes an instruction and no code")
        if not (self.code or self.instruction):
            raise ValueError("give it an instruction or code")
        if self.kind == "chart" and len(self.needs) != 1:
            raise ValueError("a chart needs exactly one table")
        return self

    @property
    def label(self) -> str:
        return self.title or self.id


class Plan(Frozen):
    goal: Text = ""
    description: Text = ""
    """Of a playbook: the tasks that it suits."""
    assumptions: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    parameters: dict[Name, Parameter] = Field(default_factory=dict)
    inputs: dict[Name, Input] = Field(default_factory=dict)
    review: Review = "failures"
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)
    report: Text = ""
    recipe: Recipe | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_library(cls, given: Any) -> Any:
        """A lookup may need the library without declaring it."""
        try:
            steps = [dict(step) for step in given["steps"]]
            inputs = dict(given.get("inputs", {}))
            wanted = any(s["kind"] == "lookup" and LIBRARY in s.get("needs", ()) for s in steps)
            declared = LIBRARY in (*inputs, *(step["id"] for step in steps))
        except (TypeError, KeyError, ValueError):
            return given
        return given | {"inputs": inputs | {LIBRARY: LIBRARY}} if wanted and not declared else given

    @model_validator(mode="after")
    def _sound(self) -> Self:
        names: set[str] = set()
        for name in (*self.inputs, *self.parameters, *(step.id for step in self.steps)):
            if name.casefold() in names:
                raise ValueError(f"the name {name!r} is used twice")
            names.add(name.casefold())
        tables = self.inputs.keys() | self.by_id.keys()
        for step in self.steps:
            if unknown := [need for need in step.needs if need not in tables]:
                known = ", ".join(sorted(tables - {step.id})) or "none"
                raise ValueError(
                    f"step {step.id!r} needs {unknown[0]!r}, which is neither an input nor a "
                    f"step (there are: {known})"
                )
        try:
            _ = self.order
        except CycleError as cycle:
            loop = " → ".join(cycle.args[1])
            raise ValueError(f"steps need each other in a cycle: {loop}") from None
        try:
            missing = referenced_names(self.report) - self.by_id.keys() - self.parameters.keys()
        except Refused as malformed:
            raise ValueError(f"in the report: {malformed}") from None
        if missing:
            raise ValueError(f"the report refers to {min(missing)!r}, which is not a step")
        return self

    @cached_property
    def by_id(self) -> Mapping[str, Step]:
        return {step.id: step for step in self.steps}

    @cached_property
    def order(self) -> tuple[Step, ...]:
        """Every step after the steps that it needs."""
        names = TopologicalSorter({step.id: step.needs for step in self.steps}).static_order()
        return tuple(self.by_id[name] for name in names if name in self.by_id)

    @cached_property
    def digest(self) -> str:
        return digest(self.model_dump(mode="json", exclude_defaults=True))

    @property
    def values(self) -> dict[str, Value]:
        return {name: p.value for name, p in self.parameters.items() if p.value is not None}

    def upstream(self, step_id: str) -> list[str]:
        """The inputs and steps that a step depends on, directly or not, earliest first."""
        found = set(self.by_id[step_id].needs)
        for step in reversed(self.order):
            if step.id in found:
                found.update(step.needs)
        return [name for name in (*self.inputs, *(s.id for s in self.order)) if name in found]

    def parameters_of(self, step: Step) -> dict[str, Parameter]:
        """The parameters that a step names. Its code can see no others."""
        text = "\n".join((step.instruction, step.code, *step.guidance))
        return {name: p for name, p in self.parameters.items() if mentions(text, name)}

    def review_of(self, step: Step) -> Review:
        return step.review or self.review


def mentions(text: str, name: str) -> bool:
    """Whether `name` stands in `text` as a word. Chinese has no spaces to go by."""
    if name.casefold() not in text.casefold():
        return False
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.ASCII | re.IGNORECASE))


def with_dates(values: Mapping[str, Value]) -> dict[str, Value | date]:
    """Parameter values as SQL takes them. A plan stores a date as ISO text."""
    typed: dict[str, Value | date] = dict(values)
    for name, value in values.items():
        if isinstance(value, str) and ISO_DAY.fullmatch(value):
            with suppress(ValueError):
                typed[name] = date.fromisoformat(value)
    return typed
