"""Ways from one page to another."""

from typing import NoReturn

import streamlit as st

from planexec.ui.session import has_role
from planexec.ui.words import say


def open_run(run_id: str) -> NoReturn:
    st.switch_page("pages/run.py", query_params={"id": run_id})


def open_recipe(name: str) -> NoReturn:
    st.switch_page("pages/recipes.py", query_params={"name": name})


def link_to_run(run_id: str, label: str, icon: str | None = None, **place: str) -> None:
    st.page_link("pages/run.py", label=label, icon=icon, query_params={"id": run_id, **place})


def link_to_history() -> None:
    st.page_link("pages/history.py", label=say("Open the history"), icon=":material/history:")


def show_empty(words: str) -> None:
    """In place of a list of runs or gates."""
    st.markdown(words)
    if has_role("analyst"):
        st.page_link("pages/new_run.py", label=say("Start a run"), icon=":material/add:")
