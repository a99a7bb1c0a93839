"""What a fork, a follow-up or a fresh start takes from the run that it builds on.

Someone else's notes and library never come along: the person's own take their place.
"""

from collections.abc import Mapping

from planexec.errors import Refused
from planexec.plan.model import Input, Plan
from planexec.runs import library, notes
from planexec.runs.access import require
from planexec.runs.files import is_library
from planexec.runs.workspace import Person
from planexec.store.rows import Run


def notes_from(who: Person, run: Run) -> list[str]:
    require(who, "analyst")
    return list(run.notes) if _is_own(who, run) else [note.text for note in notes.all_of(who)]


def inputs_from(who: Person, run: Run, plan: Plan | None) -> Mapping[str, Input]:
    """Those of `plan`, or else those that the run started with."""
    require(who, "analyst")
    inputs = plan.inputs if plan else {n: Input.model_validate(i) for n, i in run.inputs.items()}
    theirs = [name for name, given in inputs.items() if is_library(given)]
    if not theirs or _is_own(who, run):
        return inputs
    if own := library.as_input(who):
        return {**inputs, **dict.fromkeys(theirs, own)}
    if plan and any(need in theirs for step in plan.steps for need in step.needs):
        raise Refused(
            f"This run looks things up in the library of {run.owner}. A run of yours uses your "
            "library, which is empty. Ask them to share the documents, and add those to it."
        )
    return {name: given for name, given in inputs.items() if name not in theirs}


def _is_own(who: Person, run: Run) -> bool:
    return who.holds_home or who.name == run.owner
