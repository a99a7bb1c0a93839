"""Ways from one page to another."""

from typing import NoReturn

import streamlit as st

from planexec.ui.session import has_role
from planexec.ui.words import say


def open_run(run_id: str) -> NoReturn:
    st.switch_page("pages/run.py", query_params={"id": run_id})


def open_recipe(name: str) -> NoReturn:
    st.switch_page("pages/recipes.py", query_params={"name": name})


def link(page: str, words: str, icon: str | None = None, **address: str) -> None:
    """Streamlit would draw it like any other text."""
    label, icon = f":primary[{words}]", icon and f":material/{icon}:"
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params=address)


def link_to_history() -> None:
    link("history", say("Open the history"), "history")


def show_empty(words: str) -> None:
    """In place of a list of runs or gates."""
    st.markdown(words)
    if has_role("analyst"):
        link("new_run", say("Start a run"), "add")
