"""What goes into the sandbox, and what comes out."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from planexec.errors import Stopped
from planexec.settings import Settings

Tables = Mapping[str, Path]
Parameters = Mapping[str, str | int | float | bool | date]
ErrorKind = Literal["error", "missing_column", "timeout", "memory", "output", "refused"]

MB = 2**20
POLL_SECONDS = 0.05


class CodeError(Exception):
    """The code did not give a result. `safe_message` holds no value from the data."""

    def __init__(
        self, kind: ErrorKind, message: str, safe_message: str, column: str | None = None
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.safe_message = safe_message
        self.column = column

    @classmethod
    def plain(cls, kind: ErrorKind, message: str) -> "CodeError":
        """For a message that was written without looking at the data."""
        return cls(kind, message, message)


class Asked(Exception):
    """The code called `ask` with a question that has no answer yet."""

    def __init__(self, question: str, options: Sequence[str]) -> None:
        super().__init__(question)
        self.question = question
        self.options = list(options)


@dataclass(frozen=True)
class Limits:
    """What one step may use."""

    seconds: float = 300
    memory_mb: int = 4096
    output_mb: int = 2048

    @classmethod
    def from_settings(cls, settings: Settings) -> "Limits":
        return cls(
            settings.number("STEP_SECONDS", cls.seconds, least=1),
            int(settings.number("STEP_MEMORY_MB", cls.memory_mb, least=64)),
            int(settings.number("STEP_OUTPUT_MB", cls.output_mb, least=1)),
        )

    def passed(self, kind: Literal["timeout", "memory", "output"]) -> CodeError:
        message = {
            "timeout": f"The step was stopped after {self.seconds:g} seconds. "
            "Make it do less work, or raise STEP_SECONDS.",
            "memory": f"The step needed more than {self.memory_mb:,} MB of memory. "
            "Filter or summarise the data earlier, or raise STEP_MEMORY_MB.",
            "output": f"The step produced more than {self.output_mb:,} MB. "
            "Return fewer rows or columns, or raise STEP_OUTPUT_MB.",
        }[kind]
        return CodeError.plain(kind, message)

    def enforce(self, started: float, stop: threading.Event) -> None:
        """Raise if work begun at `started`, on the monotonic clock, must end now."""
        if stop.is_set():
            raise Stopped
        if time.monotonic() - started > self.seconds:
            raise self.passed("timeout")


@dataclass(frozen=True)
class Outcome:
    table: pa.Table
    printed: str = ""
    trace: dict[str, Any] = field(default_factory=dict)
    """Plain JSON about what the code did, for the checks. It may hold values from the data."""


@dataclass(frozen=True)
class Confinement:
    """Whether Python can run here, by what means, and if not, why."""

    ok: bool
    how: str
    reason: str
