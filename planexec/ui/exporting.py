"""Downloading a run."""

from planexec import runs


def show_export(view: runs.RunView) -> None:
    pass
