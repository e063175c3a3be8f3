"""What the source language's own text adds to the taught vectors, and their final form."""

from collections.abc import Sequence
from itertools import chain
from math import hypot, sqrt

from skipgram.bilingual.teaching.weights import FULL_LENGTH, shortened, smooth_inverse_frequency
from skipgram.linalg import CompactMatrix, FixedMatrix, Vector, dot
from skipgram.linalg.scaled import ScaledCounts
from skipgram.linalg.workers import Workers

_HALF_WEIGHT = 1e-2  # most of a common word's low weight comes from its translations already
_PRIOR_SENTENCES = 2  # of zeros, which shorten the context of a word that is seldom seen
_CHUNK = 4_000  # words in a worker's task


def finished(
    taught: FixedMatrix,
    sentences: Sequence[Sequence[int]],
    counts: Sequence[int],
    translated: Sequence[int],
    workers: Workers,
) -> CompactMatrix:
    """Each word's vector plus the mean of its sentences, centred, and weighted by frequency.

    The mean counts for less the more often a word was `translated`. So a word that never was gets
    its meaning from its company and its n-grams (Khodak et al., 2018).
    """
    tokens = sum(counts)
    weights = [smooth_inverse_frequency(count, tokens, _HALF_WEIGHT) for count in counts]
    weighted = ScaledCounts(zip(range(len(counts))), weights) @ taught
    squares = [hypot(*row) ** 2 for row in weighted]
    lengths = [sqrt(sum(map(squares.__getitem__, words))) + 1 for words in sentences]
    text = ScaledCounts(sentences, [FULL_LENGTH / length for length in lengths])
    directions = text @ weighted
    (middle,) = ScaledCounts([range(len(sentences))], [1 / len(sentences)]) @ directions
    pulls = [weight / (1 + times) for weight, times in zip(weights, translated)]
    scales = [pull / (count + _PRIOR_SENTENCES) for pull, count in zip(pulls, counts)]
    contexts = text.transposed(scales) @ directions

    # A word gives up the mean in proportion to its length, so that a sentence loses just its share.
    sizes = list(map(sqrt, squares))
    masses = (sum(map(sizes.__getitem__, words)) for words in sentences)
    share = len(sentences) / (dot(text.scales, list(masses)) or 1.0)
    shifts = [s * count + share * size for s, count, size in zip(scales, counts, sizes)]
    chunks = (slice(first, first + _CHUNK) for first in range(0, len(counts), _CHUNK))
    tasks = [(weighted[chunk], contexts[chunk], shifts[chunk], middle) for chunk in chunks]
    return CompactMatrix.of(chain.from_iterable(workers.map(_added, tasks)))


def _added(
    vectors: FixedMatrix, contexts: FixedMatrix, shifts: Sequence[float], middle: Vector
) -> CompactMatrix:
    return CompactMatrix.of(
        shortened([x + c - shift * m for x, c, m in zip(vector, context, middle)])
        for vector, context, shift in zip(vectors, contexts, shifts)
    )
