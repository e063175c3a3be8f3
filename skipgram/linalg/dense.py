"""Decompositions of small matrices: Cholesky QR, eigenvectors and the SVD."""

from math import copysign, hypot, sqrt
from sys import float_info

from skipgram.linalg.lanes import Lanes, step_for
from skipgram.linalg.quantised import dot_products
from skipgram.linalg.rows import Matrix, Rows, Vector, dot, identity, transpose, unit

_ROW_BITS, _TURN_BITS = (
    32,
    30,
)  # of an eigenvector's numbers and of a sine; together they fill a lane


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


def eigh(symmetric: Matrix) -> tuple[list[float], Rows]:
    """The eigenvalues, largest first, and the unit eigenvectors as rows.

    >>> values, vectors = eigh([[2, 1], [1, 2]])
    >>> [round(value, 9) for value in values], [round(abs(x), 4) for x in vectors[0]]
    ([3.0, 1.0], [0.7071, 0.7071])
    """
    scale = step_for(hypot(*(hypot(*row) for row in symmetric)), 1)
    diagonal, beside, axes = _tridiagonalise([[x / scale for x in row] for row in symmetric])
    basis, end = _Basis(axes), len(diagonal) - 1
    while end > 0:
        start = end
        while start > 0 and abs(beside[start - 1]) > float_info.epsilon:
            start -= 1
        if start == end:
            end -= 1
        else:
            _qr_step(diagonal, beside, basis, start, end)
    order = sorted(range(len(diagonal)), key=diagonal.__getitem__, reverse=True)
    return [diagonal[i] * scale for i in order], [basis[i] for i in order]


def svd(square: Matrix) -> tuple[Rows, list[float], Rows]:
    """Orthonormal rows u and v, and falling values s, with square = sum of s[i] u[i]' v[i].

    Singular values below about 1e-4 of the largest are only roughly right.
    """
    scale = step_for(hypot(*(hypot(*row) for row in square)), 1)
    scaled = [[x / scale for x in row] for row in square]
    columns = transpose(scaled)
    _, right = eigh(dot_products(columns, columns, precise=True))
    images = dot_products(right, scaled, precise=True)
    left: Rows = []
    for image in images:
        rest = _without(left, image)
        if hypot(*rest) < 1e-7:  # the rank is used up, so any new direction will do
            axes = identity(len(square))
            least_used = min(range(len(axes)), key=lambda i: hypot(*(row[i] for row in left)))
            rest = _without(left, axes[least_used])
        left.append(unit(rest))
    return left, [abs(dot(u, image)) * scale for u, image in zip(left, images)], right


def _without(directions: Matrix, vector: Vector) -> Vector:
    for direction in directions:
        share = dot(direction, vector)
        vector = [x - share * y for x, y in zip(vector, direction)]
    return vector


def _tridiagonalise(block: Rows) -> tuple[list[float], list[float], Rows]:
    """Householder's reduction: the diagonal, the entries beside it, and the basis as rows."""
    diagonal, beside, mirrors = [], [], []
    while len(block) > 1:
        (corner, *edge), block = block[0], [row[1:] for row in block[1:]]
        length = copysign(hypot(*edge), edge[0])
        negligible = abs(length) < float_info.epsilon
        mirror = [0.0] * len(edge) if negligible else unit([edge[0] + length, *edge[1:]])
        image = [2 * dot(row, mirror) for row in block]
        image = list(_without([mirror], image))
        block = [
            [x - m * i_k - i * m_k for x, m_k, i_k in zip(row, mirror, image)]
            for row, m, i in zip(block, mirror, image)
        ]
        diagonal.append(corner)
        beside.append(-length)
        mirrors.append(mirror)
    basis = [[1.0]]
    for mirror in reversed(mirrors):
        shares = [2 * dot(row, mirror) for row in basis]
        basis = [[1.0] + [0.0] * len(mirror)] + [
            [0.0] + [x - share * m for x, m in zip(row, mirror)]
            for row, share in zip(basis, shares)
        ]
    return [*diagonal, block[0][0]], beside, basis


class _Basis:
    """Orthonormal rows, packed, since turning them is most of the work. They keep 8 decimals."""

    def __init__(self, rows: Rows) -> None:
        self._lanes = Lanes(len(rows), 64)
        self._rows = [self._lanes.pack([round(x * 2**_ROW_BITS) for x in row]) for row in rows]
        self._unscale = self._lanes.divider(_TURN_BITS)

    def __getitem__(self, row: int) -> list[float]:
        return [x / 2**_ROW_BITS for x in self._lanes.unpack(self._rows[row])]

    def turn(self, row: int, cosine: float, sine: float) -> None:
        """Rotate this row and the next."""
        c, s = round(cosine * 2**_TURN_BITS), round(sine * 2**_TURN_BITS)
        p, q = self._rows[row : row + 2]
        self._rows[row : row + 2] = self._unscale(c * p + s * q), self._unscale(c * q - s * p)


def _qr_step(
    diagonal: list[float], beside: list[float], basis: _Basis, start: int, end: int
) -> None:
    """One implicit QR step with Wilkinson's shift, on rows `start` to `end`."""
    half_gap, last = (diagonal[end - 1] - diagonal[end]) / 2, beside[end - 1]
    shift = diagonal[end] - last * last / (half_gap + copysign(hypot(half_gap, last), half_gap))
    x, bulge = diagonal[start] - shift, beside[start]
    for k in range(start, end):
        length = hypot(x, bulge)
        c, s = (x / length, bulge / length) if length else (1.0, 0.0)
        if k > start:
            beside[k - 1] = length
        upper, lower, between = diagonal[k], diagonal[k + 1], beside[k]
        diagonal[k] = c * c * upper + 2 * c * s * between + s * s * lower
        diagonal[k + 1] = upper + lower - diagonal[k]
        x = beside[k] = c * s * (lower - upper) + (c * c - s * s) * between
        if k + 1 < end:
            bulge, beside[k + 1] = s * beside[k + 1], c * beside[k + 1]
        basis.turn(k, c, s)
