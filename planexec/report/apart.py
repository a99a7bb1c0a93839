"""Setting a model's own words apart from what a research report has a source for."""

import re
from collections.abc import Mapping, Sequence

from planexec.plan.document import Block, Figure, Language, Span, walk
from planexec.report.phrases import say

_OWN = re.compile(
    r"\s*[(（\[【]?(?:(?:from )?(?:my |the model's )?(?:own|general|background) knowledge"
    r"|(?:模型的?)?(?:自身|自有|背景)的?知识|模型知识|常识)\s*(?:[)）\]】]?[:：]|[)）\]】]|$)\s*",
    re.IGNORECASE,
)
_COMPUTED = ("reference", "match", "row_count", "quote")


def set_own_apart(blocks: Sequence[Block], language: Language) -> list[Block]:
    """Wrap what the writer opened with "Own knowledge:", or put under such a heading."""
    apart: list[Block] = []
    section, goes_on = 0, False
    for block in blocks:
        if block.level and block.level <= section:
            section = 0
        if block.step:
            apart.append(block)
            section, goes_on = 0, False
        elif section or goes_on:
            apart[-1].children.append(block)
            goes_on = False
        elif block.kind != "code" and (opening := _OWN.match(block.text)):
            _strip(block.spans, opening.end())
            empty = not block.text
            own = Block(kind="prose", note=say(language, "own"), children=[] if empty else [block])
            apart.append(own)
            section, goes_on = block.level, empty or _leads_in(block)
        else:
            block.children = set_own_apart(block.children, language)
            apart.append(block)
    return apart


def set_uncited_apart(
    blocks: Sequence[Block], figures: Mapping[str, Figure], language: Language
) -> list[Block]:
    """Wrap each paragraph, list or table that has neither a citation nor a traced figure."""

    def rests(block: Block) -> bool:
        return any(
            inner.step
            or inner.kind == "prose"
            or any(
                span.citation is not None
                or (span.figure and figures[span.figure].source in _COMPUTED)
                for spans in inner.passages
                for span in spans
            )
            for inner in walk([block])
        )

    note = say(language, "uncited")
    apart: list[Block] = []
    for group in _groups(blocks):
        if not any(map(_states, group)):
            apart += group
        elif any(map(rests, group)):
            apart += group
            if group[0].kind == "list" or not rests(group[0]):
                items = [item for b in group if b.kind == "list" for item in b.children]
                for item in (item for item in items if item.children and not rests(item)):
                    mark = Span(text=say(language, "uncited_mark"), broken=True)
                    item.children[0].spans += [Span(text=" "), mark]
        elif apart and apart[-1].note == note:
            apart[-1].children += group
        else:
            apart.append(Block(kind="prose", note=note, children=group))
    return apart


def _groups(blocks: Sequence[Block]) -> list[list[Block]]:
    """A list or table goes with the line that introduces it, or with a citation just below."""
    groups: list[list[Block]] = []
    for block in blocks:
        introduced = groups and _leads_in(groups[-1][-1]) and not block.level
        only_cites = block.spans and not block.text.strip()
        if groups and (introduced or only_cites):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _leads_in(block: Block) -> bool:
    return block.kind == "paragraph" and block.text.rstrip().endswith((":", "："))


def _states(block: Block) -> bool:
    """False for a heading, a short line in bold that serves as one, and a rule."""
    label = block.bold and re.fullmatch(r"[^.。!！,，]{1,40}", block.text)
    return not (label or block.kind in ("heading", "rule"))


def _strip(spans: list[Span], length: int) -> None:
    for span in spans:
        span.text, length = span.text[length:], max(0, length - len(span.text))
    if first := next((span for span in spans if span.text), None):
        first.text = re.sub(r"^[a-z](?=[a-z]* )", lambda letter: letter[0].upper(), first.text)
