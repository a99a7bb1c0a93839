"""The text of a Word document, with its headings and tables marked as in Markdown."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml import etree

from planexec.errors import Refused
from planexec.inputs.limits import MAX_DOCUMENT_BYTES, MAX_UNPACKED_BYTES, check_bytes

_W = {"w": nsmap["w"]}
_SHOWN = etree.XPath(
    "(.//w:t | .//w:r/w:tab | .//w:br | .//w:cr | .//w:noBreakHyphen | .//w:p)[not("
    "ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name() = 'Fallback']"
    " or ../w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike]"
    "[not(@w:val = '0' or @w:val = 'false')])]",
    namespaces=_W,
)
_MARKS = {qn("w:tab"): "\t", qn("w:noBreakHyphen"): "-"}
_MARKS |= dict.fromkeys(map(qn, ("w:br", "w:cr", "w:p")), "\n")
_WRAPPERS = (qn("w:sdt"), qn("w:sdtContent"), qn("w:customXml"))
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def read_word(path: Path) -> str:
    """As it reads with tracked changes accepted. Footnotes come last."""
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        marked_up = sum(size for name, size in sizes.items() if name.endswith(".xml"))
        check_bytes(marked_up, MAX_DOCUMENT_BYTES, "unpacks to", "Split it.")
        check_bytes(sum(sizes.values()), MAX_UNPACKED_BYTES, "unpacks to", "Split it.")
        document = docx.Document(str(path))
        parts = {
            link.reltype.rpartition("/")[2]: parse_xml(link.target_part.blob)
            for link in document.part.rels.values()
            if link.reltype.endswith(("/numbering", "/footnotes", "/endnotes"))
        }
        writer = _Writer(document.styles.element, parts.get("numbering"))
        notes = [note for kind in ("footnotes", "endnotes") for note in parts.get(kind, ())]
        blocks = [
            block for part in (document.element.body, *notes) for block in writer.blocks(part)
        ]
    except (zipfile.BadZipFile, zlib.error, etree.LxmlError, KeyError, ValueError, RuntimeError):
        raise Refused("It is a damaged Word document. Open it and save it again.") from None
    return "\n\n".join(block for block in blocks if block)


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    for child in parent:
        if child.tag in _WRAPPERS:
            yield from _children(child, *tags)
        elif child.tag in map(qn, tags):
            yield child


def _value(element: Any, path: str) -> str:
    found = None if element is None else element.find(path, _W)
    return "" if found is None else str(found.get(qn("w:val"), ""))


def _text(piece: Any) -> str:
    """A raised note number, or a text box's next line, must not run on into a figure."""
    text = _MARKS.get(piece.tag) or piece.text or ""
    raised = _value(piece.getparent(), "w:rPr/w:vertAlign") == "superscript"
    return f"^{text}" if raised and text[:1].isdigit() else text


def _by(parent: Any, tag: str, key: str) -> dict[str, Any]:
    return {} if parent is None else {e.get(qn(key)): e for e in parent.findall(tag, _W)}


class _Writer:
    """Word stores no number such as "Article 12": it counts them as it shows the document."""

    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = _by(styles, "w:style", "w:styleId")
        self._lists = _by(numbering, "w:num", "w:numId")
        self._schemes = _by(numbering, "w:abstractNum", "w:abstractNumId")
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()

    def blocks(self, parent: Any) -> Iterator[str]:
        for block in _children(parent, "w:p", "w:tbl"):
            yield self._paragraph(block) if block.tag == qn("w:p") else self._table(block)

    def _paragraph(self, paragraph: Any) -> str:
        shown: Any = _SHOWN(paragraph)
        text = "".join(map(_text, shown)).strip()
        # An article that is struck out keeps its number.
        if not text and paragraph.find("w:r/w:rPr/w:strike", _W) is None:
            return ""
        styles = [paragraph, self._styles.get(_value(paragraph, "w:pPr/w:pStyle"))]
        for _ in range(3):
            styles.append(self._styles.get(_value(styles[-1], "w:basedOn")))

        def setting(path: str) -> str:
            return next(filter(None, (_value(style, f"w:pPr/{path}") for style in styles)), "")

        label = self._label(setting("w:numPr/w:numId"), int(setting("w:numPr/w:ilvl") or 0))
        text = f"{label} {text}".strip()
        if _value(styles[1], "w:name").lower() == "title":
            return f"# {' '.join(text.split())}"
        if (level := int(setting("w:outlineLvl") or 9)) < 9:
            return f"{'#' * min(level + 2, 6)} {' '.join(text.split())}"
        return text

    def _table(self, table: Any) -> str:
        rows: list[list[str]] = []
        for row in _children(table, "w:tr"):
            cells = [""] * min(int(_value(row, "w:trPr/w:gridBefore") or 0), 63)
            for cell in _children(row, "w:tc"):
                text = " ".join(" ".join(self.blocks(cell)).split())
                if rows and not text and cell.find("w:tcPr/w:vMerge", _W) is not None:
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                cells += [text] + [""] * min(int(_value(cell, "w:tcPr/w:gridSpan") or 1) - 1, 63)
            rows.append(cells)
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows if any(cells))

    def _label(self, list_id: str, depth: int) -> str:
        used = self._lists.get(list_id)
        scheme = _value(used, "w:abstractNumId")
        levels = {int(n): e for n, e in _by(self._schemes.get(scheme), "w:lvl", "w:ilvl").items()}
        if depth not in levels:
            return ""
        if _value(levels[depth], "w:numFmt") == "bullet":
            return "-"
        counts = {n: count for n, count in self._counts.get(scheme, {}).items() if n <= depth}
        restart = _value(_by(used, "w:lvlOverride", "w:ilvl").get(str(depth)), "w:startOverride")
        if restart and list_id not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, int(_value(levels[depth], "w:start") or 1) - 1) + 1
        self._counts[scheme] = counts
        self._begun.add(list_id)

        def number(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            return _numeral(counts.get(level, 1), _value(levels.get(level), "w:numFmt"))

        return re.sub(r"%(\d)", number, _value(levels[depth], "w:lvlText"))


def _numeral(count: int, style: str) -> str:
    text = str(count)
    if style.endswith("Letter") and 0 < count <= 26:
        text = chr(ord("a") + count - 1)
    elif style.endswith("Roman") and 0 < count < 40:
        text = "x" * (count // 10) + _ROMAN[count % 10]
    elif "Counting" in style and 0 < count < 1000:
        places = zip(f"{count:03}", ("百", "十", ""), strict=True)
        text = "".join("零一二三四五六七八九"[int(d)] + unit * (d != "0") for d, unit in places)
        text = re.sub("^一十", "十", text.strip("零"))
    return text.upper() if style.startswith("upper") else text
