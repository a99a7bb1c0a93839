"""`planexec inspect`: how a file is read."""

import datetime as dt
import json
import math
import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.inputs import Table

_CONTROL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CELL_WIDTH = 32


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--rows", type=click.IntRange(0), default=10, show_default=True, help="Rows to show.")
@click.option("--sheet", help="Show only this sheet.")
@click.option("--table", type=click.IntRange(1), help="Show only this table of a sheet, from 1.")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="[ID=]OPTION",
    help="Answer a question about the file, such as day-first.",
)
@click.option("--encoding", help="Such as gbk, if it was worked out wrongly.")
@click.option("--separator", help="One character, or tab, space or none.")
@click.option("--header-row", type=click.IntRange(0), help="From 1; 0 if there is no header.")
@click.option("--header-rows", type=click.IntRange(1, 10), help="How many rows the header has.")
@click.option("--last-row", type=click.IntRange(1), help="The last row of data.")
@click.option("--keep-totals", is_flag=True, help="Keep total rows as data.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
def inspect(
    file: Path,
    rows: int,
    sheet: str | None,
    table: int | None,
    answers: tuple[str, ...],
    as_json: bool,
    **corrections: Any,
) -> None:
    """Show how FILE is read: its tables, their types, and what was converted or set aside."""
    from planexec.inputs import File, read_table, read_tables
    from planexec.plan.reading import Reading

    source, reading = File(click.format_filename(file.name), file), Reading(**corrections)

    def read() -> "list[Table]":
        found = (
            []
            if table
            else [t for t in read_tables(source, reading) if sheet in (None, t.profile.sheet)]
        )
        return found or [read_table([source], sheet, table, reading)]

    tables = read()
    doubts = [doubt for found in tables for doubt in found.profile.doubts]
    for answer in answers:
        name, _, option = answer.rpartition("=")
        asked = [d for d in doubts if (name in (d.id, d.column) if name else option in d.options)]
        if not asked:
            choices = "; ".join(f"{d.id}={'|'.join(d.options)}" for d in doubts)
            advice = f"Choose from: {choices}." if doubts else "There is none; leave out --answer."
            raise Refused(f"“{answer}” answers no question about {source.name}. {advice}")
        for doubt in asked:
            reading = doubt.settle(reading, option)
    if answers:
        tables = read()

    if as_json:
        corrected = reading.model_dump(mode="json", exclude_defaults=True)
        click.echo(
            json.dumps({"tables": [_as_json(t, rows) for t in tables], "reading": corrected})
        )
    else:
        click.echo("\n\n".join("\n".join(map(_safe, _as_text(t, rows))) for t in tables))


def _rows(table: "Table", count: int) -> list[list[Any]]:
    def plain(value: Any) -> Any:
        if isinstance(value, dt.date):
            return value.isoformat()
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    columns = [column.to_pylist() for column in table.data[:count].columns]
    return [[plain(value) for value in row] for row in zip(*columns, strict=True)]


def _as_json(table: "Table", count: int) -> dict[str, Any]:
    profile = table.profile.model_dump(mode="json")
    doubts = profile.pop("doubts")
    return profile | {
        "columns": table.data.column_names,
        "rows": _rows(table, count),
        "notes": profile["notes"] + [doubt["question"] for doubt in doubts],
        "summaries": profile["columns"],
        "questions": doubts,
    }


def _as_text(table: "Table", count: int) -> list[str]:
    profile = table.profile
    where = f"{profile.file}, " + (f"sheet {profile.sheet}, " if profile.sheet else "")
    lines = [
        f"{profile.name} ({where}table {profile.table})"
        + (f": {profile.title}" if profile.title else ""),
        f"Rows: {profile.row_count:,}. Columns: {len(profile.columns):,}. "
        f"Duplicate rows: {profile.duplicates:,}.",
        "",
        *_aligned([table.data.column_names, *_rows(table, count)]),
        "",
        *_aligned(
            [["Column", "Type", "Missing", "Distinct", "Lowest", "Highest"]]
            + [
                [c.name, c.type, f"{c.missing:,}", f"{c.distinct:,}", c.low, c.high]
                for c in profile.columns
            ]
        ),
        "",
        *(f"- {note}" for note in profile.notes),
        *(f"    row {row.row:,} ({row.reason}): {row.text}" for row in profile.set_aside),
    ]
    for doubt in profile.doubts:
        lines += ["", doubt.question]
        for option, label in zip(doubt.options, doubt.labels, strict=True):
            lines.append(f"  --answer {doubt.id}={option}  {label}")
    return lines


def _safe(text: str) -> str:
    """A file's text must not be able to move the cursor or recolour the terminal."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "", text)


def _aligned(rows: list[list[Any]]) -> list[str]:
    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)

    def cell(value: Any) -> str:
        text = _safe("" if value is None else str(value))
        return text if len(text) <= _CELL_WIDTH else f"{text[: _CELL_WIDTH - 1]}…"

    cells = [[cell(value) for value in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = (
        [text + " " * (most - width(text)) for text, most in zip(row, widths, strict=True)]
        for row in cells
    )
    return ["  ".join(row).rstrip() for row in padded]
