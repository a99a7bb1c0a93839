"""The top of the run page: the goal, one status line, and the controls for the whole run."""

import streamlit as st

from planexec import runs
from planexec.ui import labels
from planexec.ui.asking import show_ask_box
from planexec.ui.deleting import show_delete
from planexec.ui.exporting import show_export
from planexec.ui.focus import Focus
from planexec.ui.layout import slot
from planexec.ui.problems import show_problem
from planexec.ui.reusing import show_origin, show_reuse
from planexec.ui.session import attempt, me, on_team
from planexec.ui.sharing import show_share
from planexec.ui.text import plain
from planexec.ui.words import counted, relayed, say

GOAL_LENGTH = 200
QUICK_RUN_SECONDS = 10
"""After this the clock ticks less often, since each tick costs the browser a rendering."""


def show_header(view: runs.RunView, focus: Focus) -> None:
    run = view.run
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        with st.container(gap="xxsmall"):
            goal = labels.run_title(run.goal or run.task, GOAL_LENGTH)
            st.header(plain(goal), anchor=False)
            tick = 1 if view.seconds < QUICK_RUN_SECONDS else 5
            st.fragment(_status_line, run_every=tick if run.status == "running" else None)(view)
        if "steer" in focus.rights:
            _steering(view)
        if on_team() and "own" in focus.rights:
            show_share(run.id)
        show_export(view)
        _more(view, focus)
    with slot("notices"):
        show_origin(view)
        if view.error:
            show_problem(view.error)
        if view.change_note:
            st.info(relayed(view.change_note), icon=":material/info:")
        if run.cancelled:
            st.info(
                say("This run was cancelled. What it made is kept, and an edit reopens it."),
                icon=":material/info:",
            )


def show_change_box(view: runs.RunView, focus: Focus) -> None:
    """Ask for a change in words."""

    def ask(who: runs.Person, words: str) -> None:
        runs.ask_for_change(who, view.run.id, words)
        focus.awaits_proposal = True

    if focus.may_change and runs.has_model(me()):
        show_ask_box(
            f"change-{view.run.id}",
            say("Ask for a change"),
            say("Propose"),
            ask,
            placeholder=say("Add a split by channel"),
        )


def _more(view: runs.RunView, focus: Focus) -> None:
    key = f"run-menu-{view.run.id}"
    menu = st.popover(say("More"), icon=":material/more_horiz:", key=key, on_change="rerun")
    if menu.open:
        with menu:
            show_reuse(view)
            if "own" in focus.rights:
                show_delete(view)


def _steering(view: runs.RunView) -> None:
    run = view.run
    if run.paused or view.status == "failed":
        _control(say("Resume"), "play_arrow", runs.resume, run.id)
    elif view.status in ("running", "waiting") and view.progress.approved:
        _control(say("Pause"), "pause", runs.pause, run.id)
    if view.status not in ("done", "cancelled"):
        with st.popover(say("Cancel run"), icon=":material/block:"):
            st.markdown(say("Stop now? Results so far are kept."))
            _control(say("Yes, cancel"), "block", runs.cancel, run.id)


def _control(label: str, icon: str, action: object, run_id: str) -> None:
    st.button(label, icon=f":material/{icon}:", on_click=attempt, args=(run_id, action, run_id))


def _status_line(view: runs.RunView) -> None:
    progress, run = view.progress, view.run
    facts = []
    if progress.approved:
        finished = sum(now.finished for now in progress.steps.values())
        facts.append(
            say(
                "{finished} of {steps}",
                finished=finished,
                steps=counted(len(progress.steps), "step"),
            )
        )
    facts.append(labels.duration(view.seconds))
    facts += [counted(run.tokens, "token")] if run.tokens else []
    facts += [say("cost {cost:.4f}", cost=run.cost)] if run.cost else []
    facts += [say("strict mode")] if run.strict else []
    facts.append(
        say("started by {who}, {when}", who=plain(run.owner), when=labels.moment(run.created_at))
    )
    st.markdown(f"{labels.badge(view.status, _doing(view))} :gray[{' · '.join(facts)}]")


def _doing(view: runs.RunView) -> str:
    progress = view.progress
    if view.status != "running":
        return say("Waiting for a person") * (view.status == "waiting" and on_team())
    if view.run.paused:
        return say("Pausing")
    if not progress.revision:
        return say("Planning")
    if len(progress.changes) > sum(bool(gate.question.change) for gate in progress.gates):
        return say("Drafting a change")
    return say("Writing the report") if progress.complete and not progress.reported else ""
