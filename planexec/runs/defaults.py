"""What new runs start with, and what this machine lets them do."""

from collections.abc import Mapping
from typing import NamedTuple

from planexec.engine.budgets import BUDGETS, starting_budget
from planexec.runs.access import require
from planexec.runs.privacy import STRICT_SETTING
from planexec.runs.workspace import Person


class Default(NamedTuple):
    label: str
    value: float
    fixed: bool
    """Set in the environment or `.env`, which outrank the page."""


def budget(who: Person) -> dict[str, Default]:
    require(who, "admin")
    settings = who.workspace.settings
    return {
        name: Default(BUDGETS[name].label, limit, BUDGETS[name].setting in settings.outside)
        for name, limit in starting_budget(settings, {}).items()
    }


def save(who: Person, limits: Mapping[str, float], strict: bool) -> None:
    require(who, "admin")
    changes = {BUDGETS[name].setting: str(limit) for name, limit in limits.items()}
    who.workspace.save_settings(changes | {STRICT_SETTING: "1" if strict else ""})


def confinement(who: Person) -> tuple[bool, str]:
    require(who, "admin")
    found = who.workspace.worker.services().sandbox.confinement()
    if found.ok:
        return True, f"Python steps run confined ({found.how}). The self-check passed."
    return False, f"Python steps are off, so plans use SQL only. {found.reason}"
