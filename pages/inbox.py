import streamlit as st

from planexec import runs
from planexec.runs.second_person import say_at
from planexec.ui import labels
from planexec.ui.links import link, show_empty
from planexec.ui.narrow import narrow
from planexec.ui.retelling import question_text
from planexec.ui.session import me, on_team, page_of
from planexec.ui.text import plain
from planexec.ui.words import relayed, say

GATES_SHOWN = 25

with narrow():
    st.title(say("Inbox"), anchor=False)
    count = runs.inbox_count(me())
    if not count:
        show_empty(say("Nothing is waiting for you."))
    cards = st.container(gap="xsmall")
    part = page_of(count, GATES_SHOWN, "inbox")
    for gate, run in runs.inbox(me(), GATES_SHOWN, part.start):
        with cards.container(border=True, gap="xxsmall"):
            goal = plain(labels.run_title(run.goal or run.task, 100))
            link("run", f"**{goal}**", id=run.id, gate=gate.id)
            asked = plain(labels.shortened(question_text(gate.question), 160))
            since = say("since {when}", when=labels.moment(gate.at))
            st.markdown(f"{labels.gate_badge(gate.question)} {asked} :small[:gray[· {since}]]")
            if on_team():
                owner, why = plain(run.owner), relayed(say_at(me(), gate).why)
                st.caption(say("Started by {owner}. {why}", owner=owner, why=why))
