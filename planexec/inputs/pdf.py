"""The text of a PDF, page by page."""

import re
import threading
import unicodedata
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from planexec.errors import Refused
from planexec.inputs.limits import MAX_PAGES, check_text
from planexec.inputs.passages import ARTICLE, HAN, HEADING

# PDFium must not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()
_STAMP_LETTERS = 100
"""A scanned page may still carry a page number or a scanner's stamp as text."""
_CHINESE = re.compile(rf"[{HAN}，、；（）《》“”]")
_ITEM = re.compile(r"\s*(?:[（(][一二三四五六七八九十\d]+[）)]|\d+[、．]|[•●])")


def read_pdf(path: Path | bytes) -> tuple[list[str], list[int]]:
    """Each page's text, and the numbers of the pages that hold only pictures."""
    pages: list[str] = []
    unread, length = [], 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(path)) as document:
            if len(document) > MAX_PAGES:
                raise Refused(
                    f"It has {len(document):,} pages, and the limit is {MAX_PAGES:,}. Split it."
                )
            for page in document:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                    if _is_picture(page, text):
                        unread.append(len(pages) + 1)
                pages.append(text)
                check_text(length := length + len(text))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refused(
                "It is protected by a password. Open it, save a copy without one, and add that."
            ) from None
        raise Refused("It is a damaged PDF. Download or export it again.") from None
    if unread and not any(text.strip() for n, text in enumerate(pages, 1) if n not in unread):
        raise Refused(
            "It is a scanned PDF: its pages are pictures, with no text to search. Run it through "
            "text recognition (OCR), or add the original document."
        )
    words = set(re.findall(r"[a-z\ufffe]+", "\n".join(pages).lower()))
    return [_unwrapped(_mended(text, words)) for text in pages], unread


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    if len(text.strip().encode(errors="replace")) > _STAMP_LETTERS:
        return False
    width, height = page.get_size()
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(area > (width * height / 2 if text.strip() else 0))


def _mended(text: str, words: set[str]) -> str:
    def joined(found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[2].lower()
        compound = left + right not in words and left in words and right in words
        return found[1] + "-" * compound + found[2]

    # PDFium marks a hyphen that ends a line, but cannot tell "long-term" from "inter-est".
    if "\ufffe" in text:
        text = re.sub(r"\b([A-Za-z]+)\ufffe([A-Za-z]+)", joined, text).replace("\ufffe", "-")
    # Fonts give ligatures for "fi", and radicals for the characters that look like them.
    text = re.sub(
        "[\u2e80-\u2fdf\ufb00-\ufb06]", lambda c: unicodedata.normalize("NFKC", c[0]), text
    )
    return "\n".join(line.rstrip() for line in text.splitlines())


def _unwrapped(text: str) -> str:
    """Join the lines of a Chinese paragraph, which break anywhere, even inside a word."""
    lines = text.split("\n")
    widths = [len(line.encode("gb18030", "replace")) for line in lines]
    full = max(30, 0.8 * sorted(widths)[len(widths) * 9 // 10])
    parts = []
    for line, width, after in zip(lines, widths, [*lines[1:], ""], strict=True):
        wrapped = (
            width >= full
            and after
            and _CHINESE.search(line[-1] + after[0])
            and line[-1] not in "。！？："
            and line.count(" ") < len(line) / 6  # A table's row has gaps between its cells.
            and not (_CHINESE.match(after) and re.search(r" \S*[\d%]$", line) and " " in after[:8])
            and not any(start.match(after) for start in (ARTICLE, HEADING, _ITEM))
        )
        parts.append(line if wrapped else f"{line}\n")
    return "".join(parts)
