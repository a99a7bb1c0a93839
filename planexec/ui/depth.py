"""How deep a run went, with the way to override that, and follow-up questions."""

import streamlit as st

from planexec import runs
from planexec.plan.model import Depth
from planexec.runs import people, tasks
from planexec.ui.asking import show_ask_box
from planexec.ui.layout import slot
from planexec.ui.links import open_run
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.words import later, say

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
    with slot("follow-up"):
        if view.status == "done" and runs.has_model(me()) and has_role("analyst"):
            show_ask_box(
                f"follow-{view.run.id}",
                say("Ask a follow-up question"),
                say("Ask"),
                lambda who, words: open_run(tasks.follow_up(who, view.run.id, words)),
                placeholder=say("It starts from this run's results and facts"),
            )


def _redo(who: runs.Person, run_id: str, depth: Depth) -> None:
    open_run(tasks.redo(who, run_id, depth))
