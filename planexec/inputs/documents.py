"""Reading documents into a table of passages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from planexec.errors import Refused
from planexec.inputs.convert import Table
from planexec.inputs.encoding import find_encoding, read_text
from planexec.inputs.formats import File, naming
from planexec.inputs.limits import MAX_DOCUMENT_BYTES, check_bytes, check_text
from planexec.inputs.names import table_name
from planexec.inputs.passages import headed_passages
from planexec.inputs.stated import front_matter, stated_date, stated_title
from planexec.inputs.summary import TYPES
from planexec.plan.reading import ColumnProfile, DocumentFile, DocumentProfile, Profile, Reading

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("text", "source", "title", "heading")),
        ("page", pa.int64()),
        ("category", pa.string()),
        ("published", pa.date32()),
    ]
)
_OWN, _SHARED = ["text", "heading", "page"], ["source", "title", "category", "published"]
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")


@dataclass
class _Text:
    pages: list[str]
    paged: bool
    unread: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_document(file: File, reading: Reading) -> Table:
    """Raises `Refused` if there is no text to read."""
    with naming(file):
        text = _read(file, reading)
        pages = [_UNPRINTABLE.sub("", page) for page in text.pages]
        rows, heading = [], ""
        for number, page in enumerate(pages, 1):
            for heading, passage in headed_passages(page, heading):  # noqa: B020
                rows.append((passage, heading or None, number if text.paged else None))
        if not rows:
            raise Refused("It holds no text. Check that it is the right file, and add it again.")
    stem, notes = PurePath(file.name).stem, text.notes
    stated = stated_date("\n".join(pages)) if reading.effective is None else None
    if stated:
        notes.append(f"It says that it takes effect on {stated}.")
    if text.unread:
        notes.append(
            f"These pages are pictures, with no text to search: {page_ranges(text.unread)}. "
            "If they matter, run the file through text recognition (OCR) and add it again."
        )
    found = DocumentFile(
        file=file.name,
        title=stated_title(pages[0]) or stem,
        pages=len(pages) if text.paged else None,
        passages=len(rows),
        category=front_matter(pages[0], "category"),
        effective=stated,
        unread_pages=tuple(text.unread),
    ).labelled(reading)
    data = pa.table(list(zip(*rows, strict=True)), names=_OWN)
    return join_documents([(data, found)], table_name(stem, set()), file.name, notes)


def join_documents(
    documents: Sequence[tuple[pa.Table, DocumentFile]], name: str, label: str, notes: Sequence[str]
) -> Table:
    """One table, in which each passage carries its document's name, category and date."""
    parts, files = zip(*documents, strict=True)
    own = pa.concat_tables(part.select(_OWN) for part in parts).combine_chunks()
    labels = [(file.file, file.title, file.category or None, file.effective) for file in files]
    shared = pa.table(list(zip(*labels, strict=True)), names=_SHARED)
    shared = shared.take(np.repeat(range(len(parts)), list(map(len, parts))))
    joined = pa.table({n: (own if n in _OWN else shared)[n] for n in SCHEMA.names}).cast(SCHEMA)
    profile = Profile(
        name=name,
        file=label,
        title=files[0].title if len(files) == 1 else None,
        row_count=len(joined),
        columns=tuple(
            ColumnProfile(name=c.name, type=TYPES[c.type], missing=joined[c.name].null_count)
            for c in SCHEMA
        ),
        notes=tuple(notes),
        document=DocumentProfile(files=files),
    )
    return Table(joined, profile)


def pdf_text(data: bytes) -> str:
    """Its pages, with an empty line between them. Raises `Refused` as `read_document` does."""
    from planexec.inputs.pdf import read_pdf

    return _UNPRINTABLE.sub("", "\n\n".join(read_pdf(data)[0]))


def page_ranges(pages: Sequence[int]) -> str:
    runs = [[p for _, p in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _read(file: File, reading: Reading) -> _Text:
    size, ending = file.path.stat().st_size, PurePath(file.name).suffix.lower()
    check_bytes(size, MAX_DOCUMENT_BYTES, advice="Split it.")
    if not size:
        raise Refused("It is empty. Export it again.")
    with file.path.open("rb") as stream:
        start = stream.read(8)
    if start.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise Refused(
            "It is in an older Word format, or protected by a password. Open it, and save a copy "
            "as DOCX or PDF with no password."
        )
    # Each of these libraries is slow to import.
    if start.startswith(b"%PDF-") or ending == ".pdf":
        from planexec.inputs.pdf import read_pdf

        pages, unread = read_pdf(file.path)
        return _Text(pages, True, unread)
    if start.startswith(b"PK\x03\x04") or ending == ".docx":
        from planexec.inputs.word import read_word

        check_text(len(text := read_word(file.path)))
        return _Text([text], False)
    encoding = reading.encoding or find_encoding(file.path)
    try:
        text = read_text(file.path, encoding)
    except (LookupError, ValueError):
        raise Refused(
            f"It cannot be read as {encoding} text. Save it as UTF-8, or name its encoding."
        ) from None
    check_text(len(text))
    if len(_UNPRINTABLE.findall(text[:10_000])) > len(text[:10_000]) / 50:
        raise Refused("It is not a text file. Save it as PDF, DOCX or plain text.")
    pages = re.sub(r"\r\n?", "\n", text).rstrip().split("\f")
    return _Text(pages, len(pages) > 1, notes=[f"Encoding: {encoding}."])
