"""Sharing documents, notes and recipes.

What is shared can be read, but reaches no prompt or answer until the person takes a copy. So
nothing informs their runs that they have not seen, now or after its owner changes it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, literal, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.reading import Reading
from planexec.runs import library, notes, recipes
from planexec.runs.access import TAKING_PART, require, roles_in
from planexec.runs.files import StoredFile
from planexec.runs.items import TABLES, Kind
from planexec.runs.people import log_change, member_in
from planexec.runs.workspace import Person
from planexec.store.access_rows import ItemShare, Member
from planexec.store.library_rows import LibraryDocument
from planexec.store.rows import Source


@dataclass(frozen=True)
class Lent:
    kind: Kind
    owner: str
    name: str
    text: str = ""
    """Of a note or a recipe."""
    source: Source | None = None
    """Of a document."""


def share(who: Person, kind: Kind, name: str, handle: str) -> None:
    require(who, "analyst")
    with who.store.writing() as session:
        if not session.scalar(_one(kind, who.name, name)):
            raise Refused(f"You have no {kind} called “{name}”. Check the name in its list.")
        member = member_in(session, handle)
        if member.name == who.name or TAKING_PART.isdisjoint(member.roles):
            raise Refused("Choose another person, who is an analyst or an approver.")
        if not session.get(ItemShare, (kind, who.name, name, member.name)):
            session.add(ItemShare(kind=kind, owner=who.name, name=name, person=member.name))
            log_change(session, who.name, f"shared a {kind} with {member.name}")


def unshare(who: Person, kind: Kind, name: str, handle: str) -> None:
    """A copy that was taken is kept."""
    require(who, "analyst")
    with who.store.writing() as session:
        person = member_in(session, handle).name
        if not (found := session.get(ItemShare, (kind, who.name, name, person))):
            raise Refused(f"You have not shared a {kind} called “{name}” with {person}.")
        session.delete(found)
        log_change(session, who.name, f"stopped sharing a {kind} with {person}")


def given(who: Person, kind: Kind) -> dict[str, list[str]]:
    """For each of the person's own that is shared, with whom."""
    require(who)
    found: dict[str, list[str]] = {}
    query = select(ItemShare).filter_by(kind=kind, owner=who.name).order_by(ItemShare.person)
    with who.store.reading() as session:
        for row in session.scalars(query):
            found.setdefault(row.name, []).append(row.person)
    return found


def received(who: Person, kind: Kind) -> Sequence[Lent]:
    """Other people's that the person may read. For an auditor, that is all."""
    require(who)
    table, key = TABLES[kind]
    with who.store.reading() as session:
        query = _open_to(session, who, kind, select(table)).order_by(table.owner, key)
        if kind != "document":
            rows = session.scalars(query)
            return [Lent(kind, row.owner, getattr(row, key.key), row.text) for row in rows]
        pairs = session.execute(query.add_columns(Source).join(Source, Source.id == table.source))
        return [Lent(kind, row.owner, row.name, source=source) for row, source in pairs]


def take(who: Person, kind: Kind, owner: str, name: str) -> str:
    """Copy it among the person's own, and return its name there."""
    require(who, "analyst")
    with who.store.reading() as session:
        owner = session.scalar(select(Member.name).filter_by(handle=owner.lower())) or owner
        row = session.scalar(_open_to(session, who, kind, _one(kind, owner, name)))
        source = session.get_one(Source, row.source) if isinstance(row, LibraryDocument) else None
    if not row:
        raise Refused(f"That {kind} is not shared with you. Ask its owner.")
    if source:
        labels = Reading(kind="document", category=row.category, effective=row.effective)
        return library.add(who, StoredFile(name, source.files[0][1]), labels)[0]
    return notes.add(who, row.text) if kind == "note" else recipes.save(who, name, row.text)


def _one(kind: Kind, owner: str, name: str) -> Select[Any]:
    table, key = TABLES[kind]
    return select(table).where(table.owner == owner, key == name)


def _open_to(session: Session, who: Person, kind: Kind, query: Select[Any]) -> Select[Any]:
    table, key = TABLES[kind]
    if "auditor" in (held := roles_in(session, who)):
        return query.where(table.owner != who.name)
    same = (ItemShare.owner == table.owner) & (ItemShare.name == key)
    mine = ItemShare.kind == kind, ItemShare.person == who.name
    return query.join(ItemShare, same).where(*mine, literal(not held.isdisjoint(TAKING_PART)))
