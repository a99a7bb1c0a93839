"""Drawing no more of a page again than a click or a change calls for."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from planexec.plan.hashing import digest
from planexec.ui.changes import PATH, Topic, note_drawing

UNFINISHED = "page-unfinished"
WATCH = (files("planexec.ui") / "watch.js").read_text("utf-8")


@contextmanager
def whole_page() -> Iterator[None]:
    """Notes a drawing that a click cut short. Such a page may have gaps."""
    st.session_state[UNFINISHED] = True
    began = time.monotonic()
    yield
    note_drawing(time.monotonic() - began)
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


def redraw_when_changed(topic: Topic, drawn: object, seconds: float, of: str = "") -> None:
    """The browser polls an address of ours. Streamlit's own polls each cost it a rendering."""
    # Registered here, since there is no runtime yet when the frame around the pages is imported.
    watch = st.components.v2.component("planexec_watch", js=WATCH)
    address = f"{PATH.format(topic=topic)}?{urlencode({'of': of, 'drawn': digest(drawn)})}"
    asked = {"address": address, "milliseconds": round(1000 * seconds)}

    # From outside a fragment, its request would interrupt the callback of a click, and lose it.
    @st.fragment
    def watching() -> None:
        watch(key=f"watcher-{topic}", data=asked, on_changed_change=redraw_page)

    # A busy Streamlit can drop a fragment's unsent block, and a gap in the page ends the session.
    with st.container(key=f"watch-{topic}"):
        watching()
