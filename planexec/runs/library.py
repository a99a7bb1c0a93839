"""The documents that a person keeps between runs. A run takes a snapshot of them."""

from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import PurePath
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.plan.hashing import digest
from planexec.plan.model import LIBRARY, Input
from planexec.plan.reading import DocumentFile, Reading
from planexec.runs import files
from planexec.runs.files import StoredFile
from planexec.runs.workspace import Person
from planexec.sources.versions import successors
from planexec.store import storage_errors
from planexec.store.library_rows import LibraryDocument
from planexec.store.rows import Source

if TYPE_CHECKING:
    from planexec.inputs import Table

MAX_DOCUMENTS = 2_000
MAX_CATEGORY_LENGTH = 80
_AS_STATED = Reading()


@dataclass(frozen=True)
class Entry:
    document: DocumentFile
    source: Source
    added: float
    replaced_by: DocumentFile | None
    """The next version of the same document."""


def entries(who: Person) -> list[Entry]:
    """By name."""
    with who.store.reading() as session:
        kept = _kept(session, who)
    documents = [_document(row, source) for row, source in kept]
    later = successors(documents)
    return [
        Entry(document, source, row.at, later.get(document))
        for document, (row, source) in zip(documents, kept, strict=True)
    ]


def add(who: Person, file: StoredFile, reading: Reading = _AS_STATED) -> DocumentFile:
    """Adding a file again only sets what `reading` gives. Another of its name is kept beside it."""
    if not files.is_document(who, file, reading):
        raise Refused(
            f"{file.name} is not a document. The library keeps PDF, Word, Markdown and text "
            "files; add a table to a run instead."
        )
    source = files.read_documents(who, [file], Reading(encoding=reading.encoding))
    with who.store.writing() as session:
        kept = _kept(session, who)
        for row, known in kept:
            if known.files[0][1] == file.sha256:
                row.source = source.id
                return _label(row, source, reading, kept)
        if len(kept) >= MAX_DOCUMENTS:
            raise Refused(f"A library holds up to {MAX_DOCUMENTS:,} documents. Remove some first.")
        name, taken, path = file.name, {row.name for row, _ in kept}, PurePath(file.name)
        if name in taken:
            numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
            name = next(name for name in numbered if name not in taken)
        stated = files.document_of(source)
        row = LibraryDocument(owner=who.name, name=name, source=source.id)
        row.category, row.effective = stated.category, stated.effective
        session.add(row)
        return _label(row, source, reading, kept)


def label(who: Person, name: str, reading: Reading) -> DocumentFile:
    """Set a document's category or effective date."""
    with who.store.writing() as session:
        row = _named(session, who, name)
        return _label(row, session.get_one(Source, row.source), reading, _kept(session, who))


def remove(who: Person, *names: str) -> None:
    with who.store.writing() as session:
        for row in [_named(session, who, name) for name in names]:
            session.delete(row)


def as_input(who: Person) -> Input | None:
    """The library as it is now, as one input; None if it is empty."""
    with who.store.reading() as session:
        kept = _kept(session, who)
    if not kept:
        return None

    def read() -> "Table":
        documents = [(source, _document(row, source)) for row, source in kept]
        return files.joined(who, documents, LIBRARY, LIBRARY)

    state = [(row.name, row.source, row.category, str(row.effective)) for row, _ in kept]
    stored = [StoredFile(row.name, source.files[0][1]) for row, source in kept]
    snapshot = files.read_once(who, digest(LIBRARY, state), stored, True, read)
    return Input(file=LIBRARY, source=snapshot.id)


def search(
    who: Person, query: str, category: str = "", effective: date | None = None, limit: int = 5
) -> list[Passage]:
    """What a lookup step with this query would find."""
    from planexec.sources.lookup import INDEXES, look_up

    if not (given := as_input(who)):
        raise Refused("Your library is empty. Add a document first.")
    query += f"\ncategory: {category}" * bool(category)
    query += f"\neffective: {effective}" * bool(effective)
    with storage_errors():
        table = who.store.artifacts.table(files.source_of(who, given).content)
        return look_up([table], query, who.store.home / INDEXES, limit)


def _kept(session: Session, who: Person) -> list[tuple[LibraryDocument, Source]]:
    query = select(LibraryDocument, Source).join(Source).where(LibraryDocument.owner == who.name)
    kept = [(row, source) for row, source in session.execute(query)]
    return sorted(kept, key=lambda pair: (pair[0].name.casefold(), pair[0].name))


def _named(session: Session, who: Person, name: str) -> LibraryDocument:
    if row := session.get(LibraryDocument, (who.name, name)):
        return row
    raise Refused(f"Your library has no document called “{name}”. Check the name in its list.")


def _document(row: LibraryDocument, source: Source) -> DocumentFile:
    labels = {"file": row.name, "category": row.category, "effective": row.effective}
    return files.document_of(source).model_copy(update=labels)


def _label(
    row: LibraryDocument,
    source: Source,
    reading: Reading,
    kept: list[tuple[LibraryDocument, Source]],
) -> DocumentFile:
    document = _document(row, source).labelled(reading)
    if len(document.category) > MAX_CATEGORY_LENGTH:
        raise Refused(f"A category may be up to {MAX_CATEGORY_LENGTH} characters. Shorten it.")
    spelled = {other.category.casefold(): other.category for other, _ in kept if other is not row}
    row.category = spelled.get(document.category.casefold(), document.category)
    row.effective = document.effective
    return _document(row, source)
