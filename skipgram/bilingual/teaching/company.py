"""A word is also known by the company it keeps, which gives meaning to one never translated.

    x[w] = weight[w] * taught[w]
    d[s] = the direction of the sum of x over sentence s, and m = the mean of all d
    vector[w] = x[w] + company[w] * sum(d[s] - m for each s that w is in) - share * |x[w]| * m

The middle term is the mean of a word's sentences (Khodak et al., 2018), and counts for less the
more often the word was translated. The last one centres the sentences: each word gives up m in
proportion to its length.
"""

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
