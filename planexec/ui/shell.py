"""The frame around every page."""

import logging

import streamlit as st

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.ui.layout import STYLE
from planexec.ui.session import me, redraw_when_changed
from planexec.ui.text import plain

INBOX_SECONDS = 2
# A Material icon in this place would be fetched from Google.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<rect width="16" height="16" rx="3" fill="#1f5fbf"/>
<path d="M4 8.5l3 3 5-7" fill="none" stroke="#fff" stroke-width="2"/></svg>"""

log = logging.getLogger(__name__)


def show() -> None:
    st.set_page_config(page_title="planexec", page_icon=ICON, layout="wide")
    st.html(STYLE)
    waiting = runs.inbox_count(me())
    inbox = f"Inbox ({waiting})" if waiting else "Inbox"
    pages = [
        st.Page("pages/new_run.py", title="New run", icon=":material/add:", default=True),
        st.Page("pages/inbox.py", title=inbox, icon=":material/inbox:"),
        st.Page("pages/history.py", title="History", icon=":material/history:"),
        st.Page("pages/recipes.py", title="Recipes", icon=":material/repeat:"),
        st.Page("pages/library.py", title="Library", icon=":material/library_books:"),
        st.Page("pages/notes.py", title="Notes", icon=":material/sticky_note_2:"),
        st.Page("pages/overview.py", title="Overview", icon=":material/monitoring:"),
        st.Page("pages/settings.py", title="Settings", icon=":material/settings:"),
        st.Page("pages/run.py", title="Run", visibility="hidden"),
        st.Page("pages/compare.py", title="Compare", visibility="hidden"),
    ]
    st.navigation(pages, position="top").run()
    redraw_when_changed(lambda: runs.inbox_count(me()), waiting, INBOX_SECONDS)


def show_error(error: Exception) -> bool:
    if isinstance(error, Refused | StorageError):
        st.error(plain(error), icon=":material/error:")
    else:
        log.error("A page could not be drawn", exc_info=error)
        st.error(
            "This page could not be drawn. Your runs are safe; reload to try again. The details "
            "are in planexec.log in the data folder.",
            icon=":material/error:",
        )
    return True
