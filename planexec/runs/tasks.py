"""Starting a run from a person's words."""

from collections.abc import Mapping

from planexec.errors import Refused
from planexec.plan.model import Input
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL, Options, start, typed
from planexec.runs.workspace import Person


def start_task(who: Person, task: str, inputs: Mapping[str, Input], options: Options) -> str:
    task = typed(task, "The task is empty. Say what you want to find out.")
    if not has_model(who):
        raise Refused(f"A task is planned by a model, and {NO_MODEL}")
    return start(who, task, inputs, options, None)
