"""Making an edit: fields, then the diff and its cost, then Apply."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.engine.worker import giving_way
from planexec.errors import Conflict, Refused
from planexec.plan import edits
from planexec.plan.model import Input, Plan
from planexec.ui import forms
from planexec.ui.differences import show_preview
from planexec.ui.focus import Editing, Focus
from planexec.ui.layout import slot
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import later, relayed, say

HEADINGS = {
    "step": later("Edit “{name}”"),
    "new step": later("Add a step"),
    "delete": later("Delete “{name}”"),
    "plan": later("Goal and settings"),
    "undo": later("Undo the last edit"),
    "reading": later("Read {name} again"),
}
TYPED = ("step", "new step", "plan")
GATE_SECONDS = 0.2


def open_editor(
    focus: Focus, progress: Progress, what: Any, target: str = "", given: Input | None = None
) -> None:
    focus.reveal("editor")
    if focus.editing and focus.editing.what in TYPED and forms.changed(focus.editing):
        st.session_state["refusal"] = ("editor", say("Apply or cancel this edit first."))
        return
    code = ""
    if what == "step":
        attempts = runs.step_detail(me(), progress, target).attempts
        now = progress.steps[target]
        shown = [g.question.code for g in progress.gates if g.question.step == target]
        written = [now.result.code] if now.result else [a.code for a, _ in attempts[-1:]]
        code = next(filter(None, (now.step.code, *shown, *written)), "")
    serial = st.session_state["edits"] = st.session_state.get("edits", 0) + 1
    focus.editing = Editing(what, target, progress.run.revision, progress.plan, code, serial, given)
    st.session_state.pop("refusal", None)


def show_arranging(progress: Progress, focus: Focus, step_id: str) -> None:
    """Moving a step in the list, and deleting it."""
    order, revision = list(progress.steps), progress.run.revision

    def move(who: runs.Person, by: int) -> None:
        focus.step = step_id
        with _changing(who, progress):
            runs.edit(who, focus.run, edits.move_step(progress.plan, step_id, by), revision)

    for label, icon, by, last in (
        (say("Move up"), "arrow_upward", -1, order[0]),
        (say("Move down"), "arrow_downward", 1, order[-1]),
    ):
        st.button(
            label,
            on_click=attempt,
            args=(focus.run, move, by),
            type="tertiary",
            icon=f":material/{icon}:",
            disabled=step_id == last,
        )
    st.button(
        say("Delete"),
        on_click=open_editor,
        args=(focus, progress, "delete", step_id),
        type="tertiary",
        icon=":material/delete:",
    )


def preload_fields() -> None:
    """The browser fetches a kind of field when it first meets one, which would delay the editor."""
    with st.container(key="unseen"):
        if "fields-loaded" in st.session_state:
            return
        st.session_state["fields-loaded"] = True
        for draw in (st.text_input, st.text_area):
            draw(say("Unused"), disabled=True)
        for choose in (st.selectbox, st.multiselect):
            choose(say("Unused"), (), disabled=True)


def show_editor(progress: Progress, focus: Focus, editing: Editing) -> None:
    step = editing.before.by_id.get(editing.target)
    heading = say(HEADINGS[editing.what], name=plain(step.label if step else editing.target))
    with st.container(border=True, key="editor"):
        # Up here, Cancel does not move from under a click when leaving a field brings up the diff.
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(heading, anchor=False)
            st.button(
                say("Cancel"),
                "discard",
                on_click=setattr,
                args=(focus, "editing", None),
                type="tertiary",
                icon=":material/close:",
            )
        _fields_and_diff(progress, focus, editing)


def _fields_and_diff(progress: Progress, focus: Focus, editing: Editing) -> None:
    with st.container(key=f"fields-{editing.serial}", gap="xsmall"):
        if editing.what in ("step", "new step"):
            forms.step_fields(editing)
        elif editing.what == "plan":
            forms.plan_fields(editing)
    with slot("preview"):
        editing.shown, editing.base = None, editing.base or progress.run.revision
        try:
            plan = _edited(focus, editing, progress.plan)
            preview = runs.preview(me(), focus.run, plan)
            if preview.differences:
                editing.shown = plan
                show_preview(preview)
                _warn_of_fixed_code(editing, plan)
        except Refused as problem:
            if editing.what != "new step" or forms.changed(editing) & {"instruction", "code"}:
                st.warning(relayed(problem), icon=":material/warning:")
    show_refusal("editor")
    if editing.shown:
        label = (
            say("Apply and run")
            if preview.effects.get("runs") and not preview.waits
            else say("Apply")
        )
        st.button(label, "apply", type="primary", on_click=_apply, args=(focus, editing, progress))
    elif editing.what in TYPED:
        st.button(say("Review changes"), "review", type="primary")


def _warn_of_fixed_code(editing: Editing, plan: Plan) -> None:
    old, new = editing.before.by_id.get(editing.target), plan.by_id.get(editing.target)
    if old and new and new.code and new.code == old.code and new.instruction != old.instruction:
        st.warning(
            say(
                "The instruction changed but the code did not, so the result will be the same. "
                "Change the code too, or clear it to have the model write it."
            ),
            icon=":material/warning:",
        )


def _edited(focus: Focus, editing: Editing, plan: Plan) -> Plan:
    """`plan` with only what the analyst changed, so another person's edit is not overwritten."""
    match editing.what:
        case "undo":
            return runs.undo_target(me(), focus.run)
        case "delete":
            return edits.delete_step(plan, editing.target)
        case "reading":
            return plan.replace(inputs=plan.inputs | {editing.target: editing.given})
        case "plan":
            return forms.edited_plan(editing, plan)
        case _:
            return edits.put_step(plan, forms.edited_step(editing, plan))


def _apply(focus: Focus, editing: Editing, progress: Progress) -> None:
    def apply(who: runs.Person) -> None:
        if focus.editing is not editing:
            return
        plan = _edited(focus, editing, progress.plan)
        # Typing that the click has only just sent has not been shown as a diff yet.
        if plan != editing.shown:
            raise Refused(
                say("You typed more after the changes were shown. Look again, then apply.")
            )
        try:
            with _changing(who, progress):
                if editing.what == "undo":
                    runs.undo(who, focus.run, editing.base)
                else:
                    runs.edit(who, focus.run, plan, editing.base)
        except Conflict:
            editing.base = 0
            raise
        focus.editing, focus.tab = None, None
        if editing.what in ("step", "new step"):
            focus.step = editing.target or plan.steps[-1].id
        focus.reveal("gate")

    attempt("editor", apply)


@contextmanager
def _changing(who: runs.Person, progress: Progress) -> Iterator[None]:
    """The page is drawn before steps start, but after a plan's new gate opens, or it would jump."""
    if progress.approved:
        with giving_way():
            yield
        return
    yield
    deadline = time.monotonic() + GATE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.01)
        if runs.view(who, progress.run.id).status != "running":
            return
