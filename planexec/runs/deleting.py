"""Deleting a run for good."""

from contextlib import suppress

from filelock import Timeout

from planexec.errors import Refused
from planexec.runs.access import reading
from planexec.runs.finding import deletion_of
from planexec.runs.starting import typed
from planexec.runs.steering import cancel
from planexec.runs.workspace import Person
from planexec.store import Ledger, storage_errors
from planexec.store.audit_rows import Deletion
from planexec.store.erasing import erase_run, finish_deletions

LETTING_GO_SECONDS = 0.5
STOPPING_SECONDS = 20


def delete(who: Person, run_id: str, reason: str = "") -> Deletion:
    """Stop the run, remove all that is its alone, and return the note that takes its place.

    For a run that was deleted before, this finishes whatever was left to do.
    """
    reason = typed(reason)
    if not (note := deletion_of(who, run_id)):
        _erase(who, run_id, reason)
    elif not who.holds_home and note.owner != who.name:
        return note
    finish_deletions(who.store, in_a_hurry=True)
    note = deletion_of(who, run_id)
    assert note
    return note


def _erase(who: Person, run_id: str, reason: str) -> None:
    with reading(who, run_id, "own") as ledger:
        running = ledger.run.status == "running"
    if running or _has_owner(who, run_id):
        # It may have ended since.
        with suppress(Refused):
            cancel(who, run_id, "To be deleted")
    with storage_errors():
        try:
            nobody_drives = who.store.lock(run_id).acquire(timeout=STOPPING_SECONDS)
        except Timeout:
            raise Refused(
                "This run is still stopping, so nothing was deleted. Try again in a moment."
            ) from None
    with nobody_drives, who.store.writing() as session:
        erase_run(Ledger(session, run_id, who.name), reason)


def _has_owner(who: Person, run_id: str) -> bool:
    """A run that waits for approval has one while its code is being drafted."""
    with storage_errors():
        try:
            with who.store.lock(run_id).acquire(timeout=LETTING_GO_SECONDS):
                return False
        except Timeout:
            return True
