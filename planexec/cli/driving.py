"""The commands that move a run. Each returns when the run can go no further."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planexec.cli.options import (
    FILE,
    input_option,
    json_option,
    note_option,
    pairs,
    run_argument,
    yes_option,
)
from planexec.cli.person import person
from planexec.cli.starting import run
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.plan.model import Plan
    from planexec.runs import Person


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

    picked = pairs(together, "--with")
    return act_on(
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
        plan = runs.load_plan(who, plan_file, pairs(inputs, "--input"), current)
        plan = carry_decisions(current, plan) if current else plan
        print_preview(runs.preview(who, run_id, plan), as_json and dry_run, err=not dry_run)
        if base is not None:
            return plan, base
        return plan, runs.base_of(who, run_id, plan_file) or progress.run.revision

    if dry_run:
        revised(person())
        return 0
    return act_on(run_id, lambda who: runs.edit(who, run_id, *revised(who)), yes, as_json)


@click.command()
@run_argument
@click.argument("words")
@yes_option
@json_option
def change(run_id: str, words: str, yes: bool, as_json: bool) -> int:
    """Ask for a change in WORDS. The model's edits come back as a diff to approve."""
    from planexec import runs

    return act_on(run_id, lambda who: runs.ask_for_change(who, run_id, words), yes, as_json)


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

    return act_on(run_id, act, False, as_json)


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

    return act_on(run_id, act, False, as_json)


@click.command()
@run_argument
@yes_option
@json_option
def resume(run_id: str, yes: bool, as_json: bool) -> int:
    """Go on after a pause, a crash or an outage."""
    from planexec import runs

    return act_on(run_id, lambda who: runs.resume(who, run_id), yes, as_json)


@click.command()
@run_argument
@json_option
def pause(run_id: str, as_json: bool) -> int:
    """Let what is under way finish, and start nothing new."""
    from planexec import runs

    return act_on(run_id, lambda who: runs.pause(who, run_id), False, as_json)


@click.command()
@run_argument
@note_option
@json_option
def cancel(run_id: str, note: str, as_json: bool) -> int:
    """Stop at once. Results so far are kept."""
    from planexec import runs

    return act_on(run_id, lambda who: runs.cancel(who, run_id, note), False, as_json)


def act_on(run_id: str, action: "Callable[[Person], None]", yes: bool, as_json: bool) -> int:
    from planexec import runs
    from planexec.cli.following import follow

    who = person()
    seen = runs.view(who, run_id).run.events
    action(who)
    return follow(who, run_id, seen, yes, as_json)


COMMANDS = (run, answer, edit, change, undo, step, resume, pause, cancel)
