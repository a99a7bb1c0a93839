"""The command that starts a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planexec.cli.options import (
    FILE,
    input_option,
    json_option,
    pairs,
    set_option,
    yes_option,
)
from planexec.cli.person import person
from planexec.cli.terminal import safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.plan.model import Depth, Review


@click.command()
@click.argument("task", required=False)
@click.option("-f", "--file", "files", type=FILE, multiple=True, help="A file for the task.")
@click.option("--stack", is_flag=True, help="Read the files as one table.")
@click.option("--depth", type=click.Choice(["reply", "quick", "plan"]), help="How far to go.")
@click.option("--playbook", default="", metavar="NAME", help="Plan the task by this playbook.")
@click.option("--plan", "plan_file", type=FILE, help="Run a plan file or recipe instead of a task.")
@click.option("--recipe", metavar="NAME", help="Run a saved recipe.")
@click.option(
    "--example", metavar="NAME", help="Run a bundled example, such as regions or portfolio."
)
@input_option
@set_option
@click.option(
    "--map",
    "mapping",
    multiple=True,
    metavar="COLUMN=OTHER",
    help="For a recipe: the file's column to take for one that it expects.",
)
@click.option(
    "--sheet", "sheets", multiple=True, metavar="NAME=SHEET", help="For a recipe: an input's sheet."
)
@click.option("--allow-model", is_flag=True, help="Let a recipe use the model for its prose.")
@click.option("--review", type=click.Choice(["failures", "results", "code"]), help="When to ask.")
@click.option("--strict/--no-strict", default=None, help="Show a model names and types only.")
@click.option(
    "--budget", "budgets", multiple=True, metavar="NAME=LIMIT", help="Such as tokens=9000."
)
@yes_option
@json_option
def run(
    task: str | None,
    files: Sequence[Path],
    stack: bool,
    depth: "Depth | None",
    playbook: str,
    plan_file: Path | None,
    recipe: str | None,
    example: str | None,
    inputs: Sequence[str],
    values: Sequence[str],
    mapping: Sequence[str],
    sheets: Sequence[str],
    allow_model: bool,
    review: "Review | None",
    strict: bool | None,
    budgets: Sequence[str],
    yes: bool,
    as_json: bool,
) -> int:
    """Plan and run TASK, or run a plan file or recipe."""
    from planexec import runs
    from planexec.cli import recipe_start
    from planexec.cli.following import follow
    from planexec.plan.file import parse_plan
    from planexec.plan.reading import Reading
    from planexec.plan.values import with_values
    from planexec.runs import bundled, recipes

    if sum(given is not None for given in (task, plan_file, recipe, example)) != 1:
        raise Refused('Give a task, as in `planexec run "TASK" -f sales.csv`, or --plan FILE.')
    if (files and task is None) or (inputs and task is not None):
        raise Refused("Files go with a task as -f FILE, and with a plan file as --input NAME=FILE.")
    if (depth or playbook) and task is None:
        raise Refused("--depth and --playbook go with a task. A plan file is run as it is.")
    if values and task is not None:
        raise Refused("--set goes with a plan file. Give a task's values in its words.")
    limits = {name: click.FLOAT(limit) for name, limit in pairs(budgets, "--budget").items()}
    who, path = person(), plan_file
    if example is not None:
        # --input and --set are for plan files, so they ask for the example's.
        found = bundled.example(who, example, as_plan=bool(inputs or values))
        if isinstance(found, Path):
            path = found
        else:
            task, files, playbook = found.text, found.files, found.playbook
    strict = runs.strict_by_default(who) if strict is None else strict
    options = runs.Options(review, strict, limits, depth, playbook)
    plan = parse_plan(recipes.read_file(who, path)) if path else None
    if recipe is not None:
        plan = parse_plan(recipes.find(who, recipe).text)
    instead, typed = pairs(inputs, "--input"), pairs(values, "--set")
    if plan and plan.recipe:
        wishes = recipe_start.Wishes(
            instead, typed, pairs(mapping, "--map"), pairs(sheets, "--sheet"), allow_model
        )
        run_id = recipe_start.start(who, plan, path and path.parent, wishes, options)
        return follow(who, run_id, 0, yes, as_json)
    if mapping or sheets:
        raise Refused(
            "--map and --sheet go with a recipe. `planexec export RUN --to x.yaml` makes one."
        )
    if path:
        run_id = runs.start_plan(
            who, with_values(runs.load_plan(who, path, instead), typed), options
        )
    else:
        stored = [runs.add_path(who, path) for path in files]
        tables = (
            runs.one_table(who, stored, Reading())
            if stack and stored
            else runs.tables_in(who, stored)
        )
        run_id = runs.start_task(who, task or "", tables, options)
    click.echo(safe(runs.disclosure(who, strict)), err=True)
    return follow(who, run_id, 0, yes, as_json)
