"""Recipes: making one from a run, keeping it, and giving it files."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from planexec.errors import Refused
from planexec.plan.file import MAX_PLAN_BYTES, dump_plan, parse_plan
from planexec.plan.hashing import digest
from planexec.plan.model import Plan
from planexec.plan.recipe import Expected, Recipe
from planexec.runs import files
from planexec.runs.access import require, visible
from planexec.runs.items import end_shares
from planexec.runs.paths import find_paths, open_file
from planexec.runs.plan_files import with_documents
from planexec.runs.recipe_inputs import NewFiles, WhichSheet, is_same, read_for
from planexec.runs.starting import typed
from planexec.runs.views import view
from planexec.runs.workspace import Person
from planexec.store.recipe_rows import RecipeRun, SavedRecipe
from planexec.store.rows import Run

MAX_NAME_LENGTH = 200
HEADER = """\
# A planexec recipe. Run it on new data with
#   planexec run --plan THIS_FILE --input NAME=FILE --yes
# It holds no input file. It does hold column names, the first and last dates in the data, what
# people said about the steps, and up to 300 cells of the results, all under `recipe`. Those cells
# can be rows of the input files, also ones that the report does not show.
"""


def recipe_text(who: Person, run_id: str, lasting: bool = False) -> str:
    """A finished run as a plan file. With `lasting`, guidance and filters are not asked again."""
    from planexec.runs.recipe_making import make_recipe

    return HEADER + dump_plan(make_recipe(who, run_id, lasting))


def save(who: Person, name: str, text: str | bytes, replace: bool = False) -> str:
    """Keep a recipe, or any plan file, under a name. Returns the name."""
    require(who, "analyst")
    plan = parse_plan(text)
    name = " ".join(typed(name or plan.goal[:80], "Give the recipe a name.").split())
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A recipe's name has at most {MAX_NAME_LENGTH} characters.")
    recipe = plan.recipe or Recipe()
    recipe = recipe.model_copy(update={"run": recipe.run or digest(who.name, name)[:12]})
    text = HEADER + dump_plan(plan.replace(recipe=recipe))
    with who.store.writing() as session:
        if session.get(SavedRecipe, (who.name, name)) is not None and not replace:
            raise Refused(f"You already have a recipe named “{name}”. Choose another name.")
        fields = {"goal": plan.goal, "origin": recipe.run, "text": text, "at": time.time()}
        session.merge(SavedRecipe(owner=who.name, name=name, **fields))
    return name


def saved(who: Person) -> Sequence[SavedRecipe]:
    """Newest first."""
    require(who)
    query = select(SavedRecipe).filter_by(owner=who.name).order_by(SavedRecipe.at.desc())
    with who.store.reading() as session:
        return session.scalars(query).all()


def find(who: Person, name: str) -> SavedRecipe:
    require(who)
    with who.store.reading() as session:
        if found := session.get(SavedRecipe, (who.name, name)):
            return found
    raise Refused(f"You have no recipe named “{name}”. The list of recipes has their names.")


def delete(who: Person, name: str) -> None:
    """Its runs are kept."""
    require(who, "analyst")
    found = find(who, name)
    with who.store.writing() as session:
        session.delete(session.merge(found))
        end_shares(session, "recipe", who.name, name)


def past_runs(who: Person, recipe: SavedRecipe, count: int | None = None) -> Sequence[Run]:
    """Newest first."""
    query = select(Run).join(RecipeRun).where(RecipeRun.recipe == recipe.origin)
    query = query.where(Run.owner == who.name).order_by(Run.created_at.desc())
    with who.store.reading() as session:
        return session.scalars(query.where(visible(session, who)).limit(count)).all()


def read_file(who: Person, path: Path) -> bytes:
    with open_file(who, path, MAX_PLAN_BYTES) as stream:
        return stream.read()


def files_at(who: Person, folder: Path, pattern: str) -> NewFiles | None:
    """The files that a path or glob names, stored."""
    paths, stack = find_paths(who, folder, pattern)
    return NewFiles([files.add_path(who, path) for path in paths], stack) if paths else None


def files_last_time(who: Person, plan: Plan, name: str) -> NewFiles | None:
    """The files that the recipe was saved with, if that run is still here."""
    if plan.recipe and (expected := plan.recipe.inputs.get(name)):
        with suppress(Refused):
            source = view(who, plan.recipe.run).progress.sources.get(name)
            if source and is_same(expected, source.files):
                return NewFiles([files.StoredFile(*file) for file in source.files], source.stacked)
    return None


def file_inputs(plan: Plan) -> list[str]:
    return [name for name, given in plan.inputs.items() if not files.is_library(given)]


def with_files(who: Person, plan: Plan, given: Mapping[str, NewFiles]) -> Plan:
    """The recipe with its inputs read. `given` has files for each of `file_inputs`."""
    require(who, "analyst")
    inputs = dict(plan.inputs)
    for name, new in given.items():
        expected = (plan.recipe or Recipe()).inputs.get(name, Expected())
        first = new.files[0].name
        file = f"*{Path(first).suffix}" if new.stack else first
        try:
            inputs[name] = read_for(
                who, inputs[name].replace(file=file, replaced=True), expected, new
            )
        except WhichSheet as which:
            which.input = name
            raise
    return with_documents(who, plan.replace(inputs=inputs))
