"""Blocks as Markdown that reads as plain text, and in which no content can become markup."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from planexec.plan.document import Block, Span

UNVERIFIED = " [unverified]"

_MARKS = {"strong": "**", "em": "*", "s": "~~"}
_IN_CELL = {ord("|"): r"\|", ord("\n"): " "}
# Escapes do not stop every reader from linking a bare address, but a code span does.
_ADDRESS = re.compile(
    r"((?<![a-z0-9])(?:[a-z][a-z0-9]{1,15}://|www\.)[!-{}~]*[\w/]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]*\w)",
    re.IGNORECASE | re.ASCII,
)
_SPECIAL = re.compile(
    r"""`|\\(?![^\W_]|[ ])|(?<![ ])[*]|[*](?![ ])|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=~)~
    |<(?![\s\d=])|<(?=\S*@)|&(?=\#?\w+;)|(?<=\])[(:\[]|(?<=\{)\{""",
    re.VERBOSE,
)
_LINE_START = re.compile(
    r"^( *)(?:(?=>|\#{1,6}(?: |$)|[-+*](?: |$)|[-=:| ]+$(?<=\S))|(\d{1,9})(?=[.)] ))", re.MULTILINE
)


def escape(text: str) -> str:
    """Text that Markdown shows as it is, with escapes only where they are needed."""
    parts = _ADDRESS.split(text)
    return "".join(
        _code(part) if index % 2 else _SPECIAL.sub(r"\\\g<0>", part)
        for index, part in enumerate(parts)
    )


def to_markdown(blocks: Sequence[Block], unverified: Collection[str]) -> str:
    """`unverified` holds the ids of the figures to mark."""
    return "\n\n".join(text for block in blocks if (text := _block(block, unverified)))


def _block(block: Block, unverified: Collection[str]) -> str:
    note = f"*{escape(block.note)}*" if block.note else ""
    match block.kind:
        case "heading":
            return "#" * block.level + " " + _inline(block.spans, unverified).replace("\n", " ")
        case "paragraph":
            return _LINE_START.sub(r"\1\2\\", _inline(block.spans, unverified))
        case "rule":
            return "---"
        case "code":
            text = marked(block.spans, unverified)
            fence = "`" * max(3, _longest_ticks(text) + 1)
            return f"{fence}\n{text}\n{fence}"
        case "list":
            items = "\n".join(
                _item(item, "- " if block.start is None else f"{block.start + at}. ", unverified)
                for at, item in enumerate(block.children)
            )
            return f"{items}\n\n{note}" if note else items
        case "table" | "chart":
            title = f"Chart: {escape(block.title)}" if block.kind == "chart" else ""
            return "\n\n".join(part for part in (title, _table(block, unverified), note) if part)
        case _:
            text = f"{note}\n\n{to_markdown(block.children, unverified)}".strip()
            return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def _item(item: Block, bullet: str, unverified: Collection[str]) -> str:
    text = to_markdown(item.children, unverified)
    return bullet + re.sub(r"\n(?=.)", "\n" + " " * len(bullet), text)


def _table(block: Block, unverified: Collection[str]) -> str:
    rows = [[_inline(cell, unverified).translate(_IN_CELL) for cell in row] for row in block.cells]
    if not rows:
        return ""
    rows.insert(1, ["---:" if right else "---" for right in block.numeric])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def marked(spans: Sequence[Span], unverified: Collection[str]) -> str:
    return "".join(span.text + (UNVERIFIED if span.figure in unverified else "") for span in spans)


def _inline(spans: Sequence[Span], unverified: Collection[str], depth: int = 0) -> str:
    """Neighbouring spans are escaped as one text, so two cells cannot add up to a link."""
    parts = []
    for style, group in groupby(
        (span for span in spans if span.text), lambda span: span.styles[depth : depth + 1]
    ):
        run = list(group)
        if not style:
            parts.append(escape(marked(run, unverified)))
        elif style[0] == "code":
            parts.append(_code(marked(run, unverified)))
        else:
            inner, mark = _inline(run, unverified, depth + 1), _MARKS[style[0]]
            parts.append(re.sub(r"(?s)\S(?:.*\S)?", rf"{mark}\g<0>{mark}", inner))
    return _join(parts)


def _join(parts: Sequence[str]) -> str:
    """Two code spans that touched would be read as one, with another end."""
    touching = (a.endswith("`") and b.startswith("`") for a, b in pairwise([*parts, ""]))
    return "".join(part + " " * gap for part, gap in zip(parts, touching, strict=True))


def _code(text: str) -> str:
    fence = "`" * (_longest_ticks(text) + 1)
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
