"""Tables in HTML pages, and in the XML workbooks that some systems export as `.xls`."""

import re
from typing import Any

from lxml import etree

from planexec.errors import Refused
from planexec.inputs.grid import Grid, Rows, as_cells, fill_merged
from planexec.inputs.limits import MAX_SHEET_CELLS, check_shape

_UNSEEN = (
    "//script | //style | //sup[contains(@class, 'reference')]"
    " | //td//*[contains(translate(@style, ' ', ''), 'display:none')]"
    " | //th//*[contains(translate(@style, ' ', ''), 'display:none')]"
)


def read_markup(text: str) -> list[Grid]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    page: Any = etree.fromstring(text.encode(), parser)
    if page is None:
        return []
    if sheets := page.xpath("//worksheet"):
        return [_grid(sheet.xpath(".//row"), "cell", sheet.get("ss:name")) for sheet in sheets]
    for node in page.xpath(_UNSEEN):
        node.clear(keep_tail=True)
    for node in page.iter("br", "p", "div", "li"):
        node.tail = f" {node.tail or ''}"
    grids = []
    for table in page.iter("table"):
        rows = (
            table.xpath("tr | thead/tr")
            + table.xpath("tbody/tr | form/tr")
            + table.xpath("tfoot/tr")
        )
        # A table around another table is page layout, unless it has a header of its own.
        if table.find(".//table") is None or (rows and len(rows[0].findall("th")) > 1):
            grids.append(_grid(rows, "td | th"))
            grids[-1].title = next((_text(node) for node in table.findall("caption")), None)
    if not grids:
        raise Refused("This page has no table in it. Export the data as CSV or XLSX instead.")
    return grids


def _text(node: Any) -> str:
    return " ".join("".join(node.itertext()).split())


def _count(cell: Any, name: str, default: int) -> int:
    found = re.match(r"\d{1,9}", cell.get(name, ""))
    return max(int(found[0]), default) if found else default


def _grid(lines: list[Any], cells: str, sheet: str | None = None) -> Grid:
    rows: Rows = []
    merges, exact = [], set()
    covered: dict[int, int] = {}  # The last row that a cell from above covers, by column.
    for line in lines:
        top = max(len(rows), _count(line, "ss:index", 1) - 1)
        check_shape(top, 1, MAX_SHEET_CELLS)
        rows += [[] for _ in range(top + 1 - len(rows))]
        row = rows[top]
        for cell in line.xpath(cells):
            left = max(len(row), _count(cell, "ss:index", 1) - 1)
            while covered.get(left, -1) >= top:
                left += 1
            right = left + _count(cell, "colspan", 1) + _count(cell, "ss:mergeacross", 0)
            check_shape(len(lines), right, MAX_SHEET_CELLS)
            row += [""] * (left - len(row)) + [_text(cell)] + [""] * (right - left - 1)
            if down := _count(cell, "rowspan", 1) - 1 + _count(cell, "ss:mergedown", 0):
                merges.append((top, left, top + down))
                covered |= dict.fromkeys(range(left, right), top + down)
            if sheet and any(data.get("ss:type") == "Number" for data in cell):
                exact.add(left)
    width = max(map(len, rows), default=0)
    check_shape(len(rows), width, MAX_SHEET_CELLS)
    rows = [row + [""] * (width - len(row)) for row in rows]
    notes = fill_merged(rows, merges)
    return Grid(as_cells(rows), sheet=sheet, exact=frozenset(exact), notes=notes)
