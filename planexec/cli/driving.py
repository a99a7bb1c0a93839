"""The commands that move a run. Each returns when the run can go no further."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planexec.cli.person import json_option, person
from planexec.cli.terminal import safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.plan.model import Plan, Review
    from planexec.runs import Person

FILE = click.Path(path_type=Path)
run_argument = click.argument("run_id", metavar="RUN")
yes_option = click.option("--yes", is_flag=True, help="Approve plans, and nothing else.")
note_option = click.option("--note", default="", help="A reason, guidance, or your own answer.")
input_option = click.option(
    "--input", "inputs", multiple=True, metavar="NAME=FILE", help="Another file for an input."
)


@click.command()
@click.argument("task", required=False)
@click.option("-f", "--file", "files", type=FILE, multiple=True, help="A file for the task.")
@click.option("--stack", is_flag=True, help="Read the files as one table.")
@click.option("--plan", "plan_file", type=FILE, help="Run a plan file instead of a task.")
@click.option("--example", type=click.Choice(["regions", "growth"]), help="Run a bundled plan.")
@input_option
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
    plan_file: Path | None,
    example: str | None,
    inputs: Sequence[str],
    review: "Review | None",
    strict: bool | None,
    budgets: Sequence[str],
    yes: bool,
    as_json: bool,
) -> int:
    """Plan and run TASK, or run a plan file."""
    from planexec import runs
    from planexec.cli.following import follow
    from planexec.plan.reading import Reading
    from planexec.runs.bundled import EXAMPLES

    if sum(given is not None for given in (task, plan_file, example)) != 1:
        raise Refused('Give a task, as in `planexec run "TASK" -f sales.csv`, or --plan FILE.')
    if (files and task is None) or (inputs and task is not None):
        raise Refused("Files go with a task as -f FILE, and with a plan file as --input NAME=FILE.")
    limits = {name: click.FLOAT(limit) for name, limit in _pairs(budgets, "--budget").items()}
    who = person()
    strict = runs.strict_by_default(who) if strict is None else strict
    options = runs.Options(review, strict, limits)
    if task is None:
        plan = runs.load_plan(who, plan_file or EXAMPLES[example or ""], _pairs(inputs, "--input"))
        run_id = runs.start_plan(who, plan, options)
    else:
        stored = [runs.add_path(who, path) for path in files]
        tables = (
            runs.one_table(who, stored, Reading())
            if stack and stored
            else runs.tables_in(who, stored)
        )
        run_id = runs.start_task(who, task, tables, options)
    click.echo(safe(runs.disclosure(who, strict)), err=True)
    return follow(who, run_id, 0, yes, as_json)


@click.command()
@run_argument
@click.argument("gate")
@click.argument("choice")
@note_option
@click.option(
    "--with",
    "together",
    multiple=True,
    metavar="ID=OPTION",
    help="Answer a question that comes with a plan.",
)
@yes_option
@json_option
def answer(
    run_id: str,
    gate: str,
    choice: str,
    note: str,
    together: Sequence[str],
    yes: bool,
    as_json: bool,
) -> int:
    """Answer a gate and go on.

    CHOICE is approve, reject, retry, accept, skip, stop, or one of the gate's options.
    """
    from planexec import runs

    picked = _pairs(together, "--with")
    return _act(
        run_id, lambda who: runs.answer(who, run_id, gate, choice, note, picked), yes, as_json
    )


@click.command()
@run_argument
@click.option("--plan", "plan_file", type=FILE, required=True, help="The revised plan file.")
@input_option
@click.option(
    "--from-revision", "base", type=int, help="Refuse if the plan has moved on from this."
)
@click.option("--dry-run", is_flag=True, help="Only show what would change and run again.")
@yes_option
@json_option
def edit(
    run_id: str,
    plan_file: Path,
    inputs: Sequence[str],
    base: int | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> int:
    """Revise the plan and go on. `show RUN --plan` prints a file to start from."""
    from planexec import runs
    from planexec.cli.output import print_preview
    from planexec.plan.edits import carry_decisions

    def revised(who: "Person") -> "tuple[Plan, int]":
        progress = runs.view(who, run_id).progress
        current = progress.revision.plan if progress.revision else None
        plan = runs.load_plan(who, plan_file, _pairs(inputs, "--input"), current)
        plan = carry_decisions(current, plan) if current else plan
        print_preview(runs.preview(who, run_id, plan), as_json and dry_run, err=not dry_run)
        return plan, runs.base_of(
            who, run_id, plan_file
        ) or progress.run.revision if base is None else base

    if dry_run:
        revised(person())
        return 0
    return _act(run_id, lambda who: runs.edit(who, run_id, *revised(who)), yes, as_json)


@click.command()
@run_argument
@click.argument("words")
@yes_option
@json_option
def change(run_id: str, words: str, yes: bool, as_json: bool) -> int:
    """Ask for a change in WORDS. The model's edits come back as a diff to approve."""
    from planexec import runs

    return _act(run_id, lambda who: runs.ask_for_change(who, run_id, words), yes, as_json)


@click.command()
@run_argument
@json_option
def undo(run_id: str, as_json: bool) -> int:
    """Take back the last edit. Earlier results return at no cost."""
    from planexec import runs
    from planexec.cli.output import print_preview

    def act(who: "Person") -> None:
        base = runs.view(who, run_id).run.revision
        print_preview(runs.preview(who, run_id, runs.undo_target(who, run_id)), False, err=True)
        runs.undo(who, run_id, base)

    return _act(run_id, act, False, as_json)


@click.command()
@run_argument
@click.argument("step")
@click.argument("choice", type=click.Choice(["approve", "reject", "again"]))
@note_option
@json_option
def step(run_id: str, step: str, choice: str, note: str, as_json: bool) -> int:
    """Approve or reject a finished STEP's result, or run it again."""
    from planexec import runs

    def act(who: "Person") -> None:
        if choice == "again":
            runs.run_again(who, run_id, step)
        elif result := runs.view(who, run_id).progress.results.get(step):
            runs.review_result(who, run_id, result.id, choice == "approve", note)
        else:
            raise Refused(f"There is no finished step {step!r}. `planexec show` lists the steps.")

    return _act(run_id, act, False, as_json)


@click.command()
@run_argument
@yes_option
@json_option
def resume(run_id: str, yes: bool, as_json: bool) -> int:
    """Go on after a pause, a crash or an outage."""
    from planexec import runs

    return _act(run_id, lambda who: runs.resume(who, run_id), yes, as_json)


@click.command()
@run_argument
@json_option
def pause(run_id: str, as_json: bool) -> int:
    """Let what is under way finish, and start nothing new."""
    from planexec import runs

    return _act(run_id, lambda who: runs.pause(who, run_id), False, as_json)


@click.command()
@run_argument
@note_option
@json_option
def cancel(run_id: str, note: str, as_json: bool) -> int:
    """Stop at once. Results so far are kept."""
    from planexec import runs

    return _act(run_id, lambda who: runs.cancel(who, run_id, note), False, as_json)


def _act(run_id: str, action: "Callable[[Person], None]", yes: bool, as_json: bool) -> int:
    from planexec import runs
    from planexec.cli.following import follow

    who = person()
    seen = runs.view(who, run_id).run.events
    action(who)
    return follow(who, run_id, seen, yes, as_json)


def _pairs(given: Sequence[str], option: str) -> dict[str, str]:
    if wrong := [pair for pair in given if "=" not in pair]:
        raise Refused(f"{option} takes NAME=VALUE, not {wrong[0]!r}.")
    return {name: value for name, _, value in (pair.partition("=") for pair in given)}


COMMANDS = (run, answer, edit, change, undo, step, resume, pause, cancel)
