"""`planexec inspect`: how a file is read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planexec.cli.library import passage_lines
from planexec.cli.options import FILE, json_option
from planexec.cli.terminal import aligned, json_value, safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.inputs import Table


@click.command()
@click.argument("file", type=FILE)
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
@click.option("--as", "kind", type=click.Choice(["table", "document"]), help="What a text file is.")
@json_option
def inspect(
    file: Path,
    rows: int,
    sheet: str | None,
    table: int | None,
    answers: tuple[str, ...],
    as_json: bool,
    **corrections: Any,
) -> None:
    """Show how FILE is read: its tables and what was converted or set aside, or its passages."""
    from planexec.inputs import File, is_document, read_document, read_table, read_tables
    from planexec.plan.reading import Reading

    source, reading = File(click.format_filename(file.name), file), Reading(**corrections)

    def read() -> "list[Table]":
        if is_document(source, reading):
            return [read_document(source, reading)]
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
        click.echo("\n\n".join("\n".join(map(safe, _as_text(t, rows))) for t in tables))


def _rows(table: "Table", count: int) -> list[list[Any]]:
    columns = [column.to_pylist() for column in table.data[:count].columns]
    return [[json_value(value) for value in row] for row in zip(*columns, strict=True)]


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
    if profile.document:
        (file,) = profile.document.files
        lines = [f"{profile.name} ({profile.file}, a document): {file.title}"]
        lines += [f"{', '.join(file.facts)}.", *(f"- {note}" for note in profile.notes)]
        for number, row in enumerate(table.data[:count].to_pylist(), 1):
            lines += passage_lines(f"Passage {number}", row["page"], row["heading"], row["text"])
        return lines
    where = f"{profile.file}, " + (f"sheet {profile.sheet}, " if profile.sheet else "")
    lines = [
        f"{profile.name} ({where}table {profile.table})"
        + (f": {profile.title}" if profile.title else ""),
        f"Rows: {profile.row_count:,}. Columns: {len(profile.columns):,}. "
        f"Duplicate rows: {profile.duplicates:,}.",
        "",
        *aligned([table.data.column_names, *_rows(table, count)]),
        "",
        *aligned(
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
