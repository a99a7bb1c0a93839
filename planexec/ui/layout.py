"""What Streamlit's own layout lacks: a style sheet, and scrolling to what was just opened."""

from importlib.resources import files

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

STYLE, MENUS = (
    (files("planexec.ui") / name).read_text("utf-8") for name in ("layout.css", "menus.js")
)
REVEAL = """<script data-request="%d">{
  const slot = document.querySelector(".st-key-slot-%s");
  slot.closest("[data-testid=stColumn]").scrollTop = 0;
  const { top } = slot.getBoundingClientRect();
  if (0 > top || top > innerHeight * 0.75) slot.scrollIntoView();
  if (slot.matches(".st-key-slot-editor") && !slot.contains(document.activeElement)) {
    slot.tabIndex = -1;
    slot.focus({ preventScroll: true });
  }
}</script>"""


def show_style() -> None:
    st.html(f"<style>{STYLE}</style>")
    st.container(key="menus").html(f"<script>{MENUS}</script>", unsafe_allow_javascript=True)


def slot(name: str) -> DeltaGenerator:
    """A place that is there even when empty, so that what is being typed after it stays put."""
    return st.container(key=f"slot-{name}")


def reveal(name: str, request: int, style: str) -> None:
    """Bring a slot into view, once for each `request`."""
    with st.container(key="reveal"):
        st.html(f"<i></i><style>{style}</style>")
        if name:
            st.html(REVEAL % (request, name), unsafe_allow_javascript=True)
