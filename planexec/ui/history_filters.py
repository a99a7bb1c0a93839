"""The history's filters. They live in the address, so a search can be linked."""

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
EARLIEST = date(2000, 1, 1)


def show_filters() -> finding.Filter:
    def changed() -> None:
        st.query_params.pop("page", None)

    linked: dict[str, Any] = {"bind": "query-params", "on_change": changed}
    text = st.text_input(
        "Search",
        key="q",
        placeholder="Search tasks, goals, reports and file names",
        type="search",
        max_chars=finding.SEARCH_LENGTH,
        label_visibility="collapsed",
        **linked,
    )
    names, asked_for = finding.people(me()), st.query_params.get("person")
    # A link that names someone with no runs must find nothing, not everything.
    names += [asked_for] if asked_for and asked_for not in names else []
    columns = st.columns([1, 1, 1, 1, 1.1], gap="xsmall")
    status = columns[0].selectbox(
        "Status",
        STATUS_NAMES,
        None,
        STATUS_NAMES.__getitem__,
        "status",
        placeholder="Any",
        **linked,
    )
    person = columns[1].selectbox(
        "Person",
        names,
        None,
        key="person",
        placeholder="Anyone",
        help="Who started the run, or decided something in it.",
        **linked,
    )
    since = columns[2].date_input("From", None, EARLIEST, key="since", **linked)
    until = columns[3].date_input("To", None, EARLIEST, key="until", **linked)
    file = columns[4].text_input(
        "File",
        key="file",
        placeholder="Part of its name",
        max_chars=finding.SEARCH_LENGTH,
        **linked,
    )
    overridden = st.checkbox(
        "Only runs in which a failed check was accepted", key="override", **linked
    )
    return finding.Filter(text, status or "", person or "", since, until, file, overridden)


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
