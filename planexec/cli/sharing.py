"""Sharing, reviewers and comments."""

import json
from typing import TYPE_CHECKING, Any

import click

from planexec.cli.options import json_option, run_argument
from planexec.cli.person import person
from planexec.cli.terminal import print_table, safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.runs.items import Kind
    from planexec.runs.sharing import Level

KINDS = ("document", "note", "recipe")


@click.command()
@click.argument("name", metavar="RUN-OR-NAME")
@click.argument("handles", metavar="[PERSON]...", nargs=-1)
@click.option("--kind", type=click.Choice(["run", *KINDS]), default="run", show_default=True)
@click.option(
    "--to",
    "level",
    type=click.Choice(["view", "edit", "review"]),
    default="view",
    show_default=True,
    help="For a run. `review` assigns a reviewer.",
)
@click.option("--stop", is_flag=True, help="Take it back from these people.")
@json_option
def share(
    name: str, handles: tuple[str, ...], kind: Any, level: "Level", stop: bool, as_json: bool
) -> None:
    """Share a run, document, note or recipe, and list who has it."""
    from planexec.runs import lending, sharing

    if stop and not handles:
        raise Refused("--stop needs the people to take it back from.")
    if kind != "run" and level != "view":
        raise Refused(f"Only a run can be shared to {level}. Leave out --to.")
    who = person()
    for handle in handles:
        if kind != "run":
            (lending.unshare if stop else lending.share)(who, kind, name, handle)
        elif stop:
            sharing.unshare(who, name, handle)
        else:
            sharing.share(who, name, handle, level)
    if kind == "run":
        rows = [{"person": s.person, "can": s.level} for s in sharing.circle(who, name).shares]
    else:
        rows = [{"person": p, "can": "view"} for p in lending.given(who, kind).get(name, ())]
    print_table(rows, as_json, "It is shared with nobody.")


@click.command()
@click.option(
    "--take",
    type=(click.Choice(KINDS), str, str),
    metavar="KIND OWNER NAME",
    help="Copy one among your own, where your runs use it.",
)
@json_option
def shared(take: "tuple[Kind, str, str] | None", as_json: bool) -> None:
    """List the documents, notes and recipes that others have shared with you."""
    from planexec.runs import lending

    who = person()
    if take:
        name = lending.take(who, *take)
        click.echo(json.dumps({"name": name}) if as_json else safe(f"Copied as “{name}”."))
        return
    kinds: tuple[Kind, ...] = ("document", "note", "recipe")
    rows = [
        {"kind": kind, "owner": lent.owner, "name": lent.name}
        | {"text": lent.text if as_json or kind == "note" else ""}
        for kind in kinds
        for lent in lending.received(who, kind)
    ]
    print_table(rows, as_json, "Nothing is shared with you.")


@click.command()
@run_argument
@click.argument("step")
@click.argument("text", required=False)
@json_option
def comment(run_id: str, step: str, text: str | None, as_json: bool) -> None:
    """Comment on a STEP, and list its comments."""
    from planexec.runs import finding, sharing

    who = person()
    if text is not None:
        sharing.comment(who, run_id, step, text)
    found = sharing.comments(who, run_id).get(step, ())
    rows = [said._asdict() | {"at": finding.iso_time(said.at)} for said in found]
    lines = "\n".join("{at} {by}: {text}".format_map(row) for row in rows)
    click.echo(json.dumps(rows) if as_json else safe(lines or "It has no comments."))


COMMANDS: list[click.Command] = [share, shared, comment]
