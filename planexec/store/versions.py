"""Which software does a run's work."""

import platform
from contextlib import suppress
from functools import cache
from importlib import metadata

from sqlalchemy import select

from planexec.store.ledger import SYSTEM, Ledger
from planexec.store.rows import Event

LIBRARIES = (
    "duckdb",
    "pandas",
    "numpy",
    "pyarrow",
    "scipy",
    "scikit-learn",
    "statsmodels",
    "python-calamine",
    "langgraph",
)


def note_versions(ledger: Ledger) -> None:
    """Put the versions on the record, unless they are those that it names already."""
    noted = select(Event.data).filter_by(run=ledger.run.id, kind="versions_noted")
    last = ledger.session.scalar(noted.order_by(Event.number.desc()).limit(1))
    if not last or last["versions"] != installed():
        ledger.record("versions_noted", by=SYSTEM, versions=installed(), changed=bool(last))


@cache
def installed() -> dict[str, str]:
    found = {"Python": platform.python_version()}
    for name in ("planexec", *LIBRARIES):
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
