"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from planexec.errors import Refused
from planexec.inputs.clean import block_size, read_clean
from planexec.inputs.encoding import read_text
from planexec.inputs.grid import Counts, Grid, Rows, as_cells, join_cells
from planexec.inputs.kinds import kind_of
from planexec.inputs.limits import MAX_COLUMNS, MB, check_shape
from planexec.plan.reading import Reading

SAMPLE = 1 << 17
NO_SEPARATOR = "\x1f"
NAMES = {
    "\t": "tab",
    ";": "semicolon",
    ",": "comma",
    "|": "bar",
    " ": "space",
    NO_SEPARATOR: "none",
}
_MAX_UNEVEN_ROWS = 2_000
# Commas and bars also occur inside values; tabs and semicolons seldom do so evenly.
_TRUST = {"\t": 1.0, ";": 1.0, ",": 0.9, "|": 0.85, "，": 0.5}
_UNSPLIT = re.compile(r'[;\t|"]|,(?! )')

csv.field_size_limit(max(csv.field_size_limit(), 16 * MB))


def read_delimited(path: Path, encoding: str, reading: Reading) -> Grid:
    sample = read_text(path, encoding, SAMPLE)
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", sample)) > len(sample) / 50:
        raise Refused("It is not a table or a text file. Save it as CSV or XLSX.")
    separator = _named(reading.separator) if reading.separator else _find_separator(sample)
    dialect: dict[str, Any] = {"delimiter": separator}
    if f'{separator} "' in sample or separator == " ":
        dialect["skipinitialspace"] = True
    whole = _whole_lines(sample)
    if '\\"' in sample and not _is_valid(whole, dialect):
        escaped = dialect | {"escapechar": "\\"}
        dialect = escaped if _is_valid(whole, escaped) else dialect

    notes = [f"Separator: {NAMES.get(separator, separator)}."]
    parsed = None
    if path.stat().st_size > SAMPLE and len(dialect) == 1 and separator.isascii():
        # A wide file has too few rows in the sample to show the types of its columns.
        columns = min(sample.partition("\n")[0].count(separator), MAX_COLUMNS)
        whole = _whole_lines(read_text(path, encoding, max(SAMPLE, 400 * columns)))
        start = list(islice(csv.reader(io.StringIO(whole, newline=""), **dialect), 200))
        if (cells := read_clean(path, encoding, separator, start, reading)) is not None:
            return Grid(cells, separator=separator, top=start[0], notes=notes)
        for width, _ in Counter(len(row) for row in start if row).most_common(1):
            parsed = _read_even(path, encoding, separator, width)
    cells, fields = parsed or _read_any(path, encoding, dialect)
    return Grid(cells, separator=separator, fields=fields, notes=notes)


def _whole_lines(text: str) -> str:
    return text[: text.rfind("\n") + 1] or text


def _named(separator: str) -> str:
    found = {name: mark for mark, name in NAMES.items()} | {"\\t": "\t"}
    separator = found.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise Refused(
            f"“{separator}” cannot be a separator. Give one character, or one of: "
            f"{', '.join(NAMES.values())}."
        )
    return separator


def _parse(text: str, dialect: dict[str, Any]) -> Rows:
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def _is_valid(text: str, dialect: dict[str, Any]) -> bool:
    try:
        _parse(text, dialect | {"strict": True})
    except csv.Error:
        return False
    return True


def _find_separator(sample: str) -> str:
    """The one that gives most lines one width and leaves least of any other inside the cells."""
    if hint := re.match(r'"?sep=(.)"?[\r\n]', sample):
        return hint[1]
    lines = [line for line in sample.splitlines()[:300] if line.strip()]
    scores = {}
    for mark in _TRUST:
        rows = _parse("\n".join(lines), {"delimiter": mark, "skipinitialspace": True})
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths and not _is_one_column(lines, mark):
            width, count = max(widths.items(), key=lambda item: (item[0] * item[1], item[0]))
            cells = [cell.strip() for row in rows if len(row) == width for cell in row][:600]
            unsplit = sum(bool(_UNSPLIT.search(c)) and kind_of(c) == "text" for c in cells)
            share = count / len(rows) * (1 - 0.7 * unsplit / len(cells))
            scores[mark] = share * _TRUST[mark] + width / 1e4
    if scores:
        return max(scores, key=lambda mark: scores[mark])
    spaced = [line.split() for line in lines]
    even = len(lines) > 2 and len({len(row) for row in spaced}) == 1 and len(spaced[0]) > 1
    if even and all(
        kind_of(row[-1]) == "number" and kind_of(" ".join(row)) == "text" for row in spaced[1:]
    ):
        return " "
    return NO_SEPARATOR


def _is_one_column(lines: list[str], mark: str) -> bool:
    """Whether the mark is only punctuation, or part of the numbers, under a one-word header."""
    if mark in lines[0] or mark == "\t":
        return False
    marked = [line for line in lines if mark in line]
    if mark == "," and all(kind_of(line.strip()) in ("number", "date") for line in marked):
        return True
    sparse = len(marked) < len(lines) / 2
    if mark == "，" or all(line.count(mark) == line.count(f"{mark} ") for line in marked):
        return sparse or not re.search(r"\d", "".join(marked))
    return len(marked) == 1 and len(lines) > 3


def _read_even(
    path: Path, encoding: str, separator: str, width: int
) -> tuple[pa.Table, Counts] | None:
    """The quick way, for a file whose lines nearly all have one width; otherwise None."""
    size = block_size(width)
    uneven: dict[int, str] = {}

    def put_by(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip" if len(uneven) < _MAX_UNEVEN_ROWS and "\n" not in row.text else "error"

    names, quotes = [str(n) for n in range(width)], _count(path, b'"')
    try:
        even = pyarrow.csv.read_csv(
            pa.OSFile(str(path)),
            # Arrow numbers the uneven rows only when it reads on one thread.
            pyarrow.csv.ReadOptions(
                column_names=names, encoding=encoding, use_threads=False, block_size=size
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quotes > 0,
                ignore_empty_lines=False,
                invalid_row_handler=put_by,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    fields = np.full(len(even) + len(uneven), width, np.int16)
    if quotes % 2 and len(fields) - _count(path, b"\n") not in (0, 1):
        return None  # A quote that is never closed may have swallowed rows.
    parts, used = [], 0
    for count, (index, text) in enumerate(uneven.items()):
        row = _parse(text, {"delimiter": separator})
        parts += [even.slice(used, index - count - used), as_cells(row)]
        used, fields[index] = index - count, len(row[0])
    return join_cells([*parts, even.slice(used)]), fields


def _count(path: Path, mark: bytes) -> int:
    with path.open("rb") as stream:
        blocks = (block for block in iter(lambda: stream.read(SAMPLE), b"") if mark in block)
        return sum(int(np.count_nonzero(np.frombuffer(b, np.uint8) == mark[0])) for b in blocks)


def _read_any(path: Path, encoding: str, dialect: dict[str, Any]) -> tuple[pa.Table, Counts]:
    parts, fields, widest = [as_cells([])], [], 0
    with path.open(encoding=encoding, newline="") as stream:
        lines = chain([stream.readline().removeprefix("\ufeff")], stream)
        records = _records(lines, dialect)
        while batch := list(islice(records, 20_000)):
            fields += [len(row) for row in batch]
            widest = max(widest, *fields[-len(batch) :])
            check_shape(len(fields), widest)
            parts.append(as_cells(batch))
    return join_cells(parts), np.array(fields, np.int16)


def _records(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[list[str]]:
    """Parsed rows. Refuses a stray quote, which would swallow the rows after it into one cell."""
    source: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            if len(line) > MAX_COLUMNS:
                check_shape(1, re.sub(r'"[^"]*"', "", line).count(dialect["delimiter"]))
            source.append(line)
            yield line

    number = 1
    try:
        for row in csv.reader(remembered(), **dialect):
            if len(source) > 1 and not _is_valid(re.sub(r'" +', '"', "".join(source)), dialect):
                raise csv.Error
            source.clear()
            number += 1
            yield row
    except csv.Error:
        raise Refused(
            f"Row {number:,} opens a quotation mark that is not closed, so the rows after it "
            "cannot be told apart. Close or remove that mark, or export the file again."
        ) from None
