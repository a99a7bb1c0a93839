"""What is sent to a model, and what is kept about it."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel
from typing_extensions import TypedDict

Role = Literal["planner", "executor", "judge", "writer"]
ROLES: tuple[Role, ...] = get_args(Role)
ErrorKind = Literal["not_configured", "refused", "unavailable", "too_long", "malformed"]


class Message(TypedDict):
    role: str
    content: str


class Call(BaseModel):
    """One request that went out, whatever became of it."""

    role: Role
    model: str
    address: str
    messages: list[Message]
    reply: str = ""
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cost: float | None = None
    backup: bool = False
    estimated: bool = False
    """The provider gave no token counts, so they were worked out from the text's size."""


@dataclass(frozen=True)
class Destination:
    """Where prompts go. `local` means that they stay on this computer."""

    roles: tuple[Role, ...]
    model: str
    host: str
    local: bool
    backup: bool


class ModelError(Exception):
    """No usable answer. The message names the cause and the next step, and holds no key."""

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message
