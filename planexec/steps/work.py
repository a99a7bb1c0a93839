"""What a kind of step is, and what it is given."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from planexec.llm.prompt import Model, StepBrief
from planexec.plan.model import Step, Value
from planexec.sandbox import Outcome, Sandbox
from planexec.settings import Settings
from planexec.sources.tools import Identity


@dataclass(frozen=True)
class Work:
    step: Step
    code: str
    tables: Mapping[str, Path]
    parameters: Mapping[str, Value]
    sandbox: Sandbox
    stop: threading.Event
    model: Model
    brief: Callable[[], StepBrief]
    lessons: Sequence[str]
    settings: Settings
    identity: Identity
    may_read: bool
    """There is a model, and it may be shown the passages that the step finds."""
    feeds_others: bool
    record: Callable[..., None]
    """Puts an event of this kind, with these fields, on the run's record."""


@dataclass(frozen=True)
class StepKind:
    languages: tuple[str, ...]
    """What its code block may be called, the usual name first. Empty if it has no code."""
    execute: Callable[[Work], Outcome]
    """Raises `CodeError`, `Asked`, `ModelError` or `Stopped`."""
    mend: Callable[[str, Sequence[str]], str] = lambda code, needs: code
    """Puts right a model's usual slips."""
