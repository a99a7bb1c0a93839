"""Recipes."""

from planexec.plan.file import dump_plan
from planexec.runs.views import view
from planexec.runs.workspace import Person


def recipe_text(who: Person, run_id: str) -> str:
    return dump_plan(view(who, run_id).progress.plan)
