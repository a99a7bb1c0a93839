"""The documents that a person keeps between runs. A run takes a snapshot of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, count
from pathlib import PurePath
from typing import TYPE_CHECKING

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.plan.hashing import digest
from planexec.plan.model import LIBRARY, Input
from planexec.plan.reading import DocumentFile, Reading
from planexec.runs import files
from planexec.runs.access import require
from planexec.runs.files import StoredFile
from planexec.runs.items import end_shares
from planexec.runs.workspace import Person
from planexec.sources.versions import successors
from planexec.store import holds, storage_errors
from planexec.store.erasing import erase_unused, scrub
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
    require(who)
    with who.store.reading() as session:
        kept = _kept(session, who)
    documents = [_document(row, source) for row, source in kept]
    later = successors(documents)
    return [
        Entry(document, source, row.at, later.get(document))
        for document, (row, source) in zip(documents, kept, strict=True)
    ]


def read(who: Person, file: StoredFile, reading: Reading = _AS_STATED) -> Source:
    """Read a file as the library would keep it, without adding it."""
    require(who, "analyst")
    if not files.is_document(who, file, reading):
        raise Refused(
            f"{file.name} is not a document. The library keeps PDF, Word, Markdown and text "
            "files; add a table to a run instead."
        )
    return files.read_documents(who, [file], Reading(encoding=reading.encoding))


def add(
    who: Person, given: StoredFile | Sequence[StoredFile], reading: Reading = _AS_STATED
) -> list[str]:
    """Add all the files or none, and return their names in the library.

    Adding a file again only sets what `reading` gives. Another file of its name is kept beside it.
    """
    require(who, "analyst")
    wanted = [given] if isinstance(given, StoredFile) else given
    sources = {file: read(who, file, reading) for file in wanted}
    with who.store.writing() as session:
        rows = {source.files[0][1]: row for row, source in _kept(session, who)}
        names, hashes = {row.name for row in rows.values()}, {file.sha256 for file in sources}
        spelled = _spellings(row for sha256, row in rows.items() if sha256 not in hashes)
        for file, source in sources.items():
            if file.sha256 not in rows:
                stated = files.document_of(source)
                rows[file.sha256] = LibraryDocument(
                    owner=who.name,
                    name=_free_name(file.name, names),
                    source=source.id,
                    category=stated.category,
                    effective=stated.effective,
                )
                names.add(rows[file.sha256].name)
            elif reading.encoding:
                rows[file.sha256].source = source.id
            holds.take(session, file.sha256)
            _label(rows[file.sha256], source, reading, spelled)
        if len(rows) > MAX_DOCUMENTS:
            raise Refused(f"A library holds up to {MAX_DOCUMENTS:,} documents. Remove some first.")
        session.add_all(rows.values())
        return [rows[file.sha256].name for file in sources]


def label(who: Person, name: str, reading: Reading) -> None:
    """Set a document's category or effective date."""
    require(who, "analyst")
    with who.store.writing() as session:
        row = _named(session, who, name)
        spelled = _spellings(other for other in session.scalars(_own(who)) if other is not row)
        _label(row, session.get_one(Source, row.source), reading, spelled)


def remove(who: Person, *names: str) -> None:
    """Their files are erased too, unless a run or another library has them."""
    require(who, "analyst")
    with who.store.writing() as session:
        rows = [_named(session, who, name) for name in names]
        for row in rows:
            session.delete(row)
            end_shares(session, "document", who.name, row.name)
    erase_unused(who.store, [row.source for row in rows])
    scrub(who.store, deleted=True, in_a_hurry=True)


def as_input(who: Person) -> Input | None:
    """The library as it is now, as one input; None if it is empty."""
    require(who)
    with who.store.reading() as session:
        kept = _kept(session, who)
    if not kept:
        return None

    def join() -> "Table":
        documents = [(source, _document(row, source)) for row, source in kept]
        return files.joined(who, documents, LIBRARY, LIBRARY)

    state = [(row.name, row.source, row.category, str(row.effective)) for row, _ in kept]
    stored = [StoredFile(row.name, source.files[0][1]) for row, source in kept]
    snapshot = files.read_once(who, digest(LIBRARY, state), stored, True, join)
    return Input(file=LIBRARY, source=snapshot.id)


def search(
    who: Person, query: str, category: str = "", effective: date | str | None = None, limit: int = 5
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


def _own(who: Person) -> Select[LibraryDocument]:
    return select(LibraryDocument).where(LibraryDocument.owner == who.name)


def _kept(session: Session, who: Person) -> list[tuple[LibraryDocument, Source]]:
    query = _own(who).add_columns(Source).join(Source)
    kept = [(row, source) for row, source in session.execute(query)]
    return sorted(kept, key=lambda pair: (pair[0].name.casefold(), pair[0].name))


def _named(session: Session, who: Person, name: str) -> LibraryDocument:
    if row := session.get(LibraryDocument, (who.name, name)):
        return row
    raise Refused(f"Your library has no document called “{name}”. Check the name in its list.")


def _document(row: LibraryDocument, source: Source) -> DocumentFile:
    labels = {"file": row.name, "category": row.category, "effective": row.effective}
    return files.document_of(source).model_copy(update=labels)


def _free_name(name: str, taken: set[str]) -> str:
    path = PurePath(name)
    numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
    return next(free for free in chain([name], numbered) if free not in taken)


def _spellings(rows: Iterable[LibraryDocument]) -> dict[str, str]:
    """A category keeps the letter case that other documents give it."""
    return {row.category.casefold(): row.category for row in rows}


def _label(row: LibraryDocument, source: Source, reading: Reading, spelled: dict[str, str]) -> None:
    document = _document(row, source).labelled(reading)
    if len(document.category) > MAX_CATEGORY_LENGTH:
        raise Refused(f"A category may be up to {MAX_CATEGORY_LENGTH} characters. Shorten it.")
    row.category = spelled.setdefault(document.category.casefold(), document.category)
    row.effective = document.effective
