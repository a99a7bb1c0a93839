from datetime import date, timedelta

import streamlit as st

from planexec.runs import finding
from planexec.runs.overview import overview
from planexec.ui.history_filters import linked, show_dates
from planexec.ui.links import link, show_empty
from planexec.ui.narrow import narrow
from planexec.ui.session import me
from planexec.ui.totals import show_by_day, show_by_owner, show_totals
from planexec.ui.words import later, named, say

DAYS = {
    later("Last 7 days"): 7,
    later("Last 30 days"): 30,
    later("Last 90 days"): 90,
    later("All time"): 0,
}
OWN_DATES = later("Choose dates")
PERIODS = {period: period for period in (*DAYS, OWN_DATES)}
USUAL = later("Last 30 days")

with narrow():
    st.title(say("Overview"), anchor=False)
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        period = st.segmented_control(
            say("Runs started in"),
            PERIODS,
            required=True,
            format_func=named(PERIODS),
            **linked("period", lambda given: given if given in PERIODS else USUAL),
        )
        since, until = None, None
        if period == OWN_DATES:
            since, until = show_dates(row, row)
        elif days := DAYS[period or USUAL]:
            since = date.today() - timedelta(days - 1)
    found = overview(me(), since, until)
    if found.total.runs:
        show_totals(found.total)
        dates = {name: str(day) for name, day in (("since", since), ("until", until)) if day}
        if found.total.overrides:
            words = say("See the runs in which a failed check was accepted")
            link("history", words, "history", override="true", **dates)
        show_by_day(found)
        show_by_owner(found)
    elif finding.search(me(), finding.Filter(), 1):
        st.markdown(say("No run was started in this period. Choose a longer one."))
    else:
        show_empty(say("No runs yet."))
