"""Making columns orthonormal, given only their dot products (Cholesky QR)."""

from math import sqrt

from skipgram.linalg.rows import Matrix, Rows, dot, transpose


def orthonormaliser(gram: Matrix) -> tuple[Rows, list[float]]:
    """A matrix T that makes the columns of Y T orthonormal, given the Gram matrix Y'Y.

    Also how long each column of Y is apart from those before it. One that adds next to nothing
    has length 0, and becomes zeros.

    >>> orthonormaliser([[4, 2], [2, 2]])
    ([[0.5, -0.5], [0.0, 1.0]], [2.0, 1.0])
    """
    size = len(gram)
    columns: Rows = []  # of T, each as far as the diagonal
    rows: Rows = []  # of T, each from the diagonal on
    lengths = []
    for j, products in enumerate(gram):
        shares = [dot(column, products) for column in columns]
        left = products[j] - dot(shares, shares)
        length = sqrt(left) if left > 1e-9 * products[j] else 0.0
        scale = 1 / length if length else 0.0
        columns.append([-scale * dot(row, shares[i:]) for i, row in enumerate(rows)] + [scale])
        rows.append([])
        for row, value in zip(rows, columns[j]):
            row.append(value)
        lengths.append(length)
    return transpose(column + [0.0] * (size - len(column)) for column in columns), lengths
