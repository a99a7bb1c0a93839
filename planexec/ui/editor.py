"""Making an edit: fields, then the diff and its cost, then Apply."""

from typing import Any

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.model import Input, Plan
from planexec.ui import forms
from planexec.ui.differences import show_preview
from planexec.ui.focus import Editing, Focus
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.text import plain

HEADINGS = {
    "step": "Edit “{}”",
    "new step": "Add a step",
    "delete": "Delete “{}”",
    "plan": "Goal and settings",
    "undo": "Undo the last edit",
    "reading": "Read {} again",
}


def open_editor(
    focus: Focus, progress: Progress, what: Any, target: str = "", given: Input | None = None
) -> None:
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


def show_editor(progress: Progress, focus: Focus, editing: Editing) -> None:
    step = editing.before.by_id.get(editing.target)
    st.subheader(
        HEADINGS[editing.what].format(plain(step.label if step else editing.target)), anchor=False
    )
    with st.container(key=f"fields-{editing.serial}"):
        if editing.what in ("step", "new step"):
            forms.step_fields(editing)
        elif editing.what == "plan":
            forms.plan_fields(editing)
    with st.container(key="preview"):
        editing.shown = None
        try:
            plan = _edited(focus, editing, progress.plan)
            preview = runs.preview(me(), focus.run, plan)
            if preview.differences:
                editing.shown = plan
                show_preview(preview)
        except Refused as problem:
            if editing.what != "new step" or forms.touched(editing):
                st.warning(plain(problem), icon=":material/warning:")
    show_refusal("editor")
    with st.container(horizontal=True):
        if editing.shown:
            label = (
                "Apply and run" if progress.approved and any(preview.effects["runs"]) else "Apply"
            )
            st.button(
                label, "apply", type="primary", on_click=_apply, args=(focus, editing, progress)
            )
        else:
            st.button("Review changes", "review", type="primary")
        st.button("Cancel", "discard", on_click=setattr, args=(focus, "editing", None))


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
            raise Refused("You typed more after the changes were shown. Look again, then apply.")
        base, editing.base = editing.base, progress.run.revision
        if editing.what == "undo":
            runs.undo(who, focus.run, base)
        else:
            runs.edit(who, focus.run, plan, base)
        focus.editing, focus.tab = None, None
        focus.step = editing.target if editing.what != "new step" else plan.steps[-1].id

    attempt("editor", apply)
