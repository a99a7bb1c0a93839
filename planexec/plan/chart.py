"""A chart's spec, its points, and what can be wrong with them."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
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
BLANK = "(blank)"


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
    points = points_of(spec, rows)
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
    if scale_of(spec, points) == "nominal" and len({point["x"] for point in points}) > most:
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


def points_of(spec: ChartSpec, rows: Rows) -> list[dict[str, Any]]:
    """One point per value, under fixed keys: no column name is ever read as a field path."""
    return [
        {
            "x": plain_value(row[spec.x]),
            "y": plain_value(row[column]),
            "series": category(plain_value(row[spec.color])) if spec.color else column,
        }
        for row in rows
        for column in dict.fromkeys(spec.y)
    ]


def category(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return BLANK if value is None else str(value).removesuffix("T00:00:00")


def scale_of(spec: ChartSpec, points: Rows) -> _Scale:
    values = {point["x"] for point in points}
    few = len(values) <= MAX_CATEGORIES
    # A continuous axis has no place for a missing x, and would drop its row without a word.
    if spec.type == "pie" or (few and (spec.type == "bar" or None in values)):
        return "nominal"
    values.discard(None)
    if all(map(_is_number, values)):
        return "quantitative"
    return "temporal" if all(_is_date(full_date(value)) for value in values) else "nominal"


def full_date(value: object) -> str:
    return f"{value}-01" if re.fullmatch(r"\d{4}-\d\d", str(value)) else str(value)
