"""Taking in the analyst's files: each is stored once, and parsed once for each reading."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from sqlalchemy import select

from planexec.errors import Refused
from planexec.plan.edits import free_name
from planexec.plan.hashing import digest
from planexec.plan.model import LIBRARY, Input
from planexec.plan.reading import DocumentFile, Reading
from planexec.runs.access import require
from planexec.runs.holdings import expect_files, expect_table, source_for
from planexec.runs.paths import open_file
from planexec.runs.workspace import Person
from planexec.store import storage_errors
from planexec.store.holds import put_held
from planexec.store.rows import Source

if TYPE_CHECKING:
    import pyarrow as pa

    from planexec.inputs import File, Table


class StoredFile(NamedTuple):
    name: str
    sha256: str


def add_file(who: Person, name: str, stream: BinaryIO) -> StoredFile:
    require(who, "analyst")
    with storage_errors():
        sha256 = put_held(who.store, stream)
    who.workspace.uploads.add((who.name, sha256))
    return StoredFile(name, sha256)


def add_path(who: Person, path: Path) -> StoredFile:
    from planexec.inputs import MAX_FILE_BYTES

    with open_file(who, path, MAX_FILE_BYTES) as stream:
        return add_file(who, path.name, stream)


def tables_in(who: Person, files: Iterable[StoredFile]) -> dict[str, Input]:
    """Every table and document in these files, each under a name of its own."""
    inputs: dict[str, Input] = {}
    for file in dict.fromkeys(files):
        if is_document(who, file, Reading()):
            found = [read_documents(who, [file], Reading())]
        else:
            found = _read_whole(who, file)
        for source in found:
            profile = source.profile
            shares_sheet = sum(other.profile.sheet == profile.sheet for other in found) > 1
            inputs[free_name(profile.name, inputs)] = Input(
                file=f"./{LIBRARY}" if file.name == LIBRARY else file.name,
                sheet=profile.sheet,
                table=profile.table if shares_sheet else None,
                source=source.id,
            )
    return inputs


def one_table(who: Person, files: Sequence[StoredFile], reading: Reading) -> dict[str, Input]:
    """A file's only table; or several files of one shape, stacked, with a `source_file` column."""
    stack = len(files) > 1
    name = f"*{Path(files[0].name).suffix}" if stack else files[0].name
    given = read_input(who, Input(file=name, reading=reading), files, stack)
    return {free_name(source_of(who, given).profile.name, ()): given}


def reread(who: Person, given: Input, reading: Reading) -> Input:
    """The same files, read with the analyst's corrections."""
    require(who, "analyst")
    source = source_of(who, given)
    if is_library(given):
        raise Refused("A run keeps the library as it was. Change documents on the Library page.")
    files = [StoredFile(*file) for file in source.files]
    return read_input(who, given.replace(reading=reading), files, source.stacked)


def is_library(given: Input) -> bool:
    return given.file == LIBRARY


def source_of(who: Person, given: Input) -> Source:
    with who.store.reading() as session:
        return source_for(session, who, given)


def table_rows(who: Person, content: str, count: int, start: int = 0) -> "pa.Table":
    expect_table(who, content)
    with storage_errors():
        return who.store.artifacts.rows(content, count, start)


def read_input(who: Person, given: Input, files: Sequence[StoredFile], stack: bool) -> Input:
    from planexec.inputs import VERSION, read_table

    documents = [file for file in files if is_document(who, file, given.reading)]
    if len(documents) == len(files) > 0:
        return given.replace(source=read_documents(who, files, given.reading, stack).id)
    if documents:
        table_file = next(file for file in files if file not in documents)
        raise Refused(
            f"{documents[0].name} is a document and {table_file.name} is a table, so they cannot "
            "be one input. Give them separately."
        )
    if not stack and given.reading == Reading():
        fitting = [
            source
            for source in _read_whole(who, files[0])
            if given.sheet in (None, source.profile.sheet)
            and given.table in (None, source.profile.table)
        ]
        if len(fitting) == 1:
            return given.replace(source=fitting[0].id)
    reading = given.reading.model_dump(mode="json", exclude_defaults=True)
    source_id = digest(VERSION, files, given.sheet, given.table, reading, stack)

    def read() -> "Table":
        on_disk = [_on_disk(who, file) for file in files]
        return read_table(on_disk, given.sheet, given.table, given.reading, stack)

    return given.replace(source=read_once(who, source_id, files, stack, read).id)


def read_documents(
    who: Person, files: Sequence[StoredFile], reading: Reading, stack: bool = False
) -> Source:
    from planexec.inputs import DOCUMENT_VERSION, read_document

    def read() -> "Table":
        if not stack:
            return read_document(_on_disk(who, files[0]), reading)
        each = [read_documents(who, [file], reading) for file in files]
        label = files[0].name + f" and {len(files) - 1:,} more" * (len(files) > 1)
        return joined(who, [(source, document_of(source)) for source in each], "documents", label)

    said = reading.model_dump(mode="json", exclude_defaults=True)
    source_id = digest("documents", DOCUMENT_VERSION, files, said, stack)
    return read_once(who, source_id, files, stack, read)


def document_of(source: Source) -> DocumentFile:
    assert source.profile.document
    return source.profile.document.files[0]


def joined(
    who: Person, documents: Sequence[tuple[Source, DocumentFile]], name: str, label: str
) -> "Table":
    from planexec.inputs import join_documents

    expect_files(who, (sha256 for source, _ in documents for _, sha256 in source.files))
    with storage_errors():
        rows = who.store.artifacts.rows
        parts = [(rows(s.content, s.profile.row_count), file) for s, file in documents]
    return join_documents(parts, name, label, ())


def read_once(
    who: Person,
    source_id: str,
    files: Sequence[StoredFile],
    stack: bool,
    read: Callable[[], "Table"],
) -> Source:
    with who.store.reading() as session:
        if session.get(Source, source_id):
            return source_for(session, who, Input(file="", source=source_id))
    require(who, "analyst")
    return _keep(who, [_source(who, read(), files, id=source_id, stacked=stack)])[0]


def is_document(who: Person, file: StoredFile, reading: Reading) -> bool:
    from planexec import inputs

    return inputs.is_document(_on_disk(who, file), reading)


def _read_whole(who: Person, file: StoredFile) -> list[Source]:
    from planexec.inputs import VERSION, read_tables

    batch = digest(VERSION, file)
    with who.store.reading() as session:
        query = select(Source).filter_by(batch=batch).order_by(Source.position)
        if known := list(session.scalars(query)):
            return known
    sources = [
        _source(who, table, [file], id=digest(batch, position), batch=batch, position=position)
        for position, table in enumerate(read_tables(_on_disk(who, file)))
    ]
    return _keep(who, sources)


def _on_disk(who: Person, file: StoredFile) -> "File":
    from planexec.inputs import File

    require(who, "analyst")
    expect_files(who, [file.sha256])
    return File(file.name, who.store.artifacts.file(file.sha256))


def _source(who: Person, table: "Table", files: Sequence[StoredFile], **fields: object) -> Source:
    with storage_errors():
        content = who.store.artifacts.put_table(table.data)
    return Source(files=[list(f) for f in files], content=content, profile=table.profile, **fields)


def _keep(who: Person, sources: list[Source]) -> list[Source]:
    with who.store.writing() as session:
        return [session.merge(source) for source in sources]
