"""Excel and OpenDocument workbooks."""

import datetime as dt
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from planexec.errors import Refused
from planexec.inputs.grid import Grid, as_cells, fill_merged
from planexec.inputs.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MB, check_bytes, check_shape

_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_UNSAVED = re.compile(rb'(?<!t="str")><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?/?>")


def read_workbook(path: Path, is_zip: bool) -> list[Grid]:
    try:
        is_ods, notes = _check_unpacked(path) if is_zip else (False, [])
        check_bytes(path.stat().st_size, MAX_UNPACKED_BYTES)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            grids = []
            for sheet in sheets:
                grids.append(_grid(book, sheet.name, with_merges=not is_ods))
                grids[-1].notes += notes
                if sheet.visible != SheetVisibleEnum.Visible:
                    grids[-1].notes.append("This sheet is hidden in the workbook.")
            return grids
    except BaseException as error:
        broken = (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            RuntimeError,
            EOFError,
            OverflowError,
        )
        # A Rust panic on a damaged file arrives as a BaseException with no importable class.
        if not isinstance(error, broken) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PasswordError) or _is_encrypted(path):
            raise Refused("It is protected by a password. Save a copy without one.") from None
        raise Refused(
            "It is damaged, or is not a workbook. Open it in a spreadsheet program and save it "
            "again as XLSX or CSV."
        ) from None


def _is_encrypted(path: Path) -> bool:
    with path.open("rb") as stream:
        return "EncryptedPackage".encode("utf-16-le") in stream.read(8 * MB)


def _grid(book: CalamineWorkbook, name: str, with_merges: bool) -> Grid:
    sheet: Any = book.get_sheet_by_name(name, load_merged_cells=with_merges)
    if sheet.end:
        check_shape(sheet.end[0] + 1, sheet.end[1] + 1, MAX_SHEET_CELLS)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    exact = set()
    for row in rows:
        for column, value in enumerate(row):
            if type(value) is not str:
                row[column] = _text(value)
                if type(value) is float and not value.is_integer():
                    exact.add(column)
    merges = sheet.merged_cell_ranges if with_merges else []
    notes = fill_merged(rows, [(top, left, bottom) for (top, left), (bottom, _) in merges or []])
    return Grid(as_cells(rows), sheet=sheet.name, exact=frozenset(exact), notes=notes)


def _text(value: object) -> str:
    match value:
        case bool():
            return "TRUE" if value else "FALSE"
        case float() if value.is_integer() and abs(value) < 1e18:
            return str(int(value))
        case dt.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return value.value
    return str(value)


def _check_unpacked(path: Path) -> tuple[bool, list[str]]:
    """Refuse a small file that would fill memory. Returns whether it is OpenDocument, and notes.

    The reader allocates every cell between the first and the last, and copies a shared text into
    each cell that uses it, so the unpacked size alone does not bound it.
    """
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(p.file_size for p in archive.infolist()), MAX_UNPACKED_BYTES, "unpacks to")
        names = archive.namelist()
        if "content.xml" in names:
            _check_ods(archive)
            return True, []
        if not any(name.lower().endswith("workbook.xml") for name in names):
            raise Refused(
                "It is an archive or a document, not a workbook. Add the table as XLSX or CSV."
            )
        shared = [
            len(text)
            for name in names
            if name.lower().endswith("sharedstrings.xml")
            for text in re.split(rb"<(?:\w+:)?si[ >/]", archive.read(name))[1:]
        ]
        has_long_text = max(shared, default=0) > 200
        copied = unsaved = 0
        for name in names:
            rows = columns = 0
            for block in _blocks(archive, name):
                if found := _CELL.findall(block):
                    letters = max({cell[0] for cell in found}, key=lambda text: (len(text), text))
                    number = sum((code - 64) * 26**n for n, code in enumerate(letters[::-1]))
                    rows, columns = max(rows, *(int(c[1]) for c in found)), max(columns, number)
                    check_shape(rows, columns, MAX_SHEET_CELLS)
                unsaved += len(_UNSAVED.findall(block)) if b"</f>" in block else 0
                if has_long_text:
                    uses = map(int, _SHARED.findall(block))
                    copied += sum(shared[index] for index in uses if index < len(shared))
                    check_bytes(copied, MAX_UNPACKED_BYTES, "unpacks to over")
    note = (
        f"Formulas in this workbook with no saved result are read as missing: {unsaved:,}. "
        "To get their values, open it in a spreadsheet program and save it again."
    )
    return False, [note] if unsaved else []


def _check_ods(archive: zipfile.ZipFile) -> None:
    row = column = width = 0
    for block in _blocks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(block):
            repeat = re.search(rb"""-repeated=["'](\d{1,18})""", attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    width = max(width, column)
                    check_shape(row, width, MAX_SHEET_CELLS)


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part in pieces that end between rows. A part larger than it claims fails its checksum."""
    with archive.open(name) as stream:
        rest = b""
        while block := stream.read(4 * MB):
            head, mark, tail = block.rpartition(b"row>")
            yield rest + (head + mark if mark else block)
            rest = tail if mark else block[-200:]
        yield rest
