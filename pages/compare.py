import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.runs import comparing, finding
from planexec.ui import labels
from planexec.ui.comparison import show_comparison
from planexec.ui.links import link
from planexec.ui.problems import show_problem
from planexec.ui.session import me
from planexec.ui.words import say

RUNS_OFFERED = 100


def _name(run_id: str, started: float, goal: str) -> str:
    return f"{labels.moment(started)} · {labels.run_title(goal, 50)} · {run_id}"


def choose(side: str, label: str) -> str | None:
    key = f"compare-{side}"
    names = {run.id: _name(run.id, run.created_at, run.goal) for run in recent}
    if run_id := st.query_params.get(side):
        try:
            run = runs.view(me(), run_id).run
            names[run_id] = _name(run_id, run.created_at, run.goal or run.task)
        except Refused as refusal:
            show_problem(refusal)
            run_id = None
    st.session_state[key] = run_id
    st.selectbox(
        label,
        names,
        None,
        lambda option: names.get(option, option),
        key=key,
        placeholder=say("Choose a run, or paste its id"),
        accept_new_options=True,
        on_change=lambda: st.query_params.update({side: st.session_state[key] or ""}),
    )
    if run_id:
        with st.container(horizontal=True, vertical_alignment="center"):
            link("run", say("Open this run"), id=run_id)
            st.markdown(labels.badge(runs.status_of(run)))
    return run_id


st.title(say("Compare two runs"), anchor=False)
recent = finding.search(me(), finding.Filter(), RUNS_OFFERED)
left, right = st.columns(2)
with left:
    first = choose("first", say("First run"))
with right:
    second = choose("second", say("Second run"))
if first and second:
    show_comparison(comparing.compare(me(), first, second))
else:
    st.markdown(say("Choose two runs to see how their figures, tables, plans and code differ."))
