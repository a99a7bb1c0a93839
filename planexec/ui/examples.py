"""The examples on the new-run page. A task fills in the form; a plan file starts a run."""

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.runs import bundled
from planexec.ui.links import open_run
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.uploads import forget_uploads
from planexec.ui.ways import choose_playbook
from planexec.ui.words import relayed, say, told


def show_plans() -> None:
    with st.container(horizontal=True, gap="xsmall"):
        _plan_buttons()
    show_refusal("examples")


def show_tasks() -> None:
    st.caption(say("Or fill in an example. Its files are invented."))
    with st.container(horizontal=True, gap="xsmall"):
        for name, task in bundled.TASKS.items():
            if not bundled.lacks_search(me(), name):
                st.button(
                    told(task.title),
                    on_click=attempt,
                    args=("examples", _fill_in, task),
                    size="small",
                )
        with st.popover(say("Ready-made plans"), size="small"):
            _plan_buttons()
    show_refusal("examples")


def _plan_buttons() -> None:
    for name in bundled.EXAMPLES:
        if not bundled.lacks_search(me(), name):
            st.button(
                relayed(bundled.example_goal(name)),
                on_click=attempt,
                args=("examples", _start, name),
                icon=":material/play_arrow:",
            )


def _start(who: runs.Person, name: str) -> None:
    plan = runs.load_plan(who, bundled.EXAMPLES[name])
    open_run(runs.start_plan(who, plan, runs.Options()))


def _fill_in(who: runs.Person, task: bundled.Task) -> None:
    state = st.session_state
    own_words = state["task"].strip() and not bundled.is_example(state["task"])
    if own_words or {*state.get("files", ())} - {*state.get("example-files", ())}:
        raise Refused(say("An example would replace your own task and files. Clear them first."))
    files = [runs.add_path(who, path) for path in task.files]
    forget_uploads()
    state["files"], state["example-files"] = files, tuple(files)
    state["task"] = told(task.text)
    choose_playbook(task.playbook)
