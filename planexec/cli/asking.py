"""Follow-up questions, overriding triage, and what informs a plan: notes and playbooks."""

import json
from typing import TYPE_CHECKING

import click

from planexec.cli.options import json_option, run_argument, yes_option
from planexec.cli.person import person
from planexec.cli.terminal import safe

if TYPE_CHECKING:
    from planexec.plan.model import Depth

DEPTH = click.Choice(["reply", "quick", "plan"])


@click.command()
@run_argument
@click.argument("question")
@click.option("--depth", type=DEPTH, help="Left out, the model picks one.")
@yes_option
@json_option
def ask(run_id: str, question: str, depth: "Depth | None", yes: bool, as_json: bool) -> int:
    """Follow up a finished run, reusing its results and facts."""
    from planexec.cli.following import follow
    from planexec.runs import tasks

    who = person()
    return follow(who, tasks.follow_up(who, run_id, question, depth), 0, yes, as_json)


@click.command()
@run_argument
@click.option("--depth", type=DEPTH, default="plan", show_default=True)
@yes_option
@json_option
def redo(run_id: str, depth: "Depth", yes: bool, as_json: bool) -> int:
    """Start a run's task again, at the depth that you choose."""
    from planexec.cli.following import follow
    from planexec.runs import tasks

    who = person()
    return follow(who, tasks.redo(who, run_id, depth), 0, yes, as_json)


@click.command()
@click.option("--add", metavar="TEXT", help="A definition, a client's profile, a preference.")
@click.option("--delete", metavar="ID")
@json_option
def notes(add: str | None, delete: str | None, as_json: bool) -> int:
    """List, add or delete the standing notes that inform your plans."""
    from planexec.runs import notes as standing

    who = person()
    if delete is not None:
        standing.remove(who, delete)
    if add is not None:
        standing.add(who, add)
    found = {note.id: note.text for note in standing.all_of(who)}
    return _listing(found, ("id", "text"), as_json, "No notes. Add one with --add TEXT.")


@click.command()
@json_option
def playbooks(as_json: bool) -> int:
    """List the playbooks that `run --playbook` can name."""
    from planexec.runs import tasks

    found = {
        name: plan.description or plan.goal for name, plan in tasks.playbooks(person()).items()
    }
    return _listing(found, ("name", "description"), as_json, "No playbooks.")


def _listing(rows: dict[str, str], keys: tuple[str, str], as_json: bool, if_empty: str) -> int:
    if as_json:
        click.echo(json.dumps([dict(zip(keys, row, strict=True)) for row in rows.items()]))
    else:
        click.echo(safe("\n".join(f"{name}  {text}" for name, text in rows.items()) or if_empty))
    return 0


COMMANDS = [ask, redo, notes, playbooks]
