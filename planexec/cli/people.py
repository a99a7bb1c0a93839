"""People, their roles, and the policy."""

import json

import click

from planexec.cli.options import json_option
from planexec.cli.person import person
from planexec.cli.terminal import print_table, safe

ROLES = click.Choice(["analyst", "approver", "auditor", "admin"])
SWITCH = click.Choice(["second-person", "anyone"])
roles_argument = click.argument("roles", nargs=-1, required=True, type=ROLES)


@click.group("people", invoke_without_command=True)
@json_option
@click.pass_context
def commands(context: click.Context, as_json: bool) -> None:
    """List who has signed in. PERSON is the e-mail address or id that ends their name."""
    if context.invoked_subcommand is None:
        from planexec.runs import people

        rows = [
            {"name": m.name, "roles": m.roles if as_json else ", ".join(m.roles) or "none"}
            for m in people.members(person())
        ]
        print_table(rows, as_json, "Nobody has signed in. docs/teams.md says how to set that up.")


@commands.command()
@click.argument("handle", metavar="PERSON")
@roles_argument
@json_option
def grant(handle: str, roles: tuple[str, ...], as_json: bool) -> None:
    """Give roles to someone who has signed in."""
    _change(handle, roles, (), as_json)


@commands.command()
@click.argument("handle", metavar="PERSON")
@roles_argument
@json_option
def revoke(handle: str, roles: tuple[str, ...], as_json: bool) -> None:
    """Take roles away."""
    _change(handle, (), roles, as_json)


@commands.command("log")
@json_option
def show_log(as_json: bool) -> None:
    """List the changes to roles and the policy, newest first."""
    from planexec.runs import finding, people

    found = people.changes(person())
    rows = [{"at": finding.iso_time(c.at), "by": c.actor, "change": c.text} for c in found]
    lines = "\n".join(" ".join(row.values()) for row in rows)
    click.echo(json.dumps(rows) if as_json else safe(lines or "Nothing has been changed."))


@commands.command("hand-over")
@click.argument("owner")
@click.argument("handle", metavar="PERSON")
@json_option
def hand_over(owner: str, handle: str, as_json: bool) -> None:
    """Give all that OWNER has, a system name or a leaver, to PERSON."""
    from planexec.runs import handing_over

    count = handing_over.hand_over(person(), owner, handle)
    told = f"Handed over all documents, notes and recipes. Runs: {count:,}."
    click.echo(json.dumps({"runs": count}) if as_json else told)


@click.command()
@click.option("--plans", type=SWITCH, help="Who approves a plan.")
@click.option("--checks", type=SWITCH, help="Who accepts a failed check.")
@json_option
def policy(as_json: bool, **given: str | None) -> None:
    """Show or set what takes a second person."""
    from planexec.runs import people

    who = person()
    if wanted := {name: value == "second-person" for name, value in given.items() if value}:
        people.set_policy(who, **wanted)
    now = people.policy(who)._asdict()
    lines = (
        f"{'A' if required else 'No'} second person is needed {people.RULES[name]}."
        for name, required in now.items()
    )
    click.echo(json.dumps(now) if as_json else "\n".join(lines))


def _change(handle: str, give: tuple[str, ...], take: tuple[str, ...], as_json: bool) -> None:
    from planexec.runs import people

    member = people.change_roles(person(), handle, give, take)
    told = f"{member.name}: {', '.join(member.roles) or 'no role'}"
    click.echo(json.dumps({"name": member.name, "roles": member.roles}) if as_json else safe(told))


COMMANDS: list[click.Command] = [commands, policy]
