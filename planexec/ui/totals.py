"""The overview's figures, chart and table."""

from collections import Counter
from datetime import date, timedelta

import streamlit as st

from planexec.runs.overview import Overview, Totals
from planexec.ui.history_filters import STATUS_NAMES
from planexec.ui.labels import counted
from planexec.ui.time_chart import span

COLOURS = {
    "done": "#3a9d5d",
    "waiting": "#f0a94b",
    "running": "#2f74d0",
    "paused": "#9b7bd4",
    "failed": "#d64545",
    "cancelled": "#9aa3b2",
}
FEWEST_BARS, MOST_BARS = 14, 92


def show_totals(total: Totals) -> None:
    done, usual = total.statuses["done"], total.usual_wait
    unpriced = f", {counted(total.unpriced, 'run')} with no price set" * bool(total.unpriced)
    figures = [
        ("Runs", f"{total.runs:,}", f"{total.unreviewed:,} quick, not reviewed", ""),
        (
            "Completed",
            f"{done / total.ended:.0%}" if total.ended else "None ended",
            f"{done:,} of the {total.ended:,} that have ended",
            "Done, as a share of the runs that are done, failed or cancelled.",
        ),
        (
            "Plan edits",
            f"{total.edits:,}",
            f"in {counted(total.edited, 'run')}",
            "Revisions after a run's first: edits, answers that changed the plan, and replans.",
        ),
        (
            "Overrides",
            f"{total.overrides:,}",
            f"in {counted(total.overridden, 'run')}",
            "Failed checks that a person accepted.",
        ),
        ("Retries", f"{total.retries:,}", f"in {counted(total.retried, 'run')}", ""),
        (
            "Waiting for people",
            span(total.waiting),
            "no question answered yet" if usual is None else f"{span(usual)} for a typical answer",
            "Time in which a run had a question open. The typical answer is the median.",
        ),
        ("Working", span(total.working), "steps and models", ""),
        ("Model cost", _cost(total), counted(total.tokens, "token") + unpriced, ""),
    ]
    for row in (figures[:4], figures[4:]):
        for column, (name, value, note, meaning) in zip(st.columns(4), row, strict=True):
            with column.container(border=True, gap=None, height="stretch"):
                st.markdown(name, help=meaning or None)
                st.subheader(value, anchor=False)
                st.caption(note)


def show_by_day(found: Overview) -> None:
    days = [day for day, _ in found.by_day]
    monthly = (max(days) - min(days)).days > MOST_BARS

    def label(day: date) -> str:
        return day.strftime("%Y-%m" if monthly else "%d %b")

    counts: Counter[tuple[str, str]] = Counter()
    for (day, status), count in found.by_day.items():
        counts[label(day), STATUS_NAMES[status]] += count
    length = max((max(days) - min(days)).days + 1, FEWEST_BARS)
    every_day = (max(days) - timedelta(n) for n in reversed(range(length)))
    st.subheader("Runs by month" if monthly else "Runs by day", anchor=False)
    colours = {"domain": [STATUS_NAMES[s] for s in COLOURS], "range": list(COLOURS.values())}
    spec = {
        "data": {
            "values": [{"Started": d, "Status": s, "Runs": n} for (d, s), n in counts.items()]
        },
        "height": 240,
        "mark": {"type": "bar", "tooltip": True},
        "encoding": {
            "x": {
                "field": "Started",
                "type": "ordinal",
                "title": None,
                "scale": {"domain": list(dict.fromkeys(map(label, every_day)))},
                "axis": {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 12},
            },
            "y": {"field": "Runs", "type": "quantitative", "axis": {"tickMinStep": 1}},
            "color": {"field": "Status", "scale": colours, "title": None},
        },
    }
    st.vega_lite_chart(spec=spec, width="stretch")


def show_by_owner(found: Overview) -> None:
    st.subheader("By who started them", anchor=False)
    rows = [
        {
            "Person": name,
            "Runs": total.runs,
            "Done": total.statuses["done"],
            "Plan edits": total.edits,
            "Overrides": total.overrides,
            "Retries": total.retries,
            "Waiting for people": span(total.waiting),
            "Tokens": total.tokens,
            "Model cost": _cost(total),
        }
        for name, total in found.by_owner.items()
    ]
    tokens = st.column_config.NumberColumn(format="%,d")
    st.dataframe(rows, hide_index=True, column_config={"Tokens": tokens})


def _cost(total: Totals) -> str:
    if total.cost is None:
        return "Not priced" if total.unpriced else "None"
    return f"{total.cost:,.{2 if total.cost >= 1 else 4}f}"
