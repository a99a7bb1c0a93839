"""Who is at the browser, and telling them when a request is refused."""

from collections.abc import Callable
from typing import Any, NoReturn

import streamlit as st

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.runs import access
from planexec.ui import signing_in
from planexec.ui.layout import slot
from planexec.ui.problems import show_problem
from planexec.ui.redrawing import redraw_page
from planexec.ui.server import workspace
from planexec.ui.words import say


def on_team() -> bool:
    return signing_in.settings() is not None


def visitor() -> runs.Person | None:
    return signing_in.visitor(workspace(), st.user.to_dict)


def me() -> runs.Person:
    if not (who := visitor()):
        raise Refused(say("You are not signed in, or your sign-in has ended. Reload the page."))
    return who


def has_role(role: access.Role) -> bool:
    return role in access.roles(me())


def attempt(place: str, action: Callable[..., object], *arguments: Any) -> NoReturn:
    """Call `action(me(), ...)` from a callback, and draw the whole page again.

    A refusal is kept for `show_refusal(place)`.
    """
    st.session_state.pop("refusal", None)
    try:
        action(me(), *arguments)
    except (Refused, StorageError) as error:
        st.session_state["refusal"] = (place, str(error))
    redraw_page()


def show_refusal(place: str) -> None:
    """It stays through live updates, until the next request. It always takes one slot, so that
    what is being typed below it does not move."""
    where, message = st.session_state.get("refusal", (None, ""))
    with slot(f"refusal-{place}"):
        if where == place:
            show_problem(message)


def page_of(count: int, size: int, key: str) -> slice:
    """Page controls for a long list, and the part of it to show."""
    pages = -(-count // size)
    if st.session_state.get(key, 1) > pages:
        st.session_state.pop(key, None)
    page = st.pagination(pages, key=key) if pages > 1 else 1
    return slice((page - 1) * size, page * size)
