"""An open gate: what could be wrong, the question, and one primary button."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.engine.worker import giving_way
from planexec.errors import Refused
from planexec.plan.gates import Choice, Question
from planexec.runs.second_person import Say, say_at
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.differences import show_differences
from planexec.ui.editor import open_editor
from planexec.ui.focus import Focus
from planexec.ui.gate_choice import go_to_gate
from planexec.ui.layout import slot
from planexec.ui.links import link
from planexec.ui.plan_review import show_plan_review
from planexec.ui.redrawing import redraw_page
from planexec.ui.retelling import (
    choice_text,
    evidence_of,
    option_text,
    question_text,
)
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.sharing import show_assign
from planexec.ui.text import plain
from planexec.ui.words import later, relabelled, relayed, say

OTHERS_SHOWN = 6
BUTTONS = {
    "answer": later("Answer"),
    "edit": later("Edit the step"),
    "approve": later("Approve"),
    "reject": later("Reject"),
    "retry": later("Retry"),
    "accept": later("Accept with this reason"),
    "skip": later("Skip this step"),
    "stop": later("Stop the run"),
    "extend": later("Extend the budget"),
    "finish": later("Finish with what there is"),
}
NOTES = {
    "failed_check": later("Guidance for a retry, or your reason to accept or skip"),
    "error": later("Guidance for a retry, or your reason to skip"),
    "result": later("What is wrong, if you reject it"),
    "action": later("What is wrong, if you reject it"),
}


def show_gates(progress: Progress, focus: Focus, gate: Gate | None) -> None:
    with slot("gate"):
        with slot("gate-note"):
            if focus.gate_note:
                st.info(plain(focus.gate_note), icon=":material/info:")
        if gate:
            with st.container(border=True, key="gate"):
                with st.container(key=f"gate-{gate.id}"):
                    _show_gate(progress, focus, gate)
                _others([other for other in progress.gates if other is not gate], focus)
        show_refusal(focus.run)


def _others(gates: list[Gate], focus: Focus) -> None:
    if not gates:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(say("Also waiting ({count}):", count=len(gates)), width="content")
        for gate in gates[:OTHERS_SHOWN]:
            label = plain(labels.shortened(question_text(gate.question), 50))
            st.button(label, f"goto-{gate.id}", on_click=_turn_to, args=(focus, gate), size="small")


def _turn_to(focus: Focus, gate: Gate) -> None:
    go_to_gate(focus, gate)
    # Its step's card may be on another page of the plan.
    redraw_page()


def _show_gate(progress: Progress, focus: Focus, gate: Gate) -> None:
    question, key, voice = gate.question, f"answer-{gate.id}", say_at(me(), gate)
    step = progress.plan.by_id.get(question.step) if question.step else None
    about = (
        f" :small[:gray[{plain(step.label)}]]" if step and step.label not in question.text else ""
    )
    st.markdown(f"{labels.gate_badge(question)}{about}  \n**{plain(question_text(question))}**")
    for evidence in evidence_of(question):
        if question.kind == "error" and not question.outage:
            st.code(evidence, "text", wrap_lines=True)
        else:
            st.text(evidence)
    if question.differences:
        show_differences(question.differences)
        change = next(change for change in progress.changes if change.id == question.change)
        if change.proposal and (cost := runs.preview(me(), focus.run, change.proposal).sentences):
            st.info("  \n".join(map(relayed, cost)), icon=":material/replay:")
    elif question.kind == "plan":
        show_plan_review(progress)
    if question.kind == "action" and question.code and step:
        st.code(question.code, labels.LANGUAGES[step.kind], wrap_lines=True)
    with slot("whose"):
        _whose(focus, question, voice)
    for choice in question.together if voice.amends else ():
        _options(choice, f"{key}-{choice.id}")
    if question.choice and question.choice.options and voice.amends:
        same = question.choice.text == question.text
        _options(question.choice, f"{key}-option", hidden=same)
    if label := _note_label(question, voice):
        # Sent as it is typed, so that it can be given back if the gate closes meanwhile.
        st.text_input(label, key=f"{key}-note", live="1s", persist_state="session")
    if question.outage and has_role("admin"):
        link("settings", say("Check the model's settings"), "link")
    with st.container(horizontal=True, key="answers", gap="xsmall"):
        actions = [action for action in voice.actions if action != "other"]
        if voice.amends and (question.choice or (question.together and "approve" not in actions)):
            actions.insert(0, "answer")
        if step and voice.amends:
            # Running the same code again is seldom the way out.
            actions.insert(0 if step.code and actions[:1] == ["retry"] else 1, "edit")
        for position, action in enumerate(actions):
            st.button(
                _button_label(question, action),
                f"{key}-do-{action}",
                type="secondary" if position or action in ("reject", "stop") else "primary",
                on_click=open_editor if action == "edit" else _answer,
                args=(focus, progress, "step", question.step)
                if action == "edit"
                else (focus, gate, action),
                disabled=bool(focus.editing),
            )
    if focus.editing:
        st.caption(say("Apply or cancel your edit first."))
    elif step and question.result and (focus.step, focus.tab_for(progress)) != (step.id, "Step"):
        st.button(say("Show the result"), on_click=focus.select, args=(step.id,), type="tertiary")


def _whose(focus: Focus, question: Question, voice: Say) -> None:
    if voice.why:
        st.info(relayed(voice.why), icon=":material/group:")
    if voice.reserved and not voice.seconds and "own" in focus.rights:
        show_assign(focus.run)
    for choice in filter(None, () if voice.amends else (question.choice, *question.together)):
        if choice.text != question.text:
            st.markdown(
                say(
                    "**For the run's owner to answer:** {question}",
                    question=plain(choice_text(choice)),
                )
            )


def _options(choice: Choice, key: str, hidden: bool = False) -> None:
    st.radio(
        plain(choice_text(choice)),
        choice.options,
        index=None,
        format_func={o: plain(option_text(choice, o)) for o in choice.options}.__getitem__,
        key=relabelled(key),
        persist_state="session",
        label_visibility="collapsed" if hidden else "visible",
    )


def _note_label(question: Question, voice: Say) -> str | None:
    if not voice.amends:
        return say("Your reason, for the record") if voice.actions else None
    if voice.reserved and question.step and "retry" in voice.actions:
        return say("Guidance for a retry")
    if "other" in question.actions:
        return say("Or in your own words")
    if question.change and not question.outage:
        return say("Why not, if you reject it")
    if question.outage:
        return say("Your reason, if you accept it unjudged") if question.result else None
    if question.kind == "action" and "reject" not in voice.actions:
        return say("Your reason, for the record")
    return say(NOTES.get(question.kind, ""))


def _button_label(question: Question, action: str) -> str:
    if action == "approve" and question.kind in ("plan", "action"):
        return say("Apply the change") if question.change else say("Approve and run")
    return say(BUTTONS[action])


def _answer(focus: Focus, gate: Gate, action: str) -> None:
    state, key = st.session_state, f"answer-{gate.id}"

    def answer(who: runs.Person) -> None:
        note = state.get(f"{key}-note", "")
        together = {c.id: state.get(f"{key}-{c.id}") for c in gate.question.together}
        choice = state.get(f"{key}-option") or "other" if action == "answer" else action
        if action == "answer" and together:
            choice = "approve"
        if choice == "approve" and focus.may_change and None in together.values():
            raise Refused(say("Answer the questions above the button first."))
        if choice == "other" and not (note and "other" in gate.question.actions):
            raise Refused(say("Pick an answer first."))
        picked = {name: option for name, option in together.items() if option}
        with giving_way():
            runs.answer(who, focus.run, gate.id, choice, note, picked)
        focus.tab, focus.gate, focus.gate_note = None, "", ""

    attempt(focus.run, answer)
