"""Telling which drafts of a report are of the same results."""

from collections.abc import Sequence
from dataclasses import replace

from planexec.engine.progress import Progress
from planexec.store.rows import Run


def wording_under(progress: Progress, wishes: Sequence[str]) -> str:
    """`Progress.wording` as it would be, had people asked only this of the report."""
    columns = {column.key: getattr(progress.run, column.key) for column in Run.__table__.columns}
    return replace(progress, run=Run(**columns | {"report_wishes": list(wishes)})).wording
