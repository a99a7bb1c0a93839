"""A chart's spec, what can be wrong with it, and its drawing as Vega-Lite."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from planexec.errors import Refused

MAX_CHART_ROWS = 5000
MAX_CATEGORIES = 60
MAX_SERIES = 12
MAX_SPEC_LENGTH = 5000

Rows = Sequence[Mapping[str, Any]]
_Scale = Literal["quantitative", "temporal", "nominal"]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?")
_EXAMPLE = "For example: {type: bar, x: region, y: revenue}."
_FONT = "'Source Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
_BLANK = "(blank)"


class ChartSpec(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True
    )

    type: Literal["bar", "line", "area", "scatter", "pie"]
    x: str = Field(description="The column of categories, dates or numbers; a pie's slices")
    y: tuple[str, ...] = Field(min_length=1, description="A column of numbers, or several")
    color: str | None = Field(None, description="A column that splits one y into series")
    title: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    stack: bool | Literal["percent"] = Field(False, description="Stack bars or areas")
    horizontal: bool = Field(False, description="Lay bars sideways; x stays the category")

    @field_validator("y", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([self.x, *self.y, *([self.color] if self.color else [])]))


def parse_chart(code: str) -> ChartSpec:
    """Read a spec written as YAML or JSON."""
    if len(code) > MAX_SPEC_LENGTH:
        raise Refused(f"A chart spec has at most {MAX_SPEC_LENGTH:,} characters. {_EXAMPLE}")
    try:
        # Every scalar stays text, so columns named `no`, `2024` or `01` keep their names.
        fields = yaml.load(code.replace("\t", " "), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise Refused(f"The chart spec is not valid YAML or JSON. {_EXAMPLE}") from error
    if not isinstance(fields, dict):
        raise Refused(f"A chart spec names a type, an x and a y. {_EXAMPLE}")
    given = {name: value for name, value in fields.items() if value not in ("", "null", "~")}
    if "stacked" in given:
        given["stack"] = given.pop("stacked")
    try:
        spec = ChartSpec.model_validate(given)
    except ValidationError as error:
        faults = {fault["loc"][0]: fault for fault in error.errors()}
        said = " ".join(_explain(str(name), fault["type"]) for name, fault in faults.items())
        raise Refused(f"{said} {_EXAMPLE}") from None
    if spec.color and len(spec.y) > 1:
        raise Refused("A chart takes several y columns or a color column, not both. Remove one.")
    if spec.type == "pie" and (len(spec.y) > 1 or spec.color not in (None, spec.x)):
        raise Refused("A pie shows one y column, sliced by x. Use a bar chart for several series.")
    return spec


def _explain(name: str, fault: str) -> str:
    if fault == "extra_forbidden":
        return f"A chart has no setting {name!r}; it has {', '.join(ChartSpec.model_fields)}."
    wanted = {
        "type": "bar, line, area, scatter or pie",
        "x": "one column name",
        "y": "a column name or a list of them",
        "color": "one column name",
        "stack": "true, false or percent",
        "horizontal": "true or false",
    }
    return f"The chart needs {name!r} to be {wanted.get(name, 'text')}."


def chart_problem(spec: ChartSpec, rows: Rows) -> str | None:
    """Why this chart would be unreadable or misleading. The message holds no data values."""
    if not rows:
        return "The chart has no rows to draw."
    if missing := [column for column in spec.columns if column not in rows[0]]:
        return f"The chart's data has no column {missing[0]!r}. It has: {', '.join(rows[0])}."
    if len(rows) > MAX_CHART_ROWS:
        return f"A chart draws at most {MAX_CHART_ROWS:,} rows. Summarise them in an earlier step."
    points = _points(spec, rows)
    for column in spec.y:
        values = [value for row in rows if (value := plain_value(row[column])) is not None]
        if not values:
            return f"The chart has nothing to draw: {column!r} holds no values."
        if not all(map(_is_number, values)):
            return f"The chart's y column {column!r} must hold numbers. Convert it, or use another."
        if any(row[column] in (math.inf, -math.inf) for row in rows):
            return f"The chart's y column {column!r} holds an infinity. Look for a division by 0."
    if all(point["x"] is None for point in points):
        return f"The chart has nothing to draw: {spec.x!r} holds no values."
    return _crowding(spec, points) or _distortion(spec, points)


def _crowding(spec: ChartSpec, points: Rows) -> str | None:
    most = MAX_SERIES if spec.type == "pie" else MAX_CATEGORIES
    if _scale(spec, points) == "nominal" and len({point["x"] for point in points}) > most:
        return (
            f"{spec.x!r} has more than {most} categories, too many to read in a {spec.type} chart. "
            "Keep the largest and group the rest in an earlier step."
        )
    if spec.color != spec.x and len({point["series"] for point in points}) > MAX_SERIES:
        return (
            f"The chart has more than {MAX_SERIES} series, too many to tell apart. "
            "Keep the largest and group the rest in an earlier step."
        )
    return None


def _distortion(spec: ChartSpec, points: Rows) -> str | None:
    places = {(point["x"], point["series"]) for point in points}
    if spec.type != "scatter" and len(places) < len(points):
        return (
            f"Several rows have the same {spec.x!r}, so they would be drawn over each other. "
            "Add them up in an earlier step, or set color to the column that tells them apart."
        )
    if spec.type == "pie" or spec.stack == "percent":
        if any((point["y"] or 0) < 0 for point in points):
            return "Negative values cannot be drawn as shares of a whole. Use a plain bar chart."
        if not any(point["y"] for point in points):
            return "The chart has nothing to draw: the values add up to nothing."
    return None


def plain_value(value: object) -> str | int | float | bool | None:
    """A cell as JSON holds it. A time keeps its wall-clock reading and drops its zone."""
    if value is None or value != value:
        return None
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    return value if isinstance(value, str | int) else str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_date(value: object) -> bool:
    try:
        return bool(_ISO_DATE.fullmatch(str(value)) and datetime.fromisoformat(str(value)))
    except ValueError:
        return False


def _points(spec: ChartSpec, rows: Rows) -> list[dict[str, Any]]:
    """One point per value, under fixed keys: no column name is ever read as a field path."""
    return [
        {
            "x": plain_value(row[spec.x]),
            "y": plain_value(row[column]),
            "series": _category(plain_value(row[spec.color])) if spec.color else column,
        }
        for row in rows
        for column in dict.fromkeys(spec.y)
    ]


def _category(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return _BLANK if value is None else str(value).removesuffix("T00:00:00")


def _scale(spec: ChartSpec, points: Rows) -> _Scale:
    values = {point["x"] for point in points}
    few = len(values) <= MAX_CATEGORIES
    # A continuous axis has no place for a missing x, and would drop its row without a word.
    if spec.type == "pie" or (few and (spec.type == "bar" or None in values)):
        return "nominal"
    values.discard(None)
    if all(map(_is_number, values)):
        return "quantitative"
    return "temporal" if all(_is_date(_full_date(value)) for value in values) else "nominal"


def _full_date(value: object) -> str:
    return f"{value}-01" if re.fullmatch(r"\d{4}-\d\d", str(value)) else str(value)


def vega_lite(spec: ChartSpec, rows: Rows) -> dict[str, Any]:
    """A self-contained Vega-Lite chart of rows that `chart_problem` has passed."""
    points = _points(spec, rows)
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
    scale = _scale(spec, points)
    values = {point["x"] for point in points} - {None}
    monthly = all(re.fullmatch(r"\d{4}-\d\d(-01(T00:00:00)?)?", str(value)) for value in values)
    x: dict[str, Any] = {"field": "x", "type": scale, "title": spec.x_title or spec.x}
    for point in points:
        value = point["x"]
        point["label"] = str(value)[:7] if monthly and value else _category(value)
        if scale == "nominal":
            point["x"] = point["label"]
        elif scale == "temporal" and value:
            moment = datetime.fromisoformat(_full_date(value)).replace(tzinfo=None)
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
