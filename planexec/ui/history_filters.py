"""The history's filters. They live in the address, so a search can be linked."""

from collections.abc import Callable
from datetime import date
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from planexec.runs import finding
from planexec.ui import labels
from planexec.ui.session import me
from planexec.ui.words import later, named, relabelled, say

STATUS_NAMES = {
    status: labels.STATUS_NAMES.get(status, later("Deleted")) for status in finding.STATUSES
}
EARLIEST, LATEST = date(2000, 1, 1), date(2099, 12, 31)
FILTERS = ("status", "person", "since", "until", "file", "override")
SHOWN = "history-filters"


def show_filters() -> finding.Filter:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text = st.text_input(
            say("Search"),
            placeholder=say("Search tasks, goals, reports and file names"),
            type="search",
            max_chars=finding.SEARCH_LENGTH,
            label_visibility="collapsed",
            **linked("q", str),
        )
        if any(st.query_params.get(name) for name in FILTERS):
            st.session_state[SHOWN] = True
        # Hiding them clears them, so no filter is ever at work unseen.
        if not st.toggle(say("Filters"), key=SHOWN, on_change=_clear):
            return finding.Filter(text)
    columns = st.columns([1, 1, 1, 1, 1.1], gap="xsmall")
    status = columns[0].selectbox(
        say("Status"),
        STATUS_NAMES,
        None,
        named(STATUS_NAMES),
        placeholder=say("Any"),
        **linked("status", lambda given: given if given in STATUS_NAMES else None),
    )
    # A link that names someone with no runs must find nothing, not everything.
    names = dict.fromkeys(filter(None, (*finding.people(me()), st.query_params.get("person"))))
    person = columns[1].selectbox(
        say("Person"),
        list(names),
        None,
        placeholder=say("Anyone"),
        help=say("Who started the run, or decided something in it."),
        **linked("person", lambda given: given or None),
    )
    since, until = show_dates(columns[2], columns[3])
    file = columns[4].text_input(
        say("File"),
        placeholder=say("Part of its name"),
        max_chars=finding.SEARCH_LENGTH,
        **linked("file", str),
    )
    overridden = st.checkbox(
        say("Only runs in which a failed check was accepted"),
        **linked("override", lambda given: given == "true"),
    )
    return finding.Filter(text, status or "", person or "", since, until, file, overridden)


def show_dates(first: DeltaGenerator, last: DeltaGenerator) -> list[date | None]:
    return [
        place.date_input(label, None, EARLIEST, LATEST, format="YYYY-MM-DD", **linked(name, _day))
        for place, label, name in ((first, say("From"), "since"), (last, say("To"), "until"))
    ]


def _clear() -> None:
    for name in (*FILTERS, "page"):
        st.query_params.pop(name, None)


def linked(name: str, read: Callable[[str], object]) -> dict[str, Any]:
    """Arguments that tie a widget to the address. Streamlit's own `bind` would add the filters of
    an earlier visit to those of a link."""
    key, state = f"history-{name}", st.session_state

    def write() -> None:
        for stale in (name, "page"):
            st.query_params.pop(stale, None)
        if value := state[key]:
            st.query_params[name] = "true" if value is True else str(value)

    if (given := read(st.query_params.get(name, ""))) != state.get(key) and (given or key in state):
        state[key] = given
    return {"key": relabelled(key), "on_change": write}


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
            (say("Newer"), "chevron_left", page - 1, page > 1),
            (say("Older"), "chevron_right", page + 1, more),
        ):
            st.button(
                label,
                icon=f":material/{icon}:",
                on_click=st.query_params.update,
                args=({"page": str(to)},),
                disabled=not possible,
            )
