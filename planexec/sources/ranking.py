"""Ranking passages by BM25, and deciding when none of them is about the query."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from planexec.sources.index import Index
from planexec.sources.words import asked, vague_words

SATURATION = 1.2
LENGTH_WEIGHT = 0.75
JOINT_WEIGHT = 0.5
WEAKEST_SHARE = 0.25
"""Of the best score; a passage under it is no hit."""
ENOUGH = 0.4
MOST_WORDS = 200

Numbers = NDArray[np.float64]
Marks = NDArray[np.bool_]


@dataclass(frozen=True)
class Collection:
    """The passages of several indexes, numbered through. Only the `chosen` rows are searched."""

    indexes: Sequence[Index]
    chosen: NDArray[np.int64]
    """Of two passages that score the same, the earlier here wins."""

    def ranked(self, queries: Sequence[str]) -> list[NDArray[np.int64]]:
        """For each query, the rows that answer it, best first."""
        if not len(self.chosen):
            return []
        lengths = np.concatenate([index.lengths for index in self.indexes])[self.chosen]

        @cache
        def counts(term: str) -> Numbers:
            found = np.concatenate([index.counts(term) for index in self.indexes])
            return found[self.chosen].astype(np.float32)

        return [self.chosen[_rank(query, counts, lengths)] for query in queries]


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
        rarity = _rarity(int(np.count_nonzero(found)), total)
        scores += weight * rarity * found / (found + damping)
    meant = [word for word in words if word not in vague_words()] or words
    held = [2 * sum(counts(term) > 0 for term in word) > len(word) for word in meant]
    if not held or not _is_covered(np.array(held), np.array([len(w[0]) == 1 for w in meant])):
        return np.array([], np.int64)
    order = np.argsort(-scores, kind="stable")
    return order[: np.count_nonzero(scores >= WEAKEST_SHARE * scores.max())]


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def _is_covered(held: Marks, short: Marks) -> bool:
    """Whether any passage has enough of the query's words. `held` is words by passages.

    Enough is three of them, or two fifths by number or by rarity. A word that runs through the
    documents, such as "fund" in a fund's rules, counts half, and is not enough without another.
    A `short` word, of one character, counts half too.
    """
    holders, total = held.sum(axis=1), held.shape[1]
    telling = (holders < 3) | (holders <= total / 2)
    if not telling.any():
        return True
    held = held[:, held[telling].any(axis=0)]
    worth = np.where(telling & ~short, 1, 0.5)
    rarity = np.array([_rarity(count, total) for count in holders])
    by_number = worth @ held >= min(3, ENOUGH * worth.sum())
    return bool((by_number | (rarity @ held >= ENOUGH * rarity.sum())).any())
