"""Opening a file by what it holds, since its ending often says otherwise."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from planexec.errors import Refused
from planexec.inputs.delimited import read_delimited
from planexec.inputs.encoding import find_encoding, read_text
from planexec.inputs.grid import Grid
from planexec.inputs.limits import MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_MARKUP_BYTES, check_bytes
from planexec.inputs.markup import read_markup
from planexec.inputs.records import read_json, read_parquet
from planexec.inputs.workbook import read_workbook
from planexec.plan.reading import Reading

_JSON = (".json", ".jsonl", ".ndjson")
_PAGES = (".html", ".htm")
_OTHER = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format": "a database",
}


@dataclass(frozen=True)
class File:
    name: str
    """As the analyst knows it."""
    path: Path
    """Where its content is; this may have any name."""


@contextmanager
def naming(file: File) -> Iterator[None]:
    """Whatever goes wrong is refused under the file's name."""
    try:
        yield
    except Refused as error:
        raise Refused(f"{file.name}: {error}") from None
    except OSError as error:
        raise Refused(
            f"{file.name}: It cannot be opened ({error.strerror}). Add it again."
        ) from None
    except MemoryError:
        raise Refused(
            f"{file.name}: It does not fit in this computer's memory. Split it."
        ) from None
    except UnicodeError:
        raise Refused(f"{file.name}: It holds broken characters. Export it again.") from None


def read_grids(file: File, reading: Reading) -> list[Grid]:
    if not file.path.is_file():
        raise Refused("There is no such file. Check its name and folder.")
    size = file.path.stat().st_size
    check_bytes(size, MAX_FILE_BYTES)
    if not size:
        raise Refused("It is empty. Export it again.")
    with file.path.open("rb") as stream:
        start = stream.read(16)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(file.path, is_zip=start.startswith(b"PK"))
    if start.startswith(b"PAR1\x15"):
        return [read_parquet(file.path)]
    for mark, what in _OTHER.items():
        if start.startswith(mark):
            raise Refused(f"It is {what}, not a table. Add the table as CSV or XLSX.")

    encoding = reading.encoding or find_encoding(file.path)
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Refused(
            f"“{encoding}” is not an encoding. Try utf-8, gbk, utf-16 or cp1252."
        ) from None
    try:
        grids = _read_text(file, codecs.lookup(encoding).name, reading, size)
    except UnicodeError:
        raise Refused(
            f"It cannot be read as {encoding} text. If it is a table, save it again as "
            "“CSV UTF-8”, or name its encoding."
        ) from None
    for grid in grids:
        grid.notes.insert(0, f"Encoding: {encoding}.")
    return grids


def _read_text(file: File, encoding: str, reading: Reading, size: int) -> list[Grid]:
    ending = Path(file.name).suffix.lower()
    start = read_text(file.path, encoding, 4096).lstrip()
    tag = r"(?i)<(!doctype|!--|\?xml|html|head|meta|body|table|div|style)"
    if ending in _PAGES or re.match(tag, start):
        check_bytes(size, MAX_MARKUP_BYTES)
        return read_markup(read_text(file.path, encoding))
    if ending in _JSON or re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', start):
        check_bytes(size, MAX_JSON_BYTES)
        text = read_text(file.path, encoding)
        return read_json(re.sub(r"\A\s*```\w*|```\s*\Z", "", text) if start[:1] == "`" else text)
    return [read_delimited(file.path, encoding, reading)]
