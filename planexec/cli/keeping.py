"""Deleting runs and backing up a home."""

import json
import sys
from pathlib import Path

import click

from planexec.cli.options import FILE, json_option, run_argument
from planexec.cli.person import person
from planexec.cli.terminal import safe
from planexec.errors import Refused


@click.command()
@run_argument
@click.option("--reason", default="", help="Kept in the note that takes the run's place.")
@click.option("--yes", is_flag=True, help="Do not ask, even at a terminal.")
@json_option
def delete(run_id: str, reason: str, yes: bool, as_json: bool) -> None:
    """Delete a run, with the files that only it uses.

    A note of who deleted it, and when, is kept. A run that is under way is stopped first.
    """
    from planexec import runs
    from planexec.cli.looking import print_deletion
    from planexec.runs import deleting, finding

    who = person()
    if not yes and sys.stdin.isatty() and not finding.deletion_of(who, run_id):
        run = runs.view(who, run_id).run
        if not click.confirm(safe(f"Delete “{run.goal or run.task}” for good?"), err=True):
            raise Refused("Nothing was deleted.")
    print_deletion(deleting.delete(who, run_id, reason), as_json)


@click.command()
@click.argument("to", type=FILE)
@click.option("--with-keys", is_flag=True, help="Include saved keys and tool servers.")
@json_option
def backup(to: Path, with_keys: bool, as_json: bool) -> None:
    """Copy all runs and files to a new folder or .zip, while planexec is in use.

    To open the copy, set PLANEXEC_HOME to that folder.
    """
    from planexec.runs.backup import back_up

    made = back_up(person(), to, with_keys)
    if as_json:
        click.echo(json.dumps({"to": str(made.path), "runs": made.runs, "left_out": made.left_out}))
        return
    opening = "set PLANEXEC_HOME to it" if made.path.is_dir() else "unzip it as a PLANEXEC_HOME"
    runs = f"{made.runs:,} run{'s' * (made.runs != 1)}"
    click.echo(safe(f"Backed up {runs} to {made.path}. To open the backup, {opening}."))
    if made.left_out:
        click.echo(safe(f"Left out, as they may hold keys: {', '.join(made.left_out)}."))


COMMANDS = (delete, backup)
