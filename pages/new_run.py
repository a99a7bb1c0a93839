from typing import get_args

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.plan.diff import REVIEW_WORDS
from planexec.plan.model import Review
from planexec.runs import access, people, tasks
from planexec.ui.depth import DEPTHS, REVIEWED
from planexec.ui.examples import PLAYBOOK, show_plans, show_tasks
from planexec.ui.models import local_model_offer
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.uploads import forget_uploads, show_uploads
from planexec.ui.words import named, relabelled, relayed, say, told

state = st.session_state


def start_task(who: runs.Person) -> None:
    if inputs is None:
        raise Refused(say("A file above cannot be read. Correct or remove it first."))
    how = state["depth"]
    options = runs.Options(
        state["review"],
        state["strict"],
        depth=how or None if how in DEPTHS else None,
        playbook="" if how in DEPTHS else how.removeprefix(PLAYBOOK),
    )
    state["started"] = runs.start_task(who, state["task"], inputs, options)
    state["task"] = state["depth"] = ""
    forget_uploads()


if started := state.pop("started", None):
    st.switch_page("pages/run.py", query_params={"id": started})

access.require(me(), "analyst")
connected = runs.has_model(me())
with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title(say("What do you want to find out?"), anchor=False)
    with st.container(border=not connected):
        if not connected:
            st.markdown(
                say(
                    "**No model is connected yet.** A model plans your tasks. These examples "
                    "run for real without one:"
                )
            )
            show_plans()
        if not connected and not has_role("admin"):
            st.markdown(say("An admin can connect one."))
        elif not connected:
            st.page_link(
                "pages/settings.py",
                label=say("Connect OpenAI, GLM, Qwen, DeepSeek, Ollama or another provider"),
                icon=":material/link:",
            )
            local_model_offer(me())

    st.text_area(
        say("Task"),
        key="task",
        persist_state="session",
        placeholder=say("Which region grew most last year, and in which products?"),
    )
    with st.container():
        inputs = show_uploads()

    state.setdefault("strict", runs.strict_by_default(me()))
    reviewed = any(people.policy(me()))
    ways = {way: say(name) for way, name in (REVIEWED if reviewed else DEPTHS).items()} | {
        PLAYBOOK + name: say("Playbook: {name}", name=told(plan.goal or name))
        for name, plan in tasks.playbooks(me()).items()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            say("How to answer"),
            ways,
            format_func=ways.__getitem__,
            key=relabelled("depth"),
            width=280,
            persist_state="session",
        )
        st.selectbox(
            say("After approval, ask me about")
            if reviewed
            else say("After I approve the plan, ask me about"),
            get_args(Review),
            format_func=named(REVIEW_WORDS, told),
            key=relabelled("review"),
            width=260,
            persist_state="session",
        )
        st.toggle(
            say("Strict mode: show the model no values"), key="strict", persist_state="session"
        )
    with st.container(gap="xxsmall"):
        st.markdown(f":material/visibility: {relayed(runs.disclosure(me(), state['strict']))}")
        if inputs and connected:
            with st.expander(say("See what it will be told about your files"), type="compact"):
                st.code(
                    runs.as_the_model_sees(me(), inputs, state["strict"]), "text", wrap_lines=True
                )
    show_refusal("task")
    st.button(
        say("Start") if state["depth"] in ("", "quick", "reply") else say("Make a plan"),
        type="primary",
        on_click=attempt,
        args=("task", start_task),
    )
    if connected:
        show_tasks()
