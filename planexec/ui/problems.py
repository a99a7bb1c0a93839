"""What went wrong, shown where it was asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from planexec.errors import Refused, StorageError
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
