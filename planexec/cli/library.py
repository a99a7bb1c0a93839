"""The library of documents."""

import click

COMMANDS: list[click.Command] = []
