"""Verifying a bundle, which may be hostile. Nothing in it is run, or written to disk."""

import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from pydantic import BaseModel, Field, ValidationError

from planexec.errors import Refused
from planexec.exports.record import Record, parse_record
from planexec.exports.verifying import Verification, stream_hash, verify
from planexec.store.rows import Report, Verdict

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

FORMAT = 1
MANIFEST, RECORD = "manifest.json", "record.json"
PAGES = ("index.html", "report.html")
MEMBER = re.compile(r"files/([0-9a-f]{64})(\.[A-Za-z0-9]{1,8})?|tables/[0-9a-f]{64}\.parquet")
MB = 2**20
MOST_DIRECTORY_BYTES = 20 * MB
MOST_BYTES = {MANIFEST: MB, RECORD: 512 * MB}
MOST_TABLE_BYTES = 8192 * MB
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)


class Manifest(BaseModel):
    format: int
    run: str = ""
    head: str = ""
    pages: dict[str, str] = Field(default_factory=dict)


def table_name(content: str) -> str:
    return f"tables/{content}.parquet"


def inflates(unpacked: int, packed: int) -> bool:
    return unpacked > 16 * MB + 50 * packed


def verify_bundle(stream: IO[bytes], head: str = "") -> Verification:
    """Raises `Refused` if it is not a bundle; one that was altered is a `problem`."""
    try:
        # zipfile builds an object for each entry before any could be counted.
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > MOST_DIRECTORY_BYTES:  # type: ignore[attr-defined]
            raise _malformed("it lists far too many files")
        size = stream.seek(0, 2)
        with zipfile.ZipFile(stream) as archive:
            return _Bundle(archive, size).verify(head)
    except (*BROKEN_ZIP, OSError, ValueError, OverflowError):
        raise _malformed("it is not a zip file, or was damaged") from None


def _malformed(why: str) -> Refused:
    return Refused(f"This is not a usable planexec bundle: {why}. Ask for it to be exported again.")


class _Bundle:
    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self.archive = archive
        self.room = 256 * MB + 1000 * size
        """How much the tables may still grow to as they are read."""
        self.files: dict[str, str] = {}
        self.names: set[str] = set()
        for member in archive.infolist():
            self._admit(member)
        if inflates(sum(member.file_size for member in archive.infolist()), size):
            raise _malformed("it unpacks to far more than its own size")
        if missing := {MANIFEST, RECORD} - self.names:
            raise _malformed(f"it has no {min(missing)}")

    def _admit(self, member: zipfile.ZipInfo) -> None:
        name = member.orig_filename
        if name in ("files/", "tables/") and not member.file_size:
            return
        if not (found := MEMBER.fullmatch(name)) and name not in (MANIFEST, RECORD, *PAGES):
            raise _malformed(f"it holds a file that no bundle has, {name[:80]!a}")
        if name in self.names or (found and found[1] in self.files):
            raise _malformed(f"it holds {name} twice")
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
            raise _malformed(f"{name} is a link or a device")
        if member.flag_bits & 1 or member.compress_type not in (0, zipfile.ZIP_DEFLATED):
            raise _malformed(f"{name} is encrypted, or packed in an unusual way")
        if member.file_size > MOST_BYTES.get(name, MOST_TABLE_BYTES):
            raise _malformed(f"{name} is over the size limit")
        self.names.add(name)
        if found and found[1]:
            self.files[found[1]] = name

    def verify(self, head: str) -> Verification:
        try:
            manifest = Manifest.model_validate_json(self._read(MANIFEST))
            if manifest.format > FORMAT:
                raise Refused("This bundle is from a newer planexec. Upgrade to verify it.")
            record = parse_record(self._read(RECORD))
        except (ValidationError, ValueError, RecursionError):
            raise _malformed("its record cannot be read, or is from a newer planexec") from None
        found = verify(record, self, head)
        if not found.ok:
            return found
        if problem := self._packing_problem(manifest, record):
            return Verification(found.run, problem, found.head, found.events)
        report = next((r for r in record.all(Report) if r.key == record.run.report), None)
        document = report.document if report else record.run.reply
        note = (
            "index.html and report.html are copies for reading, outside the chain. The report as "
            "recorded is the one that this check gives."
        )
        notes = [*found.notes, note, *(_doubts(record, report) if document else ())]
        return replace(found, notes=notes, report=document.text if document else "")

    def _packing_problem(self, manifest: Manifest, record: Record) -> str:
        if (manifest.run, manifest.head) != (record.run.id, record.run.head):
            return "The record does not end at the head that the bundle was exported with."
        for name in PAGES:
            if name in manifest.pages and name not in self.names:
                return f"{name} was removed."
            if name in self.names:
                with self.archive.open(name) as page:
                    if stream_hash(page) != manifest.pages.get(name):
                        return f"{name} was altered."
        known = {*map(self.files.get, record.files), *map(table_name, record.contents)}
        if added := self.names - known - {MANIFEST, RECORD, *PAGES}:
            return f"{min(added)} was added: the record does not name it."
        return ""

    def _read(self, name: str) -> bytes:
        # With a size, zipfile inflates no more than that, whatever the entry really holds.
        with self.archive.open(name) as member:
            return member.read(self.archive.getinfo(name).file_size + 1)

    def file(self, sha256: str) -> IO[bytes]:
        if sha256 not in self.files:
            raise FileNotFoundError(sha256)
        return self.archive.open(self.files[sha256])

    def table(self, content: str) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        if (name := table_name(content)) not in self.names:
            raise FileNotFoundError(name)
        try:
            packed = pa.py_buffer(self._read(name))
            plain = pq.ParquetFile(packed, arrow_extensions_enabled=False)
            size = self._spend(name, _declared_size(plain), 0)
            text = [
                f.name for f in plain.schema_arrow if f.type in (pa.string(), pa.large_string())
            ]
            # One long text, repeated by reference, is small until it is spelled out.
            table = pq.ParquetFile(packed, read_dictionary=text).read()
            table.validate(full=True)
            self._spend(name, sum(_spelled_out(table[column]) for column in text), size)
            return table.cast(plain.schema_arrow)
        except (pa.ArrowException, OSError, ValueError, KeyError):
            raise _malformed(f"{name} is not a table as planexec writes them") from None

    def _spend(self, name: str, size: int, already: int) -> int:
        self.room -= size
        if self.room < 0 or size + already > MOST_TABLE_BYTES:
            raise _malformed(f"{name} unpacks to far more than its own size")
        return size


def _doubts(record: Record, report: Report | None) -> Iterator[str]:
    """What the report's own text does not say against it."""
    if not report or record.run.depth == "quick":
        yield "Not reviewed: nobody approved a plan for this answer."
    if record.run.status != "done":
        yield "The run has not finished since its last change, so its report may be out of date."
    used = set(report.results.values() if report else ())
    for verdict in record.all(Verdict):
        if verdict.overridden_by is not None and verdict.result in used:
            by, label = verdict.overridden_by, verdict.label
            yield f"{by} accepted the failed check “{label}”: {verdict.reason}"


def _declared_size(file: "pq.ParquetFile") -> int:
    """Raises `ValueError` for types, codecs and encodings with no bound on what they grow to."""
    import pyarrow as pa

    types = (pa.types.is_primitive, pa.types.is_string, pa.types.is_large_string)
    if not all(any(test(field.type) for test in types) for field in file.schema_arrow):
        raise ValueError
    size = 0
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            usual = column.compression in ("SNAPPY", "UNCOMPRESSED")
            counts = (group.num_rows, column.num_values, column.total_uncompressed_size)
            if not usual or min(counts) < 0 or any("DELTA" in name for name in column.encodings):
                raise ValueError
            size += 8 * max(counts[:2]) + counts[2]
    return size


def _spelled_out(column: "pa.ChunkedArray") -> int:
    import pyarrow.compute as pc

    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(chunk).as_py() or 0 for chunk in lengths)
