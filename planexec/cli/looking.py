"""The commands that only look."""

import json
import textwrap
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planexec.cli.options import FILE, json_option, run_argument
from planexec.cli.person import person
from planexec.cli.terminal import print_table, safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.runs import Person
    from planexec.store.audit_rows import Deletion

RUNS_SHOWN = 50
DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@run_argument
@click.option("--plan", "as_plan", is_flag=True, help="Print its plan file, ready to edit.")
@click.option("--record", "as_record", is_flag=True, help="Print its events.")
@click.option("--full", is_flag=True, help="Print its events with their code, checks and prompts.")
@click.option("--at", type=int, metavar="EVENT", help="As it stood just after this event.")
@json_option
def show(
    run_id: str, as_plan: bool, as_record: bool, full: bool, at: int | None, as_json: bool
) -> None:
    """Show a run: its steps, open gates and report."""
    from planexec import runs
    from planexec.cli.output import print_run
    from planexec.plan.file import dump_plan
    from planexec.runs import finding

    who = person()
    if note := finding.deletion_of(who, run_id):
        raise Refused(_about(note))
    if at is None:
        view = runs.view(who, run_id)
    else:
        from planexec.runs.past import as_it_stood

        past = as_it_stood(who, run_id, at)
        view, event = past.view, past.event
        when = f"event {at} of {past.last}, {finding.iso_time(event.at)}"
        click.echo(safe(f"As it stood after {when}: {event.actor} {past.text}"), err=True)
    if as_record or full:
        _print_record(who, run_id, at, full, as_json)
    elif not as_plan:
        print_run(who, view, as_json)
    elif view.progress.revision:
        # With its revision named, an old plan would be refused as an edit that came too late.
        heading = f"# Run {run_id}, revision {view.run.revision}\n" * (at is None)
        text = heading + dump_plan(view.progress.plan)
        click.echo(json.dumps({"plan": text}) if as_json else text)
    else:
        raise Refused("This run has no plan yet.")


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--status", default="", help="Such as waiting, done, failed or deleted.")
@click.option("--person", "name", default="", help="Who started it or decided something in it.")
@click.option("--since", type=DAY, metavar="DATE", help="Started on or after, as 2026-03-01.")
@click.option("--until", type=DAY, metavar="DATE", help="Started on or before.")
@click.option("--file", default="", metavar="NAME", help="Used a file with this in its name.")
@click.option("--overridden", is_flag=True, help="Someone accepted a failed check.")
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help=f"The newest N; 0 for all.  [default: {RUNS_SHOWN}, or all with --json]",
)
@click.option("--to", type=FILE, help="Write every match to this .csv file.")
@json_option
def list_runs(
    words: tuple[str, ...],
    name: str,
    since: datetime | None,
    until: datetime | None,
    limit: int | None,
    to: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """List runs, newest first. WORDS are looked for in the task, goal, report and file names."""
    from planexec.runs import finding

    first, last = (day.date() if day else None for day in (since, until))
    wanted = finding.Filter(" ".join(words), person=name, since=first, until=last, **filters)
    if to:
        _write_csv(to, finding.as_csv(person(), wanted, notes=False), as_json)
        return
    count = (limit if as_json or limit is not None else RUNS_SHOWN) or None
    entries = finding.search(person(), wanted, count and count + 1)
    rows = [entry.facts for entry in entries[:count]]
    if not as_json:
        for row in rows:
            row["status"] += ", not reviewed" * row["unreviewed"] + ", override" * row["overridden"]
        rows = [{k: row[k] for k in ("run", "status", "started", "owner", "goal")} for row in rows]
    first_run = "No runs yet. Try `planexec run --example regions`."
    print_table(rows, as_json, first_run if wanted == finding.Filter() else "No run matches.")
    if len(entries) > len(rows):
        click.echo(f"These are the newest {count}. For all, add --limit 0.", err=True)


@click.command()
@json_option
def inbox(as_json: bool) -> None:
    """List the open gates of the runs that you can change or review."""
    from planexec import runs

    rows = [
        {"run": run.id, "gate": gate.id, "kind": gate.question.kind, "question": gate.question.text}
        for gate, run in runs.inbox(person())
    ]
    print_table(rows, as_json, "Nothing is waiting for you.")


def print_deletion(note: "Deletion", as_json: bool) -> None:
    from planexec.runs.finding import iso_time

    facts = {"run": note.id, "status": "deleted", "deleted_at": iso_time(note.deleted_at)}
    kept = ("deleted_by", "reason", "events", "head", "cleared")
    as_data = facts | {name: getattr(note, name) for name in kept}
    click.echo(json.dumps(as_data) if as_json else safe(_about(note)))


def _about(note: "Deletion") -> str:
    from planexec.runs.finding import STILL_HELD, deletion_text

    ending = f"Its record had {note.events:,} events, and its head was {note.head}."
    return f"{deletion_text(note)}\n{ending}" + f"\n{STILL_HELD}" * (not note.cleared)


def _print_record(who: "Person", run_id: str, last: int | None, full: bool, as_json: bool) -> None:
    from planexec import runs
    from planexec.runs import chronicle, particulars
    from planexec.runs.finding import iso_time

    lines = chronicle.lines(who, run_id, part=slice(last))
    broken_at = runs.record(who, run_id)[1]
    if as_json:
        fields = ("number", "actor", "kind", "step", "data", "previous", "hash")
        events = [
            {"at": iso_time(line.event.at), "text": line.text}
            | {name: getattr(line.event, name) for name in fields}
            for line in lines
        ]
        click.echo(json.dumps({"events": events, "broken_at": broken_at}))
        return
    for line in lines:
        event = line.event
        text = line.text.replace("\n", "\n       ")
        click.echo(safe(f"{event.number:>4} {iso_time(event.at)} {event.actor} {text}"))
        if full and event.kind not in particulars.SAID_ELSEWHERE:
            for part in particulars.particulars(who, run_id, event.number):
                body = f"{part.table.row_count:,} rows" if part.table else part.text
                click.echo(safe(f"       {part.heading}\n{textwrap.indent(body, ' ' * 9)}"))
    holds = f"The chain of events holds. `planexec verify {run_id}` checks files and results too."
    click.echo(f"The chain of events breaks at {broken_at}." if broken_at else holds)


def _write_csv(to: Path, content: bytes, as_json: bool) -> None:
    if to.suffix.lower() != ".csv":
        raise Refused(f"The list is written as CSV. Name a file such as {to.stem}.csv.")
    try:
        if to.is_file() and to.stat().st_size:
            with to.open("rb") as there:
                if not content.startswith(there.readline(1000)):
                    raise Refused(f"{to} holds other data than a list of runs. Name another file.")
        to.write_bytes(content)
    except OSError as error:
        raise Refused(f"{to} cannot be written: {error.strerror}. Name another place.") from None
    click.echo(json.dumps({"to": str(to)}) if as_json else safe(f"Wrote {to}."))


COMMANDS = (show, list_runs, inbox)
