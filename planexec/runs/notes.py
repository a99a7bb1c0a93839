"""A person's standing notes: definitions, a client's profile, and answers they gave before."""

import secrets
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.runs.access import require
from planexec.runs.items import end_shares
from planexec.runs.starting import typed
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Note

MOST_CHARACTERS = 12_000
"""In all, since every plan's prompt carries them."""
MOST_REMEMBERED = 20


def all_of(who: Person) -> Sequence[Note]:
    """Oldest first."""
    require(who)
    with who.store.reading() as session:
        return _of(session, who.name)


def add(who: Person, text: str) -> str:
    require(who, "analyst")
    note = Note(id=secrets.token_hex(4), owner=who.name, text=typed(text, "The note is empty."))
    with who.store.writing() as session:
        if _length(session, who.name) + len(note.text) > MOST_CHARACTERS:
            raise Refused(
                f"Your notes may come to {MOST_CHARACTERS:,} characters in all. Delete one, or put "
                "long material in the library."
            )
        session.add(note)
    return note.id


def remove(who: Person, note_id: str) -> None:
    """Runs that have started keep the notes that they started with."""
    require(who, "analyst")
    with who.store.writing() as session:
        note = session.get(Note, note_id)
        if not note or note.owner != who.name:
            raise Refused(f"You have no note {note_id!r}.")
        session.delete(note)
        end_shares(session, "note", who.name, note.id)


def remember(ledger: Ledger, question: str, answer: str) -> None:
    """Keep the owner's answer to a planner's question, in place of any earlier one to it."""
    session, owner = ledger.session, ledger.run.owner
    asked = f"Asked “{question}” in an earlier task, the answer was: "
    if ledger.actor != owner or _length(session, owner) + len(asked + answer) > MOST_CHARACTERS:
        return
    earlier = [note for note in _of(session, owner) if note.remembered]
    stale = [note for note in earlier if note.text.startswith(asked)]
    stale = stale or earlier[: max(0, len(earlier) + 1 - MOST_REMEMBERED)]
    for note in stale:
        session.delete(note)
        end_shares(session, "note", owner, note.id)
    session.add(Note(id=secrets.token_hex(4), owner=owner, text=asked + answer, remembered=True))


def _of(session: Session, owner: str) -> Sequence[Note]:
    return session.scalars(select(Note).filter_by(owner=owner).order_by(Note.at)).all()


def _length(session: Session, owner: str) -> int:
    return sum(len(note.text) for note in _of(session, owner))
