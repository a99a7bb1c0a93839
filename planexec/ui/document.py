"""A report on the page."""

import streamlit as st

from planexec.plan.document import Document, Figure


def show_document(document: Document, key: str) -> Figure | None:
    """Draw the report, and return the figure that the reader has selected."""
    st.text(document.text)
    return document.figure(st.session_state.get(f"{key}-figure"))
