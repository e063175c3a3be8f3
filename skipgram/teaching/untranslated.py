"""How much a word counts in a sentence, which a taught model keeps as its vector's length."""

import warnings
from array import array
from collections.abc import Sequence
from itertools import chain
from math import hypot, sqrt
from typing import Any, NamedTuple

from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix, FixedMatrix, Vector, dot, rounded
from skipgram.linalg.sparse import ScaledCounts
from skipgram.neighbors import WordVectors
from skipgram.train import fit
from skipgram.workers import Workers

FULL_LENGTH = 30.0  # its numbers are then mostly under 10, and one decimal is enough for a file
_PRIOR_TOKENS = 1000  # in very little text, a word's share says little


def smooth_inverse_frequency(count: int, tokens: int, half: float) -> float:
    """Arora et al. (2017): 1 for a rare word, and 1/2 for one that is the share `half` of all."""
    return half / (half + count / (tokens + _PRIOR_TOKENS))


def shortened(vector: Vector, scale: float = 1.0) -> list[float]:
    """`scale` times the vector, with the fewest decimals that keep its direction.

    >>> shortened([3.14159, 2.71828]), shortened([0.0314159, 0.0271828])
    ([3.1, 2.7], [0.031, 0.027])
    """
    typical = scale * hypot(*vector) / len(vector) ** 0.5
    digits = 1 + sum(typical < size for size in (0.5, 0.05, 0.005))
    return rounded(vector, digits, scale)


# JOINED
# A word is also known by the company it keeps, which gives meaning to one never translated.
#
#     x[w] = weight[w] * taught[w]
#     d[s] = the direction of the sum of x over sentence s, and m = the mean of all d
#     vector[w] = x[w] + company[w] * sum(d[s] - m for each s that w is in) - share * |x[w]| * m
#
# The middle term is the mean of a word's sentences (Khodak et al., 2018), and counts for less the
# more often the word was translated. The last one centres the sentences: each word gives up m in
# proportion to its length.

_HALF_WEIGHT = 1e-2  # most of a common word's low weight comes from its translations already
_PRIOR_SENTENCES = 2  # of zeros, which shorten the context of a word that is seldom seen
_CHUNK = 4_000  # words in a worker's task


def with_company(
    taught: FixedMatrix,
    sentences: Sequence[Sequence[int]],
    counts: Sequence[int],
    translated: Sequence[int],
    workers: Workers,
) -> CompactMatrix:
    """The final vectors, given how often each word was seen, and how often `translated`."""
    tokens = sum(counts)
    weights = [smooth_inverse_frequency(count, tokens, _HALF_WEIGHT) for count in counts]
    x = ScaledCounts.diagonal(weights) @ taught
    squares = [hypot(*row) ** 2 for row in x]
    # A sentence is about as long as if its words were at right angles.
    lengths = [sqrt(sum(map(squares.__getitem__, words))) + 1 for words in sentences]
    text = ScaledCounts(sentences, [FULL_LENGTH / length for length in lengths])
    d = text @ x
    (m,) = ScaledCounts([range(len(sentences))], [1 / len(sentences)]) @ d

    company = [
        weight / (1 + times) / (count + _PRIOR_SENTENCES)
        for weight, times, count in zip(weights, translated, counts)
    ]
    contexts = text.transposed(company) @ d

    sizes = list(map(sqrt, squares))
    total_sizes = [sum(map(sizes.__getitem__, words)) for words in sentences]
    share = len(sentences) / (dot(text.scales, total_sizes) or 1.0)  # so a sentence loses one m
    shifts = [c * count + share * size for c, count, size in zip(company, counts, sizes)]
    chunks = (slice(first, first + _CHUNK) for first in range(0, len(counts), _CHUNK))
    tasks = [(x[chunk], contexts[chunk], shifts[chunk], m) for chunk in chunks]
    return CompactMatrix.of(chain.from_iterable(workers.map(_added, tasks)))


def _added(
    vectors: FixedMatrix, contexts: FixedMatrix, shifts: Sequence[float], middle: Vector
) -> CompactMatrix:
    return CompactMatrix.of(
        shortened([x + c - shift * m for x, c, m in zip(vector, context, middle)])
        for vector, context, shift in zip(vectors, contexts, shifts)
    )


# JOINED
# When teaching has little to go on, vectors trained on the text alone carry the model.
#
# They go in further dimensions, where the teacher's words have zeros. So the cosine of two source
# words is a weighted mean of the two models' cosines, and a sentence still has the same best match.

_WEIGHT = 0.3  # of the trained part, were all the text translated
_LEAST_WEIGHT = 0.5  # below this, the part does not repay its time and room
_FEWEST_TOKENS = 50_000  # to train a part that adds to a teacher trained on as little


class TrainedPart(NamedTuple):
    weight: float  # its length, where that of the taught part is 1
    dim: int | None = None


_WITH_NO_TEACHER = TrainedPart(0.6, dim=50)


def trained_part(tokens: int, translated: int, has_teacher: bool) -> TrainedPart | None:
    """How much to add for a text of so many `tokens`, of which some were `translated`."""
    if (weight := _WEIGHT * sqrt(tokens / translated)) >= _LEAST_WEIGHT:
        return TrainedPart(weight)
    return None if has_teacher or tokens < _FEWEST_TOKENS else _WITH_NO_TEACHER


def train_quietly(text: Source, **options: Any) -> WordVectors | None:
    """None for text that teaches nothing alone, such as a list of words."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they would advise on settings that `teach` does not have
        try:
            return fit(text, **options)
        except SkipgramError:
            return None


def joined(
    keys: Sequence[str], taught: CompactMatrix, trained: WordVectors, weight: float
) -> CompactMatrix:
    """Each taught vector followed by the trained one, and as long as it was."""
    shrink = 1 / hypot(1, weight)

    def join(key: str, vector: Vector) -> Vector:
        other = trained.get(key) or [0.0] * trained.dim
        scale = shrink * weight * hypot(*vector) / (hypot(*other) or 1.0)
        return shortened(vector, shrink) + shortened(other, scale)

    return CompactMatrix.of(map(join, keys, taught))


def padded(vectors: CompactMatrix, width: int) -> CompactMatrix:
    zeros = array("d", [0.0] * (width - vectors.width))
    return CompactMatrix.of(row + zeros for row in vectors) if zeros else vectors
