"""A Word document, in Word's own styles so that it can be edited and restyled."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import IO, Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from planexec.exports import charts
from planexec.exports.blocks import MARK, SHORT_ROWS, WARNING, letters, printable
from planexec.exports.composing import byline, whole_report
from planexec.exports.handout import Handout
from planexec.plan.document import Block, Span

WIDTH_MM, TALLEST_MM = 170, 220
INK, QUIET = RGBColor(0x1C, 0x21, 0x28), RGBColor(0x59, 0x63, 0x6E)
SIZES = {"Normal": 10.5, "Title": 18, "Heading 1": 13, "Heading 2": 11.5, "Caption": 9}


def write(handout: Handout, out: IO[bytes]) -> None:
    file = docx.Document()
    _style(file)
    title, run = printable(handout.title), handout.run
    about = file.core_properties
    about.title, about.author, about.comments = title[:250], printable(run.owner)[:250], ""
    about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    file.add_paragraph(title, "Title")
    file.add_paragraph(printable(byline(handout)), "Caption")
    for block in whole_report(handout):
        if block.kind == "chart":
            _picture(file, charts.picture(block.spec, block.data, handout.say), block.title)
        _blocks(file, [block])
    footer = file.sections[0].footer.paragraphs[0]
    footer.style, footer.alignment = "Caption", WD_ALIGN_PARAGRAPH.RIGHT
    footer.add_run(f"{handout.say('Run {}', run.id)} · ")
    _child(footer._p, "fldSimple", instr="PAGE")
    file.save(out)


def _style(file: Any) -> None:
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    for name in (*SIZES, *(f"Heading {level}" for level in (3, 4, 5)), "Quote"):
        style = file.styles[name]
        style.font.size, style.font.italic = Pt(SIZES.get(name, 10.5)), False
        style.font.color.rgb = QUIET if name in ("Caption", "Quote") else INK
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()
        style.font.name = "Calibri"
        fonts.set(qn("w:eastAsia"), "Microsoft YaHei")
    file.styles["Caption"].font.bold = False
    file.styles["Normal"].paragraph_format.space_after = Pt(7)
    file.styles["Caption"].paragraph_format.space_after = Pt(12)
    file.styles["Title"].paragraph_format.space_after = Pt(6)
    for name in ("Heading 1", "Heading 2"):
        file.styles[name].paragraph_format.space_before = Pt(14)
        file.styles[name].paragraph_format.space_after = Pt(5)


def _blocks(file: Any, blocks: Iterable[Block], depth: int = 0, style: str = "Normal") -> None:
    for block in blocks:
        match block.kind:
            case "heading":
                _spans(file.add_heading(level=block.level - 1), block.spans)
            case "paragraph" | "code":
                line = file.add_paragraph(style=style)
                line.paragraph_format.left_indent = Mm(6 * depth) if depth else None
                _spans(line, block.spans, code=block.kind == "code")
            case "list":
                _list(file, block, depth)
            case "quote" if block.title == WARNING:
                for warning in block.children:
                    line = file.add_paragraph()
                    _child(line._p.get_or_add_pPr(), "shd", val="clear", fill="FFF1D6")
                    _spans(line, warning.spans)
            case "quote" | "prose":
                _note(file, block)
                _blocks(file, block.children, depth + 1, "Quote")
            case "table" | "chart" if block.cells:
                _table(file, block)
            case "rule":
                borders = _child(file.add_paragraph()._p.get_or_add_pPr(), "pBdr")
                _child(borders, "bottom", val="single", sz="4", color="D5DAE0")


def _list(file: Any, block: Block, depth: int) -> None:
    for at, item in enumerate(block.children):
        # Word's numbering would run on from the list before, so a number is written out.
        numbered = block.start is not None
        line = file.add_paragraph(style="List" if numbered else "List Bullet")
        line.paragraph_format.left_indent = Mm(6 * (depth + 1))
        if block.start is not None:
            line.add_run(f"{block.start + at}.\t")
        opens = bool(item.children) and item.children[0].kind == "paragraph"
        _spans(line, item.children[0].spans if opens else ())
        _blocks(file, item.children[opens:], depth + 1)


def _picture(file: Any, png: bytes, title: str) -> None:
    shape = file.add_paragraph().add_run().add_picture(BytesIO(png), Mm(150))
    if shape.height > Mm(TALLEST_MM):
        shape.width, shape.height = shape.width * Mm(TALLEST_MM) // shape.height, Mm(TALLEST_MM)
    shape._inline.docPr.set("descr", title)


def _table(file: Any, block: Block) -> None:
    columns = len(block.numeric)
    table = file.add_table(len(block.cells), columns)
    table.autofit = False
    borders = OxmlElement("w:tblBorders")
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)
    for side in ("bottom", "insideH"):
        _child(borders, side, val="single", sz="4", color="D5DAE0")
    texts = (["".join(span.text for span in cell) for cell in row] for row in block.cells)
    needed = [min(70, max(map(letters, column))) + 3 for column in zip(*texts, strict=False)]
    size = max(6.0, min(9.5, 9.5 * 95 / sum(needed))) if columns > 4 else 9.5
    whole = min(WIDTH_MM, max(110, 2 * sum(needed)))
    widths = [Mm(whole * count / sum(needed)) for count in needed]
    for column, width in zip(table.columns, widths, strict=False):
        column.width = width
    for at, (row, cells) in enumerate(zip(table.rows, block.cells, strict=True)):
        _child(row._tr.get_or_add_trPr(), "cantSplit" if at else "tblHeader")
        for cell, spans, right, width in zip(row.cells, cells, block.numeric, widths, strict=False):
            cell.width, line = width, cell.paragraphs[0]
            line.paragraph_format.space_before = line.paragraph_format.space_after = Pt(2)
            line.paragraph_format.keep_with_next = not at or len(block.cells) < SHORT_ROWS
            line.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else None
            for run in _spans(line, spans):
                run.font.size, run.bold = Pt(size), run.bold or not at
            if not at:
                _child(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="EEF1F5")
    file.add_paragraph(block.note, "Caption").paragraph_format.space_after = Pt(4)


def _note(file: Any, block: Block) -> None:
    if block.note:
        file.add_paragraph(block.note, "Caption").paragraph_format.keep_with_next = True


def _spans(line: Any, spans: Sequence[Span], code: bool = False) -> list[Any]:
    runs = [line.add_run(span.text) for span in spans]
    for span, run in zip(spans, runs, strict=True):
        font = run.font
        font.bold, font.italic, font.strike = (
            style in span.styles or None for style in ("strong", "em", "s")
        )
        if code or "code" in span.styles:
            font.name, font.size = "Consolas", Pt(8.5)
        if span.figure == MARK or span.broken:
            font.highlight_color = WD_COLOR_INDEX.YELLOW
    return runs


def _child(parent: Any, tag: str, **attributes: str) -> Any:
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): v for name, v in attributes.items()})
    parent.append(child)
    return child
