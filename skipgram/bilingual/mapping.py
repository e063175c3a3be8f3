"""Linear maps that bring paired vectors together (VecMap: Artetxe et al., 2018).

`xs` and `ys` hold a row for each pair. A map is kept as its axes: a vector's image is its dot
product with each of them.
"""

from math import sqrt

from skipgram.linalg import Matrix, Rows, dot_products, eigh, matmul, mean, svd, transpose, unit

_RIDGE = 0.1  # of the mean variance is added to each, so that few pairs still whiten safely


def normalised(vectors: Matrix, dim: int) -> Rows:
    """Unit length, centred, and unit length again; then padded with zeros to `dim` numbers."""
    rows = list(map(unit, vectors))
    middle, padding = mean(rows), [0.0] * (dim - len(rows[0]))
    return [unit([x - shift for x, shift in zip(row, middle)]) + padding for row in rows]


def procrustes(xs: Matrix, ys: Matrix) -> Rows:
    """The rotation that takes `xs` nearest to `ys`.

    >>> [[round(x) for x in axis] for axis in procrustes([[1, 0], [0, 2]], [[0, 1], [-2, 0]])]
    [[0, -1], [1, 0]]
    """
    left, _, right = svd(_moments(xs, ys))
    return matmul(transpose(right), left)


def reweighted(xs: Matrix, ys: Matrix) -> tuple[Rows, Rows]:
    """A map for each side: whiten, rotate, favour the axes that agree, and undo the whitening."""
    (x_whiten, x_restore), (y_whiten, y_restore) = _whitening(xs), _whitening(ys)
    left, agreements, right = svd(_product(x_whiten, _moments(xs, ys), y_whiten))

    def side(axes: Rows, whiten: Rows, restore: Rows) -> Rows:
        weighted = [[sqrt(share) * x for x in axis] for share, axis in zip(agreements, axes)]
        return _product(axes, restore, transpose(axes), weighted, whiten)

    return side(left, x_whiten, x_restore), side(right, y_whiten, y_restore)


def _moments(xs: Matrix, ys: Matrix) -> Rows:
    return dot_products(list(zip(*xs)), list(zip(*ys)))


def _whitening(rows: Matrix) -> tuple[Rows, Rows]:
    """The symmetric matrix that gives `rows` the same variance all round, and its inverse."""
    variances, axes = eigh(_moments(rows, rows))
    ridge = _RIDGE * sum(variances) / len(variances) or 1.0

    def power(exponent: float) -> Rows:
        scaled = [[(v + ridge) ** exponent * x for x in axis] for v, axis in zip(variances, axes)]
        return _product(transpose(axes), scaled)

    return power(-0.5), power(0.5)


def _product(first: Rows, *others: Rows) -> Rows:
    for other in others:
        first = matmul(first, other, precise=True)
    return first
