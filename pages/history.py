import streamlit as st

from planexec import runs
from planexec.ui import labels
from planexec.ui.session import me, page_of
from planexec.ui.text import plain

RUNS_SHOWN = 20

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title("History", anchor=False)
    words = st.text_input(
        "Search",
        placeholder="Search by goal, task or person",
        type="search",
        label_visibility="collapsed",
    )
    count = runs.history_count(me(), words)
    if not count:
        st.markdown("No run matches." if words else "No runs yet.")
        st.page_link("pages/new_run.py", label="Start a run", icon=":material/add:")
    rows = st.container(gap="xsmall")
    for run in runs.history(me(), words, RUNS_SHOWN, page_of(count, RUNS_SHOWN, "runs").start):
        with rows.container(border=True, gap="xxsmall"):
            goal = plain(labels.shortened(run.goal or run.task or "Untitled plan", 100))
            st.page_link("pages/run.py", label=f":primary[**{goal}**]", query_params={"id": run.id})
            tokens = labels.counted(run.tokens, "token")
            facts = f"{plain(run.owner)} · {labels.moment(run.created_at)} · {tokens}"
            st.markdown(f"{labels.badge(runs.status_of(run))} :small[:gray[{facts}]]")
