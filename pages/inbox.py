import streamlit as st

from planexec import runs
from planexec.ui import labels
from planexec.ui.session import me, page_of
from planexec.ui.text import plain

GATES_SHOWN = 25

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title("Inbox", anchor=False)
    count = runs.inbox_count(me())
    if not count:
        st.markdown("Nothing is waiting for you.")
        st.page_link("pages/new_run.py", label="Start a run", icon=":material/add:")
    part = page_of(count, GATES_SHOWN, "inbox")
    for gate, run in runs.inbox(me(), GATES_SHOWN, part.start):
        with st.container(border=True, gap="xxsmall"):
            label = f"**{plain(labels.shortened(gate.question.text, 100))}**"
            st.page_link("pages/run.py", label=label, query_params={"id": run.id, "gate": gate.id})
            goal = plain(labels.shortened(run.goal or run.task, 90))
            kind = labels.badge("waiting", labels.GATES[gate.question.kind])
            st.markdown(f"{kind} :small[:gray[{goal} · since {labels.moment(gate.at)}]]")
