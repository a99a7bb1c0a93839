"""An open gate: what could be wrong, the question, and one primary button."""

from collections.abc import Iterator

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.errors import Refused
from planexec.plan.diff import diff
from planexec.plan.gates import Choice, Question
from planexec.plan.model import LIBRARY
from planexec.runs import privacy
from planexec.runs.second_person import Say, say_at
from planexec.runs.views import find_gate
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.differences import show_differences
from planexec.ui.editor import open_editor
from planexec.ui.focus import Focus
from planexec.ui.input_card import cautions, where_from
from planexec.ui.layout import slot
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.sharing import show_assign
from planexec.ui.text import plain

OTHERS_SHOWN = 6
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


def open_from_link(focus: Focus, gate_id: str) -> None:
    if gate := find_gate(me(), focus.run, gate_id):
        _go_to(focus, gate)
        focus.gate_note = _what_became_of(gate)


def choose_gate(progress: Progress, focus: Focus) -> Gate | None:
    """One gate at a time, and it stays put when others open, so that typing is not disturbed."""
    gates = {gate.id: gate for gate in progress.gates}
    proposals = [gate.id for gate in progress.gates if gate.question.change]
    if focus.awaits_proposal and proposals:
        focus.awaits_proposal, focus.gate = False, proposals[-1]
        focus.reveal("gate")
    if focus.gate not in gates:
        if focus.gate and (closed := find_gate(me(), focus.run, focus.gate)):
            typed = st.session_state.get(f"answer-{closed.id}-note")
            if typed or (closed.answer and not closed.question.outage):
                unused = f" What you typed here was not used: {typed}" if typed else ""
                focus.gate_note = _what_became_of(closed) + unused
        focus.gate = next(iter((*proposals, *gates)), "")
        if gates and not focus.tab:
            focus.step = gates[focus.gate].question.step or focus.step
    return gates.get(focus.gate)


def _what_became_of(gate: Gate) -> str:
    if gate.closed_at is None:
        return ""
    asked, when = labels.shortened(gate.question.text, 80), labels.moment(gate.closed_at)
    if not gate.answer:
        return f"{asked} That was withdrawn after a change by {gate.closed_by} on {when}."
    return (
        f"{asked} {gate.closed_by} already answered “{gate.answer.choice}” on {when}. "
        "An answer counts once."
    )


def _others(gates: list[Gate], focus: Focus) -> None:
    if not gates:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f"Also waiting ({len(gates)}):", width="content")
        for gate in gates[:OTHERS_SHOWN]:
            label = plain(labels.shortened(gate.question.text, 50))
            st.button(label, f"goto-{gate.id}", on_click=_go_to, args=(focus, gate), size="small")


def _go_to(focus: Focus, gate: Gate) -> None:
    focus.gate = gate.id
    if gate.question.step:
        focus.select(gate.question.step)
    focus.reveal("gate")


def _show_gate(progress: Progress, focus: Focus, gate: Gate) -> None:
    question, key, say = gate.question, f"answer-{gate.id}", say_at(me(), gate)
    step = progress.plan.by_id.get(question.step) if question.step else None
    about = (
        f" :small[:gray[{plain(step.label)}]]" if step and step.label not in question.text else ""
    )
    st.markdown(f"{labels.gate_badge(question)}{about}  \n**{plain(question.text)}**")
    for evidence in question.evidence:
        if question.kind == "error" and not question.outage:
            st.code(evidence, "text", wrap_lines=True)
        else:
            st.text(evidence)
    if question.differences:
        show_differences(question.differences)
        change = next(change for change in progress.changes if change.id == question.change)
        if change.proposal and (cost := runs.preview(me(), focus.run, change.proposal).sentences):
            st.info("  \n".join(map(plain, cost)), icon=":material/replay:")
    elif question.kind == "plan":
        st.markdown("\n".join(f"- {line}" for line in _worth_a_look(progress)))
        _since_approval(progress)
    if question.kind == "action" and question.code and step:
        st.code(question.code, labels.LANGUAGES[step.kind], wrap_lines=True)
    with slot("whose"):
        _whose(focus, question, say)
    for choice in question.together if say.amends else ():
        _options(choice, plain(choice.text), f"{key}-{choice.id}")
    if question.choice and question.choice.options and say.amends:
        same = question.choice.text == question.text
        _options(question.choice, plain(question.choice.text), f"{key}-option", hidden=same)
    if label := _note_label(question, say):
        # Sent as it is typed, so that it can be given back if the gate closes meanwhile.
        st.text_input(label, key=f"{key}-note", live="1s", persist_state="session")
    if question.outage and has_role("admin"):
        st.page_link(
            "pages/settings.py", label="Check the model's settings", icon=":material/link:"
        )
    with st.container(horizontal=True, key="answers", gap="xsmall"):
        actions = [action for action in say.actions if action != "other"]
        if say.amends and (question.choice or (question.together and "approve" not in actions)):
            actions.insert(0, "answer")
        if step and say.amends:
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
        st.caption("Apply or cancel your edit first.")
    elif step and question.result and (focus.step, focus.tab_for(progress)) != (step.id, "Step"):
        st.button("Show the result", on_click=focus.select, args=(step.id,), type="tertiary")


def _since_approval(progress: Progress) -> None:
    approved = [
        revision for revision in runs.revisions(me(), progress.run.id) if revision.approved_by
    ]
    if approved:
        st.markdown(f"**Changed since revision {approved[-1].number}, the last that could run:**")
        show_differences(diff(approved[-1].plan, progress.plan))


def _whose(focus: Focus, question: Question, say: Say) -> None:
    if say.why:
        st.info(plain(say.why), icon=":material/group:")
    if say.reserved and not say.seconds and "own" in focus.rights:
        show_assign(focus.run)
    for choice in filter(None, () if say.amends else (question.choice, *question.together)):
        if choice.text != question.text:
            st.markdown(f"**For the run's owner to answer:** {plain(choice.text)}")


def _options(choice: Choice, label: str, key: str, hidden: bool = False) -> None:
    st.radio(
        label,
        choice.options,
        index=None,
        format_func=lambda option: plain(choice.label(option)),
        key=key,
        persist_state="session",
        label_visibility="collapsed" if hidden else "visible",
    )


def _note_label(question: Question, say: Say) -> str | None:
    if not say.amends:
        return "Your reason, for the record" if say.actions else None
    if say.reserved and question.step and "retry" in say.actions:
        return "Guidance for a retry"
    if "other" in question.actions:
        return "Or in your own words"
    if question.change and not question.outage:
        return "Why not, if you reject it"
    if question.outage:
        return "Your reason, if you accept it unjudged" if question.result else None
    return NOTES.get(question.kind)


def _button_label(question: Question, action: str) -> str:
    if action == "approve" and question.kind in ("plan", "action"):
        return "Apply the change" if question.change else "Approve and run"
    return BUTTONS.get(action, "Answer" if action == "answer" else "Edit the step")


def _worth_a_look(progress: Progress) -> Iterator[str]:
    plan = progress.plan
    for note in plan.recipe.notes if plan.recipe else ():
        yield f"**{plain(note.heading)}:** {plain(note.text)}"
    if progress.run.playbook:
        yield f"**Follows the playbook** {plain(progress.run.playbook.replace('_', ' '))}."
    for assumption in plan.assumptions:
        yield f"**Assumes:** {plain(assumption)}"
    for name, value in plan.values.items():
        about = plain(plan.parameters[name].description)
        yield f"**Sets** {plain(name)} to **{plain(value)}**. {about}"
    used = {need for step in plan.steps for need in step.needs}
    for name, source in progress.sources.items():
        if name not in used:
            if plan.inputs[name].file != LIBRARY:
                yield f"**Does not use** {plain(where_from(source.profile))} ({plain(name)})."
        elif found := cautions(source.profile):
            yield f"**{plain(where_from(source.profile))}:** {', '.join(found)}. See Files."
    if all(step.kind == "think" for step in plan.steps):
        yield "**Computes nothing:** the answer will be the model's own knowledge."
    if plan.criteria:
        yield f"**Succeeds if:** {plain('; '.join(c.rstrip('.。') for c in plan.criteria))}"
    contacts = privacy.outside_contacts(me(), plan)
    yield from (f"**Leaves this computer.** {plain(contact)}" for contact in contacts)
    if privacy.needs_no_model(plan):
        if not contacts:
            yield "**Leaves this computer:** nothing. This plan needs no model."
    else:
        yield f"**Who sees what:** {plain(runs.disclosure(me(), progress.run.strict))}"


def _answer(focus: Focus, gate: Gate, action: str) -> None:
    state, key = st.session_state, f"answer-{gate.id}"

    def answer(who: runs.Person) -> None:
        note = state.get(f"{key}-note", "")
        together = {c.id: state.get(f"{key}-{c.id}") for c in gate.question.together}
        choice = state.get(f"{key}-option") or "other" if action == "answer" else action
        if action == "answer" and together:
            choice = "approve"
        if choice == "approve" and focus.may_change and None in together.values():
            raise Refused("Answer the questions above the button first.")
        if choice == "other" and not (note and "other" in gate.question.actions):
            raise Refused("Pick an answer first.")
        runs.answer(who, focus.run, gate.id, choice, note, {k: v for k, v in together.items() if v})
        focus.tab, focus.gate, focus.gate_note = None, "", ""

    attempt(focus.run, answer)
