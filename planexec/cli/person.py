"""Opening the home for the length of a command."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from planexec.runs import Person

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def person() -> "Person":
    from planexec import runs
    from planexec.settings import Settings

    workspace = runs.Workspace(Settings.load())
    click.get_current_context().call_on_close(workspace.close)
    return runs.local_person(workspace)
