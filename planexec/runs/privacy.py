"""What leaves the machine, said before anything does."""

from collections.abc import Mapping

from planexec.llm import Client
from planexec.llm.tables import describe_input
from planexec.plan.model import Input
from planexec.runs.files import source_of
from planexec.runs.workspace import Person

STRICT_SETTING = "PLANEXEC_STRICT"


def has_model(who: Person) -> bool:
    return Client(who.workspace.settings).configured


def strict_by_default(who: Person) -> bool:
    return who.workspace.settings.get(STRICT_SETTING).lower() not in ("", "0", "false", "no", "off")


def disclosure(who: Person, strict: bool) -> str:
    """Who will see what, in a sentence or two."""
    places = [
        f"{'as backup ' if to.backup else ''}{to.model} "
        + ("on this computer" if to.local else f"at {to.host}")
        for to in Client(who.workspace.settings).destinations()
    ]
    if not places:
        return "No model is connected, so nothing leaves this computer."
    seen = (
        "the names and types of tables and columns, but no values"
        if strict
        else "column summaries and the first rows of results, but not your files"
    )
    return f"The model ({', '.join(places)}) sees your words, the code, and {seen}."


def as_the_model_sees(who: Person, inputs: Mapping[str, Input], strict: bool) -> str:
    return "\n\n".join(
        describe_input(name, source_of(who, given).profile, strict)
        for name, given in inputs.items()
    )
