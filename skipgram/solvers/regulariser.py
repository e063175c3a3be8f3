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

from skipgram.linalg import FixedMatrix, Matrix, SparseMatrix, SparseRow, clipping_factor
from skipgram.vectors.subwords import Subwords

Edge = tuple[int, int, float]  # two rows and a weight
Mixture = dict[int, float]  # a weighted sum of rows

CONSISTENCY = 1 / 2.5
DROPOUT = 0.01  # the share of the edges that each step leaves out
CLIP = 1.0  # no word's gradient is longer

_WARM_UP, _ANNEAL = 2000 / 7760, 1760 / 7760  # shares of training, with a plateau between them
_MOST_HOLDERS = 5  # an n-gram that more words hold says little of any of them
_DENOMINATOR = 4096  # a sparse matrix holds whole numbers, so weights are times this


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
        self._edges = _normalised(edges)
        words = sorted({row for edge in edges for row in edge[:2]})
        residuals = list(_consistency_residuals(words, keys, pieces))
        self.rows = sorted({*words, *(row for word in words for row in pieces.get(word, ()))})
        self.reads = sorted({*self.rows, *(row for residual in residuals for row in residual)})
        # For each row, a bound on how fast its gradient changes, whose inverse is a safe step.
        self.curvatures = _curvatures(self.rows, self._edges, residuals)

        # The gradient is L e + CONSISTENCY R'(R e), which takes two products. The first stacks the
        # vectors that move on top of their residuals R e, and the second adds up the two terms.
        self._place = _places(self.rows)
        moving = [{row: 1.0} for row in self.rows]
        read = _places(self.reads)
        self._stacking = SparseMatrix(_sparse(mixture, read) for mixture in moving + residuals)
        laplacian = _laplacian(self._edges)
        transposed = _transposed(residuals, CONSISTENCY)
        stacked = range(len(self.rows), len(self.rows) + len(residuals))
        self._adding = [
            _sparse(laplacian[row], self._place) + _sparse(transposed[row], stacked)
            for row in self.rows
        ]

    def gradient(self, vectors: Matrix, done: float) -> dict[int, list[float]]:
        """What to add to the gradient of each of `rows`, when this fraction of training is done."""
        if not (self.rows and (weight := schedule(done))):
            return {}
        stacked = self._stacking @ FixedMatrix.of([vectors[row] for row in self.reads])
        slopes = SparseMatrix(self._with_dropout()) @ stacked
        scale = _DENOMINATOR**2  # of two products
        scaled = {}
        for row, slope in zip(self.rows, slopes):
            factor = weight * clipping_factor([slope], CLIP * scale) / scale
            scaled[row] = [factor * x for x in slope]
        return scaled

    def _with_dropout(self) -> list[SparseRow]:
        """An edge is dropped by adding it again with the opposite weight."""
        adding, place = self._adding.copy(), self._place
        dropped = [(i, j, -weight) for i, j, weight in self._edges if self._random() < DROPOUT]
        for row, mixture in _laplacian(dropped).items():
            adding[place[row]] = adding[place[row]] + _sparse(mixture, place)
        return adding


def _normalised(edges: Sequence[Edge]) -> list[Edge]:
    """No degree counts as less than 1, or a lone light edge would weigh as much as a heavy one."""
    degrees: Mixture = defaultdict(float)
    for i, j, weight in edges:
        degrees[i] += weight
        degrees[j] += weight
    roots = {row: sqrt(max(degree, 1.0)) for row, degree in degrees.items()}
    # Rounded here already, so that a word's gradient is exactly 0 when its neighbours agree.
    return [
        (i, j, round(_DENOMINATOR * w / roots[i] / roots[j]) / _DENOMINATOR) for i, j, w in edges
    ]


def _consistency_residuals(
    words: Sequence[int], keys: Sequence[str], pieces: Mapping[int, Sequence[int]]
) -> Iterable[Mixture]:
    """R: for each word with subwords to go by, the mean of their vectors less its own."""
    ngrams_of: dict[int, list[list[int]]] = {word: [] for word in words}
    for holders in Subwords().holders(keys).values():
        if len(holders) <= _MOST_HOLDERS:
            for row in holders:
                if row in ngrams_of:
                    ngrams_of[row].append(holders)
    for word, ngrams in ngrams_of.items():
        subwords = [[row] for row in pieces[word]] if word in pieces else ngrams
        residual: Mixture = {word: -1.0}
        for holders in subwords:
            share = 1 / len(holders) / len(subwords)
            for row in holders:
                residual[row] = residual.get(row, 0.0) + share
        if len(residual) > 1:
            yield residual


def _laplacian(edges: Iterable[Edge]) -> dict[int, Mixture]:
    """L, whose row i gives the sum over i's edges of w (e_i - e_j)."""
    rows: dict[int, Mixture] = defaultdict(lambda: defaultdict(float))
    for i, j, weight in edges:
        for own, other in ((i, j), (j, i)):
            rows[own][own] += weight
            rows[own][other] -= weight
    return rows


def _transposed(mixtures: Sequence[Mixture], factor: float) -> dict[int, Mixture]:
    columns: dict[int, Mixture] = defaultdict(dict)
    for number, mixture in enumerate(mixtures):
        for row, share in mixture.items():
            columns[row][number] = factor * share
    return columns


def _curvatures(
    rows: Sequence[int], edges: Sequence[Edge], residuals: Sequence[Mixture]
) -> dict[int, float]:
    """The sum of sizes in each row of the Hessian L + CONSISTENCY R'R (Gershgorin's bound)."""
    bounds = dict.fromkeys(rows, 0.0)
    for i, j, weight in edges:
        bounds[i] += 2 * weight
        bounds[j] += 2 * weight
    for residual in residuals:
        sizes = {row: abs(share) for row, share in residual.items() if row in bounds}
        whole = sum(sizes.values())
        for row, size in sizes.items():
            bounds[row] += CONSISTENCY * size * whole
    return bounds


def _places(rows: Sequence[int]) -> dict[int, int]:
    return {row: place for place, row in enumerate(rows)}


def _sparse(mixture: Mixture, places: Mapping[int, int] | range) -> SparseRow:
    columns = defaultdict(list)
    for row, weight in mixture.items():
        columns[round(_DENOMINATOR * weight)].append(places[row])
    return list(columns.items())
