"""Going through a report sentence by sentence, and giving each figure its source or its mark."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from planexec.plan.document import Block, Figure, Span, walk
from planexec.report.binding import Mention, Place
from planexec.report.evidence import FROM_A_MODEL, Evidence
from planexec.report.facts import Place as FactPlace
from planexec.report.numerals import BLANK, blank, find_numerals, fold, numerals_in
from planexec.report.sentence import WIDER, Sentence

_Above = tuple[Sequence[Mention], ...]
_Found = list[tuple[int, int, Figure]]

_BREAK = re.compile(
    r"(?<!\bvs)(?<!\bNo)(?<!approx)(?<!e\.g)[.!?](?=\s+[^a-z\s])|[。]|[!?](?![ -~])|\n"
)
_LONGEST_SENTENCE = 1000
_REFERS_BACK = re.compile(
    r"\s*(?:(?:It|They|This|That|The (?:region|store|product|month))\b|[该它这此]|其(?![他中余次]))"
    r"|.{0,40}?\b(?:[Ii]ts|[Tt]heir|there(?! (?:is|are|was|were) (?:an?|no)\b))\b"
)
_HEADING_NUMBER = re.compile(
    r"\d\d?(?:\.\d\d?)*[.、)](?!\d)|\d\.\d(?= [A-Z\u4e00-\u9fff])|\d(?= [A-Z])"
)
_RANK = re.compile(r"#|no\.?|rank|序号|排名|名次", re.IGNORECASE)
_PERIOD = re.compile(r"year|period|date|年|期|^$", re.IGNORECASE)


@dataclass(frozen=True)
class _Setting:
    """Where a paragraph or table cell stands. See `Sentence`."""

    above: _Above
    prose: bool
    lead: Sequence[Mention] = ()
    header: str = ""
    beside: Sequence[Mention] = ()
    row: Sequence[Span] = ()


def text_to_trace(blocks: Sequence[Block]) -> list[str]:
    """Every written paragraph and table cell; nothing, if all their figures are references."""
    passages = [spans for block in walk(blocks) if not block.step for spans in block.passages]
    typed = ("".join(BLANK if span.figure else span.text for span in spans) for spans in passages)
    if any(text.isdecimal() or numerals_in(text) for text in typed):
        return [_text(spans) for spans in passages]
    return []


def _level(block: Block) -> int:
    """A line in bold serves as the smallest heading."""
    return block.level or (7 if block.bold else 0)


def _text(spans: Sequence[Span]) -> str:
    return fold("".join(span.text for span in spans))


class Tracer:
    def __init__(
        self, evidence: Evidence, enter: Callable[[Figure], str], cited: Sequence[FactPlace]
    ) -> None:
        """`cited` holds the fact behind each `Span.citation`."""
        self._cited = cited
        self._evidence = evidence
        self._enter = enter

    def trace(self, blocks: Sequence[Block], above: _Above = (), prose: bool = False) -> None:
        """Cut each block's spans so that every figure is a span of its own."""
        headings: dict[int, Sequence[Mention]] = {}
        lead: Sequence[Mention] = ()
        for block in blocks:
            level = _level(block)
            if level:
                headings = {outer: named for outer, named in headings.items() if outer < level}
            around = (*reversed(headings.values()), *above)
            inside = (lead, *around)
            if block.spans and not block.step:
                block.spans = self._spans(
                    block.spans, _Setting(around, prose, lead), block.level > 0
                )
            elif block.children:
                self.trace(block.children, inside, prose or block.kind == "prose")
            elif block.cells and not block.step:
                self._table(block, _Setting(inside, prose))
            lead = self._evidence.names.find(_text(block.spans)[-_LONGEST_SENTENCE:])[0]
            if level:
                headings[level] = lead

    def _table(self, block: Block, setting: _Setting) -> None:
        headers = [_text(cell) for cell in block.cells[0]]
        find = self._evidence.names.find
        over = [find(header[:_LONGEST_SENTENCE])[0] for header in headers]
        block.cells[0] = [self._spans(cell, setting) for cell in block.cells[0]]
        for number, row in enumerate(block.cells[1:], 1):
            texts = [_text(cell)[:_LONGEST_SENTENCE] for cell in row]
            whole = [span for cell in row for span in cell]
            named = [
                [] if at and _is_count(text, headers[at]) else find(text, headers[at])[0]
                for at, text in enumerate(texts)
            ]
            for at, cell in enumerate(row):
                if not cell or (_RANK.fullmatch(headers[at]) and texts[at] == str(number)):
                    continue
                others = [m for column, found in enumerate(named) if column != at for m in found]
                # Moved out of the cell's own text, so that they are not taken for words in it.
                beside = [replace(m, start=-1, end=-1) for m in (*others, *over[at])]
                here = replace(setting, header=headers[at], beside=beside, row=whole)
                row[at] = self._spans(cell, here)
        for at in range(len(headers)):
            cells = [_text(row[at]) for row in block.cells[1:]]
            amounts = sum(bool(re.fullmatch(r"[-+($€£¥]*\d[\d.,]* ?\D{0,3}", c)) for c in cells)
            block.numeric[at] |= at > 0 and 2 * amounts > len(cells)

    def _spans(self, spans: list[Span], setting: _Setting, heading: bool = False) -> list[Span]:
        written = "".join(span.text for span in spans)
        text = fold(written)
        ends = list(accumulate(len(span.text) for span in spans))
        marks = [
            (end, self._cited[span.citation])
            for span, end in (*zip(spans, ends, strict=True), *((s, -1) for s in setting.row))
            if span.citation is not None
        ]
        filled = [(end - len(s.text), end) for s, end in zip(spans, ends, strict=True) if s.figure]
        found: _Found = []
        previous, above, header, beside = (
            setting.lead,
            setting.above,
            setting.header,
            setting.beside,
        )
        number = _HEADING_NUMBER.match(text) if heading else None
        for start, end in _sentences(text, number.end() if number else 0):
            part = text[start:end]
            mentions, rest = self._evidence.names.find(part, header)
            if beside and _is_count(part, header):
                mentions, rest = [], part
            places = [
                (max(a - start, 0), min(b, end) - start) for a, b in filled if a < end and b > start
            ]
            amounts = [(a, b) for a, b in places if re.search(r"\d", rest[a:b])]
            for place in places:
                rest = blank(rest, *place)
            numerals = find_numerals(rest)
            goes_on = _REFERS_BACK.match(part) or (start > 0 and not WIDER.search(part))
            context = (previous, *above) if goes_on else above
            figures = sorted([*amounts, *((n.start, n.end) for n in numerals)])
            sentence = Sentence(part, mentions, figures, header, beside, context)
            for numeral in numerals:
                shown = written[start + numeral.start : start + numeral.end]
                if setting.prose:
                    figure = Figure(text=shown, source="unverified", note=FROM_A_MODEL)
                else:
                    cited = _nearest(marks, start + numeral.start)
                    figure = self._evidence.trace(sentence, numeral, shown, cited)
                found.append((start + numeral.start, start + numeral.end, figure))
            previous = mentions or (previous if goes_on else ())
        return self._cut(spans, found)

    def _cut(self, spans: list[Span], found: _Found) -> list[Span]:
        """A figure that runs across styles becomes one span, in the style that it starts in."""
        cut: list[Span] = []
        waiting = found[::-1]
        offset = done = 0
        for span in spans:
            end = offset + len(span.text)
            while waiting and waiting[-1][0] < end:
                start, stop, figure = waiting.pop()
                if start > done:
                    cut.append(
                        Span(text=span.text[done - offset : start - offset], styles=span.styles)
                    )
                cut.append(Span(text=figure.text, styles=span.styles, figure=self._enter(figure)))
                done = stop
            if done < end or not span.text:
                cut.append(span.model_copy(update={"text": span.text[done - offset :]}))
            offset, done = end, max(done, end)
        return cut


def _nearest(marks: Sequence[tuple[int, FactPlace]], figure: int) -> list[FactPlace]:
    """A citation mostly follows what it supports."""
    ordered = sorted(marks, key=lambda mark: (mark[0] <= figure, abs(mark[0] - figure)))
    return [place for _, place in ordered]


def _is_count(text: str, header: str) -> bool:
    """In a table, 2019 is a year only in the first column or under a header that says so."""
    return bool(re.fullmatch(r"(19|20)\d\d", text) and not _PERIOD.search(header))


def _sentences(text: str, start: int) -> Iterator[Place]:
    for end in [*(match.end() for match in _BREAK.finditer(text, start)), len(text)]:
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            stop = max(text.rfind(gap, start, limit) for gap in " ，") + 1 or limit
            yield start, stop
            start = stop
        yield start, end
        start = end
