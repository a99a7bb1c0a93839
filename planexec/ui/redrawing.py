"""Drawing no more of a page again than a click or a change calls for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import streamlit as st

UNFINISHED = "page-unfinished"


@contextmanager
def whole_page() -> Iterator[None]:
    """Notes a drawing that a click cut short. Such a page has gaps, and has stopped polling."""
    st.session_state[UNFINISHED] = True
    yield
    del st.session_state[UNFINISHED]


def redraw_page() -> NoReturn:
    """All of it, even if a click that asks for less comes first."""
    st.session_state[UNFINISHED] = True
    st.rerun()


def redraw_only(fragment: str, action: Callable[..., object], *arguments: Any) -> None:
    """A callback whose action changes nothing but the fragment with that key.

    Its widget should be in a fragment too, since a click there waits for a drawing to finish.
    """
    action(*arguments)
    st.rerun("app" if UNFINISHED in st.session_state else fragment)


def redraw_when_changed(probe: Callable[[], object], drawn: object, seconds: float) -> None:
    """Poll something cheap, and draw the page again only once it differs."""
    inline = True

    @st.fragment(run_every=seconds)
    def watch() -> None:
        if not inline and probe() != drawn:
            redraw_page()

    # A busy Streamlit can drop a fragment's unsent block, and a gap in the page ends the session.
    with st.container():
        watch()
    inline = False
