"""Prompts are files in `prompts/`. A variable that one names and is not given is an error."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

from planexec.llm.calls import Call, Message, Role
from planexec.llm.client import Client
from planexec.plan.model import Parameter, Step

T = TypeVar("T", bound=BaseModel)

_PROMPTS = Environment(
    loader=PackageLoader("planexec.llm", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_WITH_EXAMPLE = {
    name.partition(".")[0] for name in _PROMPTS.list_templates() if ".example." in name
}


@dataclass(frozen=True)
class StepBrief:
    """All that a model is told in order to do or judge one step."""

    task: str
    clarifications: Sequence[Sequence[str]]
    step: Step
    only_step: bool
    parameters: Mapping[str, Parameter]
    tables: str
    strict: bool
    notes: Sequence[str] = ()
    facts: bool = False
    """Some of `tables` are quoted facts."""
    tools: Sequence[str] = ()

    @property
    def background(self) -> str:
        """The task, unless the step is the task, or a person's own instruction outranks it."""
        return "" if self.step.edited or self.step.instruction.startswith(self.task) else self.task

    @property
    def open_to_doubt(self) -> bool:
        """An instruction that a person wrote or added to is not the judge's to doubt."""
        return bool(self.background) and not self.step.guidance


def rendered(file: str, **variables: object) -> str:
    return _PROMPTS.get_template(f"{file}.md").render(variables).strip()


def prompt(name: str, **variables: object) -> list[Message]:
    """`NAME.example.md`, if there is one, holds a request and a reply with `===` between them.

    A small model follows an earlier turn far better than a rule.
    """
    example = rendered(f"{name}.example", **variables) if name in _WITH_EXAMPLE else ""
    said = (*filter(None, example.split("\n===\n")), rendered(name, **variables))
    turns = (("system", rendered("system")), *zip(cycle(("user", "assistant")), said))
    return [{"role": role, "content": text} for role, text in turns]


def unfenced(reply: str, languages: Sequence[str]) -> str | None:
    """The first code block of a reply in one of these languages, or else in none."""
    blocks = re.findall(r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)\n?[ \t]*```", reply, re.S | re.M)
    for wanted in (languages, [""]):
        for language, text in blocks:
            if language.lower() in wanted:
                return str(text)
    return None


class Model:
    """A client bound to one piece of work: its calls are recorded, and end if it is stopped."""

    def __init__(self, client: Client, record: Callable[[Call], None], stop: threading.Event):
        self.name = ""
        """The model that was asked last."""
        self._client, self._record, self._stop = client, record, stop

    def text(self, role: Role, messages: list[Message], max_tokens: int, **options: Any) -> str:
        return self._client.text(
            role, messages, record=self._note, stop=self._stop, max_tokens=max_tokens, **options
        )

    def structured(
        self, role: Role, messages: list[Message], schema: type[T], max_tokens: int, **options: Any
    ) -> T:
        return self._client.structured(
            role,
            messages,
            schema,
            record=self._note,
            stop=self._stop,
            max_tokens=max_tokens,
            **options,
        )

    def _note(self, call: Call) -> None:
        self.name = call.model
        self._record(call)
