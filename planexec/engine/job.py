"""What a graph's nodes work with. It is passed at each start and never stored."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from planexec.engine import budgets, records
from planexec.engine.docket import Docket
from planexec.engine.progress import Progress, StepProgress, measure
from planexec.engine.usage import record_call
from planexec.errors import Stopped
from planexec.llm import Call, Client
from planexec.llm.prompt import Model
from planexec.plan.model import Plan, Value
from planexec.sandbox import Sandbox
from planexec.settings import Settings
from planexec.store import Ledger, Store
from planexec.store.rows import Run


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    sandbox: Sandbox
    client: Client
    saver: BaseCheckpointSaver[str]


@dataclass(kw_only=True)
class Job:
    services: Services
    run_id: str
    basis: str = ""
    """The work is called off once this no longer stands."""
    stop: threading.Event = field(default_factory=threading.Event)
    bell: threading.Event = field(default_factory=threading.Event)
    """Rung when something has happened that may let other work start, or end it."""
    written: dict[str, Any] = field(default_factory=dict)
    """By wording: a report drafted ahead of the last verdicts, or the error that prevented it."""
    drafting: Callable[[], Collection[str]] = tuple
    """The threads of the steps whose code is being drafted now."""

    @property
    def store(self) -> Store:
        return self.services.store

    def progress(self, earlier: Progress | None = None) -> Progress:
        with self.store.read(self.run_id) as ledger:
            return measure(ledger, earlier=earlier)

    @contextmanager
    def about(self, basis: str) -> Iterator[None]:
        """Tie a stretch of the work to a basis."""
        self.basis = basis
        try:
            yield
        finally:
            self.basis = ""

    def guard(self, run: Run, spending: Iterable[str]) -> None:
        """Raise `Stopped` unless the run may go on and spend from these budgets."""
        if self.stop.is_set() or run.paused or run.cancelled:
            raise Stopped
        if name := budgets.reached(run, spending):
            raise budgets.OverBudget(name)

    def ask_leave(self, spending: Iterable[str]) -> None:
        """`guard`, with the run as it is now."""
        with self.store.read(self.run_id) as ledger:
            self.guard(ledger.run, spending)

    def model(self, step: str | None = None, shares: Mapping[str, float] | None = None) -> Model:
        """The model, with every call put on the record."""

        def record(call: Call) -> None:
            with self.store.write(self.run_id) as ledger:
                record_call(ledger, call, step, shares)

        return Model(self.services.client, record, self.stop)


@dataclass(kw_only=True)
class StepJob(Job):
    seen: Progress
    now: StepProgress
    docket: Docket = field(default_factory=Docket)

    @property
    def plan(self) -> Plan:
        return self.seen.plan

    @property
    def tables(self) -> dict[str, Path]:
        artifacts = self.store.artifacts
        return {name: artifacts.table(content) for name, content in self.now.needs.items()}

    @property
    def parameters(self) -> dict[str, Value]:
        named = self.plan.parameters_of(self.now.step)
        return {name: value for name, value in self.plan.values.items() if name in named}

    def announce(self, ledger: Ledger, activity: str, spending: Iterable[str]) -> None:
        """Show what the step is about to do, if it may."""
        self.guard(ledger.run, spending)
        records.track(ledger, self.now).activity = activity

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """A transaction in which `seen` and `now` are up to date with what people have done.

        Raises `Stopped` if they have made this work pointless.
        """
        with self.store.write(self.run_id) as ledger:
            if ledger.run.wakes != self.seen.run.wakes:
                progress = measure(ledger)
                if self.basis not in progress.standing:
                    raise Stopped
                self.seen, self.now = progress, progress.steps[self.now.step.id]
            yield ledger


@dataclass(kw_only=True)
class ChangeJob(Job):
    change_id: str
