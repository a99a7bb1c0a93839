import streamlit as st

from planexec import runs
from planexec.runs import access
from planexec.ui import ways
from planexec.ui.examples import show_plans, show_tasks
from planexec.ui.links import link, open_run
from planexec.ui.local_model import local_model_offer
from planexec.ui.narrow import narrow
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.uploads import forget_uploads, show_uploads, uploaded_inputs
from planexec.ui.words import say


def start_task(who: runs.Person) -> None:
    run_id = runs.start_task(
        who, st.session_state["task"], uploaded_inputs(), ways.chosen_options()
    )
    st.session_state["task"] = ""
    ways.choose_playbook("")
    forget_uploads()
    open_run(run_id)


def show_first_steps() -> None:
    st.markdown(
        say(
            "**No model is connected yet.** A model plans your tasks. These examples run for real "
            "without one:"
        )
    )
    show_plans()
    if not has_role("admin"):
        st.markdown(say("An admin can connect one."))
        return
    link("settings", say("Connect OpenAI, GLM, Qwen, DeepSeek, Ollama or another provider"), "link")
    local_model_offer(me())


access.require(me(), "analyst")
connected = runs.has_model(me())
with narrow():
    st.title(say("What do you want to find out?"), anchor=False)
    with st.container(border=not connected):
        if not connected:
            show_first_steps()
    st.text_area(
        say("Task"),
        key="task",
        persist_state="session",
        placeholder=say("Which region grew most last year, and in which products?"),
    )
    with st.container():
        inputs = show_uploads()
    ways.show_ways()
    ways.show_disclosure(inputs if connected else {})
    show_refusal("task")
    st.button(ways.start_label(), type="primary", on_click=attempt, args=("task", start_task))
    if connected:
        show_tasks()
