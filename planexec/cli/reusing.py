"""Forks, comparisons and saved recipes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planexec.cli.options import FILE, json_option, pairs, run_argument, set_option, yes_option
from planexec.cli.person import person
from planexec.cli.terminal import aligned, print_table, safe

if TYPE_CHECKING:
    from planexec.runs.comparing import Comparison
    from planexec.runs.table_changes import TableChanges

ROWS_SHOWN = 10
STATES = {
    "same": "The same.",
    "only_first": "Only in the first.",
    "only_second": "Only in the second.",
}
name_argument = click.argument("name")
replace_option = click.option("--replace", is_flag=True, help="Replace a recipe of that name.")


@click.command()
@run_argument
@click.option("--revision", type=int, help="Start from this revision.  [default: the latest]")
@click.option("--gate", help="Stand at this question again.")
@click.option("--points", is_flag=True, help="Only list the revisions and gates.")
@set_option
@yes_option
@json_option
def fork(
    run_id: str,
    revision: int | None,
    gate: str | None,
    points: bool,
    values: Sequence[str],
    yes: bool,
    as_json: bool,
) -> int:
    """Start a new run from a revision or gate of RUN. Unchanged results are reused."""
    from planexec.cli.following import follow
    from planexec.runs import forking

    who = person()
    if points:
        print_table(
            [asdict(p) for p in forking.points(who, run_id)], as_json, "It has no plan or gate."
        )
        return 0
    forked = forking.fork(who, run_id, revision, gate, pairs(values, "--set"))
    return follow(who, forked, 0, yes, as_json)


@click.command()
@click.argument("first")
@click.argument("second")
@json_option
def compare(first: str, second: str, as_json: bool) -> None:
    """Compare two runs: plan, code, tables and figures."""
    from planexec.runs import comparing

    who = person()
    found = comparing.compare(who, first, second)
    changes = {t.name: comparing.changes_in(who, t) for t in found.tables if t.state == "different"}
    if not as_json:
        click.echo(safe("\n".join(_comparison_text(found, changes))))
        return
    tables = [
        {"name": t.name, "state": t.state} | (asdict(changes[t.name]) if t.name in changes else {})
        for t in found.tables
    ]
    fields = {
        "first": first,
        "second": second,
        "plan": [difference.model_dump() for difference in found.plan],
        "code": [difference.model_dump() for difference in found.code],
        "tables": tables,
        "figures": None if found.figures is None else [m.model_dump() for m in found.figures],
    }
    click.echo(json.dumps(fields))


def _comparison_text(found: "Comparison", changes: "dict[str, TableChanges]") -> Iterator[str]:
    from planexec.cli.output import difference_lines

    for which, view in (("First", found.first), ("Second", found.second)):
        yield f"{which}: {view.run.id} ({view.status}) {view.run.goal or view.run.task}"
    yield "\nFigures"
    if found.figures:
        rows = ([f"  {move.label}", move.old, move.new] for move in found.figures)
        yield from aligned([["", "First", "Second"], *rows], 60)
    else:
        yield "  None differs." if found.figures == [] else "  Not both runs have a report."
    yield "\nPlan"
    yield from difference_lines(found.plan) if found.plan else ["  The same."]
    if found.code:
        yield "\nCode that a model wrote"
        yield from difference_lines(found.code)
    yield "\nTables"
    for table in found.tables:
        change = changes.get(table.name)
        yield f"  {table.title}: {change.summary if change else STATES[table.state]}"
        if change:
            sides = {
                "Changed": change.cells,
                "Only first": change.gone,
                "Only second": change.added,
            }
            for what, listed in sides.items():
                if listed:
                    rows = (["", *row.values()] for row in listed[:ROWS_SHOWN])
                    yield from (f"    {line}" for line in aligned([[what, *listed[0]], *rows]))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def recipes(context: click.Context, as_json: bool) -> None:
    """List your saved recipes. `planexec run --recipe NAME` runs one."""
    if context.invoked_subcommand is None:
        context.invoke(list_recipes, as_json=as_json)


@recipes.command("list")
@json_option
def list_recipes(as_json: bool) -> None:
    """List your saved recipes, newest first."""
    from planexec.runs.finding import iso_time
    from planexec.runs.recipes import saved

    rows = [{"name": r.name, "saved": iso_time(r.at), "goal": r.goal} for r in saved(person())]
    print_table(rows, as_json, "No recipes yet. Save one with `planexec recipes save RUN NAME`.")


@recipes.command()
@run_argument
@click.argument("name", default="")
@click.option("--lasting", is_flag=True, help="Its guidance and filters hold for any data.")
@replace_option
@json_option
def save(run_id: str, name: str, lasting: bool, replace: bool, as_json: bool) -> None:
    """Save a finished run as a recipe."""
    from planexec.runs import recipes

    who = person()
    text = recipes.recipe_text(who, run_id, lasting)
    _done("Saved", recipes.save(who, name, text, replace), as_json)


@recipes.command()
@click.argument("file", type=FILE)
@click.argument("name", default="")
@replace_option
@json_option
def add(file: Path, name: str, replace: bool, as_json: bool) -> None:
    """Save a recipe or plan file among your recipes."""
    from planexec.runs import recipes

    who = person()
    _done("Saved", recipes.save(who, name, recipes.read_file(who, file), replace), as_json)


@recipes.command()
@name_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a recipe's file."""
    from planexec.runs.recipes import find

    text = find(person(), name).text
    click.echo(json.dumps({"recipe": text}) if as_json else safe(text))


@recipes.command("runs")
@name_argument
@json_option
def list_runs(name: str, as_json: bool) -> None:
    """List a recipe's runs, newest first."""
    from planexec.runs import recipes, status_of
    from planexec.runs.finding import iso_time

    who = person()
    rows = [
        {"run": run.id, "status": status_of(run), "started": iso_time(run.created_at)}
        for run in recipes.past_runs(who, recipes.find(who, name))
    ]
    print_table(rows, as_json, "It has not been run yet.")


@recipes.command()
@name_argument
@json_option
def delete(name: str, as_json: bool) -> None:
    """Delete a recipe. Its runs are kept."""
    from planexec.runs import recipes

    recipes.delete(person(), name)
    _done("Deleted", name, as_json)


def _done(what: str, name: str, as_json: bool) -> None:
    click.echo(json.dumps({"name": name}) if as_json else safe(f"{what} the recipe “{name}”."))


COMMANDS: list[click.Command] = [fork, compare, recipes]
