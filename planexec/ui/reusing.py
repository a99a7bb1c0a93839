"""Forking, comparing and saving a run as a recipe."""

from planexec import runs


def show_reuse(view: runs.RunView) -> None:
    pass
