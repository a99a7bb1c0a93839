"""Cutting text into passages, each a verbatim stretch of it."""

import re
from collections.abc import Iterator
from itertools import pairwise

HAN = "\u3400-\u9fff\uf900-\ufaff"
SIZE = 1400
"""In English letters, about 350 tokens. A table or an article may be up to twice as long."""
SCRAP = 200

_COUNT = r"[一二三四五六七八九十百千零〇\d]+"
HEADING = re.compile(
    r"^(?:#{1,6}[ \t]+\S.*|"
    rf"[ \t\u3000]*(?:第{_COUNT}[章节编]|(?:Chapter|CHAPTER) [\dIVX]+\b)"
    r"[^\n。，,]{0,60}(?<!\.))$",
    re.MULTILINE,
)
ARTICLE = re.compile(
    rf"^[ \t\u3000*]*(?:第{_COUNT}条|[一二三四五六七八九十]+、|§ ?\d"
    rf"|(?:Article|Section|Clause|Rule|Item|Note) \d+[A-Z]?[.:]?\d*\**\s+[-–—A-Z]"
    rf"|\d{{1,2}}\.(?:\d{{1,2}}\.?)* +[A-Z{HAN}])",
    re.MULTILINE,
)
_BREAKS = (
    re.compile(r"\n[^\S\n]*\n"),
    re.compile(r"(?<=[.!?。！？])[\"”’)）]? *\n"),
    re.compile(r"[。！？][”’）]?|(?<=[a-z%)]{2}[.!?])\s(?=[A-Z])"),
    re.compile(r"\n"),
    re.compile(r"[；，;,]\s|[；，、]"),
    re.compile(r"\s"),
)
_ROW = re.compile(r"[|\t]|\d[%)]?\s*$")
_FENCE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)

Span = tuple[int, int]


def split_passages(text: str) -> list[str]:
    """Everything but the white space between passages is in exactly one. `\\f` ends a page."""
    return [
        passage for page in text.split("\f") for _, passage in headed_passages(page, heading="")
    ]


def headed_passages(page: str, heading: str) -> Iterator[tuple[str, str]]:
    """Each passage with the heading above it. `heading` is the one that the page starts under."""
    outside_code = _FENCE.sub(lambda code: " " * len(code[0]), page)
    headings = {found.start(): found[0] for found in HEADING.finditer(outside_code)}
    start = 0
    for at, end in pairwise(sorted({0, *headings, len(page)})):
        if at in headings:
            heading = " ".join(headings[at].strip("# ").split())[:120]
        own = page[at:end].strip()
        is_title = not heading and len(own) <= 80 and not own.endswith((".", "。"))
        if end < len(page) and (is_title or own in ("", headings.get(at, "").strip())):
            continue  # A heading with nothing under it goes with the next.
        section, start = page[start:end], end
        for first, last in _articles(section):
            if passage := section[first:last].strip():
                yield heading, passage


def _size(text: str) -> int:
    # A Chinese character is three bytes, and costs a model as much as three letters do.
    return len(text.encode(errors="replace"))


def _articles(text: str) -> list[Span]:
    starts = {found.start() for found in ARTICLE.finditer(text)}
    spans: list[Span] = []
    for start, end in pairwise(sorted({0, *starts, len(text)})):
        whole = start in starts and _size(text[start:end]) <= 2 * SIZE
        spans += [(start, end)] if whole else _cut(text, start, end, 0)
    return _packed(text, spans, SIZE // 2)


def _cut(text: str, start: int, end: int, level: int) -> list[Span]:
    """Cut at the strongest kind of break that makes the pieces small enough."""
    part = text[start:end]
    size = _size(part)
    if size <= SIZE or (size <= 2 * SIZE and _is_table(part)):
        return [(start, end)]
    if level == len(_BREAKS):
        return list(pairwise([*range(start, end, SIZE // 4), end]))
    cuts = {found.end() for found in _BREAKS[level].finditer(text, start, end)}
    for (a, b), (_, c) in pairwise(pairwise(sorted({start, *cuts, end}))):
        if b - a < SCRAP and _is_table(text[b:c]):
            cuts.remove(b)  # A caption stays with its table.
    pieces = pairwise(sorted({start, *cuts, end}))
    return _packed(text, [span for a, b in pieces for span in _cut(text, a, b, level + 1)], SIZE)


def _is_table(text: str) -> bool:
    lines = text.strip().splitlines()
    return len(lines) > 3 and sum(bool(_ROW.search(line)) for line in lines) > len(lines) / 2


def _packed(text: str, spans: list[Span], most: int) -> list[Span]:
    """Join neighbours up to a size. A scrap joins a longer one too."""
    packed: list[Span] = []
    held = 0
    for start, end in spans:
        size = _size(text[start:end])
        scrap = held < SCRAP or (size < SCRAP and end == spans[-1][1])
        if packed and held + size <= (2 * SIZE + SCRAP if scrap else most):
            packed[-1], held = (packed[-1][0], end), held + size
        else:
            packed.append((start, end))
            held = size
    return packed
