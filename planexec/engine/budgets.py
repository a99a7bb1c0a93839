"""What a run may spend before it asks."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from planexec.errors import Refused, Stopped
from planexec.settings import Settings
from planexec.store.rows import Run


@dataclass(frozen=True)
class Budget:
    setting: str
    default: float
    unit: str
    label: str


BUDGETS = {
    "tokens": Budget("BUDGET_TOKENS", 1_000_000, "tokens", "Tokens"),
    "money": Budget("BUDGET_MONEY", 5, "model charges", "Model charges, where a price is set"),
    "minutes": Budget("BUDGET_MINUTES", 120, "minutes of work", "Minutes of work"),
    "tool_calls": Budget(
        "BUDGET_TOOL_CALLS", 1000, "step executions", "Tool calls (step executions)"
    ),
    "replans": Budget("BUDGET_REPLANS", 3, "replans", "Replans"),
    "loops": Budget("MAX_LOOP_COUNT", 20, "retries and replans", "Retries and replans together"),
}
MODEL_CALL = ("tokens", "money", "minutes")
EXECUTION = ("tool_calls", "minutes")
REPLAN = ("replans", "loops", *MODEL_CALL)


class OverBudget(Stopped):
    def __init__(self, name: str) -> None:
        self.name = name


def starting_budget(settings: Settings, chosen: Mapping[str, float]) -> dict[str, float]:
    for name, limit in chosen.items():
        if name not in BUDGETS or not 0 <= limit < float("inf"):
            raise Refused(f"A budget is one of {', '.join(BUDGETS)}, with a limit of 0 or more.")
    return {
        name: chosen.get(name, settings.number(budget.setting, budget.default))
        for name, budget in BUDGETS.items()
    }


def seconds_worked(run: Run) -> float:
    """Time spent working, not waiting for people."""
    return run.seconds + (time.time() - run.working_since if run.working_since else 0)


def spent(run: Run) -> dict[str, float]:
    return {
        "tokens": run.tokens,
        "money": run.cost or 0,
        "minutes": seconds_worked(run) / 60,
        "tool_calls": run.executions,
        "replans": run.replans,
        "loops": run.retries + run.replans,
    }


def reached(run: Run, names: Iterable[str]) -> str | None:
    used = spent(run)
    return next((name for name in names if used[name] >= run.budget[name]), None)


def extended(run: Run, name: str) -> float:
    """The limit after an extension: as much again."""
    return float(max(spent(run)[name], run.budget[name]) * 2 or 1)


def amount(name: str, value: float) -> str:
    number = f"{value:,.4f}".rstrip("0").rstrip(".")
    return f"{BUDGETS[name].unit}: {number}"
