"""The facts that a lookup or a search found, each with its quote and where it is from."""

import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from planexec import runs
from planexec.report.quotations import running_quote
from planexec.store.rows import Result
from planexec.ui.session import me, page_of
from planexec.ui.text import plain
from planexec.ui.words import relayed, say

FACTS_SHOWN = 10
# The link's words are its address, so it cannot lead anywhere but where it says.
_WEB_ADDRESS = re.compile(r"https?://[^\s/@\\]+(?:/\S*)?", re.IGNORECASE)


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


def show_fact(fact: Mapping[str, Any], figure: str = "") -> None:
    """`fact` is a row of a lookup's or a search's result. `figure` is picked out in the quote."""
    quote = running_quote(fact["quote"])
    found = figure and re.search(rf"(?<![\d.,]){re.escape(figure)}(?![.,]?\d)", quote)
    if found:
        before, after = quote[: found.start()], quote[found.end() :]
        left, right = " " * before.endswith(" "), " " * after.startswith(" ")
        st.markdown(
            f"“{plain(before)}{left}:primary-background[{plain(figure)}]{right}{plain(after)}”"
        )
    else:
        st.markdown(f"“{plain(quote)}”")
    source, page = fact["source"], say(", page {page}", page=fact["page"]) if fact["page"] else ""
    if fact["title"] and fact["title"] not in source:
        st.markdown(f"**{plain(fact['title'])}**")
    if _WEB_ADDRESS.fullmatch(source):
        st.link_button(plain(source) + page, source, type="tertiary", icon=":material/open_in_new:")
    else:
        st.markdown(f":material/description: {plain(source)}{page}")
    published = fact["published"]
    st.caption(
        (
            say("Published {day:%d %b %Y}.", day=published)
            if published
            else say("No publication date is known.")
        )
        + say(" Retrieved {at:%d %b %Y, %H:%M} UTC.", at=fact["retrieved"])
    )
