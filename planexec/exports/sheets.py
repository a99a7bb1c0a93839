"""Tables as worksheets. What Excel cannot hold as it is becomes text or goes on elsewhere."""

import math
import re
from datetime import date, datetime
from itertools import count
from typing import Any, ClassVar

import pyarrow.parquet as pq
from xlsxwriter.utility import xl_rowcol_to_cell

from planexec.exports.blocks import letters
from planexec.exports.words import Words
from planexec.report.values import is_code

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767
"""Excel's limits: the rows under a header, and a cell's text in UTF-16."""
MOST_DIGITS = 15
FIRST_DAY = 693_655
"""1 March 1900. Excel has no earlier dates, bar two months that it counts wrongly."""
NAME_LETTERS = 31
SAMPLE_ROWS = 200


class Book:
    HEADER: ClassVar[dict[str, Any]] = {"bold": True, "bg_color": "#EEF1F5", "bottom": 1}

    def __init__(self, file: Any, say: Words) -> None:
        self.file, self.say = file, say
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._names = {"history"}
        self._long: Any = None
        self._long_rows = 0
        self._quoted = self.style(quote_prefix=True)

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

    def table(self, title: str, file: pq.ParquetFile) -> tuple[list[Any], list[str]]:
        """The sheets that hold the table, and a sentence on each thing that Excel forced."""
        names, total = file.schema_arrow.names, file.metadata.num_rows
        sheets: list[Any] = []
        notes: dict[str, None] = {}
        for first in range(0, len(names) or 1, MOST_COLUMNS):
            part = names[first : first + MOST_COLUMNS]
            batches = (
                b.select(part) for b in file.iter_batches(max(1, 200_000 // (len(names) or 1)))
            )
            rows = (row for b in batches for row in zip(*(c.to_pylist() for c in b), strict=True))
            sample = next(file.iter_batches(SAMPLE_ROWS), None)
            values: dict[str, list[Any]] = {
                name: sample[name].to_pylist() if sample else [] for name in part
            }
            for start in range(0, total or 1, MOST_ROWS):
                sheets.append(sheet := self.sheet(title))
                styles = self._header(sheet, values, min(MOST_ROWS, total - start), notes)
                for row, cells in zip(range(1, MOST_ROWS + 1), rows, strict=False):
                    for column, value in enumerate(cells):
                        if value is not None:
                            self._cell(sheet, row, column, value, styles[column], notes)
        if len(sheets) > 1:
            rest = ", ".join(f"“{sheet.name}”" for sheet in sheets[1:])
            notes[self.say("Too large for one sheet, so it continues on {}.", rest)] = None
        return sheets, list(notes)

    def _header(
        self, sheet: Any, sample: dict[str, list[Any]], rows: int, notes: dict[str, None]
    ) -> list[Any]:
        """Returns each column's style."""
        styles = []
        for column, (name, values) in enumerate(sample.items()):
            values = [value for value in values if value is not None]
            pattern = _pattern(name, values)
            shown = (f"{v:,.2f}" if isinstance(v, float) else str(v)[:60] + "  " for v in values)
            width = max(letters(name[:60]) + 5, 9, *map(letters, shown))
            sheet.set_column(column, column, min(60, width + 2))
            styles.append(self.style(num_format=pattern))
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
        return styles

    def _cell(
        self, sheet: Any, row: int, column: int, value: Any, style: Any, notes: dict[str, None]
    ) -> None:
        kind = type(value)
        if kind is str:
            self.text(sheet, row, column, self._fitted(sheet, row, column, value, notes))
        elif (kind is float and math.isfinite(value)) or (
            kind is int and abs(value) < 10**MOST_DIGITS
        ):
            sheet.write_number(row, column, value, style)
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


def _pattern(name: str, values: list[Any]) -> str:
    """Only how numbers are shown: each cell holds its whole value."""
    numbers = [value for value in values if type(value) in (int, float) and math.isfinite(value)]
    if all(is_code(name, number) for number in numbers):
        return "0" if numbers else "General"
    if all(number == int(number) for number in numbers):
        return "#,##0"
    return "#,##0.00" if all(abs(n) >= 1 or n == round(n, 2) for n in numbers) else "General"
