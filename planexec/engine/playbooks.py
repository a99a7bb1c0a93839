"""Playbooks: plan files that are fitted to a task. `{task}` in an instruction stands for it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from planexec.engine.proposed_steps import Setting, with_queries
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.file import parse_plan, sound_plan
from planexec.plan.model import EVIDENCE, LIBRARY, Input, Plan, Step

BUNDLED = Path(__file__).parent.parent / "playbooks"
FOLDER = "playbooks"
"""In the home."""


def paths(home: Path) -> dict[str, Path]:
    return {p.stem: p for folder in (BUNDLED, home / FOLDER) for p in sorted(folder.glob("*.yaml"))}


def load(home: Path, name: str) -> Plan:
    known = paths(home)
    if name not in known:
        raise Refused(f"There is no playbook {name!r}. There are: {', '.join(known)}.")
    try:
        return _parsed(known[name].read_bytes())
    except (Refused, OSError) as error:
        raise Refused(f"The playbook {known[name]} cannot be used. {error}") from None


def readable(home: Path) -> dict[str, Plan]:
    """A broken file must not stop other tasks. Picking it by name says what is wrong."""
    found = {}
    for name in paths(home):
        with suppress(Refused):
            found[name] = load(home, name)
    return found


def on_offer(home: Path, inputs: Mapping[str, Input], setting: Setting) -> dict[str, Plan]:
    """Those that triage may choose: they say what they suit, and fit this run."""
    offered = {}
    for name, playbook in readable(home).items():
        with suppress(Refused):
            if playbook.description and fitted(playbook, inputs, setting, ()):
                offered[name] = playbook
    return offered


def fitted(
    playbook: Plan, inputs: Mapping[str, Input], setting: Setting, queries: Sequence[str]
) -> Plan:
    """The playbook on this task and these files, without the sources that the run lacks."""
    lacking = {step.id for step in playbook.steps if step.kind not in setting.kinds}
    gathering = {step.id for step in playbook.steps if step.kind in EVIDENCE}
    if lacking - gathering or (gathering and gathering <= lacking):
        raise Refused(
            f"The playbook “{playbook.goal}” needs something that is not here: documents, web "
            "search, Python or a tool. Add it, or choose no playbook."
        )
    bound = _bound(playbook, inputs)
    documents = [name for name in bound if bound[name] in (inputs[d] for d in setting.documents)]

    def fit(step: Step) -> Step:
        step = step.replace(instruction=step.instruction.replace("{task}", setting.task))
        if step.kind == "lookup" and not set(step.needs) & set(documents):
            return step.replace(needs=(*step.needs, *documents))
        if step.kind == "search" and not step.code and not step.needs:
            return with_queries(step.replace(code="\n".join(queries)), setting.task)
        return step

    with sound_plan():
        steps = [fit(step) for step in edits.without(playbook, lacking).values()]
    return edits.with_steps(playbook, steps, inputs=bound, description="")


def _bound(playbook: Plan, inputs: Mapping[str, Input]) -> dict[str, Input]:
    """The run's files under the playbook's names: by name, or the one for the one."""
    missing = [name for name in playbook.inputs if name not in inputs]
    spare = [name for name in inputs if name not in playbook.inputs and name != LIBRARY]
    if missing and (len(missing), len(spare)) != (1, 1):
        raise Refused(
            f"The playbook “{playbook.goal}” needs files named {', '.join(playbook.inputs)}."
        )
    names = dict(zip(spare, missing, strict=False))
    own = [*playbook.by_id, *playbook.parameters]
    return {
        names.get(name) or (edits.free_name(name, [*own, *inputs]) if name in own else name): given
        for name, given in inputs.items()
    }


_parsed = lru_cache(64)(parse_plan)
