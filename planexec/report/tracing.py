"""Going through a report sentence by sentence, and giving each figure its source or its mark."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from planexec.plan.document import Block, Figure, Span, walk
from planexec.report.binding import Mention, Place
from planexec.report.evidence import FROM_A_MODEL, Evidence
from planexec.report.numerals import blank, find_numerals, fold
from planexec.report.sentence import Sentence

_Above = tuple[Sequence[Mention], ...]
_Found = list[tuple[int, int, Figure]]

_BREAK = re.compile(
    r"(?<!\bvs)(?<!\bNo)(?<!approx)(?<!e\.g)[.!?](?=\s+[^a-z\s])|[。]|[!?](?![ -~])|\n"
)
_LONGEST_SENTENCE = 1000
_REFERS_BACK = re.compile(r"\s*(?:(?:It|Its|They|Their|This|That|There)\b|[该其它这此])")
_HEADING_NUMBER = re.compile(
    r"\d\d?(?:\.\d\d?)*[.、)](?!\d)|\d\.\d(?= [A-Z\u4e00-\u9fff])|\d(?= [A-Z])"
)
_RANK = re.compile(r"#|no\.?|rank|序号|排名|名次", re.IGNORECASE)
_PERIOD = re.compile(r"year|period|date|年|期|^$", re.IGNORECASE)


def written_text(blocks: Sequence[Block]) -> list[str]:
    """Every paragraph and table cell that is not part of a placed table."""
    return [
        _text(spans)
        for block in walk(blocks)
        if not block.step
        for spans in (block.spans, *(cell for row in block.cells for cell in row))
    ]


def _text(spans: Sequence[Span]) -> str:
    return fold("".join(span.text for span in spans))


class Tracer:
    def __init__(self, evidence: Evidence, enter: Callable[[Figure], str]) -> None:
        self._evidence = evidence
        self._enter = enter

    def trace(self, blocks: Sequence[Block], above: _Above = (), prose: bool = False) -> None:
        """Cut each block's spans so that every figure is a span of its own."""
        headings: dict[int, Sequence[Mention]] = {}
        lead: _Above = ()
        for block in blocks:
            if block.kind == "heading":
                headings = {
                    level: named for level, named in headings.items() if level < block.level
                }
            around = (*reversed(headings.values()), *above)
            if block.kind == "table" and not block.step:
                self._table(block, (*lead, *around), prose)
            elif block.children:
                self.trace(block.children, (*lead, *around), prose or block.kind == "prose")
            elif block.spans:
                text = _text(block.spans)
                number = _HEADING_NUMBER.match(text) if block.kind == "heading" else None
                block.spans = self._spans(block.spans, around, prose, number.end() if number else 0)
                named = self._evidence.names.find(text[-_LONGEST_SENTENCE:])[0]
                if block.kind == "heading":
                    headings[block.level] = named
                lead = (named,)
                continue
            lead = ()

    def _table(self, block: Block, above: _Above, prose: bool) -> None:
        headers = [_text(cell) for cell in block.cells[0]]
        find = self._evidence.names.find
        over = [find(header[:_LONGEST_SENTENCE])[0] for header in headers]
        block.cells[0] = [self._spans(cell, above, prose) for cell in block.cells[0]]
        for number, row in enumerate(block.cells[1:], 1):
            texts = [_text(cell)[:_LONGEST_SENTENCE] for cell in row]
            named = [
                [] if at and _is_count(text, headers[at]) else find(text, headers[at])[0]
                for at, text in enumerate(texts)
            ]
            for at, cell in enumerate(row):
                if _RANK.fullmatch(headers[at]) and texts[at] == str(number):
                    continue
                others = [m for column, found in enumerate(named) if column != at for m in found]
                # Moved out of the cell's own text, so that they are not taken for words in it.
                beside = [replace(m, start=-1, end=-1) for m in (*others, *over[at])]
                row[at] = self._spans(cell, above, prose, 0, headers[at], beside)
        for at in range(len(headers)):
            cells = [_text(row[at]) for row in block.cells[1:]]
            amounts = sum(bool(re.fullmatch(r"[-+($€£¥]*\d[\d.,]* ?\D{0,3}", c)) for c in cells)
            block.numeric[at] |= at > 0 and 2 * amounts > len(cells)

    def _spans(
        self,
        spans: list[Span],
        above: _Above,
        prose: bool,
        skip: int = 0,
        header: str = "",
        beside: Sequence[Mention] = (),
    ) -> list[Span]:
        written = "".join(span.text for span in spans)
        text = fold(written)
        ends = accumulate(len(span.text) for span in spans)
        filled = [(end - len(s.text), end) for s, end in zip(spans, ends, strict=True) if s.figure]
        found: _Found = []
        previous: Sequence[Mention] = ()
        for start, end in _sentences(text, skip):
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
            context = (previous, *above) if _REFERS_BACK.match(part) else above
            figures = sorted([*amounts, *((n.start, n.end) for n in numerals)])
            sentence = Sentence(part, mentions, figures, header, beside, context)
            for numeral in numerals:
                shown = written[start + numeral.start : start + numeral.end]
                if prose:
                    figure = Figure(text=shown, source="unverified", note=FROM_A_MODEL)
                else:
                    figure = self._evidence.trace(sentence, numeral, shown)
                found.append((start + numeral.start, start + numeral.end, figure))
            previous = mentions or previous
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
