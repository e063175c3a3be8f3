"""Count once and factorise, with no epochs.

Skip-gram with negative sampling implicitly factorises a matrix of pointwise mutual information
(Levy and Goldberg, 2014). This solver does so directly, in the steps that `_solve` shows.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from math import sqrt
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.linalg import (
    CompactMatrix,
    FixedMatrix,
    Rows,
    SparseMatrix,
    Vector,
    eigh,
    orthonormaliser,
    transpose,
)
from skipgram.linalg.fixed import Directions
from skipgram.linalg.shared import PARTS, SharedMatrix, directions_of_product, gram, product
from skipgram.progress import Progress
from skipgram.solvers.association import Layout, associations
from skipgram.solvers.task import Solution, Solver, Task
from skipgram.vectors.sentences import shares_in_text
from skipgram.vectors.subwords import Subwords, is_geez, ngram_weight
from skipgram.vocab import Vocabulary
from skipgram.workers import Workers, worker_count

_SMALL_VOCABULARY = 2_000  # is done in this process alone

_CORE = 4500  # rows at least,
_CORE_PER_DIMENSION = 15  # and at least so many for each dimension,
_CORE_SHARE = 0.15  # and at least this share of all
_ROUNDS = 2  # on the core, each of two products
_PRODUCTS = 2 * _ROUNDS + 2
_SAMPLE_PER_DIMENSION = 15  # rows are enough to measure how far the words spread along each axis
_POWER = 1.2  # an axis is weighted by its eigenvalue to this power
_CAPPED_AXES = 10  # or a tenth if fewer; they mostly tell frequency, so none outweighs the next
_ROUNDING_NOISE = 1e-3  # of the strongest axis

_STEM_PRIOR = 10  # a form seen this often is up to half its stem's
_NO_AGREEMENT, _FULL_AGREEMENT = -0.2, 0.4  # cosines; between them, agreement rises evenly

# In Ge'ez script only the consonants count: the forms of a word share its root, not its vowels. So
# the range of lengths for n-grams with vowels is empty.
_BLENDED = Subwords(4, 5, geez_shortest=1, geez_longest=0, root_shortest=3, root_longest=4)
_UNSEEN = Subwords(geez_shortest=1, geez_longest=0, root_shortest=3, root_longest=5)
_WEIGHT, _GEEZ_WEIGHT = 0.4, 1.2  # for a word seen _USUAL_COUNT times; a Ge'ez word has more forms
_USUAL_COUNT = 10
_COUNT_DECAY = 0.2  # the weight falls with the count to this power
_DENOMINATOR = 1024  # a sparse matrix holds whole numbers, so n-gram weights are times this


def _solve(task: Task) -> Solution:
    vocabulary, settings, ticks = task.vocabulary, task.settings, _progress(task)
    is_small = len(vocabulary.words) <= _SMALL_VOCABULARY
    with Workers(1 if is_small else worker_count(task.workers, PARTS)) as workers:
        next(ticks)
        layout, blend = workers.together(
            partial(Layout.of, vocabulary, task.bare, affixes=settings.subwords),
            partial(Blend.of, vocabulary.keys, vocabulary.counts, subwords=settings.subwords),
        )
        matrix = associations(task, layout, workers)
        next(ticks)
        rows = _factorise(matrix, layout, task, ticks)
        plain = _word_vectors(rows, layout, task)
        _check_blanks([word for word, row in zip(vocabulary.words, plain.rows) if not row], task)
        next(ticks)
        sums, contexts = workers.together(partial(blend.sums, plain), plain.compact)
        vectors = _centred(blend.apply(plain, sums, workers), vocabulary.counts, workers)
        next(ticks)
    figures = {"rare_tokens_pooled": layout.tokens - sum(vocabulary.counts)}
    return Solution(vectors, contexts, {}, figures, subwords=_UNSEEN, is_centred=True)


def _factorise(
    matrix: SharedMatrix, layout: Layout, task: Task, ticks: Iterator[None]
) -> Directions:
    """A vector for each row, from the leading eigenvectors of the matrix M, by subspace iteration.

    Multiply random columns by M again and again, keeping them orthonormal, and the strongest
    directions take over. The commonest words, the core, are enough to find those roughly. So the
    first rounds run on the core alone, and only the last two products take in every word.
    """
    dim, workers, width = task.settings.dim, matrix.workers, layout.width
    size = min(width, max(_CORE, _CORE_PER_DIMENSION * dim, int(_CORE_SHARE * width)))
    core = matrix.narrowed(width, size, 2 * layout.least_entry - 1)  # pruned further, if at all
    basis = FixedMatrix.random(size, min(dim, size), Random(task.settings.seed).getrandbits)
    for _ in range(_ROUNDS):
        for _ in range(2):
            basis = core.times(basis, height=size)
            next(ticks)
        basis = product(basis, orthonormaliser(gram(basis, workers))[0], workers)
    for rows in (core, matrix):
        basis = rows.times(basis)
        rows.discard()
        next(ticks)
    sample = basis[: width : max(width // (_SAMPLE_PER_DIMENSION * dim), 1)]
    axes = _weighted_axes(gram(sample, workers))
    return directions_of_product(basis, [row + [0.0] * (dim - len(row)) for row in axes], workers)


def _weighted_axes(products: Rows) -> Rows:
    """From the Gram matrix of M M basis, what turns that into weighted eigenvectors."""
    variances, axes = eigh(products)
    spreads = [sqrt(max(variance, 0)) for variance in variances]  # each goes as eigenvalue**2
    floor = _ROUNDING_NOISE * spreads[0] or 1
    cap = max(spreads[min(_CAPPED_AXES, len(spreads) // 10)], floor)
    weights = [min(spread, cap) ** (_POWER / 2) / max(spread, floor) for spread in spreads]
    return transpose([weight * x for x in axis] for weight, axis in zip(weights, axes))


def _word_vectors(rows: Directions, layout: Layout, task: Task) -> Directions:
    """A form's own row is shrunk towards its stem's, the more so the rarer it is.

    Words that differ in tone have one stem, and a part claim on it each, so they stay apart.
    """
    own = rows.taken(layout.word_rows)
    pooled = rows.taken(layout.stem_rows[row] for row in layout.word_rows)
    claims = _claims_on_bare_form(task.vocabulary, task.bare)
    counts = task.vocabulary.counts
    weights = (_STEM_PRIOR / count * claim**2 for count, claim in zip(counts, claims))
    return own.mixed(pooled, weights, _agreement)


def _claims_on_bare_form(vocabulary: Vocabulary, bare: Mapping[str, str]) -> list[float]:
    """For each word, the chance that its bare form, typed for a marked word, means this one."""
    words = list(zip(vocabulary.keys, vocabulary.counts))
    marked_uses = Counter[str]()
    for key, count in words:
        if key in bare:
            marked_uses[bare[key]] += count
    return [count / marked_uses[bare[key]] if key in bare else 1.0 for key, count in words]


class Blend(NamedTuple):
    """Moves each word towards the words that share its n-grams, if they seem to share its meaning.

    With s for the sum of a word's n-gram vectors, less its own share in them, its vector e becomes
    the direction of  e + weight(count) * agreement(cos(e, s)) * s / |s|. This holds the part of
    that which needs no vectors.
    """

    summing: SparseMatrix  # from words to n-grams, and then to each word's own share in its own
    gathering: SparseMatrix  # from those to s
    weights: list[float]

    @classmethod
    def of(cls, keys: Sequence[str], counts: Sequence[int], *, subwords: bool = True) -> "Blend":
        index = _BLENDED.holders(keys if subwords else ())
        holders = [words for words in index.values() if len(words) > 1]
        shares = [round(_DENOMINATOR * ngram_weight(len(words))) for words in holders]
        ngrams_of: list[list[int]] = [[] for _ in keys]
        for ngram, words in enumerate(holders):
            for word in words:
                ngrams_of[word].append(ngram)
        own_shares = [sum(map(shares.__getitem__, ngrams)) for ngrams in ngrams_of]
        terms = [*zip(shares, holders), *((-x, [word]) for word, x in enumerate(own_shares))]
        return cls(
            SparseMatrix([term] for term in terms),
            SparseMatrix([(1, [*own, n])] for n, own in enumerate(ngrams_of, len(holders))),
            list(map(_weight, keys, counts)),
        )

    def sums(self, vectors: Directions) -> FixedMatrix:
        return self.gathering @ (self.summing @ vectors)

    def apply(self, vectors: Directions, sums: FixedMatrix, workers: Workers) -> Directions:
        weights = (self.weights[first::PARTS] for first in range(PARTS))
        parts = zip(vectors.dealt(PARTS), sums.dealt(PARTS), weights)
        return Directions.gathered(workers.map(_blended, parts))


def _weight(key: str, count: int) -> float:
    """The more often a word was seen, the less it needs its relatives."""
    decay: float = (_USUAL_COUNT / count) ** _COUNT_DECAY
    return (_GEEZ_WEIGHT if is_geez(key) else _WEIGHT) * decay


def _blended(vectors: Directions, sums: FixedMatrix, weights: list[float]) -> Directions:
    return vectors.mixed(Directions.of_rows(sums), weights, _agreement)


def _agreement(cosine: float) -> float:
    """It keeps out lookalikes: ጸባ (milk) is spelled like ጸበባ (hardship), but is used otherwise."""
    return min(max((cosine - _NO_AGREEMENT) / (_FULL_AGREEMENT - _NO_AGREEMENT), 0), 1)


def _centred(vectors: Directions, counts: Sequence[int], workers: Workers) -> CompactMatrix:
    """As seen from the middle of the text, so that no direction is common to all its sentences."""
    tasks = zip(vectors.dealt(PARTS), repeat(vectors.mean(shares_in_text(counts))))
    return CompactMatrix.gathered(workers.map(_seen_from, tasks))


def _seen_from(vectors: Directions, middle: Vector) -> CompactMatrix:
    return vectors.seen_from(middle).compact()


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
    stages = [0, *range(_PRODUCTS, 2 * _PRODUCTS + 3)]
    for done in stages:
        yield task.report(Progress("training", done, stages[-1]))


def _seconds(task: Task) -> float:
    tokens, words, dim = len(task.sentences.tokens), len(task.vocabulary.words), task.settings.dim
    return 3e-9 * (tokens * task.settings.window * (dim + 60) + 3 * words * dim**2 + 75 * dim**3)


SOLVER = Solver("Skip-gram (spectral factorisation of PMI)", _seconds, _solve)
