"""The overview's figures, chart and table."""

from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta

import streamlit as st

from planexec.runs.overview import Overview, Totals
from planexec.ui.labels import STATUS_NAMES, duration
from planexec.ui.words import counted, later, say

COLOURS = {
    "done": "#3a9d5d",
    "waiting": "#f0a94b",
    "running": "#2f74d0",
    "paused": "#9b7bd4",
    "failed": "#d64545",
    "cancelled": "#9aa3b2",
}
NAMES = STATUS_NAMES | {"waiting": later("Waiting for a person")}
FEWEST_DAYS, MOST_NUMBERED, MOST_WEEKS = 14, 31, 20
ROW_PIXELS = 52


def show_totals(total: Totals) -> None:
    done, usual = total.statuses["done"], total.usual_wait
    unpriced = say(", {runs} with no price set", runs=counted(total.unpriced, "run"))
    figures = [
        (
            say("Runs"),
            f"{total.runs:,}",
            say("{count:,} quick, not reviewed", count=total.unreviewed),
            "",
        ),
        (
            say("Completed"),
            f"{done / total.ended:.0%}" if total.ended else say("None ended"),
            say("{done:,} of the {ended:,} that have ended", done=done, ended=total.ended),
            say("Done, as a share of the runs that are done, failed or cancelled."),
        ),
        (
            say("Plan edits"),
            f"{total.edits:,}",
            say("in {runs}", runs=counted(total.edited, "run")),
            say(
                "Revisions after a run's first: edits, answers that changed the plan, and replans."
            ),
        ),
        (
            say("Overrides"),
            f"{total.overrides:,}",
            say("in {runs}", runs=counted(total.overridden, "run")),
            say("Failed checks that a person accepted."),
        ),
        (
            say("Retries"),
            f"{total.retries:,}",
            say("in {runs}", runs=counted(total.retried, "run")),
            "",
        ),
        (
            say("Waiting for people"),
            duration(total.waiting),
            say("no question answered yet")
            if usual is None
            else say("{time} for a typical answer", time=duration(usual)),
            say("Time in which a run had a question open. The typical answer is the median."),
        ),
        (say("Working"), duration(total.working), say("steps and models"), ""),
        (
            say("Model cost"),
            _cost(total),
            counted(total.tokens, "token") + unpriced * bool(total.unpriced),
            "",
        ),
    ]
    for row in (figures[:4], figures[4:]):
        for column, (name, value, note, meaning) in zip(st.columns(4), row, strict=True):
            with column.container(border=True, gap=None, height="stretch"):
                st.markdown(name, help=meaning or None)
                st.subheader(value, anchor=False)
                st.caption(note)


def show_by_day(found: Overview) -> None:
    days = [day for day, _ in found.by_day]
    length = max((max(days) - min(days)).days + 1, FEWEST_DAYS)
    title, label = _grouping(length)
    counts: Counter[tuple[str, str]] = Counter()
    for (day, status), count in found.by_day.items():
        counts[label(day), say(NAMES[status])] += count
    every_day = (max(days) - timedelta(n) for n in reversed(range(length)))
    st.subheader(title, anchor=False)
    names = {say(NAMES[status]): colour for status, colour in COLOURS.items()}
    present = [name for name in names if any(name == status for _, status in counts)]
    columns = list(dict.fromkeys(map(label, every_day)))
    started, state, runs = say("Started"), say("Status"), say("Runs")
    amount = {"field": runs, "type": "quantitative"}
    dots = {
        "mark": {"type": "circle", "tooltip": True, "opacity": 1},
        "encoding": {
            "size": amount | {"legend": None, "scale": {"range": [20, 400]}},
            "color": {
                "field": state,
                "scale": {"domain": list(names), "range": list(names.values())},
                "legend": None,
            },
        },
    }
    numbers = {
        "mark": {"type": "text", "dy": -19, "color": "#7b8190"},
        "encoding": {"text": amount},
    }
    spec = {
        "data": {"values": [{started: d, state: s, runs: n} for (d, s), n in counts.items()]},
        "height": 40 + ROW_PIXELS * len(present),
        "encoding": {
            "x": {
                "field": started,
                "type": "ordinal",
                "title": None,
                "scale": {"domain": columns},
                "axis": {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 12},
            },
            "y": {"field": state, "sort": present, "title": None, "axis": {"grid": True}},
        },
        "layer": [dots, numbers] if len(columns) <= MOST_NUMBERED else [dots],
    }
    st.vega_lite_chart(spec=spec, width="stretch")


def _grouping(days: int) -> tuple[str, Callable[[date], str]]:
    """A title, and the column of each day. Few enough that each dot has room for its number."""
    if days <= MOST_NUMBERED:
        return say("Runs by day"), lambda day: say("{day:%d %b}", day=day)
    if days <= 7 * MOST_WEEKS:
        title = say("Runs by week, from Monday")
        return title, lambda day: say("{day:%d %b}", day=day - timedelta(day.weekday()))
    return say("Runs by month"), lambda day: f"{day:%Y-%m}"


def show_by_owner(found: Overview) -> None:
    st.subheader(say("By who started them"), anchor=False)
    rows = [
        {
            say("Person"): name,
            say("Runs"): total.runs,
            say("Done"): total.statuses["done"],
            say("Plan edits"): total.edits,
            say("Overrides"): total.overrides,
            say("Retries"): total.retries,
            say("Waiting for people"): duration(total.waiting),
            say("Tokens"): total.tokens,
            say("Model cost"): _cost(total),
        }
        for name, total in found.by_owner.items()
    ]
    tokens = st.column_config.NumberColumn(format="%,d")
    st.dataframe(rows, hide_index=True, column_config={say("Tokens"): tokens})


def _cost(total: Totals) -> str:
    if total.cost is None:
        return say("Not priced") if total.unpriced else say("None")
    return f"{total.cost:,.{2 if total.cost >= 1 else 4}f}"
