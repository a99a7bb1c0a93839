"""Exporting and verifying runs."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planexec.cli.options import json_option, run_argument
from planexec.cli.person import person
from planexec.cli.terminal import safe
from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.runs.verifying import Verification


@click.command()
@run_argument
@click.option(
    "--to", "path", required=True, type=Path, metavar="FILE", help="Its ending picks the format."
)
@json_option
def export(run_id: str, path: Path, as_json: bool) -> None:
    """Write a run to a file.

    \b
    .html .docx .md  the report
    .xlsx            the report and every result, whole
    .ipynb           a notebook, with a folder of its data beside it
    .yaml            a recipe
    .zip             the whole record, which `verify` checks
    """
    from planexec.runs import exporting

    made = exporting.export(person(), run_id, path)
    files = [str(path) for path in made.paths]
    if made.problem:
        click.echo(safe(f"The record does not verify. {made.problem}"), err=True)
    if as_json:
        told = {"head": made.head, "raw_data": made.raw_data, "problem": made.problem}
        click.echo(json.dumps({"run": run_id, "files": files} | told))
    else:
        click.echo(safe(f"Wrote {' and '.join(files)}"))
        click.echo(safe(f"Raw data: {made.raw_data}\nHead of the record: {made.head}"))


@click.command()
@click.argument("target", metavar="RUN-OR-ZIP")
@click.option("--head", help="A head from an export. The record must contain it.")
@json_option
def verify(target: str, head: str | None, as_json: bool) -> int:
    """Check a run's record, or a bundle. Exits with 1 if it was altered."""
    if head is not None and not head.strip():
        raise Refused("--head is empty. Give the head from an export, or leave the option out.")
    found = _verify(target, head or "")
    if as_json:
        click.echo(json.dumps({"ok": found.ok} | asdict(found)))
    elif not found.ok:
        click.echo(safe(f"Run {found.run} does not verify. {found.problem}"))
    else:
        report = ("", found.report) if found.report else ()
        click.echo(safe("\n".join((*found.sentences, f"Head: {found.head}", *report))))
    return 0 if found.ok else 1


def _verify(target: str, head: str) -> "Verification":
    from planexec.runs import verifying

    if target.isalnum() and not os.path.isfile(target):  # noqa: PTH113  (pathlib can raise)
        return verifying.verify(person(), target, head)
    try:
        if (path := Path(target)).exists() and not path.is_file():
            raise Refused(f"{path} is not a file. Give a run's id, or a bundle as a zip file.")
        with path.open("rb") as stream:
            return verifying.verify_bundle(person(), stream, head)
    except OSError as error:
        raise Refused(f"{target} is no run, and cannot be opened: {error.strerror}.") from None


COMMANDS = (export, verify)
