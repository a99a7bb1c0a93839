"""A sentence of a report, and the rows that it and its surroundings name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from planexec.report.binding import Mention, Place, bind, clause
from planexec.report.rows import Facet, RowIndex

# Words that show a figure to be about something wider than the row beside it.
WIDER = re.compile(
    r"\b(?:total|overall|all|across|among|average|mean|median|target|threshold|assum\w+|last|past"
    r"|next|above|below|exceed\w*|out of|of the|combined)\b"
    r"|总|合计|共|平均|整体|全部|所有|目标|阈值|假设|过去|最近|未来|高于|低于",
    re.IGNORECASE,
)


@dataclass
class Sentence:
    """A sentence or table cell, and what its surroundings name."""

    text: str
    mentions: list[Mention]
    figures: list[Place]
    header: str = ""
    beside: Sequence[Mention] = ()
    """Named by the rest of its table row, and by its header."""
    above: Sequence[Sequence[Mention]] = ()
    """Named by the sentence before, list items and headings, nearest first."""
    _owners: dict[tuple[Mention, ...], list[Mention]] = field(default_factory=dict)

    def named(self, index: RowIndex, figure: Place) -> dict[Facet, Mention]:
        named = _settled(index, [self.beside])
        for facet in index.facets:
            if rivals := tuple(index.rivals(facet, self.mentions)):
                if rivals not in self._owners:
                    self._owners[rivals] = bind(self.text, rivals, self.figures)
                named[facet] = self._owners[rivals][self.figures.index(figure)]
        return named

    def hints(self, index: RowIndex) -> dict[Facet, Mention]:
        return _settled(index, self.above)

    def owns(self, mention: Mention, figure: Place) -> bool:
        """Whether the figure is plainly given as the value of what is mentioned."""
        start, end = clause(self.text, figure)
        if WIDER.search(self.text[start:end] + self.header):
            return False
        if mention not in self.mentions:
            return True
        low, high = sorted((mention.start, figure[0]))
        return start <= mention.start < end and not any(low < at < high for at, _ in self.figures)


def _settled(index: RowIndex, levels: Sequence[Sequence[Mention]]) -> dict[Facet, Mention]:
    """For each facet, what the nearest level that speaks of it says, if that is one thing."""
    settled = {}
    for facet in index.facets:
        rivals = next(filter(None, (index.rivals(facet, level) for level in levels)), [])
        if len({mention.key for mention in rivals}) == 1:
            settled[facet] = rivals[0]
    return settled
