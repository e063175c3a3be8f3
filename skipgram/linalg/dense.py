"""Dense matrix products on packed integers.

Both sides are scaled to integer vectors no longer than the root of what a lane holds, so by the
Cauchy-Schwarz inequality no dot product can overflow. The error in x . y is typically 1e-5 of
|x| |y|, or 1e-9 with `precise`, which takes twice as long.
"""

from array import array
from collections.abc import Iterable
from math import isqrt
from operator import mul

from skipgram.linalg.lanes import Lanes, quantise
from skipgram.linalg.rows import Matrix, Rows, Vector, transpose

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
