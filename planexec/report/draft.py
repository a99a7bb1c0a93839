"""A template's Markdown as blocks, with a one-character slot where each reference stands."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from planexec.plan.document import Block, BlockKind, Span

# Private-use characters: Markdown treats them as letters, and no outside text may hold them.
FIRST_SLOT = 0xF0000
SLOT = re.compile("([\U000f0000-\U000ffffd])")
_GLUE = "\U00100000"
_RESERVED = re.compile(
    "[\U000f0000-\U0010ffff\ud800-\udfff\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]"
)
_CONTAINERS: dict[str, BlockKind] = {
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "item",
    "blockquote": "quote",
}


def clean(text: str) -> str:
    """Text without slots, control characters, or the marks that make digits read backwards."""
    return _RESERVED.sub("", text)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # An entity could spell a slot, and an indented line is more often a slip than code.
    return parser.disable(["reference", "autolink", "entity", "code"])


def parse(markdown: str) -> list[Block]:
    """Links and images are reduced to their words, and HTML stays text."""
    # Markdown does not close emphasis between punctuation and a letter, as in "**结论：**北区".
    glued = re.sub(r"\*\*([^\s*][^*\n]*(?<!\s))\*\*", rf"**{_GLUE}\1{_GLUE}**", markdown)
    return _blocks(SyntaxTreeNode(_parser().parse(glued)).children)


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> list[Block]:
    return [_block(node) for node in nodes]


def _block(node: SyntaxTreeNode) -> Block:
    if kind := _CONTAINERS.get(node.type):
        start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        return Block(kind=kind, start=start, children=_blocks(node.children))
    if node.type == "heading":
        return Block(kind="heading", level=int(node.tag[1]), spans=_spans(node))
    if node.type == "fence":
        return Block(kind="code", spans=[Span(text=node.content.replace(_GLUE, "").rstrip("\n"))])
    if node.type == "table":
        rows = [row for section in node.children for row in section.children]
        right = ["right" in str(cell.attrs.get("style")) for cell in rows[0].children]
        cells = [[_spans(cell) for cell in row.children] for row in rows]
        return Block(kind="table", cells=cells, numeric=right)
    return Block(kind="rule") if node.type == "hr" else Block(kind="paragraph", spans=_spans(node))


def _spans(node: SyntaxTreeNode, styles: tuple[Any, ...] = ()) -> list[Span]:
    if node.type in ("softbreak", "hardbreak"):
        return [Span(text="\n", styles=styles)]
    if node.type in ("text", "code_inline"):
        text = node.content.replace(_GLUE, "")
        styles = (*styles, "code") if node.type == "code_inline" else styles
        return [Span(text=text, styles=styles)] if text else []
    if node.type in ("strong", "em", "s") and node.type not in styles:
        styles = (*styles, node.type)
    return [span for child in node.children for span in _spans(child, styles)]
