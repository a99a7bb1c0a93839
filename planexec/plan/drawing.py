"""A chart's spec and rows as Vega-Lite."""

import re
from datetime import date, datetime
from typing import Any

from planexec.plan.chart import (
    MAX_CATEGORIES,
    ChartSpec,
    Rows,
    category,
    full_date,
    points_of,
    scale_of,
)

_FONT = "'Source Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"


def vega_lite(spec: ChartSpec, rows: Rows) -> dict[str, Any]:
    """A self-contained Vega-Lite chart of rows that `chart_problem` has passed."""
    points = points_of(spec, rows)
    x, x_tip = _x_axis(spec, points)
    y_title = spec.y_title or (spec.y[0] if len(spec.y) == 1 else None)
    y: dict[str, Any] = {"field": "y", "type": "quantitative", "title": y_title}
    tips = [x_tip, y | {"title": _tip_title(y_title or "value"), "format": ",.12~r"}]
    series = {"field": "series", "type": "nominal", "sort": None, "title": spec.color}
    several = len(spec.y) > 1 or spec.color not in (None, spec.x)
    mark: dict[str, Any] = {"type": "circle" if spec.type == "scatter" else spec.type}
    encoding: dict[str, Any] = {"x": x, "y": y, "tooltip": tips}
    params: list[dict[str, Any]] = []
    if spec.type == "pie":
        mark = {"type": "arc", "innerRadius": 60, "padAngle": 0.01}
        total = sum(point["y"] or 0 for point in points) or 1
        for order, point in enumerate(points):
            point.update(series=point["x"], order=order, share=(point["y"] or 0) / total)
        tips.append({"field": "share", "type": "quantitative", "format": ".1%", "title": "%"})
        encoding = {"theta": y, "order": {"field": "order"}, "tooltip": tips}
        series["title"] = x["title"]
    elif spec.type == "scatter":
        mark["size"], y["scale"] = 70, {"zero": False}
    elif spec.type == "line":
        mark["point"] = True if len(rows) <= MAX_CATEGORIES else "transparent"
    else:
        y["stack"] = {True: "zero", False: None, "percent": "normalize"}[spec.stack]
        if spec.type == "area":
            mark |= {"line": True, "point": "transparent", "fillOpacity": 0.45}
    if several:
        tips.insert(1, series | {"title": _tip_title(spec.color or "series")})
    if several or spec.type == "pie":
        encoding["color"] = series
        encoding["opacity"] = {"condition": {"param": "picked", "value": 1}, "value": 0.15}
        pick = {"type": "point", "fields": ["series"]}
        params.append({"name": "picked", "select": pick, "bind": "legend"})
    elif spec.color:
        encoding["color"] = series | {"legend": None}
    height = 400 if several else 340
    if spec.type == "bar":
        side_by_side = several and not spec.stack
        if side_by_side:
            encoding["yOffset" if spec.horizontal else "xOffset"] = series
        if spec.horizontal:
            encoding["x"], encoding["y"] = y | {"axis": {"labelBound": True}}, x
            bars = len(points) if side_by_side else len({point["x"] for point in points})
            height = min(1400, (200 if several else 140) + 22 * bars)
    return {
        "data": {"values": points},
        "mark": mark,
        "encoding": encoding,
        "height": height,
        "config": {"font": _FONT, "legend": {"orient": "bottom", "labelLimit": 240, "columns": 4}},
        **({"params": params} if params else {}),
        **({"title": spec.title} if spec.title else {}),
    }


def _tip_title(title: str) -> str:
    """Tooltips show a picture for the key `image`, and titles are pasted into an expression."""
    title = re.sub(r"\s", " ", title).translate({ord('"'): "”", ord("\\"): "∖"})
    return title + " " if title in ("image", "title") else title


def _x_axis(spec: ChartSpec, points: list[dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The x encoding and its tooltip. Puts each point's x in the form that the scale reads."""
    scale = scale_of(spec, points)
    values = {point["x"] for point in points} - {None}
    monthly = all(re.fullmatch(r"\d{4}-\d\d(-01(T00:00:00)?)?", str(value)) for value in values)
    x: dict[str, Any] = {"field": "x", "type": scale, "title": spec.x_title or spec.x}
    for point in points:
        value = point["x"]
        point["label"] = str(value)[:7] if monthly and value else category(value)
        if scale == "nominal":
            point["x"] = point["label"]
        elif scale == "temporal" and value:
            moment = datetime.fromisoformat(full_date(value)).replace(tzinfo=None)
            point["x"] = (moment - datetime(1970, 1, 1)).total_seconds() * 1000
    if scale == "nominal":
        labels = {point["x"] for point in points}
        width = len(labels) * max(len(label.encode("gbk", "replace")) + 2 for label in labels)
        flat = width <= 70 or (spec.horizontal and spec.type == "bar")
        x |= {"sort": None, "axis": {"labelAngle": 0 if flat else -40, "labelLimit": 200}}
    elif scale == "temporal":
        timed = any(":" in point["label"] for point in points)
        pattern = "%Y-%m" if monthly else "%m-%d %H:%M" if timed else "%Y-%m-%d"
        ticks = {"interval": "month", "step": 1 + len(values) // 13} if monthly else None
        axis = {"format": pattern, "tickCount": ticks or min(8, len(values))}
        x |= {"scale": {"type": "utc"}, "axis": axis}
    else:
        whole = all(value % 1 == 0 for value in values)
        years = whole and all(date.min.year <= value <= 2200 for value in values)
        axis = ({"tickMinStep": 1} if whole else {}) | ({"format": "d"} if years else {})
        x |= {"scale": {"zero": False, "nice": spec.type == "scatter"}, "axis": axis}
    return x, {"field": "label", "type": "nominal", "title": _tip_title(x["title"])}
