"""The database's tables. Changing one takes a migration."""

import time
from functools import lru_cache
from typing import Any, ClassVar, Literal

from pydantic import BaseModel
from sqlalchemy import JSON, Dialect, Double, ForeignKey, Index, Text, TypeDecorator, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from planexec.plan.document import Document
from planexec.plan.gates import Answer, Question
from planexec.plan.keys import check_key
from planexec.plan.model import Plan, Review, Step
from planexec.plan.reading import Profile

RunStatus = Literal["running", "waiting", "paused", "done", "failed", "cancelled"]
ResultState = Literal["new", "checked", "accepted", "rejected"]
GateState = Literal["open", "answered", "withdrawn"]
VerdictSource = Literal["built in", "plan", "model"]
ChangeState = Literal["wanted", "open", "applied", "rejected", "empty", "loop", "dropped"]


@lru_cache(maxsize=256)
def _parse(model: type[BaseModel], text: str) -> BaseModel:
    return model.model_validate_json(text)


class AsJson(TypeDecorator[BaseModel]):
    """An immutable pydantic value, stored as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__()
        self.model = model

    def process_bind_param(self, value: BaseModel | None, dialect: Dialect) -> str | None:
        return None if value is None else value.model_dump_json()

    def process_result_value(self, value: str | None, dialect: Dialect) -> BaseModel | None:
        return None if value is None else _parse(self.model, value)


class Row(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        float: Double,
        dict[str, Any]: JSON,
        list[Any]: JSON,
        **dict.fromkeys(
            (str, Review, RunStatus, ResultState, GateState, VerdictSource, ChangeState), Text
        ),
        **{model: AsJson(model) for model in (Plan, Question, Answer, Profile, Document)},
    }


class Source(Row):
    """A table as read from files. Shared between runs, so a file is parsed once."""

    __tablename__ = "sources"
    id: Mapped[str] = mapped_column(primary_key=True)
    batch: Mapped[str | None] = mapped_column(index=True)
    """Set on the tables that one reading of a whole file found."""
    position: Mapped[int] = mapped_column(default=0)
    files: Mapped[list[Any]]
    """Pairs of file name and file hash."""
    stacked: Mapped[bool] = mapped_column(default=False)
    content: Mapped[str]
    profile: Mapped[Profile]


class Run(Row):
    __tablename__ = "runs"
    id: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[float] = mapped_column(default=time.time, index=True)
    owner: Mapped[str]
    task: Mapped[str]
    goal: Mapped[str] = mapped_column(default="")
    inputs: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """What the planner is given; once there is a plan, its own inputs count."""
    review: Mapped[Review] = mapped_column(default="failures")
    strict: Mapped[bool] = mapped_column(default=False)
    clarifications: Mapped[list[Any]] = mapped_column(default=list)
    revision: Mapped[int] = mapped_column(default=0)

    parent: Mapped[str | None]
    """The run that this one is a fork of, or follows up. It may have been deleted since."""
    follow_up: Mapped[bool] = mapped_column(default=False, server_default=false())
    depth: Mapped[str] = mapped_column(default="plan", server_default="plan")
    """`reply`, `quick` or `plan`; empty until triage has picked one."""
    playbook: Mapped[str] = mapped_column(default="", server_default="")
    notes: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    """The owner's standing notes, as they were at the start."""
    reply: Mapped[Document | None]
    """A direct reply, which takes the place of a plan."""
    report_wishes: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    """What people have asked of the report's wording, oldest first."""

    status: Mapped[RunStatus] = mapped_column(default="running", index=True)
    """`running` also means that a worker should take the run if none has."""
    paused: Mapped[bool] = mapped_column(default=False)
    cancelled: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str] = mapped_column(default="")
    wakes: Mapped[int] = mapped_column(default=0)
    woken_at: Mapped[float] = mapped_column(default=time.time)
    version: Mapped[int] = mapped_column(default=0)
    """Rises with every write, so a page can tell cheaply whether to redraw."""
    events: Mapped[int] = mapped_column(default=0)
    head: Mapped[str] = mapped_column(default="")

    budget: Mapped[dict[str, Any]] = mapped_column(default=dict)
    calls: Mapped[int] = mapped_column(default=0)
    tokens: Mapped[int] = mapped_column(default=0)
    cost: Mapped[float | None]
    executions: Mapped[int] = mapped_column(default=0)
    retries: Mapped[int] = mapped_column(default=0)
    replans: Mapped[int] = mapped_column(default=0)
    seconds: Mapped[float] = mapped_column(default=0.0)
    working_since: Mapped[float | None]

    draft: Mapped[Document | None]
    plain_report: Mapped[str] = mapped_column(default="")
    """The report wording for which a person chose to go without a model."""
    report: Mapped[str | None]
    previous_report: Mapped[str | None]


class Note(Row):
    """Something that a person wants every plan of theirs to take into account."""

    __tablename__ = "notes"
    id: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str] = mapped_column(index=True)
    at: Mapped[float] = mapped_column(default=time.time)
    text: Mapped[str]
    remembered: Mapped[bool] = mapped_column(default=False)
    """It is an answer that the person gave to a planner's question."""


class OfRun(Row):
    __abstract__ = True
    run: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True, sort_order=-1)
    at: Mapped[float] = mapped_column(default=time.time)


class Event(OfRun):
    __tablename__ = "events"
    number: Mapped[int] = mapped_column(primary_key=True)
    actor: Mapped[str]
    kind: Mapped[str]
    step: Mapped[str | None]
    data: Mapped[dict[str, Any]]
    previous: Mapped[str]
    hash: Mapped[str]


class Usage(OfRun):
    """One model call's share of the bill. Its prompt and reply are in the event."""

    __tablename__ = "usage"
    event: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[str | None]
    tokens: Mapped[int]
    cost: Mapped[float | None]
    seconds: Mapped[float]


class Revision(OfRun):
    __tablename__ = "revisions"
    number: Mapped[int] = mapped_column(primary_key=True)
    plan: Mapped[Plan]
    author: Mapped[str]
    reason: Mapped[str]
    parent: Mapped[int | None]
    """Where undo leads."""
    approved_by: Mapped[str | None]


class Gate(OfRun):
    __tablename__ = "gates"
    __table_args__ = (Index("ix_gates_state", "state", "at"),)
    id: Mapped[str] = mapped_column(primary_key=True)
    thread: Mapped[str]
    question: Mapped[Question]
    state: Mapped[GateState] = mapped_column(default="open")
    answer: Mapped[Answer | None]
    closed_by: Mapped[str | None]
    closed_at: Mapped[float | None]


class Track(OfRun):
    """Where the work on one step key stands."""

    __tablename__ = "tracks"
    step: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    generation: Mapped[int] = mapped_column(default=0)
    activity: Mapped[str] = mapped_column(default="")
    skipped: Mapped[str] = mapped_column(default="")
    """Who skipped it and why."""
    draft: Mapped[str] = mapped_column(default="", server_default="")
    """Code that a model wrote while the plan was being read."""


class Attempt(OfRun):
    """One start of a step's code."""

    __tablename__ = "attempts"
    number: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[str]
    key: Mapped[str]
    revision: Mapped[int]
    kind: Mapped[str]
    code: Mapped[str]
    by_model: Mapped[bool]
    ended_at: Mapped[float | None]
    error: Mapped[str] = mapped_column(default="")
    result: Mapped[str | None]


class Result(OfRun):
    __tablename__ = "results"
    id: Mapped[str] = mapped_column(primary_key=True)
    attempt: Mapped[int]
    step: Mapped[str]
    key: Mapped[str]
    generation: Mapped[int]
    code: Mapped[str]
    by_model: Mapped[bool]
    """Written by a model after the plan was approved."""
    needs: Mapped[dict[str, Any]]
    content: Mapped[str]
    row_count: Mapped[int]
    printed: Mapped[str]
    trace: Mapped[dict[str, Any]]
    state: Mapped[ResultState] = mapped_column(default="new")
    decided_by: Mapped[str | None]
    """The person who accepted or rejected it, if one did."""
    reason: Mapped[str] = mapped_column(default="")


class Verdict(OfRun):
    __tablename__ = "verdicts"
    result: Mapped[str] = mapped_column(primary_key=True)
    check: Mapped[str] = mapped_column(primary_key=True)
    source: Mapped[VerdictSource]
    label: Mapped[str]
    passed: Mapped[bool]
    evidence: Mapped[str]
    safe_evidence: Mapped[str]
    """The evidence without data values, for strict mode."""
    overridden_by: Mapped[str | None]
    reason: Mapped[str] = mapped_column(default="")

    @property
    def holds(self) -> bool:
        return self.passed or self.overridden_by is not None

    def applies(self, plan: Plan, step: Step) -> bool:
        """False once an edit has changed or removed the plan's check that it is about."""
        return self.source != "plan" or self.check in (check_key(plan, c) for c in step.checks)


class Change(OfRun):
    """A wish for the model to propose edits: a person's words, or a replan."""

    __tablename__ = "changes"
    id: Mapped[str] = mapped_column(primary_key=True)
    asked_by: Mapped[str | None]
    text: Mapped[str]
    trigger: Mapped[str | None]
    """For a replan, the state of the run that called for it."""
    state: Mapped[ChangeState] = mapped_column(default="wanted")
    proposal: Mapped[Plan | None]
    reason: Mapped[str] = mapped_column(default="")
    feedback: Mapped[str] = mapped_column(default="")


class Report(OfRun):
    __tablename__ = "reports"
    key: Mapped[str] = mapped_column(primary_key=True)
    wording: Mapped[str]
    """Reports that share this can share a model's text and verdicts."""
    revision: Mapped[int]
    template: Mapped[str]
    by_model: Mapped[bool]
    document: Mapped[Document] = mapped_column(deferred=True)
    results: Mapped[dict[str, Any]]
    """Step id to result id."""
    criteria: Mapped[list[Any]]
    """For each success criterion: text, met (true, false or null) and reason."""
    caveat: Mapped[str] = mapped_column(default="")
