"""Making columns orthonormal, given only their dot products (Cholesky QR)."""

from math import sqrt

from skipgram.linalg.rows import Matrix, Rows, dot


def orthonormaliser(gram: Matrix) -> tuple[Rows, list[float]]:
    """A matrix T that makes the columns of Y T orthonormal, given the Gram matrix Y'Y.

    Also how long each column of Y is apart from those after it. One that adds next to nothing
    has length 0, and becomes zeros. Going from the last column to the first leaves T's zeros at
    the ends of its rows, where they cost nothing once packed.

    >>> orthonormaliser([[2, 2], [2, 4]])
    ([[1.0, 0.0], [-0.5, 0.5]], [1.0, 2.0])
    """
    size = len(gram)
    columns: Rows = []  # of T, last first
    lengths: list[float] = []
    for j in reversed(range(size)):
        shares = [dot(column, gram[j]) for column in columns]
        left = gram[j][j] - dot(shares, shares)
        lengths.append(sqrt(left) if left > 1e-9 * gram[j][j] else 0.0)
        column = [-dot(row, shares) for row in zip(*columns)] or [0.0] * size
        column[j] = 1.0
        columns.append([value / lengths[-1] if lengths[-1] else 0.0 for value in column])
    return [list(row) for row in zip(*reversed(columns))], lengths[::-1]
