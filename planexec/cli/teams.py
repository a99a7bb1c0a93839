"""Workers, and moving a home to a server."""

import json
import signal
import threading
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

from planexec.cli.options import FILE, json_option
from planexec.cli.person import person
from planexec.cli.terminal import safe
from planexec.errors import Refused

MOVE_NOTES = {
    "there_already": "On the server already",
    "deleted_there": "Left out, because they were deleted on the server",
    "changed_since": "Changed here since they were moved; the server keeps its own copy",
    "altered": "Moved, but their record was altered before the move",
}


@click.command()
@click.option(
    "--runs", "limit", type=click.IntRange(1, 1000), help="Runs at a time.  [default: 32]"
)
@click.option("--health", metavar="[HOST:]PORT", help="Answer /health here; HOST is 127.0.0.1.")
@json_option
def worker(limit: int | None, health: str | None, as_json: bool) -> None:
    """Drive runs until stopped, beside any number of other workers.

    On SIGTERM or Ctrl-C it hands its runs back and exits. It logs to standard error.
    """
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    from planexec.cli.serving import health_server
    from planexec.runs import models

    workspace = person().workspace
    workspace.worker.limit = limit or workspace.worker.limit
    if not workspace.worker.limit:
        raise Refused("RUNS_AT_ONCE is 0, so this worker would do nothing. Give it --runs.")
    workspace.log_to_terminal()
    with ExitStack() as stack:
        stack.callback(models.stop_local_model)
        stack.callback(workspace.worker.close)
        workspace.worker.warm()
        if health:
            stack.enter_context(health_server(workspace, health))
        workspace.serve()
        while not stop.wait(1):
            continue
    if as_json:
        click.echo(json.dumps({"stopped": True}))


@click.command()
@click.argument("home", required=False, type=FILE)
@click.option("--owner", metavar="NAME", default="", help="Give it all to this sign-in.")
@json_option
def move(home: Path | None, owner: str, as_json: bool) -> None:
    """Copy a home's runs and files to the server that PLANEXEC_DATABASE_URL names.

    HOME is this computer's by default, and is not changed. It is safe to repeat.
    """
    from planexec.runs.moving import move_home

    who = person()
    outcome = asdict(move_home(who, home or who.store.home, owner))
    if as_json:
        click.echo(json.dumps(outcome))
        return
    click.echo(f"Runs moved: {len(outcome['moved'])}. Files and tables moved: {outcome['files']}.")
    for name, note in MOVE_NOTES.items():
        if found := outcome[name]:
            listed = len(found) if name == "there_already" else ", ".join(found)
            click.echo(safe(f"{note}: {listed}."))


COMMANDS: list[click.Command] = [worker, move]
