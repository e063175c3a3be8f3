"""The leading eigenvectors of the association matrix M, by subspace iteration.

Multiply random columns by M again and again, keeping them orthonormal, and the strongest directions
take over. The commonest words, the core, are enough to find those directions roughly. So the first
rounds run on the core alone, and only the last two products take in every word.
"""

from collections.abc import Iterator
from math import log10, sqrt
from random import Random

from skipgram.linalg import FixedMatrix, Rows, eigh, orthonormaliser, transpose
from skipgram.linalg.directions import Directions
from skipgram.linalg.shared import (
    SharedMatrix,
    directions_of_product,
    gram,
    gram_of_directions,
    product,
)
from skipgram.solvers.task import Task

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
        # (M + shift)(M - shift) is Chebyshev's polynomial: it damps weak directions the most.
        for diagonal in (-shift, shift):
            basis = core.times(basis, height=size, least=least, shift=diagonal)
            next(ticks)
        transform, lengths = orthonormaliser(gram(basis, workers))
        basis = product(basis, transform, workers)
        # The first columns have the least left, and the very first are erratic, so look past them.
        weakest = lengths[basis.width // 20] + shift**2  # near the least eigenvalue, squared
        shift = round(sqrt(weakest / 2))
    basis = core.times(basis, height=width)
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
