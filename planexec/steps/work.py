"""What a kind of step is, and what it is given."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from planexec.llm.prompt import Model, StepBrief
from planexec.plan.model import Step, Value
from planexec.sandbox import Outcome, Sandbox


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


@dataclass(frozen=True)
class StepKind:
    languages: tuple[str, ...]
    """What its code block may be called, the usual name first. Empty if it has no code."""
    execute: Callable[[Work], Outcome]
    """Raises `CodeError`, `Asked`, `ModelError` or `Stopped`."""
    mend: Callable[[str, Sequence[str]], str] = lambda code, needs: code
    """Puts right a model's usual slips."""
