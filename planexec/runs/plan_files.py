"""Loading a plan file: finding and reading its inputs, and giving its lookups their documents."""

from collections.abc import Mapping
from pathlib import Path

from planexec.errors import Refused
from planexec.plan.edits import free_name
from planexec.plan.file import MAX_PLAN_BYTES, parse_plan
from planexec.plan.model import LIBRARY, Input, Plan
from planexec.plan.reading import Reading
from planexec.runs import library
from planexec.runs.access import require
from planexec.runs.files import add_path, is_library, read_input, reread, source_of
from planexec.runs.paths import find_paths, open_file
from planexec.runs.workspace import Person


def load_plan(
    who: Person, path: Path, instead: Mapping[str, str] | None = None, current: Plan | None = None
) -> Plan:
    """A plan file with its inputs read. `instead` names other files for some of them.

    When it revises a run's `current` plan, an input that it declares as before keeps the
    corrections made since, and the run's own copy if the file was replaced or is gone.
    """
    require(who, "analyst")
    with open_file(who, path, MAX_PLAN_BYTES) as stream:
        plan = parse_plan(stream.read())
    instead = instead or {}
    if unknown := instead.keys() - plan.inputs.keys():
        known = ", ".join(plan.inputs) or "none"
        raise Refused(f"The plan has no input named {min(unknown)!r}. Its inputs are: {known}.")
    inputs = {}
    for name, given in plan.inputs.items():
        given = given.replace(replaced=name in instead)
        if is_library(given) and not given.replaced:
            inputs[name] = _library(who, current)
            continue
        folder, pattern = (Path(), instead[name]) if given.replaced else (path.parent, given.file)
        paths, stack = find_paths(who, folder, pattern)
        users = {step.kind for step in plan.steps if name in step.needs}
        if users == {"lookup"} and pattern.lower().endswith(".txt") and not given.reading.kind:
            # Prose with many commas would pass for a table.
            given = given.replace(reading=given.reading.model_copy(update={"kind": "document"}))
        before = current.inputs.get(name) if current and not given.replaced else None
        if current and before and _place(before) == _place(given):
            if _keeps_corrections(plan, current, name):
                given = given.replace(reading=before.reading)
            if before.replaced or not paths:
                inputs[name] = reread(who, before, given.reading)
                continue
        if not paths:
            raise Refused(
                f"Input {name!r}: there is no file {folder / pattern}. Correct the path (in a plan "
                "file it is relative to that file), or give one with --input."
            )
        inputs[name] = read_input(who, given, [add_path(who, found) for found in paths], stack)
    for name, before in current.inputs.items() if current else ():
        if name in inputs and _is_only_read_again(who, before, inputs[name]):
            inputs[name] = inputs[name].replace(source=before.source)
    return with_documents(who, plan.replace(inputs=inputs), current)


def with_documents(who: Person, plan: Plan, current: Plan | None = None) -> Plan:
    """Give each lookup that needs no document all of the plan's, or else the library."""
    inputs = {
        name: _library(who, current) if is_library(given) and not given.source else given
        for name, given in plan.inputs.items()
    }
    documents = [name for name, given in inputs.items() if source_of(who, given).profile.document]
    own = [name for name in documents if not is_library(inputs[name])]
    steps = []
    for step in plan.steps:
        if step.kind == "lookup" and not set(step.needs) & set(documents):
            if not documents:
                problem = f"“{step.label}” looks in documents, but the plan has none"
                documents = [free_name(LIBRARY, [*inputs, *plan.by_id, *plan.parameters])]
                inputs[documents[0]] = _library(who, current, problem)
            step = step.replace(needs=(*step.needs, *(own or documents)))
        steps.append(step)
    return plan.replace(inputs=inputs, steps=steps)


def _place(given: Input) -> tuple[str, str | None, int | None]:
    return given.file, given.sheet, given.table


def _is_only_read_again(who: Person, before: Input, now: Input) -> bool:
    """After an upgrade a file is read again, under a new id. Its table has seldom changed."""
    if now.source == before.source or _place(now) != _place(before):
        return False
    old, new = source_of(who, before), source_of(who, now)
    return (old.files, old.content, before.reading) == (new.files, new.content, now.reading)


def _keeps_corrections(plan: Plan, current: Plan, name: str) -> bool:
    """Whether the file says nothing new of how this input is read."""
    # A recipe keeps apart what holds for one file only, such as the last row.
    exported = plan.recipe if plan.recipe != current.recipe else None
    kept = exported.inputs.get(name) if exported else None
    apart = kept and kept.reading == current.inputs[name].reading != Reading()
    return bool(apart) or "reading" not in plan.inputs[name].model_fields_set


def _library(who: Person, current: Plan | None, problem: str = "The plan needs documents") -> Input:
    """A run that is revised keeps the library that it started with."""
    kept = (given for given in (current.inputs.values() if current else ()) if is_library(given))
    if found := next(kept, None) or library.as_input(who):
        return found
    raise Refused(
        f"{problem} and your library is empty. Name a PDF, Word, Markdown or text file under "
        "`inputs`, or add one on the Library page or with `planexec library add FILE`."
    )
