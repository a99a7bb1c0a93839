"""Opening the home for the length of a command."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from planexec.runs import Person


def person() -> "Person":
    from planexec import runs
    from planexec.runs import people
    from planexec.settings import Settings

    context, settings = click.get_current_context(), Settings.load()
    workspace = runs.Workspace(settings)
    context.call_on_close(workspace.close)
    member = context.find_root().params.get("member") or settings.outside.get("PLANEXEC_AS")
    return people.named(workspace, member) if member else runs.local_person(workspace)
