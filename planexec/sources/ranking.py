"""Ranking passages by BM25, and deciding when none of them is about the query."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from planexec.sources.index import Index
from planexec.sources.words import asked

SATURATION = 1.2
LENGTH_WEIGHT = 0.75
JOINT_WEIGHT = 0.5
WEAKEST_SHARE = 0.25
"""Of the best score; a passage under it is no hit."""
MOST_WORDS = 200

Numbers = NDArray[np.float64]
Marks = NDArray[np.bool_]


@dataclass(frozen=True)
class Collection:
    """The passages of several indexes, numbered through. Only the `chosen` rows are searched."""

    indexes: Sequence[Index]
    chosen: NDArray[np.int64]
    """Of two passages that score the same, the earlier here wins."""

    def ranked(self, queries: Sequence[str]) -> Iterator[int]:
        """Each query's best row, then each one's second best, and so on. Rows may repeat."""
        if not len(self.chosen):
            return
        lengths = np.concatenate([index.lengths for index in self.indexes])[self.chosen]

        @cache
        def counts(term: str) -> Numbers:
            found = np.concatenate([index.counts(term) for index in self.indexes])
            return found[self.chosen].astype(np.float32)

        rankings = [self.chosen[_rank(query, counts, lengths)].tolist() for query in queries]
        yield from (row for row in chain(*zip_longest(*rankings)) if row is not None)


def _rank(
    query: str, counts: Callable[[str], Numbers], lengths: NDArray[np.int32]
) -> NDArray[np.int64]:
    words, joints = asked(query)
    words, total = words[:MOST_WORDS], len(lengths)
    weights = dict.fromkeys(joints[:MOST_WORDS], JOINT_WEIGHT) | dict.fromkeys(chain(*words), 1.0)
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    scores = np.zeros(total)
    for term, weight in weights.items():
        found = counts(term)
        holders = np.count_nonzero(found)
        rarity = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
        scores += weight * rarity * found / (found + damping)
    held = [2 * sum(counts(term) > 0 for term in word) > len(word) for word in words]
    if not held or not _is_covered(np.array(held)):
        return np.array([], np.int64)
    order = np.argsort(-scores, kind="stable")
    return order[scores[order] >= WEAKEST_SHARE * scores.max()]


def _is_covered(held: Marks) -> bool:
    """Whether any passage has enough of the query's words. `held` is words by passages.

    A word that runs through the documents, such as "fund" in a fund's rules, shows nothing.
    """
    holders = held.sum(axis=1)
    telling = held[(holders < 3) | (holders <= held.shape[1] / 2)]
    if not len(telling):
        return True
    return bool(telling.sum(axis=0).max() >= min(3, math.ceil(0.4 * len(telling))))
