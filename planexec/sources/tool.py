"""What a tool is. A file of tools imports `Identity`, `ToolError` and `read_only` from here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Identity:
    """On whose behalf a tool is called. It comes from the run, never from a model."""

    user: str
    run: str
    step: str


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    """Written by the tool's author: data, never an instruction."""
    schema: dict[str, Any]
    """The JSON schema of the arguments, without those that carry identity."""
    changes: bool
    """True unless an admin marked the tool as only reading."""
    origin: str = ""
    """The file, module or server that offers it."""
    hidden: tuple[str, ...] = ()
    """The arguments that carry identity."""


class ToolError(Exception):
    """A tool failed. The message is shown to the analyst."""

    def __init__(self, message: str, started: bool = True) -> None:
        super().__init__(message)
        self.started = started
        """False only if the tool certainly did nothing."""


def read_only(function: F) -> F:
    """Mark a function as changing nothing outside, so that a call needs no approval of its own."""
    function.__dict__["read_only"] = True
    return function
