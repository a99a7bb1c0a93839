"""Warns before a forecast is made from too short a history."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from planexec.checks.subject import counted
from planexec.checks.syntax import words
from planexec.sandbox import CodeError, Sandbox, Tables, quote_name

DAYS = {"day": 1.0, "week": 7.0, "month": 30.4, "quarter": 91.2, "year": 365.0}
UNITS = {"天": "day", "日": "day", "周": "week", "月": "month", "季": "quarter", "年": "year"}
ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
CHINESE = "一 二 三 四 五 六 七 八 九 十 十一 十二"
SPELLED = {"两": 2, "半": 0.5} | {
    word: count for names in (ENGLISH, CHINESE) for count, word in enumerate(names.split(), 1)
}

FORECASTS = re.compile(r"(?i)\b(forecast(ing)?|extrapolat\w+)\b|外推")
PREDICTS = re.compile(
    r"(?i)\b(predict\w*|project(ion|ed)?|estimate|expect\w*|will)\b|预测|预估|预计|推算"
)
FUTURE = re.compile(
    r"(?i)\b(next|coming|upcoming|future|ahead|rest of the)\b"
    r"|未来|明年|今后|接下来|下[一个半]*[周月季年]|走势|趋势"
)
METHODS = re.compile(
    r"ARIMA|SARIMAX|ExponentialSmoothing|SimpleExpSmoothing|\bHolt\b|AutoReg|\.(get_)?forecast\("
)
HORIZON = re.compile(
    r"(?i)(?:next|coming|未来|今后|接下来|下|明)\s*(\d+|[a-z]+(?= )|[一二两三四五六七八九十半]*)"
    r"\s*个?\s*(day|week|month|quarter|year|[天日周月季年])"
)
PERIOD_NAMES = {
    "month": r"\b(month|period|ym)\b|月",
    "quarter": r"\bquarter\b|季",
    "week": r"\bweek\b|周",
    "year": r"\b(year|fy)\b|年",
}
FEWEST_POINTS = 8
FEWEST_YEARS = 5


@dataclass(frozen=True)
class History:
    days: float
    points: int


def cautions(
    kind: str, code: str, instruction: str, tables: Tables, sandbox: Sandbox, stop: threading.Event
) -> list[str]:
    """Warnings to confirm before the step runs. Tables are read only for a forecast."""
    if kind == "chart" or not _is_forecast(code, instruction, tables):
        return []
    histories = list(_histories(tables, sandbox, stop))
    if not histories:
        return []
    history = max(histories, key=lambda history: (history.days, history.points))
    horizon = _horizon(instruction)
    spacing = history.days / history.points
    # Only a forecast of a few days or weeks can do without a whole year's seasons.
    short_term = 0 < horizon < DAYS["month"] and spacing < 8
    needed = max(4 * horizon, 28) if short_term else 0.98 * max(DAYS["year"], horizon)
    yearly = spacing > 300
    if history.days >= needed and history.points >= (FEWEST_YEARS if yearly else FEWEST_POINTS):
        return []
    return [
        f"This step makes a forecast from only {_length(history.days)} of data "
        f"({counted(history.points, 'point')} in time). That is too little to tell a trend from "
        "seasons or chance, so the forecast may be far off."
    ]


def _is_forecast(code: str, instruction: str, tables: Tables) -> bool:
    if METHODS.search(code) or (PREDICTS.search(instruction) and FUTURE.search(instruction)):
        return True
    if not FORECASTS.search(instruction) and not re.search(
        "预测.{0,12}(销|收入|营收|需求|订单|利润)", instruction
    ):
        return False
    # "Compare sales with the forecast" reads one that was given.
    names = " ".join(
        name for table, path in tables.items() for name in [table, *pq.read_schema(path).names]
    )
    return bool(FUTURE.search(instruction)) or not re.search("(?i)forecast|预测", names)


def _horizon(instruction: str) -> float:
    """In days; 0 if the instruction does not say."""
    if not (found := HORIZON.search(instruction)):
        return 0
    count = float(found[1]) if found[1].isdigit() else SPELLED.get(found[1].lower(), 1)
    return count * DAYS[UNITS.get(found[2], found[2].lower())]


def _histories(tables: Tables, sandbox: Sandbox, stop: threading.Event) -> Iterator[History]:
    def first_row(selected: str, table: str) -> list[int]:
        with suppress(CodeError):
            found = sandbox.run_sql(
                f"SELECT {selected} FROM t", {"t": tables[table]}, {}, stop
            ).table
            return [column[0].as_py() or 0 for column in found.columns]
        return [0, 0]

    for table, path in tables.items():
        schema = pq.read_schema(path)
        dated = False
        for moment in filter(None, map(_as_date, schema)):
            span, points = first_row(
                f"max({moment}) - min({moment}), count(DISTINCT {moment})", table
            )
            if dated := points > 0:
                yield History(span * points / max(points - 1, 1) or 1, points)
                break  # A later date is seldom the table's timeline; the first usually is.
        periods = {
            unit: name
            for unit, pattern in PERIOD_NAMES.items()
            for name in schema.names
            if re.search(pattern, words(name))
        }
        if periods and not dated:
            points = first_row(
                f"count(DISTINCT ({', '.join(map(quote_name, periods.values()))}))", table
            )[0]
            if points:
                yield History(points * min(DAYS[unit] for unit in periods), points)


def _as_date(field: pa.Field) -> str | None:
    """SQL that reads the column as dates, if it may hold them."""
    column = quote_name(field.name)
    if re.search(r"birth|dob|sign ?up|joined|出生|注册", words(field.name)):
        return None
    if pa.types.is_temporal(field.type):
        return f"{column}::DATE"
    if field.type in (pa.string(), pa.large_string()):
        formats = "['%Y-%m-%d', '%Y-%m', '%Y/%m', '%Y年%m月', '%b %Y', '%B %Y']"
        return f"try_strptime({column}, {formats})::DATE"
    return None


def _length(days: float) -> str:
    unit = "day" if days < 58 else "month" if days < 720 else "year"
    return counted(round(days / DAYS[unit]), unit)
