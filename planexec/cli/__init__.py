"""The command line. Heavy libraries load inside the commands that need them."""

import atexit
import gc
import json
import re
import sys

import click

from planexec.cli import (
    asking,
    driving,
    exporting,
    keeping,
    library,
    looking,
    people,
    reusing,
    revising,
    serving,
    sharing,
    teams,
)
from planexec.cli.inspect import inspect
from planexec.cli.terminal import safe
from planexec.errors import Refused, StorageError

INTERRUPTED = 130


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--port", type=click.IntRange(1, 65535), help="For the web app.  [default: 8501]")
@click.option("--host", help="Where the web app listens; with sign-in only.  [default: 127.0.0.1]")
@click.option("--as", "member", metavar="PERSON", help="On a team's home: act as this member.")
@click.version_option(package_name="planexec")
@click.pass_context
def planexec(
    context: click.Context, port: int | None, host: str | None, member: str | None
) -> None:
    """Approve an AI's analysis plan, steer it while it runs, and trace every figure.

    With no command, this starts the web app.

    Exit status: 0 done, 1 failed or cancelled, 2 bad input or a refused request, 3 waiting for a
    person.
    """
    if context.invoked_subcommand is None:
        if member:
            raise Refused("--as goes with a command. In the web app, people sign in.")
        serving.serve(port, host)


ABOUT_RUNS = (driving, asking, revising, looking, reusing, exporting)
ABOUT_THE_HOME = (library, keeping, teams, people, sharing)
for module in (*ABOUT_RUNS, *ABOUT_THE_HOME):
    for command in module.COMMANDS:
        planexec.add_command(command)
planexec.add_command(inspect)


def main() -> None:
    # Searching the libraries' objects for garbage would take a quarter of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        if garbled := [word for word in sys.argv[1:] if re.search("[\ud800-\udfff]", word)]:
            raise Refused(f"{garbled[0]!a} is not readable text. Retype it, or rename the file.")
        sys.exit(planexec.main(prog_name="planexec", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        _fail(error.format_message(), 2, shown=True)
    except Refused as error:
        _fail(str(error), 2)
    except StorageError as error:
        _fail(str(error), 1)
    except click.Abort:
        _fail("Interrupted. Nothing is lost: `planexec resume RUN` carries on.", INTERRUPTED)


def _fail(message: str, status: int, shown: bool = False) -> None:
    if not shown:
        click.echo(safe(message), err=True)
    if "--json" in sys.argv:
        click.echo(json.dumps({"error": message}))
    sys.exit(status)
