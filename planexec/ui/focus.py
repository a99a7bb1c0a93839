"""What this browser tab is looking at in a run. It outlasts live updates."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st

from planexec.engine.progress import Progress
from planexec.plan.model import Input, Plan

Tab = Literal["Report", "Step", "Files", "Record"]


@dataclass
class Editing:
    what: Literal["step", "new step", "delete", "plan", "undo", "reading"]
    target: str
    base: int
    """The revision that the edit was started from; 0 after a conflict, until it is shown again."""
    before: Plan
    """The plan that the fields were filled from."""
    code: str
    """The code that a step's editor was filled with, which may be the model's."""
    serial: int
    """Keeps one edit's typing out of the next one's fields."""
    given: Input | None = None
    shown: Plan | None = None
    """The plan whose diff is on the page."""


@dataclass
class Focus:
    run: str
    step: str = ""
    tab: Tab | None = None
    """None until the analyst picks one; the page then follows the run."""
    gate: str = ""
    """The gate on the page. Emptied when this tab answers it."""
    gate_note: str = ""
    """What became of a gate that closed without an answer from this tab."""
    awaits_proposal: bool = False
    editing: Editing | None = None
    figure: str = ""
    paged_to: tuple[str, int] = ("", 0)
    """The step whose card the list of cards last turned to, and its number then."""
    revealed: tuple[str, int] = ("", 0)
    rights: frozenset[str] = frozenset()
    """As they were when the page was drawn, to leave out the controls that would be refused."""

    @property
    def may_change(self) -> bool:
        return "change" in self.rights

    def tab_for(self, progress: Progress) -> Tab:
        return self.tab or ("Report" if progress.complete else "Step")

    def step_in(self, progress: Progress) -> str:
        return self.step if self.step in progress.steps else next(iter(progress.steps), "")

    def select(self, step: str) -> None:
        self.step, self.tab = step, "Step"
        self.reveal("panel")

    def reveal(self, slot: str) -> None:
        self.revealed = slot, self.revealed[1] + 1


def focus_on(run_id: str) -> Focus:
    focus: Focus = st.session_state.setdefault(f"focus-{run_id}", Focus(run_id))
    return focus
