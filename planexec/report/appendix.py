"""What follows a research report: its key claims and its sources."""

from planexec.plan.document import Block, Citation, Document, Language, Span, bullets
from planexec.report.phrases import one_line, say, where

TITLE_LENGTH = 120


def claim_blocks(document: Document) -> list[Block]:
    language = document.language
    lines = [
        [
            Span(text=say(language, "status", say(language, claim.status)), styles=("strong",)),
            Span(text=f" {claim.text}"),
            *(span for number in claim.citations for span in (Span(text=" "), _mark(number))),
        ]
        for claim in document.claims
    ]
    return _section(say(language, "claims"), lines)


def source_blocks(document: Document) -> list[Block]:
    lines = [
        [_mark(citation.number), Span(text=f" {describe(citation, document.language)}")]
        for citation in document.citations
    ]
    return _section(say(document.language, "sources"), lines)


def describe(citation: Citation, language: Language) -> str:
    title = one_line(citation.title, TITLE_LENGTH)
    dates = {"published": citation.published, "retrieved": citation.retrieved}
    parts = [
        f"“{title}”" if title not in citation.source else "",
        where(citation, language),
        *(say(language, name, moment[:10]) for name, moment in dates.items() if moment),
    ]
    return " · ".join(filter(None, parts))


def _mark(number: int) -> Span:
    return Span(text=f"[{number}]", citation=number)


def _section(title: str, lines: list[list[Span]]) -> list[Block]:
    heading = Block(kind="heading", level=2, spans=[Span(text=title)])
    listed = bullets(Block(kind="paragraph", spans=spans) for spans in lines)
    return [heading, listed] if lines else []
