"""Sentence matching: is a sentence's translation the nearest of all that are on offer?"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skipgram.linalg import Search
from skipgram.neighbors import WordVectors

Pairs = Sequence[tuple[str, str]]

_LARGEST_POOL = 10_000  # more pairs are dealt into pools, since the time goes with its square


class PairScore(NamedTuple):
    """Shares of all the pairs whose translation is among the nearest 1, 5 and 10 sentences."""

    top1: float
    top5: float
    top10: float
    coverage: float  # the share with a vector on both sides; the others count as missed
    covered: int
    total: int


def match(source: WordVectors, target: WordVectors, pairs: Pairs) -> PairScore:
    """By plain cosine. Any of the translations given for a sentence is right."""
    pools = -(-len(pairs) // _LARGEST_POOL)
    marks = [row for n in range(pools) for row in _marks(source, target, pairs[n::pools])]
    top1, top5, top10 = (sum(any(row[:k]) for row in marks) / len(pairs) for k in (1, 5, 10))
    return PairScore(top1, top5, top10, len(marks) / len(pairs), len(marks), len(pairs))


def _marks(source: WordVectors, target: WordVectors, pairs: Pairs) -> list[list[bool]]:
    """For each covered pair, whether each of the nearest sentences is a right one."""
    texts = list(dict.fromkeys(translation for _, translation in pairs))
    offered = {text: row for text, row in zip(texts, target.sentence_vectors(texts)) if any(row)}
    texts, right = list(offered), defaultdict(set)
    for sentence, translation in pairs:
        right[sentence].add(translation)
    vectors = dict(zip(right, source.sentence_vectors(list(right))))
    asked = [ours for ours, theirs in pairs if any(vectors[ours]) and theirs in offered]
    if not asked:
        return []
    found = Search(list(offered.values())).nearest_many([vectors[ours] for ours in asked], 10)
    return [[texts[row] in right[ours] for row, _ in hits] for ours, hits in zip(asked, found)]
