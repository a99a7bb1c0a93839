"""What leaves the machine, said before anything does."""

from collections.abc import Mapping

from planexec.llm import Client
from planexec.llm.tables import describe_input
from planexec.plan.model import EVIDENCE, Input, Plan
from planexec.runs.access import require
from planexec.runs.files import source_of
from planexec.runs.workspace import Person

STRICT_SETTING = "PLANEXEC_STRICT"


def has_model(who: Person) -> bool:
    require(who)
    return Client(who.workspace.settings).configured


def strict_by_default(who: Person) -> bool:
    require(who)
    return who.workspace.settings.get(STRICT_SETTING).lower() not in ("", "0", "false", "no", "off")


def disclosure(who: Person, strict: bool) -> str:
    """Who will see what, in a sentence or two."""
    require(who)
    places = [
        f"{'as backup ' if to.backup else ''}{to.model} "
        + ("on this computer" if to.local else f"at {to.host}")
        for to in Client(who.workspace.settings).destinations()
    ]
    if not places:
        return "No model is connected, so no model sees anything."
    seen = (
        "the names and types of tables and columns, but no values"
        if strict
        else "column summaries, the first rows of results and passages found, but not your files"
    )
    return f"The model ({', '.join(places)}) sees your words and notes, the code, and {seen}."


def outside_contacts(who: Person, plan: Plan) -> list[str]:
    """What a plan sends to a search engine or a tool, a sentence for each step that does."""
    from planexec.sources.web import provider_name

    require(who)
    engine, said = provider_name(who.workspace.settings) or "the search engine", []
    for step in plan.steps:
        if step.kind == "tool":
            said.append(
                f"“{step.label}” calls a tool. A call that changes anything waits for "
                "approval of its exact arguments."
            )
        elif step.kind == "search" and step.code and "{{" not in step.code:
            said.append(f"Sent to {engine}: {queries_in_words(step.code)}.")
        elif step.kind == "search":
            said.append(
                f"The query of “{step.label}” is made later, and sent to {engine}. If it draws on "
                "your data, you approve it first."
            )
    return said


def queries_in_words(code: str) -> str:
    from planexec.sources.web import read_queries

    queries, recent = read_queries(code.splitlines())
    return ", ".join(f"“{query}”" for query in queries) + f", from the last {recent}" * bool(recent)


def needs_no_model(plan: Plan) -> bool:
    steps = plan.steps
    return bool(plan.report) and all(
        s.code and not (s.kind in EVIDENCE and s.instruction) for s in steps
    )


def as_the_model_sees(who: Person, inputs: Mapping[str, Input], strict: bool) -> str:
    return "\n\n".join(
        describe_input(name, source_of(who, given).profile, strict)
        for name, given in inputs.items()
    )
