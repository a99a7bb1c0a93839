"""The readable text of a downloaded page."""

import warnings
from datetime import date

from w3lib.encoding import html_to_unicode

from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.sources.fetch import Download
from planexec.sources.web import ReadPdf, WebFailure

# trafilatura warns on import that its own downloader, which is not used, lacks an extra.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
import trafilatura  # noqa: E402

_HTML = ("text/html", "application/xhtml+xml", "")


def read_page(page: Download, read_pdf: ReadPdf | None) -> Passage:
    kind = page.content_type.partition(";")[0].strip().lower()
    if page.body.startswith(b"%PDF-"):
        passage = Passage(_pdf_text(page, read_pdf), page.address)
    elif kind in _HTML:
        passage = _article(page)
    elif kind.startswith("text/") or kind == "application/json":
        passage = Passage(_decoded(page).strip(), page.address)
    else:
        raise WebFailure("it is not a web page, a text or a PDF")
    if not passage.text.strip():
        raise WebFailure("it has no readable text")
    return passage


def _pdf_text(page: Download, read_pdf: ReadPdf | None) -> str:
    if read_pdf is None:
        raise WebFailure("it is a PDF")
    try:
        return read_pdf(page.body)
    except Refused:
        raise WebFailure("it is a PDF that is scanned, locked or damaged") from None


def _decoded(page: Download) -> str:
    return html_to_unicode(page.content_type, page.body, url=page.address)[1]


def _article(page: Download) -> Passage:
    found = trafilatura.bare_extraction(
        _decoded(page),
        url=page.address,
        include_comments=False,
        prune_xpath=["//nav", "/html/body/footer"],
        with_metadata=True,
        # The extensive search takes any year on the page, such as a copyright line's, for a date.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if found is None or isinstance(found, dict):
        return Passage("", page.address)
    published = date.fromisoformat(found.date) if found.date else None
    return Passage(found.text or "", page.address, found.title or "", published=published)
