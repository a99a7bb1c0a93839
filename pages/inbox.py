import streamlit as st

from planexec import runs
from planexec.runs.second_person import say_at
from planexec.ui import labels
from planexec.ui.retelling import question_text
from planexec.ui.session import has_role, me, on_team, page_of
from planexec.ui.text import plain
from planexec.ui.words import say, told

GATES_SHOWN = 25

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title(say("Inbox"), anchor=False)
    count = runs.inbox_count(me())
    if not count:
        st.markdown(say("Nothing is waiting for you."))
    if not count and has_role("analyst"):
        st.page_link("pages/new_run.py", label=say("Start a run"), icon=":material/add:")
    part = page_of(count, GATES_SHOWN, "inbox")
    for gate, run in runs.inbox(me(), GATES_SHOWN, part.start):
        with st.container(border=True, gap="xxsmall"):
            goal = plain(labels.shortened(run.goal or run.task or say("Untitled plan"), 100))
            address = {"id": run.id, "gate": gate.id}
            st.page_link("pages/run.py", label=f":primary[**{goal}**]", query_params=address)
            asked = plain(labels.shortened(question_text(gate.question), 160))
            since = say("since {when}", when=labels.moment(gate.at))
            st.markdown(f"{labels.gate_badge(gate.question)} {asked} :small[:gray[{since}]]")
            if on_team():
                st.caption(
                    plain(
                        say(
                            "Started by {owner}. {why}",
                            owner=run.owner,
                            why=told(say_at(me(), gate).why),
                        )
                    )
                )
