"""Telling a document from a table, and what a document says of itself."""

import csv
import re
import zipfile
from collections import Counter
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from planexec.inputs.encoding import find_encoding
from planexec.inputs.formats import File
from planexec.inputs.kinds import kind_of
from planexec.plan.reading import Reading

DOCUMENT_ENDINGS = (".pdf", ".docx", ".md", ".markdown", ".txt")
_DAY = (
    r"(\d{4}\s*[-/年]\s*\d\d?\s*[-/月]\s*\d\d?|\d\d? [A-Z][a-z]+,? \d{4}|[A-Z][a-z]+ \d\d?, \d{4})"
)
_TAKES_EFFECT = re.compile(
    rf"(?:本(?:办法|规定|条例|细则|通知|公告|法|规则|指引|制度|政策)自"
    rf"(?=[^。]{{8,16}}起(?:施行|实施|执行|生效))"
    rf"|^[*\s]{{0,4}}(?:(?:生效|施行|实施)日期|[Ee]ffective(?: [Dd]ate| from)?)\**[:：]"
    rf"|\bTh(?:is|ese) (?:policy|rules|regulations?) (?:takes? effect|comes? into force) on)"
    rf"[*\s\"']*{_DAY}",
    re.MULTILINE,
)
_NAMES_ITSELF = re.compile(
    r"\s*([^\n，。：]{3,50}(?:办法|规定|条例|细则|规则|指引|制度|政策)(?:（.{1,12}）)?"
    r"|(?:[\w'’&-]+ ){1,6}(?i:policy|rules|regulations|handbook|guidelines)(?: \(?\d{4}\)?)?) *\n"
)
"""With no markup to go by, a first line is a title only if it says what kind of document it is."""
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
        return ending in DOCUMENT_ENDINGS
    if ending != ".txt" or start.startswith(b"%PDF-"):
        return ending in (*DOCUMENT_ENDINGS, ".doc", ".rtf") or start.startswith(b"%PDF-")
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


def front_matter(text: str, name: str) -> str:
    """A field of the block between two `---` lines that a Markdown file may start with."""
    block = re.match(r"---\n(.*?)\n---", text, re.DOTALL)
    field = block and re.search(rf"^{name}:(.*)", block[1], re.MULTILINE)
    return field[1].strip(" \"'") if field else ""


def stated_title(text: str) -> str:
    heading = re.match(r"(?s:---\n.*?\n---)?\s*# (.+)", text[:2000])
    heading = heading or _NAMES_ITSELF.match(text[:2000])
    return (front_matter(text, "title") or (heading[1] if heading else "")).strip()[:120]


def stated_date(text: str) -> date | None:
    """The day on which a document says that it takes effect, if it names just one."""
    days = set()
    for written in _TAKES_EFFECT.findall(text):
        for form in ("%Y %m %d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y"):
            with suppress(ValueError):
                days.add(datetime.strptime(re.sub(r"[-/年月,\s]+", " ", written), form).date())
    return days.pop() if len(days) == 1 else None
