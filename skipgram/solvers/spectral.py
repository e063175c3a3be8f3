"""The leading eigenvectors of the association matrix M, by subspace iteration.

Multiply random columns by M again and again, keeping them orthonormal, and the strongest directions
take over. The commonest words, the core, are enough to find those directions roughly. So the first
rounds run on the core alone, and only the last two products take in every word.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import log10, sqrt
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.linalg import FixedMatrix, Rows, SparseMatrix, eigh, orthonormaliser, transpose
from skipgram.linalg.fixed import Directions
from skipgram.linalg.shared import (
    PARTS,
    SharedMatrix,
    directions_of_product,
    gram,
    gram_of_directions,
    product,
)
from skipgram.progress import Progress
from skipgram.solvers.association import Layout, Stems, associations, pool_forms
from skipgram.solvers.task import Solution, Solver, Task
from skipgram.vectors.subwords import Subwords, is_geez, ngram_weight
from skipgram.vocab import Vocabulary
from skipgram.workers import Workers, worker_count

_CORE = 4500  # rows at least,
_CORE_PER_DIMENSION = 15  # and at least so many for each dimension,
_CORE_SHARE = 0.15  # and at least this share of all
_LEAST_ENTRIES = (3, 2)  # in each round on the core; weaker ones are skipped, to save time
_PRUNED_ABOVE = 2500  # rows; a smaller matrix has no entries to spare
_SAMPLE_PER_DIMENSION = 30  # rows are enough to measure how far the words spread along each axis
_CAPPED_AXES = 10  # or a tenth if fewer; they mostly tell frequency, so none outweighs the next
_ROUNDING_NOISE = 1e-3  # of the strongest axis

PRODUCTS = 2 * len(_LEAST_ENTRIES) + 2


def factorise(matrix: SharedMatrix, width: int, task: Task, ticks: Iterator[None]) -> Directions:
    """A vector for each row of a matrix that is symmetric in its first `width` rows."""
    dim, workers = task.settings.dim, matrix.workers
    size = min(width, max(_CORE, _CORE_PER_DIMENSION * dim, int(_CORE_SHARE * width)))
    rounds = [least if width > _PRUNED_ABOVE else 1 for least in _LEAST_ENTRIES]
    core = matrix.narrowed(size, min(rounds))
    basis = FixedMatrix.random(size, min(dim, size), Random(task.settings.seed).getrandbits)
    shift = 0
    for least in rounds:
        pruned = core if least == min(rounds) else core.narrowed(size, least, size)
        # (M + shift)(M - shift) is Chebyshev's polynomial: it damps weak directions the most.
        for diagonal in (-shift, shift):
            basis = pruned.times(basis, height=size, shift=diagonal)
            next(ticks)
        transform, lengths = orthonormaliser(gram(basis, workers))
        basis = product(basis, transform, workers)
        # The first columns have the least left, and the very first are erratic, so look past them.
        weakest = lengths[basis.width // 20] + shift**2  # near the least eigenvalue, squared
        shift = round(sqrt(weakest / 2))
    basis = core.times(basis, height=width)
    core.discard()
    next(ticks)
    basis = matrix.times(basis)
    next(ticks)

    sample = basis[: width : max(width // (_SAMPLE_PER_DIMENSION * dim), 1)]
    power = _eigenvalue_power(len(task.sentences.tokens))
    axes = _weighted_axes(gram_of_directions(sample, workers), power)
    return directions_of_product(basis, [row + [0.0] * (dim - len(row)) for row in axes], workers)


def _eigenvalue_power(tokens: int) -> float:
    """An axis is weighted by its eigenvalue to this power. In little text the weak ones are noisy.

    >>> [round(_eigenvalue_power(10**n), 1) for n in (4, 5, 6, 7)]
    [1.6, 1.4, 1.1, 0.8]
    """
    return min(max(1.1 - 0.3 * log10(tokens / 1e6), 0.6), 1.6)


def _weighted_axes(products: Rows, power: float) -> Rows:
    """From the Gram matrix of M M basis, what turns that into weighted eigenvectors."""
    variances, axes = eigh(products)
    spreads = [sqrt(max(variance, 0)) for variance in variances]  # each goes as eigenvalue**2
    floor = _ROUNDING_NOISE * spreads[0] or 1
    cap = max(spreads[min(_CAPPED_AXES, len(spreads) // 10)], floor)
    weights = [min(spread, cap) ** (power / 2) / max(spread, floor) for spread in spreads]
    return transpose([weight * x for x in axis] for weight, axis in zip(weights, axes))


# JOINED
# Move each word towards the words that share its n-grams, if they seem to share its meaning.
#
# With s for the sum of a word's n-gram vectors, less its own share in them, its vector e becomes
# the direction of
#
#     e + weight(count) * agreement(cos(e, s)) * s / (|s| + _DAMPING)
#
# The agreement keeps out lookalikes: ጸባ (milk) is spelled like ጸበባ (hardship), but is used
# otherwise.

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
    return vectors.mixed(shares, towards)


# JOINED
# Count once and factorise, with no epochs.
#
# Skip-gram with negative sampling implicitly factorises a matrix of pointwise mutual information
# (Levy and Goldberg, 2014). This solver does so directly, in the steps that `solve` shows.

_SMALL_VOCABULARY = 2_000  # is done in this process alone
_STEM_PRIOR = 10  # a form seen this often is up to half its stem's
# For unseen words. In Ge'ez script the consonants alone tell best which words are related, so the
# range of lengths for n-grams with vowels is empty.
_UNSEEN = Subwords(geez_shortest=1, geez_longest=0, root_shortest=3, root_longest=5)


def _seconds(task: Task) -> float:
    tokens, words, dim = len(task.sentences.tokens), len(task.vocabulary.words), task.settings.dim
    return 4e-9 * (tokens * task.settings.window * (dim + 60) + 3 * words * dim**2 + 75 * dim**3)


def _solve(task: Task) -> Solution:
    vocabulary, settings, ticks = task.vocabulary, task.settings, _progress(task)
    is_small = len(vocabulary.words) <= _SMALL_VOCABULARY
    with Workers(1 if is_small else worker_count(task.workers, PARTS)) as workers:
        next(ticks)
        stems, blend = workers.together(
            partial(pool_forms, vocabulary, task.bare, affixes=settings.subwords),
            partial(Blend.of, vocabulary.keys if settings.subwords else [], vocabulary.counts),
        )
        layout = Layout.of(stems)
        terms = associations(task.sentences, stems, settings.window, settings.seed)
        matrix = SharedMatrix.of(terms, layout.height, workers, task.executor)
        next(ticks)
        rows = factorise(matrix, layout.width, task, ticks)[layout.first_stem :]
        matrix.discard()
        contexts = _word_vectors(rows, stems, task).centred()
        next(ticks)
        vectors = blend.apply(contexts, workers) if settings.subwords else contexts
        next(ticks)
    _check_blanks([word for word, row in zip(vocabulary.words, vectors.rows) if not row], task)
    figures = {"rare_tokens_pooled": sum(stems.counts) - sum(vocabulary.counts)}
    return Solution(vectors.compact(), contexts.compact(), {}, figures, subwords=_UNSEEN)


def _word_vectors(rows: Directions, stems: Stems, task: Task) -> Directions:
    """A form's own row is shrunk towards its stem's, the more so the rarer it is.

    Words that differ in tone have one stem, and a part claim on it each, so they stay apart.
    """
    stem_of = [*range(len(stems.counts)), *stems.of_forms]
    own, pooled = rows.taken(stems.word_rows), rows.taken(stem_of[row] for row in stems.word_rows)
    claims = _claims_on_bare_form(task.vocabulary, task.bare)
    weights = (
        _STEM_PRIOR / count * claim**2 * agreement(cosine)
        for count, claim, cosine in zip(task.vocabulary.counts, claims, own.cosines(pooled))
    )
    return own.mixed(weights, pooled)


def _claims_on_bare_form(vocabulary: Vocabulary, bare: Mapping[str, str]) -> list[float]:
    """For each word, the chance that its bare form, typed for a marked word, means this one."""
    words = list(zip(vocabulary.keys, vocabulary.counts))
    marked_uses = Counter[str]()
    for key, count in words:
        if key in bare:
            marked_uses[bare[key]] += count
    return [count / marked_uses[bare[key]] if key in bare else 1.0 for key, count in words]


def _check_blanks(words: list[str], task: Task) -> None:
    if 2 * len(words) > len(task.vocabulary.words):
        raise SkipgramError(
            "too few word pairs stand out from chance; give more text, or try `solver='softmax'`"
        )
    if words:
        warnings.warn(
            f"{len(words):,} of the words, such as {words[0]!r}, have vectors of zeros: "
            "nothing that stands beside them says what they mean",
            stacklevel=2,
        )


def _progress(task: Task) -> Iterator[None]:
    """Each `next` reports a stage. Counting takes about as long as all the products."""
    stages = [0, *range(PRODUCTS, 2 * PRODUCTS + 3)]
    for done in stages:
        yield task.report(Progress("training", done, stages[-1]))


SOLVER = Solver("Skip-gram (spectral factorisation of PMI)", _seconds, _solve)
