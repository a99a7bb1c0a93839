"""An Excel workbook: the report on its first sheet, then each result whole."""

import math
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow.parquet as pq
import xlsxwriter

from planexec.exports import charts, composing
from planexec.exports.blocks import WARNING, heading, letters, paragraph, printable
from planexec.exports.handout import Handout
from planexec.exports.sheets import Book
from planexec.plan.document import Block, bullets

RAW_DATA = "Every row of every step's result, which can be rows of the input files. No input files."
MOST_CELLS = 20_000_000
COLUMNS, COLUMN_WIDTH, LINE_POINTS, LINE_PIXELS = 6, 19, 15, 20
CHUNK_LETTERS = 1200
"""A row can be only so high."""


def write(handout: Handout, out: IO[bytes]) -> None:
    say = handout.say
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = Book(xlsxwriter.Workbook(out, options), say)
        front = _Front(book, book.sheet(say("Report")))
        contents = list(_results(handout, book))
        front.line(printable(handout.title), bold=True, font_size=16)
        front.line(composing.byline(handout), font_color="#59636E")
        front.blocks(composing.report(handout))
        front.blocks([heading(say("Sheets")), bullets(contents)])
        front.blocks(composing.provenance(handout, RAW_DATA))
        book.file.close()


def _results(handout: Handout, book: Book) -> Iterator[Block]:
    """Writes each result's sheets, and says what is on them."""
    say = handout.say
    paths = {name: handout.artifacts.table(r.content) for name, r in handout.results.items()}
    sizes = {n: (m := pq.read_metadata(p)).num_rows * m.num_columns for n, p in paths.items()}
    room, fitting = MOST_CELLS, set()
    for name in sorted(sizes, key=sizes.__getitem__):
        if (room := room - sizes[name]) >= 0:
            fitting.add(name)
    for name, result in handout.results.items():
        step = handout.plan.by_id[name]
        told = [say("1 row." if result.row_count == 1 else "{} rows.", result.row_count)]
        if name not in fitting:
            told.append(
                say("Left out: a workbook holds at most {} cells. The bundle has it.", MOST_CELLS)
            )
            yield paragraph(step.label, say(": "), " ".join(told))
            continue
        if step.kind == "think":
            told.append(say("Written by a model. Its figures are unverified."))
        sheets, notes = book.table(step.label, paths[name])
        if step.kind == "chart":
            data = pq.read_table(paths[name])
            picture = charts.picture(result.code, data.to_pylist(), say)
            _place(sheets[0], 0, data.num_columns + 1, picture)
        if sheets[0].name != step.label:
            told.append(say("On the sheet “{}”.", sheets[0].name))
        yield paragraph(step.label, say(": "), " ".join((*told, *notes)))


def _place(sheet: Any, row: int, column: int, png: bytes) -> int:
    """Returns the rows that the picture covers."""
    scale = dict.fromkeys(("x_scale", "y_scale"), 0.75 / charts.SCALE)
    sheet.insert_image(row, column, "chart.png", {"image_data": BytesIO(png)} | scale)
    return math.ceil(int.from_bytes(png[20:24]) / charts.SCALE / LINE_PIXELS) + 1


class _Front:
    """The sheet that reads as a page. Everything on it is text."""

    def __init__(self, book: Book, sheet: Any) -> None:
        self.book, self.sheet, self.row = book, sheet, 0
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.set_column(0, 30, COLUMN_WIDTH)

    def line(self, text: str, **look: Any) -> None:
        style = self.book.style(text_wrap=True, valign="top", quote_prefix=True, **look)
        scale = look.get("font_size", 11) / 11
        for chunk in re.findall(rf"(?s).{{1,{CHUNK_LETTERS}}}(?:\s|$)|.{{{CHUNK_LETTERS}}}", text):
            room = COLUMNS * COLUMN_WIDTH / scale
            self._make_room([chunk], room, scale)
            self.sheet.merge_range(self.row, 0, self.row, COLUMNS - 1, "", style)
            self.book.text(self.sheet, self.row, 0, chunk, style)
            self.row += 1

    def _make_room(self, texts: list[str], room: float, scale: float = 1) -> None:
        """Not every spreadsheet program fits a row to its wrapped text."""
        lines = max(
            sum(max(1, math.ceil(letters(part) / room)) for part in text.split("\n"))
            for text in texts
        )
        self.sheet.set_row(self.row, min(409, lines * LINE_POINTS * scale + 4))

    def blocks(self, blocks: Iterable[Block], lead: str = "", **look: Any) -> None:
        for block in blocks:
            if block.kind == "heading":
                self.row += 1
                self.line(block.text, bold=True, font_size=13)
            elif block.kind == "list":
                for at, item in enumerate(block.children):
                    bullet = "• " if block.start is None else f"{block.start + at}. "
                    self.blocks(item.children, bullet, **look)
            elif block.kind in ("table", "chart"):
                self._table(block)
            elif block.children:
                self.line(block.note, italic=True)
                warns = block.title == WARNING
                self.blocks(
                    block.children, "", **{"bg_color": "#FFF1D6"} if warns else {"indent": 2}
                )
            else:
                self.line(lead + block.text, **look)

    def _table(self, block: Block) -> None:
        if block.kind == "chart":
            picture = charts.picture(block.spec, block.data, self.book.say)
            self.row += _place(self.sheet, self.row, 0, picture)
        for at, cells in enumerate(block.cells):
            texts = ["".join(span.text for span in spans) for spans in cells]
            self._make_room(texts or [""], COLUMN_WIDTH - 2)
            for column, (text, right) in enumerate(zip(texts, block.numeric, strict=False)):
                style = self.book.style(
                    align="right" if right else "left",
                    indent=1,
                    quote_prefix=True,
                    text_wrap=True,
                    **({"bottom": 1, "bottom_color": "#D5DAE0"} if at else self.book.HEADER),
                )
                self.book.text(self.sheet, self.row, column, text, style)
            self.row += 1
        self.line(block.note, italic=True)
        self.row += 1
