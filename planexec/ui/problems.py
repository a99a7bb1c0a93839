"""How a request ended, shown where it was made."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from planexec.errors import Refused, StorageError
from planexec.ui.layout import slot
from planexec.ui.words import relayed


def show_problem(problem: object) -> None:
    st.error(relayed(problem), icon=":material/error:")


@contextmanager
def problems_shown() -> Iterator[None]:
    """A refusal ends the block, and the rest of the page is still drawn."""
    try:
        yield
    except (Refused, StorageError) as error:
        show_problem(error)


def keep_success(place: str, words: str) -> None:
    """For the next drawing. What a callback draws itself is lost when it asks for one."""
    st.session_state[f"success-{place}"] = words


def show_success(place: str) -> None:
    """It always takes one place, so that what is being typed below it does not move."""
    with slot(f"success-{place}"):
        if words := st.session_state.pop(f"success-{place}", None):
            st.success(words, icon=":material/check:")
