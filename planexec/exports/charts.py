"""A chart as a picture, drawn without a browser or a network."""

from typing import Any

from planexec.exports.blocks import printable
from planexec.exports.words import Words
from planexec.plan.chart import BLANK, parse_chart
from planexec.plan.drawing import vega_lite

WIDTH = 560
SCALE = 2
"""Pixels to a point, so that it stays sharp on paper."""
COLOURS = (
    *("#1f5fbf", "#e08a1e", "#2a9d8f", "#c8453b", "#7b5ea7", "#8a6a4f"),
    *("#8db4ea", "#f2c27b", "#93d1c8", "#e8a19b", "#c0b0da", "#7d8590"),
)


def picture(code: str, rows: list[dict[str, Any]], say: Words) -> bytes:
    """A PNG, which holds no markup and needs no font where it is opened."""
    import vl_convert

    chart = vega_lite(parse_chart(code), rows)
    for point in chart["data"]["values"]:
        point |= {name: say("(blank)") for name, value in point.items() if value == BLANK}
    chart.pop("params", None)
    chart["encoding"].pop("opacity", None)
    chart["config"] |= {
        "view": {"stroke": None},
        "mark": {"color": COLOURS[0]},
        "range": {"category": COLOURS},
        "title": {"anchor": "start", "fontSize": 14, "offset": 12, "limit": WIDTH},
        "axis": {"labelFontSize": 11, "titleFontWeight": "normal", "gridColor": "#e6e8eb"},
    }
    chart |= {"width": WIDTH, "height": chart["height"] - 120}
    return vl_convert.vegalite_to_png(_printable(chart), scale=SCALE, allowed_base_urls=[])


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _printable(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(part) for part in value]
    return printable(value) if isinstance(value, str) else value
