"""What this browser tab is looking at in a run. It outlasts live updates."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st

from planexec.plan.model import Input, Plan

Tab = Literal["Report", "Step", "Files", "Record"]


@dataclass
class Editing:
    what: Literal["step", "new step", "delete", "plan", "undo", "reading"]
    target: str
    base: int
    """The revision that the edit was started from."""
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
    editing: Editing | None = None

    def select(self, step: str) -> None:
        self.step, self.tab = step, "Step"


def focus_on(run_id: str) -> Focus:
    focus: Focus = st.session_state.setdefault(f"focus-{run_id}", Focus(run_id))
    return focus
