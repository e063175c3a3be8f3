"""Ridge regression with a large sparse design and many columns of targets.

The X that minimises |A X - Y|**2 + penalty |X|**2 is A'Z, where (K + penalty) Z = Y and K = A A'.
Conjugate gradients find Z, with one product by K for each step. Their inner product is u'K v, which
gives the steps of CGLS: each brings X nearer, even where there are far more rows than features.
"""

from array import array
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import Lanes
from skipgram.linalg.rows import dot
from skipgram.linalg.sparse import Block, ScaledCounts
from skipgram.workers import Workers

_WIDEST = 80  # columns in one task. The tasks depend on the width alone, and so does the result.
_SAMPLED = 15  # columns choose the length of each step; far fewer would fit their rounding errors
_SOLVED = 1e-7  # of the squared residual; what is left then is rounding


def ridge(
    design: Sequence[ScaledCounts],
    priors: Sequence[float],
    targets: FixedMatrix,
    *,
    penalty: float,
    steps: int = 10,
    predict: ScaledCounts | None = None,
    workers: Workers | None = None,
) -> FixedMatrix:
    """The X that minimises |A X - targets|**2 + penalty * sum(|X[j]|**2 / priors[j]).

    A is the product of the matrices in `design`. A feature's prior is the variance expected of its
    row of X. It must fall as the feature gets commoner, as penalty / (1 + count) does. That keeps
    A A' within some hundreds of times the penalty for any number of rows, so that a few `steps`
    and 15 bits are enough. With flat priors and many rows, the result is only rough.
    With `predict`, the result is `predict @ X`.

    >>> design = [ScaledCounts([[0], [0, 1]], [1, 1])]  # x = 1 and x + y = 3
    >>> solution = ridge(design, [1, 1], FixedMatrix.of([[1], [3]]), penalty=1e-6)
    >>> [round(row[0], 2) for row in solution]
    [1.0, 2.0]
    """
    count = -(-targets.width // _WIDEST)
    edges = [targets.width * part // count for part in range(count + 1)]
    tasks = [
        (design, priors, _columns(targets, first, end), penalty, steps, predict)
        for first, end in pairwise(edges)
    ]
    return reduce(_beside, (workers or Workers(1)).map(_solve, tasks))


def _solve(
    design: Sequence[ScaledCounts],
    priors: Sequence[float],
    targets: FixedMatrix,
    penalty: float,
    steps: int,
    predict: ScaledCounts | None,
) -> FixedMatrix:
    # Each transpose takes on the scales of the next matrix, and the last one the priors.
    scales = [*(matrix.scales for matrix in design), priors]
    backward = [
        ScaledCounts.diagonal(scales[0]),
        *map(ScaledCounts.transposed, design, scales[1:]),
    ]
    gram = [*backward, *reversed(design)]

    residual = direction = Block.of(targets.rows, 1.0, Lanes(targets.width))
    solution = Block([0] * len(targets), 0.0, residual.lanes)
    # Dot products need rows unpacked, which is slow, so a sample of the columns stands for all.
    stride = max(targets.width // _SAMPLED, 1)
    stride = stride if any(_sample(residual, stride)) else 1

    def inner(x: Block, y: Block) -> float:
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

    result = _through([*backward, predict] if predict else backward, solution)
    return FixedMatrix(result.rows, [result.step * step for step in targets.steps])


def _through(matrices: Sequence[ScaledCounts], block: Block) -> Block:
    return reduce(lambda right, matrix: matrix.times(right), matrices, block)


def _sample(block: Block, stride: int) -> "array[int]":
    """The entries of every `stride`-th column."""
    entries = array("i")
    for row in map(block.lanes.unpack, block.rows):
        entries += row[::stride]
    return entries


def _columns(matrix: FixedMatrix, first: int, end: int) -> FixedMatrix:
    every, kept = Lanes(matrix.width), Lanes(end - first)
    raised = ((row + every.signs) >> first * every.bits for row in matrix.rows)
    return FixedMatrix([(row & kept.mask) - kept.signs for row in raised], matrix.steps[first:end])


def _beside(left: FixedMatrix, right: FixedMatrix) -> FixedMatrix:
    shift = left.width * Lanes(left.width).bits
    rows = [x + (y << shift) for x, y in zip(left.rows, right.rows)]
    return FixedMatrix(rows, left.steps + right.steps)
