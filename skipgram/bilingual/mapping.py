"""Linear maps that bring paired vectors together (VecMap: Artetxe et al., 2018).

`xs` and `ys` hold a row for each pair. A map is kept as its axes: a vector's image is its dot
product with each of them.
"""

from collections.abc import Sequence
from math import sqrt

from skipgram.linalg import (
    Matrix,
    Rows,
    dot_products,
    eigh,
    matmul,
    svd,
    transpose,
)

Pairs = Sequence[tuple[int, int]]  # a row of the source and a row of the target

_RIDGE = 0.3  # of the mean variance is added to each, so that few pairs still whiten safely


def paired(xs: Matrix, ys: Matrix, pairs: Pairs) -> tuple[Matrix, Matrix]:
    return [xs[i] for i, _ in pairs], [ys[j] for _, j in pairs]


def principal_axes(rows: Matrix) -> tuple[list[float], Rows]:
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
    variances, axes = principal_axes(rows)
    ridge = _RIDGE * sum(variances) / len(variances) or 1.0

    def power(exponent: float) -> Rows:
        scaled = [[(v + ridge) ** exponent * x for x in axis] for v, axis in zip(variances, axes)]
        return _product(transpose(axes), scaled)

    return power(-0.5), power(0.5)


def _product(first: Rows, *others: Rows) -> Rows:
    for other in others:
        first = matmul(first, other, precise=True)
    return first
