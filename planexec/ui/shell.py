"""The frame around every page."""

import logging

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.runs import access, people
from planexec.ui.changes import standing
from planexec.ui.labels import listed
from planexec.ui.layout import show_style
from planexec.ui.narrow import narrow
from planexec.ui.problems import show_problem
from planexec.ui.redrawing import redraw_when_changed, whole_page
from planexec.ui.session import on_team, visitor
from planexec.ui.text import plain
from planexec.ui.words import say, settle_language, show_language_switch, told

INBOX_SECONDS = 2
# A Material icon in this place would be fetched from Google.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<rect width="16" height="16" rx="3" fill="#1f5fbf"/>
<path d="M4 8.5l3 3 5-7" fill="none" stroke="#fff" stroke-width="2"/></svg>"""

log = logging.getLogger(__name__)


@whole_page()
def show() -> None:
    st.set_page_config(page_title="planexec", page_icon=ICON, layout="wide")
    show_style()
    settle_language()
    if (who := visitor()) and on_team():
        people.claim_first_admin(who)
    drawn = roles, waiting = standing(who)
    pages = _pages(frozenset(roles), waiting)
    page = st.navigation(pages, position="top" if roles else "hidden")
    show_language_switch()
    if not who:
        _welcome()
    elif not roles:
        _no_role(who)
    elif not page.url_path and "analyst" not in roles:
        st.switch_page(next(other for other in pages if other.visibility == "visible"))
    else:
        if on_team():
            _account(who, roles)
        try:
            page.run()
        except Refused as refusal:
            show_error(refusal)
    if who:
        redraw_when_changed("standing", drawn, INBOX_SECONDS)


def _pages(roles: frozenset[str], waiting: int) -> list[StreamlitPage]:
    """A page that is of no use to the person is left out of the menu. `runs` does the refusing."""
    taking_part, reading = access.TAKING_PART, access.TAKING_PART | {"auditor"}
    offered = {
        "new_run": (say("New run"), "add", {"analyst"}),
        "inbox": (
            say("Inbox ({count})", count=waiting) if waiting else say("Inbox"),
            "inbox",
            taking_part,
        ),
        "history": (say("History"), "history", reading),
        "recipes": (say("Recipes"), "repeat", reading),
        "library": (say("Library"), "library_books", reading),
        "notes": (say("Notes"), "sticky_note_2", reading),
        "overview": (say("Overview"), "monitoring", reading),
        "people": (say("People"), "group", {"admin", "auditor"} if on_team() else set()),
        "settings": (say("Settings"), "settings", {"admin"}),
        "run": (say("Run"), "article", set()),
        "compare": (say("Compare"), "compare_arrows", set()),
    }
    return [
        st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == "new_run",
            visibility="visible" if roles & users else "hidden",
        )
        for name, (title, icon, users) in offered.items()
    ]


def _account(who: runs.Person, roles: list[str]) -> None:
    with (
        st.container(key="account", width="content"),
        st.popover(say("Account"), icon=":material/person:", type="tertiary"),
    ):
        held = listed(told(role, parts=True) for role in roles)
        st.markdown(f"**{plain(who.name)}**  \n{held.capitalize()}")
        st.button(say("Sign out"), on_click=st.logout)


def _welcome() -> None:
    with narrow(560):
        st.title("planexec", anchor=False)
        st.markdown(say("Sign in with your organisation's account to go on."))
        st.button(say("Sign in"), type="primary", icon=":material/login:", on_click=st.login)


def _no_role(who: runs.Person) -> None:
    with narrow(560):
        st.title(say("You have no role yet"), anchor=False)
        st.markdown(
            say(
                "You are signed in as **{name}**. Ask an admin to give you a role on the "
                "People page. This page goes on by itself once they have.",
                name=plain(who.name),
            )
        )
        st.button(say("Sign out"), on_click=st.logout)


def show_error(error: Exception) -> bool:
    if isinstance(error, Refused | StorageError):
        show_problem(error)
    else:
        log.error("A page could not be drawn", exc_info=error)
        st.error(
            say(
                "This page could not be drawn. Your runs are safe; reload to try again. The "
                "details are in planexec.log in the data folder."
            ),
            icon=":material/error:",
        )
    return True
