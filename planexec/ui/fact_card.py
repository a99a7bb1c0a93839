"""A fact as its source gave it."""

import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from planexec.report.quotations import running_quote
from planexec.ui.text import plain
from planexec.ui.words import say

# The link's words are its address, so it cannot lead anywhere but where it says.
_WEB_ADDRESS = re.compile(r"https?://[^\s/@\\]+(?:/\S*)?", re.IGNORECASE)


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
