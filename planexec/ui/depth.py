"""How deep a run went, with the way to override that, and follow-up questions."""

import streamlit as st

from planexec import runs
from planexec.plan.model import Depth
from planexec.runs import people, tasks
from planexec.ui.layout import slot
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.words import later, say

DEPTHS: dict[str, str] = {
    "": later("Let planexec choose"),
    "plan": later("A plan that I review"),
    "quick": later("A quick answer, not reviewed"),
    "reply": later("A direct reply, without my files"),
}
REVIEWED = {"": later("A plan, as the team's policy requires"), "reply": DEPTHS["reply"]}
OVERRIDES: dict[str, tuple[str, Depth, str]] = {
    "reply": (
        later("A direct reply: no file was read, and nothing ran."),
        "plan",
        later("Make a plan instead"),
    ),
    "quick": (
        later("A quick answer: read-only, and nobody reviewed a plan."),
        "plan",
        later("Make a plan to review"),
    ),
    "plan": (later("This task was given a plan to review."), "quick", later("Just answer quickly")),
}


def show_depth(view: runs.RunView, may_change: bool) -> None:
    run, progress = view.run, view.progress
    _go_to_started()
    open_to_change = run.depth != "plan" or (
        progress.revision and not progress.approved and not run.executions and progress.sources
    )
    if not may_change or (open_to_change and run.depth == "plan" and any(people.policy(me()))):
        open_to_change = False
    with slot("depth"):
        if run.task and run.depth and open_to_change and not run.cancelled and not run.playbook:
            words, other, label = OVERRIDES[run.depth]
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                # A report that was not reviewed says so itself.
                if run.depth == "plan" or not (progress.reported or progress.replied):
                    st.caption(say(words), width="content")
                st.button(
                    say(label), on_click=attempt, args=("depth", _redo, run.id, other), size="small"
                )
        show_refusal("depth")


def show_follow_up(view: runs.RunView) -> None:
    key = f"follow-{view.run.id}"

    def ask(who: runs.Person) -> None:
        st.session_state["started"] = tasks.follow_up(who, view.run.id, st.session_state[key])
        st.session_state[key] = ""

    with slot("follow-up"):
        if view.status == "done" and runs.has_model(me()) and has_role("analyst"):
            with (
                st.form(f"{key}-form", border=False),
                st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
            ):
                st.text_input(
                    say("Ask a follow-up question"),
                    key=key,
                    placeholder=say("It starts from this run's results and facts"),
                )
                st.form_submit_button(say("Ask"), on_click=attempt, args=(key, ask))
            show_refusal(key)


def _redo(who: runs.Person, run_id: str, depth: Depth) -> None:
    st.session_state["started"] = tasks.redo(who, run_id, depth)


def _go_to_started() -> None:
    if started := st.session_state.pop("started", None):
        st.switch_page("pages/run.py", query_params={"id": started})
