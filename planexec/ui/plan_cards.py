"""The plan as cards in plain words, or as a graph."""

import json

import streamlit as st

from planexec.engine.progress import Progress, StepProgress
from planexec.plan.diff import KIND_WORDS
from planexec.plan.model import EVIDENCE
from planexec.runs import sharing
from planexec.runs.privacy import queries_in_words
from planexec.ui import labels
from planexec.ui.editor import open_editor
from planexec.ui.focus import Focus
from planexec.ui.labels import listed
from planexec.ui.redrawing import redraw_only
from planexec.ui.session import me, page_of
from planexec.ui.sharing import show_latest
from planexec.ui.text import plain
from planexec.ui.words import counted, say, told

SIDE = "side"
"""The key of the fragment beside the plan."""
CARDS_SHOWN = 15
INSTRUCTION_LENGTH = 600
CHOSEN = ".st-key-card-%d { border-color: #3d7fe0; box-shadow: inset 4px 0 #3d7fe0; }"
FILLS = {"done": "#d9f2df", "running": "#d8e8ff", "waiting": "#ffe9c7", "failed": "#ffdcdc"}
GRAPH_STYLE = """bgcolor=transparent
edge [color="#9aa3b2"]
node [shape=box, style="rounded,filled", fillcolor="#f0f2f6", color="#9aa3b2"]
node [fontname="sans-serif", fontsize=11]"""


@st.fragment
def show_plan(progress: Progress, focus: Focus) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        count = counted(len(progress.steps), "step")
        st.subheader(say("Plan") + f" :small[:gray[{count}]]", anchor=False)
        as_graph = st.toggle(say("Graph"), key="graph")
    with st.container(key="cards", gap="xsmall"):
        if as_graph:
            st.graphviz_chart(_dot(progress), alt=say("Which steps need which"))
        else:
            _cards(progress, focus)
    with st.container(horizontal=True, gap="xsmall"):
        offers = [
            (say("Add a step"), "add", "new step"),
            (say("Goal and settings"), "tune", "plan"),
        ]
        if progress.revision and progress.revision.parent:
            offers.append((say("Undo"), "undo", "undo"))
        for label, icon, what in offers if focus.may_change else ():
            st.button(
                label,
                icon=f":material/{icon}:",
                on_click=redraw_only,
                args=(SIDE, open_editor, focus, progress, what),
            )


def mark_card(progress: Progress, focus: Focus) -> str:
    """A style for the selected step's card, so that selecting one need not redraw them all."""
    if focus.editing:
        step = focus.editing.target
    else:
        step = focus.step_in(progress) if focus.tab_for(progress) == "Step" else ""
    return CHOSEN % (list(progress.steps).index(step) + 1) if step in progress.steps else ""


def _cards(progress: Progress, focus: Focus) -> None:
    numbers = {name: number for number, name in enumerate(progress.steps, 1)}
    key, comments = f"cards-{focus.run}", sharing.comments(me(), focus.run)
    if focus.step in numbers and focus.paged_to != (place := (focus.step, numbers[focus.step])):
        focus.paged_to = place
        st.session_state[key] = (numbers[focus.step] - 1) // CARDS_SHOWN + 1
    for now in list(progress.steps.values())[page_of(len(numbers), CARDS_SHOWN, key)]:
        with st.container(
            border=True,
            key=f"card-{numbers[now.step.id]}",
            horizontal=True,
            vertical_alignment="center",
            gap="xxsmall",
        ):
            _card(progress, focus, numbers, now)
            if said := comments.get(now.step.id):
                show_latest(said)


def _select(focus: Focus, step_id: str, number: int) -> None:
    focus.select(step_id)
    focus.paged_to = step_id, number


def _card(progress: Progress, focus: Focus, numbers: dict[str, int], now: StepProgress) -> None:
    step = now.step
    st.button(
        f"**{plain(f'{numbers[step.id]}. {step.label}')}**",
        f"select-{step.id}",
        on_click=redraw_only,
        args=(SIDE, _select, focus, step.id, numbers[step.id]),
        type="tertiary",
        wrap=True,
    )
    if focus.may_change:
        st.button(
            say("Edit"),
            f"edit-{step.id}",
            on_click=redraw_only,
            args=(SIDE, open_editor, focus, progress, "step", step.id),
            type="tertiary",
            icon=":material/edit:",
        )
    instruction = plain(labels.shortened(step.instruction, INSTRUCTION_LENGTH))
    if step.kind in EVIDENCE and step.code:
        queries = plain(told(queries_in_words(step.code), parts=True))
        instruction += f"  \n:material/search: {queries}"
    facts = [told(KIND_WORDS[step.kind])]
    if step.needs:
        needs = (say("step {number}", number=numbers[n]) if n in numbers else n for n in step.needs)
        facts.append(say("uses {needs}", needs=plain(labels.shortened(listed(needs), 120))))
    if step.checks:
        facts.append(counted(len(step.checks), "check"))
    status = labels.badge(now.status, told(now.activity)) if progress.approved else ""
    st.markdown(f"{instruction}  \n{status} :small[:gray[{' · '.join(facts)}]]")
    if now.draft and not progress.approved:
        with st.expander(say("Drafted code"), type="compact", key=f"drafted-{step.id}"):
            st.code(now.draft, labels.LANGUAGES[step.kind], wrap_lines=True)


def _dot(progress: Progress) -> str:
    def quoted(*lines: str) -> str:
        return json.dumps("\n".join(labels.shortened(t, 40) for t in lines), ensure_ascii=False)

    plan = progress.plan
    ids = {name: f"n{number}" for number, name in enumerate((*plan.inputs, *plan.by_id))}
    lines = [f"{ids[name]} [label={quoted(name)}, shape=cylinder]" for name in plan.inputs]
    for name, now in progress.steps.items():
        label = quoted(now.step.label, say(labels.STATUSES[now.status][2]))
        lines.append(f'{ids[name]} [label={label}, fillcolor="{FILLS.get(now.status, "#f0f2f6")}"]')
        lines += [f"{ids[need]} -> {ids[name]}" for need in now.step.needs]
    return "\n".join(("digraph {", GRAPH_STYLE, *lines, "}"))
