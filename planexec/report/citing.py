"""Numbering a report's citations in reading order."""

import re
from collections.abc import Mapping, Sequence

from planexec.plan.document import Block, Citation, Figure, Span, walk
from planexec.report.facts import Facts, Place


class Citer:
    """Until `number` has seen a block, its `Span.citation`s are positions in `cited`."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.cited: list[Place] = []
        self._numbers: dict[Place, int] = {}

    def mark(self, place: Place) -> Span:
        """A space for now, so that the sentence around it reads as it would without."""
        self.cited.append(place)
        return Span(text=" ", citation=len(self.cited) - 1)

    def number(self, blocks: Sequence[Block], figures: Mapping[str, Figure]) -> None:
        """A figure that was found in a fact which is not cited beside it adds that citation."""
        for block in walk(blocks):
            for passages in ([block.spans], *block.cells):
                near = {place for spans in passages for place in self._places(spans)}
                for spans in passages:
                    quoted = [figures[span.figure] for span in spans if span.figure]
                    for figure in (figure for figure in quoted if figure.source == "quote"):
                        if (place := (figure.step or "", figure.row or 0)) not in near:
                            near.add(place)
                            spans.append(self.mark(place))
                    spans[:] = self._numbered(spans)

    @property
    def citations(self) -> list[Citation]:
        return [
            self.facts[place].model_copy(update={"number": number})
            for place, number in self._numbers.items()
        ]

    def _places(self, spans: Sequence[Span]) -> list[Place]:
        return [self.cited[span.citation] for span in spans if span.citation is not None]

    def _numbered(self, spans: Sequence[Span]) -> list[Span]:
        numbered: list[Span] = []
        for span in spans:
            if span.citation is None:
                numbered.append(span)
                continue
            number = self._numbers.setdefault(self.cited[span.citation], len(self._numbers) + 1)
            last = numbered[-1] if numbered else Span(text=" ")
            if last.citation == number:
                continue
            # Markdown would read [1][2] as a link.
            if re.search(r"[!-~]$|[ -~]”$", last.text):
                numbered.append(Span(text=" "))
            numbered.append(Span(text=f"[{number}]", citation=number))
        return numbered
