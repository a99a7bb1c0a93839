"""The commands that only look."""

import json

import click

from planexec.cli.person import json_option, person
from planexec.cli.terminal import aligned, safe
from planexec.errors import Refused

GOAL_WIDTH = 70


@click.command()
@click.argument("run_id", metavar="RUN")
@click.option("--plan", "as_plan", is_flag=True, help="Print its plan file, ready to edit.")
@click.option("--record", "as_record", is_flag=True, help="Print its events.")
@json_option
def show(run_id: str, as_plan: bool, as_record: bool, as_json: bool) -> None:
    """Show a run: its steps, open gates and report."""
    from planexec import runs
    from planexec.cli.output import print_record, print_run
    from planexec.plan.file import dump_plan

    who = person()
    view = runs.view(who, run_id)
    if as_record:
        print_record(*runs.record(who, run_id), as_json)
    elif not as_plan:
        print_run(who, view, as_json)
    elif view.progress.revision:
        text = f"# Run {run_id}, revision {view.run.revision}\n{dump_plan(view.progress.plan)}"
        click.echo(json.dumps({"plan": text}) if as_json else text)
    else:
        raise Refused("This run has no plan yet.")


@click.command("list")
@json_option
def list_runs(as_json: bool) -> None:
    """List runs, newest first."""
    from planexec import runs
    from planexec.cli.output import iso_time

    rows = [
        {
            "run": run.id,
            "status": runs.status_of(run),
            "started": iso_time(run.created_at),
            "owner": run.owner,
            "goal": run.goal or run.task,
        }
        for run in runs.history(person())
    ]
    _print_table(rows, as_json, "No runs yet. Try `planexec run --example regions`.")


@click.command()
@json_option
def inbox(as_json: bool) -> None:
    """List the open gates of all runs."""
    from planexec import runs

    rows = [
        {"run": run.id, "gate": gate.id, "kind": gate.question.kind, "question": gate.question.text}
        for gate, run in runs.inbox(person())
    ]
    _print_table(rows, as_json, "Nothing is waiting for you.")


def _print_table(rows: list[dict[str, str]], as_json: bool, if_empty: str) -> None:
    if as_json:
        click.echo(json.dumps(rows))
    elif rows:
        table = [[name.upper() for name in rows[0]], *(list(row.values()) for row in rows)]
        click.echo(safe("\n".join(aligned(table, GOAL_WIDTH))))
    else:
        click.echo(if_empty)


COMMANDS = (show, list_runs, inbox)
