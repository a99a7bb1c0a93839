"""Deleting a run."""

from planexec import runs


def show_delete(view: runs.RunView) -> None:
    pass
