"""Revising a report in words, and its drafts."""

import json

import click

from planexec.cli.driving import act_on
from planexec.cli.options import json_option, run_argument
from planexec.cli.person import person
from planexec.cli.terminal import aligned, safe
from planexec.errors import Refused


@click.command()
@run_argument
@click.argument("words", required=False)
@click.option("--back-to", "number", type=int, metavar="DRAFT", help="Go back to this draft.")
@json_option
def revise(run_id: str, words: str | None, number: int | None, as_json: bool) -> int:
    """Have the report reworded as WORDS ask. No step runs again."""
    from planexec.runs.drafts import restore_draft, revise_report

    if words is not None and number is None:
        return act_on(run_id, lambda who: revise_report(who, run_id, words), False, as_json)
    if number is not None and words is None:
        return act_on(run_id, lambda who: restore_draft(who, run_id, number), False, as_json)
    raise Refused('Say what to change, as in `planexec revise RUN "shorter"`, or --back-to DRAFT.')


@click.command("drafts")
@run_argument
@click.argument("number", metavar="[DRAFT]", type=int, required=False)
@json_option
def list_drafts(run_id: str, number: int | None, as_json: bool) -> int:
    """List a report's drafts, or print one."""
    from planexec import runs
    from planexec.runs.drafts import draft_document, drafts
    from planexec.runs.finding import iso_time

    who = person()
    if number is not None:
        document = draft_document(who, run_id, number)
        shown = {"draft": number, "report": document.text, "unverified": document.unverified}
        click.echo(json.dumps(shown) if as_json else safe(document.text))
        return 0
    listed = drafts(who, runs.view(who, run_id).progress)
    entries = [
        {
            "draft": draft.number,
            "at": iso_time(draft.at),
            "revision": draft.revision,
            "requests": [
                {"by": r.by, "at": iso_time(r.at), "words": r.words} for r in draft.requests
            ],
            "current": draft.current,
            "restorable": draft.restorable,
        }
        for draft in listed
    ]
    rows = [
        [
            f"{draft.number}{' (current)' * draft.current}",
            iso_time(draft.at),
            "; ".join(f"{r.by}: {r.words}" for r in draft.requests)
            or f"From revision {draft.revision} of the plan",
        ]
        for draft in listed
    ]
    table = "\n".join(aligned([["Draft", "Made", "Asked for"], *rows], 100))
    click.echo(json.dumps(entries) if as_json else safe(table if rows else "No report yet."))
    return 0


COMMANDS = (revise, list_drafts)
