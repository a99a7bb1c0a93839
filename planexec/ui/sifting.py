"""Finding one's way in a list that is longer than a page."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from planexec.ui.words import say

Item = TypeVar("Item")


def sifted(
    items: Sequence[Item], page_size: int, label: str, text_of: Callable[[Item], str]
) -> Sequence[Item]:
    if len(items) <= page_size:
        return items
    words = st.text_input(label, type="search").casefold().split()
    found = [item for item in items if all(word in text_of(item).casefold() for word in words)]
    if not found:
        st.markdown(say("Nothing matches. Try fewer words."))
    return found
