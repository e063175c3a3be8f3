"""Linear maps that bring two spaces together (VecMap: Artetxe et al., 2018).

Given pairs, Procrustes finds a rotation, and re-weighting a better map for each side. Self-learning
alternates between a rotation and the pairs that it suggests. With no pairs at all, the first come
from the shapes of the two clouds of vectors.

`xs` and `ys` are rows of the source and of the target. A map is kept as its axes: a vector's image
is its dot product with each of them.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from math import copysign, sqrt
from operator import sub
from random import Random

from skipgram.linalg import (
    CompactMatrix,
    Matrix,
    QuantisedRows,
    Rows,
    Search,
    dot_products,
    eigh,
    matmul,
    normalised,
    svd,
    transpose,
    unit,
)
from skipgram.progress import Progress, Reporter

Pairs = Sequence[tuple[int, int]]  # a row of the source and a row of the target

_RIDGE = 0.3  # of the mean variance is added to each, so that few pairs still whiten safely
NEIGHBOURS = 10  # CSLS judges how crowded a word's surroundings are by this many words
WORDS = 2000  # the commonest words of each language take part; rare ones have poor vectors

_WALK_WORDS, _WALK_DIM, _WALK_GROUP = 600, 64, 100
_FEWEST_STEPS, _MOST_STEPS, _WORDS_PER_STEP = 5, 25, 50  # in a walk; few words have few ruts
_SHORT = 200  # numbers, which are sorted sooner than a heap goes through them
_TEAM = 4  # walks whose pairs are pooled
_SETTLING = (600, 1000, 1000, WORDS)  # words in each exact step
_SETTLING_COST = 12  # an exact step takes about as long as this many noisy ones
_SURE = 0.25  # agreement between two halves of the guesses, above which they count as known
_ENOUGH = 4  # known pairs for each dimension, with which the start needs no shaking

_PROFILE_WORDS = 1000
_TWIN_AXES, _TWIN_WORDS, _TWIN_ROUNDS = 32, 600, 4
_CLEAR = 0.7  # a match is clear if its squared distance is under this share of the runner-up's


def paired(xs: Matrix, ys: Matrix, pairs: Pairs) -> tuple[Matrix, Matrix]:
    return [xs[i] for i, _ in pairs], [ys[j] for _, j in pairs]


def _principal_axes(rows: Matrix) -> tuple[list[float], Rows]:
    """The sums of squares along the axes of greatest spread, largest first, and those axes."""
    return eigh(_moments(rows, rows))


def procrustes(xs: Matrix, ys: Matrix) -> Rows:
    """The rotation that takes `xs` nearest to `ys`.

    >>> [[round(x) for x in axis] for axis in procrustes([[1, 0], [0, 2]], [[0, 1], [-2, 0]])]
    [[0, -1], [1, 0]]
    """
    left, _, right = _thin_svd(_moments(xs, ys))
    return matmul(transpose(right), left)


def reweighted(xs: Matrix, ys: Matrix) -> tuple[Rows, Rows]:
    """A map for each side: whiten, rotate, favour the axes that agree, and undo the whitening."""
    (x_whiten, x_restore), (y_whiten, y_restore) = _whitening(xs), _whitening(ys)
    left, agreements, right = _thin_svd(_product(x_whiten, _moments(xs, ys), y_whiten))

    def side(axes: Rows, whiten: Rows, restore: Rows) -> Rows:
        weighted = [[sqrt(share) * x for x in axis] for share, axis in zip(agreements, axes)]
        return _product(axes, restore, transpose(axes), weighted, whiten)

    return side(left, x_whiten, x_restore), side(right, y_whiten, y_restore)


def _moments(xs: Matrix, ys: Matrix) -> Rows:
    return dot_products(list(zip(*xs)), list(zip(*ys)))


def _thin_svd(matrix: Rows) -> tuple[Rows, list[float], Rows]:
    """`svd` for any shape, with as many axes as the shorter side has."""
    height, width = len(matrix), len(matrix[0])
    size, rank = max(height, width), min(height, width)
    square = [row + [0.0] * (size - width) for row in matrix] + [[0.0] * size] * (size - height)
    left, values, right = svd(square)
    return [u[:height] for u in left[:rank]], values[:rank], [v[:width] for v in right[:rank]]


def _whitening(rows: Matrix) -> tuple[Rows, Rows]:
    """The symmetric matrix that gives `rows` the same variance all round, and its inverse."""
    variances, axes = _principal_axes(rows)
    ridge = _RIDGE * sum(variances) / len(variances) or 1.0

    def power(exponent: float) -> Rows:
        scaled = [[(v + ridge) ** exponent * x for x in axis] for v, axis in zip(variances, axes)]
        return _product(transpose(axes), scaled)

    return power(-0.5), power(0.5)


def _product(first: Rows, *others: Rows) -> Rows:
    for other in others:
        first = matmul(first, other, precise=True)
    return first


def matches(xs: Matrix, ys: Matrix, neighbours: int = NEIGHBOURS) -> tuple[list[int], list[int]]:
    """For each of `xs` the best of `ys` by CSLS, and for each of `ys` the best of `xs`.

    CSLS (Conneau et al., 2018) takes from twice the cosine each word's mean cosine with its
    nearest neighbours, so that a hub, which is near to everything, does not win everything.

    >>> matches([[1, 0], [0, 1]], [[0.6, 0.8], [-0.8, 0.6]], 2)
    ([0, 1], [0, 1])
    """
    cosines = CompactMatrix.of(map(QuantisedRows.of(ys).with_vector, xs))

    def columns() -> Iterator[Sequence[float]]:
        return map(cosines.column, range(len(ys)))

    def largest(line: Sequence[float]) -> list[float]:
        return sorted(line)[-neighbours:] if len(line) < _SHORT else nlargest(neighbours, line)

    def best(lines: Iterator[Sequence[float]], crossing: Iterator[Sequence[float]]) -> list[int]:
        penalties = [sum(top := largest(line)) / len(top) / 2 for line in crossing]
        scores = (list(map(sub, line, penalties)) for line in lines)
        return [line.index(max(line)) for line in scores]

    return best(iter(cosines), columns()), best(columns(), iter(cosines))


def _mutual_matches(xs: Matrix, ys: Matrix, neighbours: int = NEIGHBOURS) -> Pairs:
    forward, backward = matches(xs, ys, neighbours)
    return [(i, j) for i, j in enumerate(forward) if backward[j] == i]


def _principal_coordinates(rows: Matrix, sample: Matrix, dim: int) -> Matrix:
    """Unit rows along the main axes of `sample`, each axis pointing to its longer tail."""
    axes = _principal_axes(sample)[1][:dim]
    tails = (sum([x * x * x for x in line]) for line in dot_products(axes, sample))
    axes = [[copysign(1, tail) * x for x in axis] for tail, axis in zip(tails, axes)]
    return CompactMatrix.of(map(unit, map(QuantisedRows.of(axes).with_vector, rows)))


class SelfLearner:
    """Grows pairs of rows into more and better ones. The commonest words must come first."""

    def __init__(self, xs: Matrix, ys: Matrix, random: Random, progress: Reporter) -> None:
        self._xs, self._ys, self._random, self._progress = xs, ys, random, progress
        self._steps = min(max(min(len(xs), len(ys)) // _WORDS_PER_STEP, _FEWEST_STEPS), _MOST_STEPS)
        self._done = self._planned = 0

    def from_known(self, known: Pairs) -> Pairs:
        """The new pairs that follow from the known ones."""
        if self._are_enough(known):
            self._plan(walks=0)
            return self._settle(known, known)
        self._plan(walks=_TEAM + 2)
        return self._settle(self._walk(self._team(known, known), known), known)

    def from_guesses(self, guesses: Pairs, *, keep: bool) -> tuple[Pairs, float]:
        """New pairs from unsure ones, and how far attempts from each half of those agreed."""
        some = set(sorted({i for i, _ in guesses})[::2])
        halves = [[pair for pair in guesses if (pair[0] in some) == side] for side in (True, False)]
        kept = guesses if keep else ()
        if self._are_enough(kept) and (agreement := self._agreement(*halves)) >= _SURE:
            return self.from_known(kept), agreement
        self._plan(walks=2 * (_TEAM + 1) + 2)
        first, second = (self._team(half, half if keep else ()) for half in halves)
        pairs = self._walk(self._walk([*first, *second], kept), kept)
        return self._settle(pairs, kept), self._agreement(first, second)

    def _are_enough(self, known: Pairs) -> bool:
        return len(known) >= _ENOUGH * len(self._xs[0])

    def _team(self, pairs: Pairs, known: Pairs) -> Pairs:
        """Walks go wrong in different ways and right in the same way, so pool several."""
        return self._walk([pair for _ in range(_TEAM) for pair in self._walk(pairs, known)], known)

    @cached_property
    def _short(self) -> list[Matrix]:
        """Both sides in fewer dimensions, where a step is quicker and has fewer ways to err."""
        dim = min(_WALK_DIM, len(self._xs[0]), len(self._ys[0]))
        return [_principal_coordinates(rows, rows[:WORDS], dim) for rows in (self._xs, self._ys)]

    def _walk(self, pairs: Pairs, known: Pairs) -> Pairs:
        """Quick, noisy steps, in which a word may choose only within a random group.

        Like VecMap's dropping of scores, the noise shakes a poor start out of its rut.
        """
        for _ in range(self._steps):
            xs, ys = self._rotated(pairs), self._short[1][:_WALK_WORDS]
            count = min(max(len(xs) // _WALK_GROUP, 2), len(xs), len(ys))
            pairs = [*known]
            for rows, columns in zip(self._groups(len(xs), count), self._groups(len(ys), count)):
                found = _mutual_matches([xs[i] for i in rows], [ys[j] for j in columns], 3)
                pairs += [(rows[i], columns[j]) for i, j in found]
            self._advance(1)
        return pairs

    def _agreement(self, first: Pairs, second: Pairs) -> float:
        """The share of common words that the rotations from two lexicons translate alike."""
        ys = self._short[1][:_WALK_WORDS]
        one, other = (matches(self._rotated(pairs), ys)[0] for pairs in (first, second))
        return sum(a == b for a, b in zip(one, other)) / len(one)

    def _settle(self, pairs: Pairs, known: Pairs) -> Pairs:
        """Exact steps, in all dimensions, on more and more words. Gives the new pairs."""
        for size in _SETTLING:
            rotation = procrustes(*paired(self._xs, self._ys, pairs))
            found = _mutual_matches(dot_products(self._xs[:size], rotation), self._ys[:size])
            found = sorted(set(found) - set(known))
            pairs = [*known, *found]
            self._advance(_SETTLING_COST)
        return found

    def _rotated(self, pairs: Pairs) -> Rows:
        xs, ys = self._short
        return dot_products(xs[:_WALK_WORDS], procrustes(*paired(xs, ys, pairs)))

    def _groups(self, size: int, count: int) -> list[list[int]]:
        rows = self._random.sample(range(size), size)
        return [rows[start::count] for start in range(count)]

    def _plan(self, *, walks: int) -> None:
        self._done, self._planned = 0, walks * self._steps + len(_SETTLING) * _SETTLING_COST
        self._advance(0)

    def _advance(self, steps: int) -> None:
        self._done += steps
        self._progress(Progress("self-learning", self._done, self._planned))


def profile_guesses(xs: Matrix, ys: Matrix) -> Pairs:
    """VecMap's start: a word and its translation have much the same sorted similarities.

    The commonest words must come first. Few of the pairs are right, but more than by chance.
    """
    size = min(_PROFILE_WORDS, len(xs), len(ys))
    forward, backward = matches(_profiles(xs[:size]), _profiles(ys[:size]))
    return [*enumerate(forward), *((i, j) for j, i in enumerate(backward))]


def _profiles(rows: Matrix) -> Matrix:
    """Each row of the root of the similarity matrix, sorted."""
    spreads, axes = _principal_axes(rows)
    scaled = [[x / s**0.25 for x in axis] for s, axis in zip(spreads, axes) if s > 1e-3] or axes
    roots = dot_products(rows, scaled)
    return normalised(list(map(sorted, dot_products(roots, roots))))


def twins(xs: Matrix, ys: Matrix) -> Pairs:
    """Pairs if one cloud is nearly a turned copy of the other, in any order of rows; else none.

    Such clouds have the same principal axes, and each word has one clear match.
    """
    dim = min(_TWIN_AXES, len(xs[0]), len(ys[0]))
    short_xs, short_ys = (_principal_coordinates(rows, rows, dim) for rows in (xs, ys))
    stride = max(len(xs) // _TWIN_WORDS, 1)
    rows = range(0, len(xs), stride)
    pairs, _ = _clearest(rows, [short_xs[i] for i in rows], Search(short_ys))
    search = Search(ys)
    for done in range(1, _TWIN_ROUNDS + 1):
        rows = range(done % stride, len(xs), stride)  # new words, which the rotation was not fit to
        rotation = procrustes(*paired(xs, ys, pairs))
        pairs, are_clear = _clearest(rows, dot_products([xs[i] for i in rows], rotation), search)
    return pairs if are_clear else []


def _clearest(rows: range, queries: Matrix, search: Search) -> tuple[Pairs, bool]:
    """The clearer two thirds of the nearest matches, and whether all of those are clear."""
    ranked = sorted(
        ((1 - best) / max(1 - second, 1e-9), i, j)
        for i, ((j, best), (_, second)) in zip(rows, search.nearest_many(queries, 2))
    )
    kept = ranked[: 2 * len(ranked) // 3]
    return [(i, j) for _, i, j in kept], kept[-1][0] < _CLEAR
