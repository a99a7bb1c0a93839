"""One Markdown file, with its charts inside it."""

import re
from base64 import b64encode
from collections.abc import Iterable
from typing import IO

from planexec.exports import charts
from planexec.exports.blocks import heading, paragraph
from planexec.exports.composing import byline, whole_report
from planexec.exports.handout import Handout
from planexec.exports.words import Words
from planexec.plan.document import Block
from planexec.report.markdown import to_markdown

CODE_OR_DOLLAR = re.compile(r"\\.|(`++).*?(?<!`)\1(?!`)|\$", re.DOTALL)


def write(handout: Handout, out: IO[bytes]) -> None:
    text, pictures = as_markdown([*opening(handout), *whole_report(handout)], "[{}]", handout.say)
    # At the end, so that the file reads well as plain text too.
    targets = (f"\n[{name}]: data:image/png;base64,{png}\n" for name, png in pictures.items())
    out.write("".join((text, "\n", *targets)).encode())


def opening(handout: Handout) -> list[Block]:
    return [heading(handout.title, 1), paragraph(byline(handout))]


def as_markdown(blocks: Iterable[Block], target: str, say: Words) -> tuple[str, dict[str, str]]:
    """The text, and each chart's picture in base 64 under the name that `target` points to."""
    parts = []
    pictures: dict[str, str] = {}
    for block in blocks:
        if block.kind == "chart":
            png = charts.picture(block.spec, block.data, say)
            # Named by its content, so that no text in the report can happen to refer to it.
            name = f"chart-{len(pictures) + 1}-{len(png):x}.png"
            pictures[name] = b64encode(png).decode()
            described = re.sub(r"[\W_]+", " ", block.title).strip()
            parts.append(f"![{described}]{target.format(name)}")
            block = block.model_copy(update={"kind": "table"})
        parts.append(CODE_OR_DOLLAR.sub(_without_maths, to_markdown([block], ())))
    return "\n\n".join(filter(None, parts)), pictures


def _without_maths(found: re.Match[str]) -> str:
    """Notebooks and many viewers read what lies between two dollar signs as TeX."""
    return r"\$" if found[0] == "$" else found[0]
