"""Starting a recipe from the command line."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import click

from planexec import runs
from planexec.cli.terminal import safe
from planexec.errors import Refused
from planexec.plan.model import Plan
from planexec.runs import recipe_runs, recipes
from planexec.runs.recipe_inputs import Misfit, NewFiles, WhichSheet

CANDIDATES_SHOWN = 8


@dataclass(frozen=True)
class Wishes:
    inputs: Mapping[str, str]
    values: Mapping[str, str]
    mapping: Mapping[str, str]
    sheets: Mapping[str, str]
    allow_model: bool


def start(
    who: runs.Person, plan: Plan, folder: Path | None, wishes: Wishes, options: runs.Options
) -> str:
    """`folder` is where the recipe's own file names are looked for; a saved one has none."""
    names = recipes.file_inputs(plan)
    if unknown := (wishes.inputs.keys() | wishes.sheets.keys()) - plan.inputs.keys():
        known = ", ".join(names) or "none"
        raise Refused(f"The recipe has no input named {min(unknown)!r}. Its inputs are: {known}.")
    chosen = _chosen(plan, wishes.mapping)
    given = {
        name: replace(
            _files(who, plan, name, folder, wishes.inputs),
            sheet=wishes.sheets.get(name),
            columns=chosen.get(name, {}),
        )
        for name in (*names, *wishes.inputs)
    }
    try:
        plan = recipes.with_files(who, plan, given)
    except WhichSheet as which:
        raise Refused(
            f"{which} Give it as --sheet {which.input}={shlex.quote(which.sheets[-1])}."
        ) from None
    if misfits := recipe_runs.all_misfits(who, plan, chosen):
        raise Refused(
            "\n".join(("The data does not fit the recipe. Nothing was run.", *map(_offer, misfits)))
        )
    run_id = recipe_runs.start_recipe(who, plan, options, wishes.values, wishes.allow_model, chosen)
    view = runs.view(who, run_id)
    started = view.progress.plan
    assert started.recipe
    lines = [runs.disclosure(who, view.run.strict) if wishes.allow_model else "No model is used."]
    lines += [f"{note.heading}: {note.text}" for note in started.recipe.notes]
    if not wishes.allow_model and any(recipe_runs.model_needs(plan)):
        lines.append("--allow-model lets the model do those parts.")
    lines += [
        f"{name} is {p.value}." if p.value is not None else f"{name} is open: --set {name}=VALUE"
        for name, p in started.parameters.items()
    ]
    click.echo(safe("\n".join(lines)), err=True)
    return run_id


def _files(
    who: runs.Person, plan: Plan, name: str, folder: Path | None, instead: Mapping[str, str]
) -> NewFiles:
    """With new files for some inputs, the others may stay as they were."""
    pattern = instead.get(name, plan.inputs[name].file)
    place = Path() if name in instead else folder
    found = recipes.files_at(who, place, pattern) if place else None
    if not found and instead and name not in instead:
        found = recipes.files_last_time(who, plan, name)
    if not found:
        missing = f"there is no file {place / pattern}" if place else "no file was given"
        raise Refused(f"Input {name!r}: {missing}. Give one as --input {name}=FILE.")
    return found


def _chosen(plan: Plan, mapping: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """A column may be given alone, or as INPUT.COLUMN."""
    assert plan.recipe
    places = [(name, c) for name, expected in plan.recipe.inputs.items() for c in expected.columns]
    chosen: dict[str, dict[str, str]] = {}
    for wanted, other in mapping.items():
        fitting = [place for place in places if wanted in (place[1], ".".join(place))]
        if len(fitting) != 1:
            known = ", ".join(map(".".join, fitting or places))
            raise Refused(
                f"--map takes one of the recipe's columns first, not {wanted!r}: {known}."
            )
        chosen.setdefault(fitting[0][0], {})[fitting[0][1]] = other
    return chosen


def _offer(misfit: Misfit) -> str:
    lines = [misfit.problem]
    for other in misfit.candidates[:CANDIDATES_SHOWN]:
        line = f"  --map {shlex.quote(f'{misfit.input}.{misfit.column}={other}')}"
        same = "  # read it as last time; what cannot be read so counts as missing"
        lines.append(line + same * (other == misfit.column))
    return "\n".join(lines if misfit.candidates else (*lines, "  It has no other column to map."))
