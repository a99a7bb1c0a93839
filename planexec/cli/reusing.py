"""Forks, comparisons and recipes."""

import click

COMMANDS: list[click.Command] = []
