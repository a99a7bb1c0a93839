"""`planexec library`: the documents that are kept between runs."""

import json
import textwrap
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from planexec.cli.options import FILE, json_option
from planexec.cli.person import person
from planexec.cli.terminal import aligned, json_value, safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from collections.abc import Sequence

    from planexec.runs.library import Entry

NAME_WIDTH = 60


def _day(_: object, __: object, text: str | None) -> date | Literal["undated"] | None:
    if text is None:
        return None
    try:
        return "undated" if text in ("", "undated") else date.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f"“{text}” is not a date. Write it as YYYY-MM-DD.") from None


category_option = click.option("--category", help='Such as tax; "" for none.')
effective_option = click.option(
    "--effective", callback=_day, metavar="YYYY-MM-DD", help="When it takes effect, or undated."
)


@click.group("library")
def commands() -> None:
    """Keep documents that every run can look things up in."""


@commands.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@category_option
@effective_option
@click.option("--encoding", help="Of a text file, if it was worked out wrongly.")
@click.option("--as-document", is_flag=True, help="Even a text file that looks like a table.")
@json_option
def add(files: tuple[Path, ...], as_document: bool, as_json: bool, **said: object) -> None:
    """Add PDF, Word, Markdown or text FILES. If one cannot be read, none is added."""
    from planexec import runs
    from planexec.plan.reading import Reading
    from planexec.runs import library

    who = person()
    reading = Reading.model_validate(said | {"kind": "document" if as_document else None})
    names = library.add(who, [runs.add_path(who, path) for path in files], reading)
    _print([entry for entry in library.entries(who) if entry.document.file in names], as_json)


@commands.command("list")
@json_option
def list_documents(as_json: bool) -> None:
    """List the documents."""
    from planexec.runs import library

    _print(library.entries(person()), as_json)


@commands.command("set")
@click.argument("name")
@category_option
@effective_option
@json_option
def set_labels(name: str, as_json: bool, **said: object) -> None:
    """Set the category or effective date of the document called NAME."""
    from planexec.plan.reading import Reading
    from planexec.runs import library

    if (reading := Reading.model_validate(said)) == Reading():
        raise Refused("There is nothing to set. Give --category or --effective.")
    who = person()
    library.label(who, name, reading)
    _print([entry for entry in library.entries(who) if entry.document.file == name], as_json)


@commands.command()
@click.argument("names", nargs=-1, required=True)
@json_option
def remove(names: tuple[str, ...], as_json: bool) -> None:
    """Remove documents. Runs that used them keep their own copy."""
    from planexec.runs import library

    library.remove(person(), *names)
    click.echo(json.dumps({"removed": names}) if as_json else safe(f"Removed {', '.join(names)}."))


@commands.command()
@click.argument("query")
@click.option("--category", default="", help="Search only this category.")
@click.option("--effective", default="", metavar="YYYY-MM-DD", help="Only what is in force then.")
@click.option("--limit", type=click.IntRange(1, 100), default=5, help="Passages to show.")
@json_option
def search(query: str, category: str, effective: str, limit: int, as_json: bool) -> None:
    """Show the passages that a lookup step would find."""
    from planexec.runs import library

    hits = library.search(person(), query, category, effective, limit)
    if as_json:
        click.echo(json.dumps([asdict(hit) for hit in hits], default=json_value))
        return
    lines = []
    for hit in hits:
        file = hit.source + f" (effective {hit.published})" * bool(hit.published)
        lines += passage_lines(file, hit.page, hit.title, hit.text)
    click.echo("\n".join(map(safe, lines[1:])) or "Nothing was found.")


def passage_lines(name: str, page: int | None, heading: str | None, text: str) -> list[str]:
    heading = None if heading and name.startswith(heading) else heading
    place = ", ".join(part for part in (name, page and f"page {page}", heading) if part)
    return ["", f"{place}:", textwrap.indent(text, "    ")]


def _print(entries: "Sequence[Entry]", as_json: bool) -> None:
    if as_json:
        shown = [
            entry.document.model_dump(mode="json")
            | {"replaced_by": entry.replaced_by and entry.replaced_by.file}
            for entry in entries
        ]
        click.echo(json.dumps(shown))
        return
    if not entries:
        click.echo("Your library is empty. Add a document with `planexec library add FILE`.")
        return
    rows: list[list[object]] = [
        ["NAME", "PAGES", "PASSAGES", "CATEGORY", "EFFECTIVE", "REPLACED BY"]
    ]
    notes = []
    for entry in entries:
        d, later = entry.document, entry.replaced_by
        rows.append([d.file, d.pages, d.passages, d.category, d.effective, later and later.file])
        if d.unread_pages:
            notes.append(f"{d.file}: {entry.source.profile.notes[-1]}")
    click.echo(safe("\n".join([*aligned(rows, NAME_WIDTH), *notes])))


COMMANDS: list[click.Command] = [commands]
