"""Arguments and options that several commands take."""

from collections.abc import Sequence
from pathlib import Path

import click

from planexec.errors import Refused

FILE = click.Path(path_type=Path)
run_argument = click.argument("run_id", metavar="RUN")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
yes_option = click.option("--yes", is_flag=True, help="Approve plans, and nothing else.")
note_option = click.option("--note", default="", help="A reason, guidance, or your own answer.")
input_option = click.option(
    "--input", "inputs", multiple=True, metavar="NAME=FILE", help="Another file for an input."
)
set_option = click.option(
    "--set", "values", multiple=True, metavar="NAME=VALUE", help="A value for a parameter."
)


def pairs(given: Sequence[str], option: str) -> dict[str, str]:
    if wrong := [pair for pair in given if "=" not in pair]:
        raise Refused(f"{option} takes NAME=VALUE, not {wrong[0]!r}.")
    return {name: value for name, _, value in (pair.partition("=") for pair in given)}
