"""One line of words, and the button that sends them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from planexec import runs
from planexec.ui.session import attempt, show_refusal


def show_ask_box(
    key: str, label: str, button: str, send: Callable[[runs.Person, str], object], **options: Any
) -> None:
    """Words that are refused stay in the field."""

    def submit(who: runs.Person) -> None:
        send(who, st.session_state[key])
        st.session_state[key] = ""

    with (
        st.form(f"{key}-form", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        st.text_input(label, key=key, **options)
        st.form_submit_button(button, on_click=attempt, args=(key, submit))
    show_refusal(key)
