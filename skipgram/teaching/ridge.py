"""Ridge regression with a large sparse design and many columns of targets.

The X that minimises |A X - Y|**2 + penalty |X|**2 is A'Z, where (K + penalty) Z = Y and K = A A'.
Conjugate gradients find Z, with one product by K for each step. Their inner product is u'K v, which
gives the steps of CGLS: each brings X nearer, even where there are far more rows than features.
"""

from array import array
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from skipgram.linalg.fixed import HALF, FixedMatrix
from skipgram.linalg.lanes import Lanes
from skipgram.linalg.rows import dot
from skipgram.linalg.sparse import SparseMatrix
from skipgram.workers import Workers

_WIDEST = 80  # columns in one task. The tasks depend on the width alone, and so does the result.
_SAMPLED = 15  # columns choose the length of each step; far fewer would fit their rounding errors
_SOLVED = 1e-7  # of the squared residual; what is left then is rounding


def ridge(
    design: Sequence[SparseMatrix],
    priors: Sequence[float],
    targets: FixedMatrix,
    *,
    penalty: float,
    steps: int = 10,
    predict: SparseMatrix | None = None,
    workers: Workers | None = None,
) -> FixedMatrix:
    """The X that minimises |A X - targets|**2 + penalty * sum(|X[j]|**2 / priors[j]).

    A is the product of the matrices of counts in `design`. A feature's prior is the variance
    expected of its row of X. It must fall as the feature gets commoner, as penalty / (1 + count)
    does. That keeps A A' within some hundreds of times the penalty for any number of rows, so that
    a few `steps` and 15 bits are enough. With flat priors and many rows, the result is only rough.
    With `predict`, the result is `predict @ X`.

    >>> design = [SparseMatrix.of_counts([[0], [0, 1]], [1, 1])]  # x = 1 and x + y = 3
    >>> solution = ridge(design, [1, 1], FixedMatrix.of([[1], [3]]), penalty=1e-6)
    >>> [round(row[0], 2) for row in solution]
    [1.0, 2.0]
    """
    count = -(-targets.width // _WIDEST)
    edges = [targets.width * part // count for part in range(count + 1)]
    tasks = [
        (design, priors, targets.columns(first, end), penalty, steps, predict)
        for first, end in pairwise(edges)
    ]
    return reduce(FixedMatrix.beside, (workers or Workers(1)).map(_solve, tasks))


def _solve(
    design: Sequence[SparseMatrix],
    priors: Sequence[float],
    targets: FixedMatrix,
    penalty: float,
    steps: int,
    predict: SparseMatrix | None,
) -> FixedMatrix:
    # Each transpose takes on the scales of the next matrix, and the last one the priors.
    scales = [*(matrix.scales or [1.0] * len(matrix) for matrix in design), priors]
    backward = [
        SparseMatrix.diagonal(scales[0]),
        *map(SparseMatrix.transposed, design, scales[1:]),
    ]
    gram = [*backward, *reversed(design)]

    residual = direction = targets.at_bits(HALF)
    solution = FixedMatrix([0] * len(targets), residual.steps, HALF)
    # Dot products need rows unpacked, which is slow, so a sample of the columns stands for all.
    stride = max(targets.width // _SAMPLED, 1)
    stride = stride if any(_sample(residual, stride)) else 1

    def inner(x: FixedMatrix, y: FixedMatrix) -> float:
        return dot(_sample(x, stride), _sample(y, stride)) * x.step * y.step

    k_residual = k_direction = _through(gram, residual)
    error = first_error = inner(residual, k_residual)
    for step in range(1, steps + 1):
        image = k_direction.plus(penalty, direction)
        if error <= _SOLVED * first_error or (curvature := inner(k_direction, image)) <= 0:
            break
        solution = solution.plus(error / curvature, direction)
        if step < steps:
            residual = residual.plus(-error / curvature, image)
            k_residual = _through(gram, residual)
            error, last_error = inner(residual, k_residual), error
            direction = residual.plus(error / last_error, direction)
            k_direction = k_residual.plus(error / last_error, k_direction)

    return _through([*backward, predict] if predict else backward, solution)


def _through(matrices: Sequence[SparseMatrix], block: FixedMatrix) -> FixedMatrix:
    return reduce(lambda right, matrix: matrix @ right, matrices, block).at_bits(HALF)


def _sample(block: FixedMatrix, stride: int) -> "array[int]":
    """The entries of every `stride`-th column."""
    entries = array("i")
    for row in map(Lanes(block.width).unpack, block.rows):
        entries += row[::stride]
    return entries
