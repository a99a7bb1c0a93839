"""Drawing no more of a page again than a click or a change calls for."""

from collections.abc import Callable
from typing import Any

import streamlit as st

REGION = "region"


def region(draw: Callable[[], None]) -> None:
    """A page's one part that its own widgets redraw alone, unless a callback calls `st.rerun`."""
    st.fragment(draw, key=REGION)()


def redraw_region(action: Callable[..., object], *arguments: Any) -> None:
    """The callback for a widget outside the region, whose action changes nothing but the region."""
    action(*arguments)
    st.rerun(REGION)


def redraw_when_changed(probe: Callable[[], object], drawn: object, seconds: float) -> None:
    """Poll something cheap, and draw the page again only once it differs."""
    inline = True

    @st.fragment(run_every=seconds)
    def watch() -> None:
        if not inline and probe() != drawn:
            st.rerun()

    # A busy Streamlit can drop a fragment's unsent block, and a gap in the page ends the session.
    with st.container():
        watch()
    inline = False
