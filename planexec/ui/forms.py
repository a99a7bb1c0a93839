"""The fields for a step and for a plan, and what has been typed into them."""

from typing import Any, get_args

import streamlit as st

from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.diff import KIND_WORDS, REVIEW_WORDS
from planexec.plan.file import sound_plan
from planexec.plan.model import Parameter, Plan, Review, Step, Value
from planexec.ui.focus import Editing
from planexec.ui.retelling import parameter_text
from planexec.ui.text import plain
from planexec.ui.words import named, relabelled, say, told

BLANK: dict[str, Any] = {
    "title": "",
    "kind": "sql",
    "needs": [],
    "instruction": "",
    "code": "",
    "guidance": "",
    "review": "as for the run",
}
REVIEWS = {"as for the run": REVIEW_WORDS[None]} | {r: REVIEW_WORDS[r] for r in get_args(Review)}


def step_fields(editing: Editing) -> None:
    step = editing.before.by_id.get(editing.target)
    field = _filler(editing, _step_values(editing))
    st.text_input(say("Title"), **field("title"))
    st.text_area(say("Instruction"), height="content", **field("instruction"))
    with st.container(key="code-field", gap="xxsmall"):
        st.text_area(say("Code"), height="content", **field("code"))
        st.caption(
            say(
                "This code runs as it stands, whatever the instruction says. Clear it to have the "
                "model write it."
            )
            if step and step.code
            else say(
                "The model writes the code from the instruction. If you change it here, "
                "it runs as you wrote it."
            )
        )
    if step and step.guidance:
        st.text_area(say("Earlier guidance, one to a line"), height="content", **field("guidance"))
    box = st.expander(
        say("Kind, needs, checks and review"),
        expanded=not step or bool(step.checks),
        key=f"checks-{editing.serial}",
        on_change="rerun",
    )
    if box.open:
        with box:
            _further_fields(editing, field)


def _further_fields(editing: Editing, field: Any) -> None:
    plan = editing.before
    names = {name: name for name in plan.inputs} | {
        other.id: f"{other.label} ({other.id})" if other.title else other.id
        for other in plan.steps
        if editing.target not in (other.id, *plan.upstream(other.id))
    }
    with st.container(horizontal=True):
        st.selectbox(
            say("Kind"), KIND_WORDS, format_func=named(KIND_WORDS, told), width=220, **field("kind")
        )
        st.multiselect(
            say("Needs"),
            names,
            placeholder=say("The files and steps that it reads"),
            wrap=True,
            format_func=names.__getitem__,
            **field("needs"),
        )
    st.caption(
        say(
            "A check is a query over `result` and the step's needs that must return true. "
            "Clear one to remove it."
        )
    )
    for number in range(len(_checks(editing)) + 1):
        st.text_input(
            say("What check {number} shows", number=number + 1), **field(f"check-title-{number}")
        )
        st.text_area(
            say("Check {number}", number=number + 1), height="content", **field(f"check-{number}")
        )
    st.selectbox(say("Ask me about"), REVIEWS, format_func=named(REVIEWS, told), **field("review"))


def edited_step(editing: Editing, plan: Plan) -> Step:
    fields = _changed(editing, _step_values(editing))
    if any(name.startswith("check-") for name in fields):
        fields = {name: value for name, value in fields.items() if not name.startswith("check-")}
        fields["checks"] = [check for check in _checks(editing) if check["sql"].strip()]
    if "guidance" in fields:
        fields["guidance"] = _lines(fields["guidance"])
    if fields.get("review") == BLANK["review"]:
        fields["review"] = None
    with sound_plan():
        if step := plan.by_id.get(editing.target) or editing.before.by_id.get(editing.target):
            return step.replace(**fields)
        step_id = edits.free_name(fields.get("title", ""), edits.names_in(plan))
        return Step.model_validate({"id": step_id, "kind": BLANK["kind"]} | fields)


def changed(editing: Editing) -> set[str]:
    """The fields that no longer hold what they were filled with."""
    values = _plan_values(editing.before) if editing.what == "plan" else _step_values(editing)
    return set(_changed(editing, values))


def plan_fields(editing: Editing) -> None:
    field = _filler(editing, _plan_values(editing.before))
    st.text_input(say("Goal"), **field("goal"))
    for name in editing.before.parameters:
        about = plain(parameter_text(editing.before, name))
        st.text_input(plain(name), help=about or None, **field(f"={name}"))
    st.text_area(
        say("Assumptions, one to a line"),
        height="content",
        help=say("Listed in the report. To change what is computed, edit a step or a parameter."),
        **field("assumptions"),
    )
    st.text_area(say("Success criteria, one to a line"), height="content", **field("criteria"))
    st.radio(
        say("Ask me about"),
        get_args(Review),
        format_func=named(REVIEWS, told),
        horizontal=True,
        **field("review"),
    )
    st.text_area(
        say("Report wording"),
        height="content",
        placeholder=say("Left empty, the model writes the report."),
        help=say("`{{ step }}` places a result, and `{{ step.column }}` one of its values."),
        **field("report"),
    )


def edited_plan(editing: Editing, plan: Plan) -> Plan:
    fields = _changed(editing, _plan_values(editing.before))
    parameters = dict(plan.parameters)
    for name, parameter in editing.before.parameters.items():
        if (text := fields.pop(f"={name}", None)) is not None:
            with sound_plan():
                parameters[name] = parameter.replace(value=_value(name, parameter, text.strip()))
    lists = {name: _lines(fields[name]) for name in fields.keys() & {"assumptions", "criteria"}}
    with sound_plan():
        return plan.replace(**fields | lists, parameters=parameters)


def _value(name: str, parameter: Parameter, text: str) -> Value | None:
    """Typed text as the kind of value that the parameter holds."""
    options = {False: "false", True: "true"} if isinstance(parameter.value, bool) else {}
    if allowed := {str(option): option for option in parameter.options or options}:
        if text and text not in allowed:
            raise Refused(say("{name} is one of: {values}.", name=name, values=", ".join(allowed)))
        return allowed.get(text)
    if isinstance(parameter.value, str):
        return text
    try:
        return int(number) if (number := float(text)).is_integer() and "." not in text else number
    except ValueError:
        raise Refused(
            say("{name} is a number, such as {value}.", name=name, value=parameter.value)
        ) from None


def _step_values(editing: Editing) -> dict[str, Any]:
    step = editing.before.by_id.get(editing.target)
    values = dict(BLANK)
    if step:
        values |= step.model_dump(
            include={"title", "kind", "instruction", "review"}, exclude_none=True
        )
        values |= {
            "needs": list(step.needs),
            "code": editing.code,
            "guidance": "\n".join(step.guidance),
        }
    for number, check in enumerate(step.checks if step else ()):
        values |= {f"check-{number}": check.sql, f"check-title-{number}": check.title}
    return values


def _plan_values(plan: Plan) -> dict[str, Any]:
    values = plan.model_dump(include={"goal", "review", "report"})
    values |= {"assumptions": "\n".join(plan.assumptions), "criteria": "\n".join(plan.criteria)}
    return values | {f"={name}": str(plan.values.get(name, "")) for name in plan.parameters}


def _checks(editing: Editing) -> list[dict[str, str]]:
    """The checks as typed, up to the last that has any text."""
    typed = _step_values(editing) | _typed(editing)
    count = sum(name.startswith("check-title-") for name in typed)
    checks = [
        {"sql": typed.get(f"check-{n}", ""), "title": typed[f"check-title-{n}"]}
        for n in range(count)
    ]
    step = editing.before.by_id.get(editing.target)
    while len(checks) > len(step.checks if step else ()) and not checks[-1]["sql"]:
        checks.pop()
    return checks


def _filler(editing: Editing, values: dict[str, Any]) -> Any:
    def field(name: str) -> dict[str, Any]:
        key = _prefix(editing) + name
        st.session_state.setdefault(key, values.get(name, ""))
        return {"key": relabelled(key), "persist_state": "session"}

    return field


def _typed(editing: Editing) -> dict[str, Any]:
    prefix = _prefix(editing)
    names = [str(key) for key in st.session_state if str(key).startswith(prefix)]
    return {key.removeprefix(prefix): st.session_state[key] for key in names}


def _changed(editing: Editing, values: dict[str, Any]) -> dict[str, Any]:
    return {name: typed for name, typed in _typed(editing).items() if typed != values.get(name, "")}


def _prefix(editing: Editing) -> str:
    return f"field-{editing.serial}-"


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
