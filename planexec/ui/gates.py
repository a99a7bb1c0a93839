"""An open gate: what could be wrong, the question, and one primary button."""

from collections.abc import Iterator

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.errors import Refused
from planexec.plan.gates import Choice, Question
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.differences import show_differences
from planexec.ui.editor import open_editor
from planexec.ui.focus import Focus
from planexec.ui.input_card import cautions, where_from
from planexec.ui.session import attempt, me
from planexec.ui.text import plain

BUTTONS = {
    "approve": "Approve",
    "reject": "Reject",
    "retry": "Retry",
    "accept": "Accept with this reason",
    "skip": "Skip this step",
    "stop": "Stop the run",
    "extend": "Extend the budget",
    "finish": "Finish with what there is",
}
NOTES = {
    "failed_check": "Guidance for a retry, or your reason to accept or skip",
    "error": "Guidance for a retry, or your reason to skip",
    "result": "What is wrong, if you reject it",
    "action": "What is wrong, if you reject it",
}


def show_gates(progress: Progress, focus: Focus) -> None:
    """One gate at a time, and it stays put when others open, so that typing is not disturbed."""
    gates = {gate.id: gate for gate in progress.gates}
    if focus.gate not in gates:
        asked_for = [gate.id for gate in progress.gates if gate.question.change]
        focus.gate = next(iter((*asked_for, *gates)), "")
        if gates and (step := gates[focus.gate].question.step):
            focus.step, focus.tab = step, None
    with st.container(border=bool(gates), key="gate"):
        others = st.empty()
        if len(gates) > 1:
            with others.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption("Also waiting:", width="content")
                for other in [gate for gate in progress.gates if gate.id != focus.gate][:8]:
                    label = plain(labels.shortened(other.question.text, 50))
                    st.button(
                        label,
                        f"goto-{other.id}",
                        on_click=_go_to,
                        args=(focus, other),
                        size="small",
                    )
        if gates:
            with st.container(key=f"gate-{focus.gate}"):
                _show_gate(progress, focus, gates[focus.gate])


def open_from_link(focus: Focus, gate_id: str) -> None:
    attempt(focus.run, lambda who: _go_to(focus, runs.open_gate(who, focus.run, gate_id)))


def _go_to(focus: Focus, gate: Gate) -> None:
    focus.gate = gate.id
    if gate.question.step:
        focus.select(gate.question.step)


def _show_gate(progress: Progress, focus: Focus, gate: Gate) -> None:
    question, key = gate.question, f"answer-{gate.id}"
    step = progress.plan.by_id.get(question.step) if question.step else None
    about = f" :small[:gray[{plain(step.label)}]]" if step else ""
    st.markdown(
        labels.badge("waiting", labels.GATES[question.kind])
        + about
        + f"  \n**{plain(question.text)}**"
    )
    for evidence in question.evidence:
        st.text(evidence)
    if question.differences:
        show_differences(question.differences)
        change = next(change for change in progress.changes if change.id == question.change)
        if change.proposal and (cost := runs.preview(me(), focus.run, change.proposal).sentences):
            st.info("  \n".join(map(plain, cost)), icon=":material/replay:")
    elif question.kind == "plan":
        st.markdown("\n".join(f"- {line}" for line in _worth_a_look(progress)))
    if question.kind == "action" and question.code and step:
        st.code(question.code, labels.LANGUAGES[step.kind], wrap_lines=True)
    for choice in question.together:
        _options(choice, plain(choice.text), f"{key}-{choice.id}")
    if question.choice and question.choice.options:
        same = question.choice.text == question.text
        _options(question.choice, plain(question.choice.text), f"{key}-option", hidden=same)
    if label := _note_label(question):
        st.text_input(label, key=f"{key}-note")
    with st.container(horizontal=True):
        actions = [
            a for a in ("answer",) * bool(question.choice) + question.actions if a != "other"
        ]
        # Running the same code again is seldom the way out.
        edit_first = bool(step and step.code and actions[0] == "retry")
        if step:
            actions.insert(0 if edit_first else 1, "edit")
        for position, action in enumerate(actions):
            st.button(
                _button_label(question, action),
                f"{key}-do-{action}",
                type="secondary" if position else "primary",
                on_click=open_editor if action == "edit" else _answer,
                args=(focus, progress, "step", question.step)
                if action == "edit"
                else (focus, gate, action),
            )


def _options(choice: Choice, label: str, key: str, hidden: bool = False) -> None:
    st.radio(
        label,
        choice.options,
        index=None,
        format_func=lambda option: plain(choice.label(option)),
        key=key,
        label_visibility="collapsed" if hidden else "visible",
    )


def _note_label(question: Question) -> str | None:
    if "other" in question.actions:
        return "Or in your own words"
    if question.change and not question.outage:
        return "Why not, if you reject it"
    unjudged = question.outage and question.result
    return (
        "Your reason, if you accept it unjudged"
        if unjudged
        else None
        if question.outage
        else NOTES.get(question.kind)
    )


def _button_label(question: Question, action: str) -> str:
    if action == "approve" and question.kind in ("plan", "action"):
        return "Apply the change" if question.change else "Approve and run"
    return BUTTONS.get(action, "Answer" if action == "answer" else "Edit the step")


def _worth_a_look(progress: Progress) -> Iterator[str]:
    plan = progress.plan
    for assumption in plan.assumptions:
        yield f"**Assumes:** {plain(assumption)}"
    for name, value in plan.values.items():
        about = plain(plan.parameters[name].description)
        yield f"**Sets** {plain(name)} to **{plain(value)}**. {about}"
    used = {need for step in plan.steps for need in step.needs}
    for name, source in progress.sources.items():
        if name not in used:
            yield f"**Does not use** {plain(where_from(source.profile))} ({plain(name)})."
        elif found := cautions(source.profile):
            yield f"**{plain(where_from(source.profile))}:** {', '.join(found)}. See Files."
    if all(step.kind == "think" for step in plan.steps):
        yield "**Computes nothing:** the answer will be the model's own knowledge."
    if plan.criteria:
        yield f"**Succeeds if:** {plain('; '.join(c.rstrip('.') for c in plan.criteria))}."
    if plan.report and all(step.code for step in plan.steps):
        yield "**Leaves this computer:** nothing. This plan needs no model."
    else:
        yield f"**Who sees what:** {plain(runs.disclosure(me(), progress.run.strict))}"


def _answer(focus: Focus, gate: Gate, action: str) -> None:
    state, key = st.session_state, f"answer-{gate.id}"

    def answer(who: runs.Person) -> None:
        note = state.get(f"{key}-note", "")
        together = {c.id: state.get(f"{key}-{c.id}") for c in gate.question.together}
        choice = state.get(f"{key}-option") or "other" if action == "answer" else action
        if action == "approve" and None in together.values():
            raise Refused("Answer the questions above the button first.")
        if choice == "other" and not (note and "other" in gate.question.actions):
            raise Refused("Pick an answer first.")
        runs.answer(who, focus.run, gate.id, choice, note, {k: v for k, v in together.items() if v})
        focus.tab = None

    attempt(focus.run, answer)
