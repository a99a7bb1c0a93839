"""Text and values that are safe to print."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Any

import click

CONTROL = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)
CELL_WIDTH = 32
LISTED_WIDTH = 70


def safe(text: str) -> str:
    """Text from a file or a model must not be able to move the cursor or recolour the terminal."""
    return CONTROL.sub(lambda found: " " if found[0].isspace() else "", text)


def json_value(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def aligned(rows: Sequence[Sequence[object]], cell_width: int = CELL_WIDTH) -> list[str]:
    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)

    def cell(value: object) -> str:
        text = safe("" if value is None else str(value)).replace("\n", " ")
        return text if len(text) <= cell_width else f"{text[: cell_width - 1]}…"

    cells = [[cell(value) for value in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(t + " " * (most - width(t)) for t, most in zip(row, widths, strict=True)).rstrip()
        for row in cells
    ]


def print_table(rows: list[dict[str, Any]], as_json: bool, if_empty: str) -> None:
    if as_json:
        click.echo(json.dumps(rows))
    elif rows:
        table = [[name.upper() for name in rows[0]], *(list(row.values()) for row in rows)]
        click.echo(safe("\n".join(aligned(table, LISTED_WIDTH))))
    else:
        click.echo(if_empty)
