"""Sentence matching: is a sentence's translation the nearest of all that are on offer?

Some sentences are near to many, and so are often found wrongly. CSLS (Conneau et al., 2018) ranks
by 2 * cosine - hubness, which is a candidate's mean cosine with the questions nearest to it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from skipgram.linalg import QuantisedRows
from skipgram.linalg.intervals import Share
from skipgram.neighbors import WordVectors
from skipgram.vectors.relatedness import LARGEST_POOL

Pairs = Sequence[tuple[str, str]]

FEWEST_TO_JUDGE = 30  # pairs; a score on fewer is no evidence

_CANDIDATES, _NEIGHBOURS = 20, 10  # that CSLS ranks again, and that give a hubness


class PairScore(NamedTuple):
    """Shares of all the pairs whose translation is among the nearest 1, 5 and 10 sentences."""

    top1: float
    top5: float
    top10: float
    coverage: float  # the share with a vector on both sides; the others count as missed
    covered: int
    total: int
    csls: float | None = None  # top1 by CSLS, where the others are by plain cosine
    spelling: float | None = None  # the baseline: top1 by shared n-grams, with no model


def match(source: WordVectors, target: WordVectors, pairs: Pairs) -> PairScore:
    """Any of the translations given for a sentence is right."""
    pools, rows = -(-len(pairs) // LARGEST_POOL), range(len(pairs))
    marks = {
        rows[pool::pools][place]: own
        for pool in range(pools)
        for place, own in _marks(source, target, pairs[pool::pools])
    }
    top1, top5, top10, csls = (
        Share({row: row in marks and marks[row][kind] for row in rows}) for kind in range(4)
    )
    return PairScore(top1, top5, top10, len(marks) / len(pairs), len(marks), len(pairs), csls)


def _marks(
    source: WordVectors, target: WordVectors, pairs: Pairs
) -> Iterator[tuple[int, list[bool]]]:
    """For each covered pair, whether it is found in the top 1, 5 and 10, and first by CSLS."""
    right = defaultdict(set)
    for sentence, translation in pairs:
        right[sentence].add(translation)
    asked, offered = (
        {text: row for text, row in zip(texts, model.sentence_vectors(texts)) if any(row)}
        for model, texts in zip((source, target), ([*dict.fromkeys(side)] for side in zip(*pairs)))
    )
    if not (asked and offered):
        return
    questions, answers = (QuantisedRows.of(side.values()) for side in (asked, offered))
    nearest = dict(zip(asked, answers.nearest_to_each(questions, _CANDIDATES)))
    crowds = questions.nearest_to_each(answers, _NEIGHBOURS)
    hubness, texts = [fmean(cosine for _, cosine in hits) for hits in crowds], list(offered)
    for place, (sentence, translation) in enumerate(pairs):
        if sentence in asked and translation in offered:
            best, _ = max(nearest[sentence], key=lambda hit: 2 * hit[1] - hubness[hit[0]])
            found = [texts[row] in right[sentence] for row, _ in nearest[sentence]]
            yield place, [*(any(found[:k]) for k in (1, 5, 10)), texts[best] in right[sentence]]
