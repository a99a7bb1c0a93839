"""What can go wrong with storage, told as `StorageError`."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from planexec.errors import Refused, StorageError


class Outage(StorageError):
    """A server is out of reach. The run is not failed for it, but tried again."""


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn a full disk, a locked database and the like into `StorageError`."""
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        mistake = isinstance(cause, sqlite3.IntegrityError | sqlite3.ProgrammingError)
        if mistake or not isinstance(cause, sqlite3.Error | OSError):
            raise
        if "locked" in str(cause):
            problem = "The database is locked by another program. Close that program"
        else:
            problem = (
                f"planexec's data folder cannot be used ({cause}). Free some disk space or fix "
                "its permissions"
            )
        raise StorageError(f"{problem}, then resume. Finished work is kept.") from error


@contextmanager
def team_extra(setting: str) -> Iterator[None]:
    """Wraps the imports that only a server needs."""
    try:
        yield
    except ImportError as error:
        raise Refused(
            f"{setting} needs planexec's team extra, which is not installed ({error}). In "
            f"planexec's folder run pip install '.[team]', or unset {setting}."
        ) from None
