"""Workers, and moving a home to a server."""

import click

COMMANDS: list[click.Command] = []
