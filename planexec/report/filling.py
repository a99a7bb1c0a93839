"""Putting what references stand for into a template's blocks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from planexec.errors import Refused
from planexec.plan.document import Block, Figure, Language, Span, bullets
from planexec.plan.references import Malformed, Reference, split_template
from planexec.report import draft
from planexec.report.citing import Citer
from planexec.report.facts import Place, nothing_found, read_facts
from planexec.report.marks import Screen, without_marks
from planexec.report.numerals import numerals_in
from planexec.report.phrases import one_line, say, shortened, where
from planexec.report.placing import Cited, FactList, Placed, Prose, Table, Value, resolve
from planexec.report.quotations import running_quote
from planexec.report.quotes import Quotes
from planexec.report.results import Result
from planexec.report.values import MAX_TEXT

MAX_PLACED = 100
QUOTE_LENGTH = 3000
"""The longest passage. A quote can be a whole one, with the answer at its end."""
NOT_AVAILABLE = "[not available]"

_PLAIN = Span(text="")


class Filler:
    """Also keeps the register of figures."""

    def __init__(
        self,
        results: Mapping[str, Result],
        parameters: Mapping[str, object],
        language: Language,
        research: bool,
    ) -> None:
        facts = read_facts(results)
        self.citer, self.quotes = Citer(facts), Quotes(facts, language)
        self.screen = Screen(facts) if research else None
        self.language = language
        self.results = results
        self.parameters = parameters
        self.figures: dict[str, Figure] = {}
        self.values: dict[str, object] = {}
        """The cell behind each figure that was filled in."""
        self.broken: list[str] = []
        self._slots: list[Placed | None] = []
        self._listed: list[tuple[Block, Place]] = []
        self._uses: Counter[str] = Counter()

    def read(self, template: str, partial: bool) -> list[Block]:
        parts = split_template(self._screened(draft.clean(template)), partial)
        slotted = "".join(part if isinstance(part, str) else self._slot(part) for part in parts)
        return self.fill(draft.parse(slotted))

    def _screened(self, markdown: str) -> str:
        return self.screen.without_lists(markdown) if self.screen else markdown

    def _slot(self, part: Reference | Malformed) -> str:
        self._slots.append(self._resolve(part))
        return chr(draft.FIRST_SLOT + len(self._slots) - 1)

    def _resolve(self, part: Reference | Malformed) -> Placed | None:
        if isinstance(part, Malformed):
            self.broken.append(part.problem)
            return None
        try:
            found = resolve(part, self.results, self.parameters)
            if isinstance(found, Value | Cited):
                return found
            if sum(isinstance(slot, Table | Prose | FactList) for slot in self._slots) < MAX_PLACED:
                return found
            raise Refused(f"A report places at most {MAX_PLACED} whole results.")
        except Refused as error:
            self.broken.append(f"{part.written} is not available. {error}")
            return None

    def enter(self, figure: Figure) -> str:
        """Register a figure and return its id."""
        place = f"{figure.source}/{figure.step or ''}/{figure.row}/{figure.column or ''}"
        self._uses[place] += 1
        entered = figure.model_copy(update={"id": f"{place}#{self._uses[place]}"})
        self.figures[entered.id] = entered
        return entered.id

    def fill(self, blocks: Sequence[Block]) -> list[Block]:
        filled: list[Block] = []
        for block in blocks:
            if block.kind == "paragraph":
                filled += self._paragraphs(block)
                continue
            below: list[Block] = []
            block.children = self.fill(block.children)
            block.spans = self._inline(block.spans, below, block.kind == "code")
            block.cells = [[self._inline(cell, below) for cell in row] for row in block.cells]
            filled += [block, *below]
        return filled

    def _paragraphs(self, block: Block) -> list[Block]:
        """A whole result cuts its paragraph in two."""
        blocks = [Block(kind="paragraph")]
        for piece in self._pieces(block.spans):
            if isinstance(piece, Span):
                blocks[-1].spans.append(piece)
            else:
                blocks += [piece, Block(kind="paragraph")]
        for part in blocks:
            if part.spans and not part.step:
                part.spans[0].text = part.spans[0].text.lstrip()
                part.spans[-1].text = part.spans[-1].text.rstrip()
        return [part for part in blocks if part.kind != "paragraph" or _says_something(part)]

    def _inline(self, spans: Sequence[Span], below: list[Block], code: bool = False) -> list[Span]:
        pieces = self._pieces(spans, code)
        below += [piece for piece in pieces if isinstance(piece, Block)]
        return [piece for piece in pieces if isinstance(piece, Span)]

    def _pieces(self, spans: Sequence[Span], code: bool = False) -> list[Span | Block]:
        pieces: list[Span | Block] = []
        for span in spans:
            for at, text in enumerate(draft.SLOT.split(span.text)):
                if not at % 2:
                    pieces += self.words(text, span, code)
                elif isinstance(slot := self._slots[ord(text) - draft.FIRST_SLOT], Cited):
                    pieces += self._cite(slot)
                else:
                    pieces.append(self._place(slot, span))
        return pieces

    def words(self, text: str, around: Span = _PLAIN, code: bool = False) -> list[Span]:
        """Typed text, with a mark in the place of any source that is not among the facts."""
        code = code or "code" in around.styles
        stray = say(self.language, "stray")
        return [
            Span(text=piece or stray, styles=around.styles, broken=piece is None)
            for piece in (self.screen.cut(text, code) if self.screen else [text])
            if piece != ""
        ]

    def _cite(self, cited: Cited) -> list[Span]:
        fact, mark = self.citer.facts[cited.place], self.citer.mark(cited.place)
        if not cited.column:
            return [mark]
        if cited.column == "fact" and fact.fact != fact.quote:
            return [*self.words(one_line(without_marks(fact.fact), MAX_TEXT)), mark]
        quote = shortened(running_quote(without_marks(fact.quote)), QUOTE_LENGTH)
        spans, end = [Span(text="“")], 0
        for numeral in numerals_in(quote):
            text = quote[numeral.start : numeral.end]
            figure = self.enter(self.quotes.figure(cited.place, text, text))
            spans += [Span(text=quote[end : numeral.start]), Span(text=text, figure=figure)]
            end = numeral.end
        return [*spans, Span(text=f"{quote[end:]}”"), mark]

    def _facts(self, placed: FactList) -> Block:
        result = placed.result
        if not placed.count:
            return nothing_found(result, self.language)
        places = [(result.step, row) for row in placed.rows]
        lines = [Block(kind="paragraph", spans=self._cite(Cited(at, "fact"))) for at in places]
        block = bullets(lines)
        block.step, block.title = result.step, draft.clean(result.title)
        self._listed += zip(lines, places, strict=True)
        if placed.count > len(placed.rows):
            block.note = say(self.language, "first", len(placed.rows), placed.count)
        return block

    def name_sources(self) -> None:
        """Say where each listed fact is from. Not before tracing: a page number is no figure."""
        for paragraph, place in self._listed:
            origin = where(self.citer.facts[place], self.language)
            paragraph.spans.append(Span(text=f" — {origin}"))

    def _place(self, slot: Value | Table | Prose | FactList | None, around: Span) -> Span | Block:
        if slot is None:
            return Span(text=NOT_AVAILABLE, styles=around.styles, broken=True)
        if isinstance(slot, Value):
            return self._span(slot).model_copy(update={"styles": around.styles})
        if isinstance(slot, FactList):
            return self._facts(slot)
        if isinstance(slot, Prose):
            return Block(
                kind="prose",
                step=slot.step,
                title=slot.title,
                note="Written by a model",
                children=self.fill(draft.parse(self._screened(slot.text))),
            )
        slot.block.cells = [
            [[Span(text=name)] for name in slot.header],
            *([[self._span(cell)] for cell in row] for row in slot.rows),
        ]
        return slot.block

    def _span(self, value: Value) -> Span:
        figure_id = self.enter(value.figure)
        self.values[figure_id] = value.raw
        return Span(text=value.figure.text, figure=figure_id)


def _says_something(block: Block) -> bool:
    """False for the full stop that is left over after a placed table."""
    return any(
        span.figure or span.citation is not None or re.search(r"[^\s.。,，;；]", span.text)
        for span in block.spans
    )
