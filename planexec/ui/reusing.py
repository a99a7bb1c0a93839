"""Forking, comparing and saving a run as a recipe."""

from planexec import runs
from planexec.engine.progress import Progress


def show_reuse(view: runs.RunView) -> None:
    pass


def show_last_time(progress: Progress) -> None:
    pass
