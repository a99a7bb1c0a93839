"""How a new task is to be answered, and what the model may see."""

from typing import get_args

import streamlit as st

from planexec import runs
from planexec.plan.diff import REVIEW_WORDS
from planexec.plan.model import Input, Review
from planexec.runs import people, tasks
from planexec.ui.session import me
from planexec.ui.words import later, named, relabelled, relayed, say, told

DEPTHS = {
    "": later("Let planexec choose"),
    "plan": later("A plan that I review"),
    "quick": later("A quick answer, not reviewed"),
    "reply": later("A direct reply, without my files"),
}
REVIEWED = {"": later("A plan, as the team's policy requires"), "reply": DEPTHS["reply"]}
PLAYBOOK = "playbook/"
"""Starts a playbook's entry among the ways to answer."""

state = st.session_state


def show_ways() -> None:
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


def show_disclosure(inputs: dict[str, Input]) -> None:
    with st.container(gap="xxsmall"):
        st.markdown(f":material/visibility: {relayed(runs.disclosure(me(), state['strict']))}")
        if not inputs:
            return
        label = say("See what it will be told about your files")
        with st.expander(label, type="compact", key="disclosure", on_change="rerun") as box:
            if box.open:
                seen = runs.as_the_model_sees(me(), inputs, state["strict"])
                st.code(seen, "text", wrap_lines=True)


def chosen_options() -> runs.Options:
    how = state["depth"]
    return runs.Options(
        state["review"],
        state["strict"],
        depth=how or None if how in DEPTHS else None,
        playbook="" if how in DEPTHS else how.removeprefix(PLAYBOOK),
    )


def choose_playbook(name: str) -> None:
    """With no name, planexec chooses."""
    state["depth"] = name and PLAYBOOK + name


def start_label() -> str:
    return say("Start") if state["depth"] in ("", "quick", "reply") else say("Make a plan")
