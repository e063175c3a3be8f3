"""Dense matrix products on packed integers.

Both sides are scaled to integer vectors no longer than the root of what a lane holds, so by the
Cauchy-Schwarz inequality no dot product can overflow. The error in x . y is typically 1e-5 of
|x| |y|, or 1e-9 with `precise`, which takes twice as long.
"""

from array import array
from collections.abc import Iterable
from math import copysign, hypot, isqrt, sqrt
from operator import mul
from sys import float_info

from skipgram.linalg.lanes import Lanes, quantise, step_for
from skipgram.linalg.rows import Matrix, Rows, Vector, dot, identity, transpose, unit

_ONE_DIGIT = 2**30 - 1  # the largest multiplier that Python handles in a single pass


class DotProducts:
    """Vectors made ready to be multiplied with many others.

    >>> [round(x, 3) for x in DotProducts([[1, 0], [1, 1], [0, -2]]).with_vector([3, 4])]
    [3.0, 7.0, -8.0]
    """

    def __init__(self, vectors: Iterable[Vector], *, precise: bool = False) -> None:
        bits = 64 if precise else 32
        self._length = min(isqrt(2 ** (bits - 1) - 1), _ONE_DIGIT)
        self._steps: list[float] = []
        table = array("i")
        width = None
        for vector in vectors:
            width = len(vector) if width is None else width
            _check_width(vector, width)
            integers, step = quantise(vector, self._length)
            table += integers
            self._steps.append(step)
        self._lanes = Lanes(len(self._steps), bits)
        self._columns = [self._lanes.pack(table[k::width]) for k in range(width or 0)]

    def with_vector(self, vector: Vector) -> list[float]:
        """The dot product of `vector` with each of the prepared vectors."""
        if not self._steps:
            return []
        _check_width(vector, len(self._columns))
        integers, step = quantise(vector, self._length)
        sums = self._lanes.unpack(sum(map(mul, integers, self._columns)))
        return [total * (step * other) for total, other in zip(sums, self._steps)]

    def with_rows(self, rows: Iterable[Vector]) -> Rows:
        return list(map(self.with_vector, rows))


def dot_products(left: Matrix, right: Matrix, *, precise: bool = False) -> Rows:
    """Each row of `left` with each row of `right`: left times the transpose of right."""
    if 0 < len(right) < min(len(left), 32):  # few lanes would not repay the cost of each operation
        return transpose(DotProducts(left, precise=precise).with_rows(right))
    return DotProducts(right, precise=precise).with_rows(left)


def matmul(left: Matrix, right: Matrix, *, precise: bool = False) -> Rows:
    """The matrix product."""
    for row in right:
        _check_width(row, len(right[0]))
    return dot_products(left, list(zip(*right)), precise=precise)


def _check_width(vector: Vector, width: int) -> None:
    if len(vector) != width:
        raise ValueError(f"a vector of {len(vector)} numbers where {width} were expected")


# JOINED
# Making columns orthonormal, given only their dot products (Cholesky QR).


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


# JOINED
# Eigenvectors and singular vectors of small matrices, in plain floats.


def eigh(symmetric: Matrix) -> tuple[list[float], Rows]:
    """The eigenvalues, largest first, and the unit eigenvectors as rows.

    >>> values, vectors = eigh([[2, 1], [1, 2]])
    >>> [round(value, 9) for value in values], [round(abs(x), 4) for x in vectors[0]]
    ([3.0, 1.0], [0.7071, 0.7071])
    """
    scale = step_for(hypot(*(hypot(*row) for row in symmetric)), 1)
    diagonal, beside, vectors = _tridiagonalise([[x / scale for x in row] for row in symmetric])
    end = len(diagonal) - 1
    while end > 0:
        start = end
        while start > 0 and abs(beside[start - 1]) > float_info.epsilon:
            start -= 1
        if start == end:
            end -= 1
        else:
            _qr_step(diagonal, beside, vectors, start, end)
    order = sorted(range(len(diagonal)), key=diagonal.__getitem__, reverse=True)
    return [diagonal[i] * scale for i in order], [vectors[i] for i in order]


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


def _qr_step(diagonal: list[float], beside: list[float], basis: Rows, start: int, end: int) -> None:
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
        first, second = basis[k], basis[k + 1]
        basis[k] = [c * p + s * q for p, q in zip(first, second)]
        basis[k + 1] = [c * q - s * p for p, q in zip(first, second)]
