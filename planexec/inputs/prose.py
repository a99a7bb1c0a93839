"""Telling a document from a table."""

import csv
import re
import zipfile
from collections import Counter
from pathlib import Path

from planexec.inputs.encoding import find_encoding
from planexec.inputs.formats import File
from planexec.inputs.kinds import kind_of
from planexec.plan.reading import Reading

_ENDINGS = (".pdf", ".docx", ".md", ".markdown", ".txt")
_LABELLED = re.compile(r"[^\W\d][\w '’-]{0,40}(?:：|: )[^\t;|]+$")
"""A line of a fact sheet, or a question or an answer."""


def is_document(file: File, reading: Reading) -> bool:
    """Judged by content for PDF and Word, by ending for Markdown, and by its lines for `.txt`."""
    ending = Path(file.name).suffix.lower()
    if reading.kind:
        return reading.kind == "document"
    try:
        with file.path.open("rb") as stream:
            start = stream.read(1 << 16)
        if start.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(file.path) as archive:
                return any(name.startswith("word/") for name in archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return ending in _ENDINGS
    if ending != ".txt" or start.startswith(b"%PDF-"):
        return ending in (*_ENDINGS, ".doc", ".rtf") or start.startswith(b"%PDF-")
    said = reading.model_dump(exclude_defaults=True).keys() - {"encoding"}
    if said:
        return said <= {"category", "effective"}
    try:
        return _is_prose(start.decode(reading.encoding or find_encoding(file.path), "replace"))
    except (LookupError, ValueError):
        return True


def _is_prose(sample: str) -> bool:
    lines = [line.strip() for line in sample.lstrip("\ufeff").splitlines() if line.strip()][:300]
    if not lines or re.match(r'(?i)<(!doctype|html|table)|(\[\s*)?\{\s*"', "".join(lines[:3])):
        return False
    if sum(bool(_LABELLED.match(line)) for line in lines) >= 0.6 * len(lines):
        return True
    for mark in "\t;,|，":
        rows = [next(csv.reader([line.replace("\0", "")], delimiter=mark)) for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        for width, count in widths.most_common(1):
            even = [row for row in rows if len(row) == width]
            header = all(len(c.split()) <= 5 and not re.search("[。.]$", c) for c in even[0])
            header = header and (mark != "，" or all(len(cell) <= 10 for cell in even[0]))
            if header and count >= max(2, 0.6 * len(rows), len(rows) - 12 - len(rows) // 5):
                return False
    if sum(kind_of(line.split()[-1]) in ("number", "date") for line in lines) >= 0.65 * len(lines):
        return any(line.endswith(("。", ".")) for line in lines)
    # What is left is one column of names or codes, unless it has sentences.
    return any(
        re.search(r"[。！？；]|\w{4}，\w{4}|\S \S+ \S+[.!?](\s|$)", line) or len(line.split()) > 7
        for line in lines
    )
