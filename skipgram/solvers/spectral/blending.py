"""Move each word towards the words that share its n-grams, if they seem to share its meaning.

With s for the sum of a word's n-gram vectors, less its own share in them, its vector e becomes the
direction of

    e + weight(count) * agreement(cos(e, s)) * s / (|s| + _DAMPING)

The agreement keeps out lookalikes: ጸባ (milk) is spelled like ጸበባ (hardship), but is used otherwise.
"""

from collections.abc import Sequence
from typing import NamedTuple

from skipgram.linalg import FixedMatrix, SparseMatrix
from skipgram.linalg.directions import Directions
from skipgram.linalg.shared import PARTS
from skipgram.linalg.workers import Workers
from skipgram.vectors.subwords import Subwords, is_geez, ngram_weight

# In Ge'ez script only the consonants count: the forms of a word share its root, not its vowels.
_NGRAMS = Subwords(4, 5, geez_shortest=1, geez_longest=0, root_shortest=3, root_longest=4)
_WEIGHT, _GEEZ_WEIGHT = 0.5, 1.3  # for a word seen _USUAL_COUNT times; a Ge'ez word has more forms
_USUAL_COUNT = 10
_COUNT_DECAY = 0.2  # the weight falls with the count to this power
_DAMPING = 1.0  # a sum this long has half the weight; one of few n-grams is shorter, and less sure
_NO_AGREEMENT, _FULL_AGREEMENT = -0.2, 0.4  # cosines; between them, agreement rises evenly
_DENOMINATOR = 1024  # a sparse matrix holds whole numbers, so n-gram weights are times this


class Blend(NamedTuple):
    """All that spelling alone decides."""

    summing: SparseMatrix  # from words to n-grams, and then to each word's own share in its own
    gathering: SparseMatrix  # from those to s
    weights: list[float]

    @classmethod
    def of(cls, keys: Sequence[str], counts: Sequence[int]) -> "Blend":
        holders = [words for words in _NGRAMS.holders(keys).values() if len(words) > 1]
        shares = [round(_DENOMINATOR * ngram_weight(len(words))) for words in holders]
        ngrams_of: list[list[int]] = [[] for _ in keys]
        for ngram, words in enumerate(holders):
            for word in words:
                ngrams_of[word].append(ngram)
        own_shares = [sum(map(shares.__getitem__, ngrams)) for ngrams in ngrams_of]
        terms = [*zip(shares, holders), *((x, [word]) for word, x in enumerate(own_shares))]
        return cls(
            SparseMatrix([term] for term in terms),
            SparseMatrix(
                [(1, ngrams), (-1, [own])] for own, ngrams in enumerate(ngrams_of, len(holders))
            ),
            list(map(_weight, keys, counts)),
        )

    def apply(self, vectors: Directions, workers: Workers) -> Directions:
        sums = self.gathering @ (self.summing @ vectors)
        weights = (self.weights[first::PARTS] for first in range(PARTS))
        parts = zip(vectors.dealt(PARTS), sums.dealt(PARTS), weights)
        return Directions.gathered(workers.map(_blended, parts))


def _weight(key: str, count: int) -> float:
    """The more often a word was seen, the less it needs its relatives."""
    decay: float = (_USUAL_COUNT / count) ** _COUNT_DECAY
    return (_GEEZ_WEIGHT if is_geez(key) else _WEIGHT) * decay


def agreement(cosine: float) -> float:
    return min(max((cosine - _NO_AGREEMENT) / (_FULL_AGREEMENT - _NO_AGREEMENT), 0), 1)


def _blended(vectors: Directions, sums: FixedMatrix, weights: list[float]) -> Directions:
    towards = Directions.of_rows(sums)
    shares = [
        weight * agreement(cosine) * length / (length + _DAMPING * _DENOMINATOR)
        for weight, cosine, length in zip(weights, vectors.cosines(towards), towards.lengths)
    ]
    return vectors.plus(shares, towards)
