"""Tables as worksheets. What Excel cannot hold as it is becomes text or goes on elsewhere."""

import math
import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any, ClassVar

import pyarrow.parquet as pq
from xlsxwriter.utility import xl_rowcol_to_cell

from planexec.exports.blocks import letters
from planexec.exports.words import Words
from planexec.report.values import is_code
from planexec.store.slices import read_rows

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767
"""Excel's limits: the rows under a header, and a cell's text in UTF-16."""
MOST_DIGITS = 15
FIRST_DAY = 693_655
"""1 March 1900. Excel has no earlier dates, bar two months that it counts wrongly."""
NAME_LETTERS = 31
SAMPLE_ROWS = 200
CODE, WHOLE, CENTS, GENERAL = "0", "#,##0", "#,##0.00", "General"
AMOUNTS = (WHOLE, CENTS, GENERAL)


class Book:
    HEADER: ClassVar[dict[str, Any]] = {"bold": True, "bg_color": "#EEF1F5", "bottom": 1}

    def __init__(self, file: Any, say: Words) -> None:
        self.file, self.say = file, say
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._names = {"history"}
        self._long: Any = None
        self._long_rows = 0
        self._quoted = self.style(quote_prefix=True)
        self._numbers = {pattern: self.style(num_format=pattern) for pattern in (CODE, *AMOUNTS)}

    def style(self, **look: Any) -> Any:
        key = tuple(look.items())
        if key not in self._styles:
            self._styles[key] = self.file.add_format(look)
        return self._styles[key]

    def sheet(self, title: str) -> Any:
        stem = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f\ufffe-\U0010ffff]", " ", title).split())
        for number in count(1):
            ending = f" ({number})" if number > 1 or not stem else ""
            room = NAME_LETTERS - len(ending)
            name = ((stem if len(stem) <= room else stem[: room - 1] + "…") + ending).strip()
            if name.lower() not in self._names:
                break
        self._names.add(name.lower())
        sheet = self.file.add_worksheet(name)
        sheet.set_paper(9)
        sheet.fit_to_pages(1, 0)
        return sheet

    def text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        """Never a formula or a link, not even once the cell has been edited."""
        if style is None and text.lstrip()[:1] in ("=", "+", "-", "@"):
            style = self._quoted
        if text.startswith("<r>") and text.endswith("</r>"):
            # xlsxwriter would take this for XML of its own.
            sheet.write_rich_string(row, column, "<", "r", text[2:], style or self._quoted)
        else:
            sheet.write_string(row, column, text, style)

    def table(self, title: str, path: Path) -> tuple[list[Any], list[str]]:
        """The sheets that hold the table, and a sentence on each thing that Excel forced."""
        names, total = pq.read_schema(path).names, pq.read_metadata(path).num_rows
        sheets: list[Any] = []
        notes: dict[str, None] = {}
        for first in range(0, len(names) or 1, MOST_COLUMNS):
            part = names[first : first + MOST_COLUMNS]
            rows = _rows(path, part)
            values = read_rows(path, SAMPLE_ROWS, columns=part).to_pydict()
            for start in range(0, total or 1, MOST_ROWS):
                sheets.append(sheet := self.sheet(title))
                patterns = self._header(sheet, values, min(MOST_ROWS, total - start), notes)
                for row, cells in zip(range(1, MOST_ROWS + 1), rows, strict=False):
                    for column, value in enumerate(cells):
                        if value is not None:
                            self._cell(sheet, row, column, value, patterns[column], notes)
        if len(sheets) > 1:
            rest = ", ".join(f"“{sheet.name}”" for sheet in sheets[1:])
            notes[self.say("Too large for one sheet, so it continues on {}.", rest)] = None
        return sheets, list(notes)

    def _header(
        self, sheet: Any, sample: dict[str, list[Any]], rows: int, notes: dict[str, None]
    ) -> list[str]:
        """Returns each column's number format."""
        patterns = []
        for column, (name, values) in enumerate(sample.items()):
            values = [value for value in values if value is not None]
            patterns.append(_pattern(name, values))
            shown = (f"{v:,.2f}" if isinstance(v, float) else str(v)[:60] + "  " for v in values)
            width = max(letters(name[:60]) + 5, 9, *map(letters, shown))
            sheet.set_column(column, column, min(60, width + 2))
            # The indent keeps the name clear of the filter's button.
            side = (
                {} if all(isinstance(v, str) for v in values) else {"align": "right", "indent": 2}
            )
            header = self.style(quote_prefix=True, **side, **self.HEADER)
            self.text(sheet, 0, column, self._fitted(sheet, 0, column, name, notes), header)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        if sample:
            sheet.autofilter(0, 0, rows, len(sample) - 1)
        return patterns

    def _cell(
        self, sheet: Any, row: int, column: int, value: Any, pattern: str, notes: dict[str, None]
    ) -> None:
        kind = type(value)
        if kind is str:
            self.text(sheet, row, column, self._fitted(sheet, row, column, value, notes))
        elif (kind is float and math.isfinite(value)) or (
            kind is int and abs(value) < 10**MOST_DIGITS
        ):
            # The format was chosen from the first rows, and must not show a later 0.4 as 0.
            fits = kind is int or _fits(value, pattern)
            sheet.write_number(row, column, value, self._numbers[pattern] if fits else None)
        elif kind is bool:
            sheet.write_boolean(row, column, value)
        elif isinstance(value, date) and value.toordinal() >= FIRST_DAY:
            pattern = "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
            sheet.write_datetime(row, column, value, self.style(num_format=pattern))
        else:
            self.text(sheet, row, column, str(value))
            note = "Numbers of over 15 digits, infinities and dates before March 1900 are text."
            notes[self.say(note)] = None

    def _fitted(self, sheet: Any, row: int, column: int, text: str, notes: dict[str, None]) -> str:
        """What fits in the cell. The rest goes to a sheet of its own."""
        size = MOST_LETTERS // 2
        if len(text) <= size or len(text.encode("utf-16-le")) <= 2 * MOST_LETTERS:
            return text
        self._long = self._long or self.sheet(self.say("Long texts"))
        for start in range(size, len(text), size):
            place = (sheet.name, xl_rowcol_to_cell(row, column), text[start : start + size])
            for at, part in enumerate(place):
                self.text(self._long, self._long_rows, at, part)
            self._long_rows += 1
        notes[self.say("Text too long for a cell continues on “{}”.", self._long.name)] = None
        return text[:size]


def _rows(path: Path, names: list[str]) -> Iterator[tuple[Any, ...]]:
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(max(1, 200_000 // (len(file.schema_arrow) or 1))):
            yield from zip(*(column.to_pylist() for column in batch.select(names)), strict=True)


def _pattern(name: str, values: list[Any]) -> str:
    """Only how numbers are shown: each cell holds its whole value."""
    numbers = [value for value in values if type(value) in (int, float) and math.isfinite(value)]
    if all(is_code(name, number) for number in numbers):
        return CODE if numbers else GENERAL
    return next(pattern for pattern in AMOUNTS if all(_fits(n, pattern) for n in numbers))


def _fits(number: float, pattern: str) -> bool:
    if pattern == CENTS:
        return abs(number) >= 1 or number == round(number, 2)
    return pattern == GENERAL or number % 1 == 0
