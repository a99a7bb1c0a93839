"""The history's filters. They live in the address, so a search can be linked."""

from collections.abc import Callable
from datetime import date
from typing import Any

import streamlit as st

from planexec.runs import finding
from planexec.ui import labels
from planexec.ui.session import me

STATUS_NAMES = {
    status: labels.STATUSES[status][2] if status in labels.STATUSES else "Deleted"
    for status in finding.STATUSES
}
EARLIEST, LATEST = date(2000, 1, 1), date(2099, 12, 31)


def show_filters() -> finding.Filter:
    text = st.text_input(
        "Search",
        placeholder="Search tasks, goals, reports and file names",
        type="search",
        max_chars=finding.SEARCH_LENGTH,
        label_visibility="collapsed",
        **_linked("q", str),
    )
    columns = st.columns([1, 1, 1, 1, 1.1], gap="xsmall")
    status = columns[0].selectbox(
        "Status",
        STATUS_NAMES,
        None,
        STATUS_NAMES.__getitem__,
        placeholder="Any",
        **_linked("status", lambda given: given if given in STATUS_NAMES else None),
    )
    # A link that names someone with no runs must find nothing, not everything.
    names = dict.fromkeys(filter(None, (*finding.people(me()), st.query_params.get("person"))))
    person = columns[1].selectbox(
        "Person",
        list(names),
        None,
        placeholder="Anyone",
        help="Who started the run, or decided something in it.",
        **_linked("person", lambda given: given or None),
    )
    since = columns[2].date_input("From", None, EARLIEST, LATEST, **_linked("since", _day))
    until = columns[3].date_input("To", None, EARLIEST, LATEST, **_linked("until", _day))
    file = columns[4].text_input(
        "File",
        placeholder="Part of its name",
        max_chars=finding.SEARCH_LENGTH,
        **_linked("file", str),
    )
    overridden = st.checkbox(
        "Only runs in which a failed check was accepted",
        **_linked("override", lambda given: given == "true"),
    )
    return finding.Filter(text, status or "", person or "", since, until, file, overridden)


def _linked(name: str, read: Callable[[str], object]) -> dict[str, Any]:
    """Arguments that tie a widget to the address. Streamlit's own `bind` would add the filters of
    an earlier visit to those of a link."""
    key, state = f"history-{name}", st.session_state

    def write() -> None:
        for stale in (name, "page"):
            st.query_params.pop(stale, None)
        if value := state[key]:
            st.query_params[name] = "true" if value is True else str(value)

    if (given := read(st.query_params.get(name, ""))) != state.get(key, read("")):
        state[key] = given
    return {"key": key, "on_change": write}


def _day(given: str) -> date | None:
    try:
        return min(max(date.fromisoformat(given), EARLIEST), LATEST)
    except ValueError:
        return None


def page_number() -> int:
    given = st.query_params.get("page", "")
    return max(int(given), 1) if given.isdecimal() and len(given) < 7 else 1


def show_pager(page: int, more: bool) -> None:
    """With no total, since counting would read every match."""
    if page > 1 or more:
        for label, icon, to, possible in (
            ("Newer", "chevron_left", page - 1, page > 1),
            ("Older", "chevron_right", page + 1, more),
        ):
            st.button(
                label,
                icon=f":material/{icon}:",
                on_click=st.query_params.update,
                args=({"page": str(to)},),
                disabled=not possible,
            )
