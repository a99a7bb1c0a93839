"""Exporting and verifying runs."""

import click

COMMANDS: list[click.Command] = []
