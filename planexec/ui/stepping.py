"""Long work on many things, with a bar that shows how far it has got."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import streamlit as st

from planexec.ui.words import say

Item = TypeVar("Item")


def with_progress(items: Sequence[Item], words: str) -> Iterator[Item]:
    """It takes one place on the page, also with nothing to do."""
    place = st.empty()
    for done, item in enumerate(items):
        if len(items) == 1:
            with place, st.spinner(words):
                yield item
        else:
            count = say("{number:,} of {count:,}", number=done + 1, count=len(items))
            place.progress(done / len(items), f"{words} {count}")
            yield item
    place.empty()
