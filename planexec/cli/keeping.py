"""Deleting runs and backing up a home."""

import click

COMMANDS: list[click.Command] = []
