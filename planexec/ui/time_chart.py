"""When a run's steps ran, and where it waited."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

import streamlit as st

from planexec.runs.chronicle import WHOLE_RUN, Bar
from planexec.runs.overview import merged
from planexec.ui import labels
from planexec.ui.words import later, say, told

WAITING = later("Waiting for a person")
LOOKS = {
    later("Model at work"): (3, "#9b7bd4"),
    later("Step running"): (9, "#2f74d0"),
    WAITING: (16, "#f0a94b"),
}
"""Each has a thickness as well as a colour."""
TIPS = {
    "step": later("Step"),
    "what": later("What"),
    "began": later("Began"),
    "took": later("Took"),
}
LANES_SHOWN = 24
LANE_PIXELS = 22
LANE_NAMES = {"labelLimit": 190, "labelFlush": False}
WORDS_WIDTH = 0.09
LONGEST_LULL = 0.3
"""A stretch without work is drawn no wider than this share of all the work."""


def show_time_chart(bars: Sequence[Bar]) -> None:
    if not bars:
        return
    place = _scale(bars)
    lanes = list(dict.fromkeys(bar.step for bar in bars))
    drawn = set(lanes if len(lanes) <= LANES_SHOWN else lanes[: LANES_SHOWN - 1])
    others = say("{count} more steps", count=len(lanes) - len(drawn))
    titles = {lane: told(lane) if lane == WHOLE_RUN else lane for lane in lanes}
    width = max(place(bar.end) for bar in bars) or 1
    rows = [
        {
            "lane": titles[bar.step] if bar.step in drawn else others,
            "step": titles[bar.step],
            "what": say(bar.activity),
            "began": say("{at:%d %b, %H:%M:%S}", at=datetime.fromtimestamp(bar.start)),
            "took": labels.duration(bar.end - bar.start),
            "from": (start := place(bar.start) / width),
            "to": (end := max(place(bar.end) / width, start + 0.004)),
            "numbered": bar.activity == WAITING and bar.step in drawn and end - start > WORDS_WIDTH,
        }
        for bar in bars
    ]
    st.vega_lite_chart(spec=_spec(rows, min(len(lanes), LANES_SHOWN)), width="stretch")
    first, last = labels.moment(bars[0].start), labels.moment(max(bar.end for bar in bars))
    period = first if first == last else say("{first} to {last}", first=first, last=last)
    st.caption(
        say("{period}. Time runs left to right; long waits are drawn shorter.", period=period)
    )


def _scale(bars: Sequence[Bar]) -> Callable[[float], float]:
    """From a time to a place. To scale, an overnight wait would leave no room for the work."""
    work = merged((bar.start, bar.end) for bar in bars if bar.activity != WAITING)
    longest = max(LONGEST_LULL * sum(end - start for start, end in work), 0.05)
    times = sorted({moment for bar in bars for moment in (bar.start, bar.end)})
    starts, places = [start for start, _ in work], {times[0]: 0.0}
    for before, after in pairwise(times):
        at = bisect_right(starts, before) - 1
        busy = at >= 0 and before < work[at][1]
        places[after] = places[before] + (after - before if busy else min(after - before, longest))
    return places.__getitem__


def _spec(rows: list[dict[str, Any]], lanes: int) -> dict[str, Any]:
    thicknesses, colours = zip(*LOOKS.values(), strict=True)
    legend = {"orient": "bottom", "title": None, "offset": 6, "labelLimit": 0}
    legend |= {"symbolType": "stroke", "symbolSize": 300, "clipHeight": max(thicknesses)}

    def look(values: Sequence[object]) -> dict[str, Any]:
        scale = {"type": "ordinal", "domain": list(map(say, LOOKS)), "range": values}
        return {"field": "what", "scale": scale, "legend": legend}

    return {
        "description": say("When each step ran, and where the run waited"),
        "data": {"values": rows},
        "height": lanes * LANE_PIXELS + 60,
        "encoding": {
            "y": {"field": "lane", "sort": None, "title": None, "axis": LANE_NAMES},
            "x": {"field": "from", "type": "quantitative", "axis": None, "scale": {"nice": False}},
            "tooltip": [{"field": name, "title": say(title)} for name, title in TIPS.items()],
        },
        "layer": [
            {
                "mark": {"type": "rule"},
                "encoding": {
                    "x2": {"field": "to"},
                    "strokeWidth": look(thicknesses),
                    "stroke": look(colours),
                },
            },
            {
                "mark": {"type": "text", "align": "left", "dx": 4, "color": "#1a1a1a"},
                "transform": [{"filter": "datum.numbered"}],
                "encoding": {"text": {"field": "took"}},
            },
        ],
    }
