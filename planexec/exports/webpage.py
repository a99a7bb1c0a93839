"""One HTML file that runs no script and asks for nothing."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import IO

from planexec.exports import charts
from planexec.exports.blocks import MARK, SHORT_ROWS, WARNING, printable
from planexec.exports.composing import byline, whole_report
from planexec.exports.handout import Handout
from planexec.exports.words import Words
from planexec.language import preferred
from planexec.plan.document import Block, Span

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
TAGS = {"paragraph": "p", "code": "pre", "item": "li", "quote": "blockquote"}
WIDE_COLUMNS = 7


def write(handout: Handout, out: IO[bytes]) -> None:
    out.write(page(handout, whole_report(handout)).encode())


def page(handout: Handout, blocks: Iterable[Block]) -> str:
    title, language = escape(printable(handout.title)), preferred(handout.say.language)
    style = (files(__package__) / "webpage.css").read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="{language}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        f"<header><h1>{title}</h1><p>{escape(printable(byline(handout)))}</p></header>\n"
        f"<main>\n{_blocks(blocks, handout.say)}\n</main>\n</body>\n</html>\n"
    )


def _blocks(blocks: Iterable[Block], say: Words) -> str:
    return "\n".join(_block(block, say) for block in blocks)


def _block(block: Block, say: Words) -> str:
    inner = _spans(block.spans) + _blocks(block.children, say)
    match block.kind:
        case "heading":
            return f"<h{block.level:d}>{inner}</h{block.level:d}>"
        case "list" if block.start is None:
            return f"<ul>{inner}</ul>"
        case "list":
            return f'<ol start="{block.start:d}">{inner}</ol>'
        case "rule":
            return "<hr>"
        case "quote" if block.title == WARNING:
            return f'<div class="warning" role="note">{inner}</div>'
        case "prose":
            return f"<aside><small>{escape(block.note)}</small>{inner}</aside>"
        case "table":
            return _table(block)
        case "chart":
            png = b64encode(charts.picture(block.spec, block.data, say)).decode()
            image = f'<img alt="{escape(block.title)}" src="data:image/png;base64,{png}">'
            return image + (_table(block) if block.cells else "")
        case kind:
            return f"<{TAGS[kind]}>{inner}</{TAGS[kind]}>"


def _table(block: Block) -> str:
    def row(cells: Sequence[Sequence[Span]], tag: str) -> str:
        kinds = (' class="number"' * right for right in block.numeric)
        drawn = (f"<{tag}{k}>{_spans(c)}</{tag}>" for k, c in zip(kinds, cells, strict=False))
        return f"<tr>{''.join(drawn)}</tr>\n"

    head = "".join(row(cells, "th") for cells in block.cells[:1])
    body = "".join(row(cells, "td") for cells in block.cells[1:])
    note = f"<figcaption>{escape(block.note)}</figcaption>" * bool(block.note)
    kind = (
        "wide" if len(block.numeric) > WIDE_COLUMNS else "short" * (len(block.cells) < SHORT_ROWS)
    )
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f'<figure class="{kind}">{table}{note}</figure>'


def _spans(spans: Sequence[Span]) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    text = escape(span.text)
    if span.figure == MARK or span.broken:
        text = f"<mark>{text}</mark>"
    elif span.citation and span.citation > 0:
        text = f'<a href="#source-{span.citation:d}">{text}</a>'
    elif span.citation:
        text = f'<span id="source-{-span.citation:d}">{text}</span>'
    for style in reversed(span.styles):
        text = f"<{style}>{text}</{style}>"
    return text
