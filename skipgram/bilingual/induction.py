"""Self-learning: alternate between a rotation and the lexicon that the rotation suggests."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from math import copysign
from operator import sub
from random import Random

from skipgram.bilingual.mapping import Pairs, paired, principal_axes, procrustes
from skipgram.linalg import CompactMatrix, DotProducts, Matrix, Rows, dot_products, unit
from skipgram.progress import Progress, Reporter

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


def matches(xs: Matrix, ys: Matrix, neighbours: int = NEIGHBOURS) -> tuple[list[int], list[int]]:
    """For each of `xs` the best of `ys` by CSLS, and for each of `ys` the best of `xs`.

    CSLS (Conneau et al., 2018) takes from twice the cosine each word's mean cosine with its
    nearest neighbours, so that a hub, which is near to everything, does not win everything.

    >>> matches([[1, 0], [0, 1]], [[0.6, 0.8], [-0.8, 0.6]], 2)
    ([0, 1], [0, 1])
    """
    cosines = CompactMatrix.of(map(DotProducts(ys).with_vector, xs))

    def columns() -> Iterator[Sequence[float]]:
        return map(cosines.column, range(len(ys)))

    def largest(line: Sequence[float]) -> list[float]:
        return sorted(line)[-neighbours:] if len(line) < _SHORT else nlargest(neighbours, line)

    def best(lines: Iterator[Sequence[float]], crossing: Iterator[Sequence[float]]) -> list[int]:
        penalties = [sum(top := largest(line)) / len(top) / 2 for line in crossing]
        scores = (list(map(sub, line, penalties)) for line in lines)
        return [line.index(max(line)) for line in scores]

    return best(iter(cosines), columns()), best(columns(), iter(cosines))


def mutual_matches(xs: Matrix, ys: Matrix, neighbours: int = NEIGHBOURS) -> Pairs:
    forward, backward = matches(xs, ys, neighbours)
    return [(i, j) for i, j in enumerate(forward) if backward[j] == i]


def principal_coordinates(rows: Matrix, sample: Matrix, dim: int) -> Matrix:
    """Unit rows along the main axes of `sample`, each axis pointing to its longer tail."""
    axes = principal_axes(sample)[1][:dim]
    tails = (sum([x * x * x for x in line]) for line in dot_products(axes, sample))
    axes = [[copysign(1, tail) * x for x in axis] for tail, axis in zip(tails, axes)]
    return CompactMatrix.of(map(unit, map(DotProducts(axes).with_vector, rows)))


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
        return [principal_coordinates(rows, rows[:WORDS], dim) for rows in (self._xs, self._ys)]

    def _walk(self, pairs: Pairs, known: Pairs) -> Pairs:
        """Quick, noisy steps, in which a word may choose only within a random group.

        Like VecMap's dropping of scores, the noise shakes a poor start out of its rut.
        """
        for _ in range(self._steps):
            xs, ys = self._rotated(pairs), self._short[1][:_WALK_WORDS]
            count = min(max(len(xs) // _WALK_GROUP, 2), len(xs), len(ys))
            pairs = [*known]
            for rows, columns in zip(self._groups(len(xs), count), self._groups(len(ys), count)):
                found = mutual_matches([xs[i] for i in rows], [ys[j] for j in columns], 3)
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
            found = mutual_matches(dot_products(self._xs[:size], rotation), self._ys[:size])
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
