"""The result of a lookup or a search: each fact with its quote and where it is from."""

import streamlit as st

from planexec import runs
from planexec.store.rows import Result
from planexec.ui.session import me, page_of
from planexec.ui.text import plain
from planexec.ui.words import relayed, say

FACTS_SHOWN = 10


def show_facts(result: Result) -> None:
    for failure in result.trace.get("failures", ()):
        st.warning(relayed(failure), icon=":material/warning:")
    if not result.row_count:
        st.info(
            say("Nothing was found. Edit the step to try other words."),
            icon=":material/search_off:",
        )
        return
    cards = st.container(gap="xsmall")
    start = page_of(result.row_count, FACTS_SHOWN, f"facts-{result.id}").start
    for fact in runs.table_rows(me(), result.content, FACTS_SHOWN, start).to_pylist():
        where = [
            fact["title"],
            fact["source"],
            fact["page"] and say("page {page}", page=fact["page"]),
            fact["published"] and say("dated {day}", day=fact["published"]),
            say("retrieved {at:%Y-%m-%d %H:%M} UTC", at=fact["retrieved"]),
        ]
        with cards.container(border=True, gap="xxsmall"):
            if fact["fact"] != fact["quote"]:
                st.markdown(f"**{plain(fact['fact'])}**")
            st.text(f"“{fact['quote']}”")
            st.caption(plain(" · ".join(filter(None, where))))
