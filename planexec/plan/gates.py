"""What a gate shows, and what a person can say to it."""

from typing import Literal

from planexec.plan.diff import Difference
from planexec.plan.model import Frozen

GateKind = Literal["plan", "clarify", "failed_check", "result", "action", "budget", "error"]
Action = Literal[
    "approve", "reject", "retry", "accept", "skip", "stop", "extend", "finish", "other"
]

WITHDRAWN = "withdrawn"
"""The choice that a thread is resumed with when an edit has replaced its gate."""


class Topic(Frozen):
    """What picking an option settles."""

    kind: Literal["reading", "parameter", "ask", "column", "guidance", "task"]
    name: str = ""
    doubt: str = ""


class Choice(Frozen):
    """A question with options."""

    id: str = ""
    text: str
    options: tuple[str, ...]
    labels: tuple[str, ...] = ()
    topic: Topic

    def label(self, option: str) -> str:
        return self.labels[self.options.index(option)] if self.labels else option


class Question(Frozen):
    """Everything that a gate shows. It is kept with the answer."""

    kind: GateKind
    basis: str
    """The state of the run that this is about. The gate stands only while that state does."""
    text: str
    actions: tuple[Action, ...]
    step: str | None = None
    evidence: tuple[str, ...] = ()
    choice: Choice | None = None
    together: tuple[Choice, ...] = ()
    """Questions that can be settled along with approving a plan."""
    differences: tuple[Difference, ...] = ()
    code: str = ""
    result: str | None = None
    revision: int | None = None
    change: str | None = None
    budget: str | None = None
    outage: bool = False
    """No model answered; trying again needs no decision."""
    weakens: bool = False
    """`--yes` cannot pass it: the proposal drops a step or a check, overrides a person, or sends a
    query that was written in sight of private data."""


class Answer(Frozen):
    choice: str
    note: str = ""
    picked: bool = False
    """`choice` is one of the question's options rather than an action."""

    @property
    def words(self) -> str:
        """What the person said, if they picked an option or wrote their own."""
        if self.picked:
            return f"{self.choice} ({self.note})" if self.note else self.choice
        return self.note if self.choice == "other" else ""

    def why_skipped(self, actor: str) -> str:
        """What is stored on each step that this answer skips. Verifying compares the words."""
        said = {
            "skip": f"{actor} skipped it. {self.note}".strip(),
            "finish": f"{actor} finished the run before it.",
        }
        return "" if self.picked else said.get(self.choice, "")
