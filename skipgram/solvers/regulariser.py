"""The graph term of the loss, which draws related words together. Every solver shares it.

With e for a word's vector and d for its degree, the term is schedule(t) / 2 times

    the sum over edges of  w |e_i - e_j|^2 / sqrt(d_i d_j)                    (Laplacian)
  + CONSISTENCY times the sum over their words of  |mean of its subwords - e|^2

Its settings are those published with khopilot/khmer-tokenizer-v7.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from random import Random

from skipgram.linalg import FixedMatrix, Matrix, SparseMatrix, SparseRow
from skipgram.solvers.adam import clipping_factor
from skipgram.vectors.subwords import Subwords

Edge = tuple[int, int, float]  # two rows and a weight
Mixture = dict[int, float]  # a weighted sum of rows

CONSISTENCY = 1 / 2.5
DROPOUT = 0.01  # the share of the edges that each step leaves out
CLIP = 1.0  # no word's gradient is longer

_WARM_UP, _ANNEAL = 2000 / 7760, 1760 / 7760  # shares of training, with a plateau between them
_MOST_HOLDERS = 5  # an n-gram that more words hold says little of any of them
_STEPS = 4096  # weights are whole numbers of 1 / _STEPS


def schedule(done: float) -> float:
    """The weight of the graph term when this fraction of training is done.

    >>> [round(schedule(done), 2) for done in (0, 0.1, 0.5, 0.9, 1)]
    [0.0, 0.39, 1.0, 0.44, 0.0]
    """
    return max(0.0, min(1.0, done / _WARM_UP, (1 - done) / _ANNEAL))


class Regulariser:
    """The graph term for these edges. It moves `rows`: the edges' words and their pieces.

    It `reads` these and the words that share their subwords, and no other vector.

    A word's subwords are its `pieces` if it has any, and else the n-grams of its folded spelling
    in `keys`. An n-gram's vector is the mean of the words that hold it.

    >>> slopes = Regulariser([(0, 2, 1.0)]).gradient([[0.5], [9.0], [0.0]], 0.5)
    >>> {row: round(slope, 3) for row, (slope,) in slopes.items()}
    {0: 0.5, 2: -0.5}
    """

    def __init__(
        self,
        edges: Sequence[Edge],
        keys: Sequence[str] = (),
        *,
        pieces: Mapping[int, Sequence[int]] = {},
        seed: int = 42,
    ) -> None:
        self._random = Random(seed).random
        words = sorted({row for edge in edges for row in edge[:2]})
        self.rows = sorted({*words, *(row for word in words for row in pieces.get(word, ()))})
        gaps = list(_subword_gaps(words, keys, pieces))
        self.reads = sorted({*self.rows, *(row for gap in gaps for row in gap)})

        # One product lists the vectors that move and then the gaps. A second sums up the slopes.
        read = {row: place for place, row in enumerate(self.reads)}
        listed = [{row: 1.0} for row in self.rows] + gaps
        self._list = SparseMatrix(_sparse({read[row]: x for row, x in m.items()}) for m in listed)
        places = {row: place for place, row in enumerate(self.rows)}
        self._edges = [(places[i], places[j], weight) for i, j, weight in _normalised(edges)]
        slopes: list[Mixture] = [defaultdict(float) for _ in self.rows]
        # For each row, a bound on how fast its slope changes, whose inverse is a safe step.
        self.curvatures = dict.fromkeys(self.rows, 0.0)
        for i, j, weight in self._edges:
            for own, other in ((i, j), (j, i)):
                slopes[own][other] -= weight
                slopes[own][own] += weight
                self.curvatures[self.rows[own]] += 2 * weight
        for place, gap in enumerate(gaps, len(self.rows)):
            moving = {row: share for row, share in gap.items() if row in places}
            size = sum(map(abs, moving.values()))
            for row, share in moving.items():
                slopes[places[row]][place] = CONSISTENCY * share
                self.curvatures[row] += CONSISTENCY * abs(share) * size
        self._slopes = list(map(_sparse, slopes))

    def gradient(self, vectors: Matrix, done: float) -> dict[int, list[float]]:
        """What to add to the gradient of each of `rows`, when this fraction of training is done."""
        if not (self.rows and (weight := schedule(done))):
            return {}
        listed = self._list @ FixedMatrix.of([vectors[row] for row in self.reads])
        slopes = SparseMatrix(self._with_dropout()) @ listed
        scaled = {}
        for row, slope in zip(self.rows, slopes):
            factor = weight * clipping_factor([slope], CLIP * _STEPS**2) / _STEPS**2
            scaled[row] = [factor * x for x in slope]
        return scaled

    def _with_dropout(self) -> list[SparseRow]:
        slopes = self._slopes.copy()
        for i, j, weight in self._edges:
            if self._random() < DROPOUT:
                slopes[i] = slopes[i] + _sparse({i: -weight, j: weight})
                slopes[j] = slopes[j] + _sparse({j: -weight, i: weight})
        return slopes


def _normalised(edges: Sequence[Edge]) -> list[Edge]:
    """No degree counts as less than 1, or a lone light edge would pull as hard as a heavy one."""
    degrees: Mixture = defaultdict(float)
    for i, j, weight in edges:
        degrees[i] += weight
        degrees[j] += weight
    roots = {row: sqrt(max(degree, 1.0)) for row, degree in degrees.items()}
    # Rounded here already, so that the pulls on a word cancel exactly when its neighbours agree.
    return [(i, j, round(_STEPS * w / roots[i] / roots[j]) / _STEPS) for i, j, w in edges]


def _subword_gaps(
    words: Sequence[int], keys: Sequence[str], pieces: Mapping[int, Sequence[int]]
) -> Iterable[Mixture]:
    """For each word with subwords to go by, the mean of their vectors less its own."""
    ngrams_of: dict[int, list[list[int]]] = {word: [] for word in words}
    for holders in Subwords().holders(keys).values():
        if len(holders) <= _MOST_HOLDERS:
            for row in holders:
                if row in ngrams_of:
                    ngrams_of[row].append(holders)
    for word, ngrams in ngrams_of.items():
        subwords = [[row] for row in pieces[word]] if word in pieces else ngrams
        gap: Mixture = {word: -1.0}
        for holders in subwords:
            share = 1 / len(holders) / len(subwords)
            for row in holders:
                gap[row] = gap.get(row, 0.0) + share
        if len(gap) > 1:
            yield gap


def _sparse(mixture: Mixture) -> SparseRow:
    columns = defaultdict(list)
    for column, weight in mixture.items():
        columns[round(_STEPS * weight)].append(column)
    return list(columns.items())
