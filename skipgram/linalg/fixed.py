"""Tall matrices in fixed point, which stay packed from one product to the next.

A lane has room for 30 bits. Before a product the entries are cut back, by the size that they
really have, until the result must fit. So a long chain of products neither overflows nor fades.
"""

import struct
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, starmap
from math import hypot, isqrt, ldexp, sqrt
from operator import add, mul
from typing import TypeVar

from skipgram.linalg.lanes import UNIT_DIGITS, Lanes, step_for, to_steps
from skipgram.linalg.rows import CompactMatrix, Matrix, Rows, Vector

Fixed = TypeVar("Fixed", bound="FixedMatrix")

_FULL = 30  # no entry is above 2**_FULL in size, which leaves room in a lane to round it
_HALF = _FULL // 2  # two entries of so many bits can be multiplied
_BAND = 20  # columns whose dot products are worked out on rows cut to the same length

_UNIT = 10**UNIT_DIGITS  # steps in a length of 1, which is below 2**_UNIT_BITS
_UNIT_BITS = 14
_ROOM = 2 ** (_FULL - _UNIT_BITS)  # so many rows can be added up
_STRIP = 256  # rows at a time
_SHORTEST = 0.01  # a mixture that all but cancels is not scaled up, lest it overflow


class FixedMatrix:
    """A matrix in fixed point: entry (i, j) is lane j of rows[i] times steps[j].

    No lane is above 2**bits in size.

    >>> [[round(x, 2) for x in row] for row in FixedMatrix.of([[1, 2], [3, 4]]) @ [[1], [-2]]]
    [[-3.0], [-5.0]]
    """

    def __init__(self, rows: list[int], steps: list[float], bits: int = _FULL) -> None:
        self.rows = rows
        self.steps = steps
        self.bits = bits
        self.width = len(steps)

    @classmethod
    def of(cls, matrix: Matrix) -> "FixedMatrix":
        lanes, bits = Lanes(len(matrix[0])), 20
        step = max(step_for(length, 2**bits) for length in starmap(hypot, matrix))
        return cls([lanes.pack(to_steps(row, step)) for row in matrix], [step] * lanes.count, bits)

    @classmethod
    def random(cls, height: int, width: int, random_bits: Callable[[int], int]) -> "FixedMatrix":
        """Columns of length 1, with random signs."""
        lanes = Lanes(width)
        noise = (random_bits(width * lanes.bits) & lanes.ones for _ in range(height))
        return cls([2 * row - lanes.ones for row in noise], [height**-0.5] * width, 0)

    @cached_property
    def wrapped_rows(self) -> list[int]:
        """With a further lane of 1 on top, as positive integers add faster."""
        wrap = Lanes(self.width).mask + 1
        return [row + wrap for row in self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self: Fixed, rows: slice) -> Fixed:
        return type(self)(self.rows[rows], self.steps, self.bits)

    def __iter__(self) -> Iterator[list[float]]:
        return (list(map(mul, row, self.steps)) for row in self._unpacked())

    def dealt(self: Fixed, count: int) -> list[Fixed]:
        """The rows dealt out in turn, like cards, to `count` parts."""
        return [self[start::count] for start in range(count)]

    @classmethod
    def gathered(cls: type[Fixed], parts: Sequence[Fixed]) -> Fixed:
        """The matrix that was dealt into these parts."""
        rows = [0] * sum(map(len, parts))
        for start, part in enumerate(parts):
            if part.steps != parts[0].steps:
                raise ValueError("the parts of a matrix have different scales")
            rows[start :: len(parts)] = part.rows
        return cls(rows, parts[0].steps, max(part.bits for part in parts))

    def with_room_for(self, growth: int, *, each_column: bool = False) -> "FixedMatrix":
        """Nearly the same matrix, whose entries will still fit when `growth` times as large.

        The columns all give up as many low bits as the fullest, or each only as many as it must.
        """
        bits = _FULL - max(growth - 1, 0).bit_length()
        if bits < 4:
            raise OverflowError("the weights of a product are too large for fixed point")
        if self.bits <= bits:
            return self
        lanes = Lanes(self.width)
        shifts = [max(used - bits, 0) for used in lanes.bits_used(self.rows)]
        shifts = shifts if each_column else [max(shifts)] * self.width
        steps = list(map(ldexp, self.steps, shifts))
        return FixedMatrix(lanes.shifted(self.rows, shifts), steps, bits)

    def for_dense_product(self) -> "FixedMatrix":
        """Nearly the same matrix, in which no row is longer than 2**_HALF."""
        return self.with_room_for((isqrt(self.width - 1) + 1) << _HALF, each_column=True)

    def __matmul__(self, right: Matrix) -> "FixedMatrix":
        return self.times(right)

    def times(self, right: Matrix, *, one_step: bool = False) -> "FixedMatrix":
        """The product. Each column gets the finest step that it can, or all get the coarsest."""
        if len(right) != self.width:
            raise ValueError(f"a matrix of {len(right)} rows where {self.width} were expected")
        left = self.for_dense_product()
        columns = [list(map(mul, left.steps, column)) for column in zip(*right)]
        length = 2**_HALF - sqrt(self.width)  # rounding may lengthen a column
        steps = [step_for(hypot(*column), length) for column in columns]
        if one_step:
            steps = [max(steps)] * len(steps)
        packed = list(map(Lanes(len(columns)).pack, zip(*map(to_steps, columns, steps))))
        return FixedMatrix([sum(map(mul, row, packed)) for row in left._unpacked()], steps)

    def gram(self) -> Rows:
        """The dot product of each column with each."""
        matrix, width = self.for_dense_product(), self.width
        lower = [[0] * (j + 1) for j in range(width)]  # the rest follows by symmetry
        height = 1 << (_FULL - 2 * matrix.bits)  # so many products can be summed in a lane
        for top in range(0, len(self), height):
            strip = matrix[top : top + height]
            columns = list(zip(*strip._unpacked()))
            for first in range(0, width, _BAND):
                lanes = Lanes(min(first + _BAND, width))
                rows = [row & lanes.mask for row in strip.rows]
                for j in range(first, lanes.count):
                    sums = lanes.unpack(lanes.signed(sum(map(mul, columns[j], rows))))
                    lower[j] = list(map(add, lower[j], sums))
        steps = list(enumerate(matrix.steps))
        return [[lower[max(i, j)][min(i, j)] * (a * b) for j, b in steps] for i, a in steps]

    def _unpacked(self) -> Iterator["array[int]"]:
        return map(Lanes(self.width).unpack, self.rows)


class Directions(FixedMatrix):
    """Rows of length 1, to UNIT_DIGITS decimals, or of zeros, to be centred, compared and mixed.

    >>> x, y = (Directions.of_rows(FixedMatrix.of([row])) for row in ([3, 0], [0, 0.5]))
    >>> list(x.mixed(y, [1.5], trust=lambda cosine: 0.5).compact())
    [array('d', [0.8, 0.6])]
    """

    def __init__(self, rows: list[int], steps: list[float], bits: int = _UNIT_BITS) -> None:
        super().__init__(rows, steps, bits)
        self._lanes = Lanes(self.width)

    @classmethod
    def of_rows(cls, matrix: FixedMatrix) -> "Directions":
        """The directions of the rows of a matrix whose columns all have one step."""
        if len(set(matrix.steps)) > 1:
            raise ValueError("the columns of a matrix have different scales")
        return cls(_levelled(matrix).rows, [1 / _UNIT] * matrix.width)

    @classmethod
    def of_product(cls, left: FixedMatrix, right: Matrix) -> "Directions":
        """The directions of the rows of left x right."""
        return cls.of_rows(_levelled(left).times(right, one_step=True))

    def taken(self, rows: Iterable[int]) -> "Directions":
        return Directions([self.rows[row] for row in rows], self.steps)

    def mean(self, shares: Sequence[float]) -> list[float]:
        """The rows, each times its share. The shares add up to 1 at most."""
        # A strip at a time, so that small shares lose little to rounding.
        sums = [0.0] * self.width
        for top in range(0, len(self), _STRIP):
            strip = shares[top : top + _STRIP]
            step = step_for(sum(strip), _ROOM - _STRIP)
            packed = sum(map(mul, to_steps(strip, step), self.rows[top : top + _STRIP]))
            sums = [x + y * step / _UNIT for x, y in zip(sums, self._lanes.unpack(packed))]
        return sums

    def seen_from(self, origin: Vector) -> "Directions":
        """Rows of zeros stay as they are."""
        packed = self._lanes.pack(to_steps(origin, 1 / _UNIT))
        return Directions.of_rows(FixedMatrix([x and x - packed for x in self.rows], self.steps))

    def mixed(
        self, others: "Directions", weights: Iterable[float], trust: Callable[[float], float]
    ) -> "Directions":
        """The direction of x + weight * trust(cosine of x and y) * y, for each pair of rows."""
        divide = self._lanes.divider(_HALF)

        def mixture(x: int, y: int, weight: float) -> int:
            if x == y or not (y and weight):
                return x
            if not x:
                return y
            cosine = (hypot(*self._lanes.unpack(x + y)) / _UNIT) ** 2 / 2 - 1  # |x + y|**2 / 2 - 1
            weight *= trust(cosine)
            length = sqrt(max(1 + 2 * weight * cosine + weight**2, _SHORTEST**2))
            return divide(round(2**_HALF / length) * x + round(2**_HALF * weight / length) * y)

        return Directions(list(map(mixture, self.rows, others.rows, weights)), self.steps)

    def compact(self) -> CompactMatrix:
        """In floats. There are few different ones, so their bytes are looked up."""
        floats, values = _unit_floats(), array("d")
        for top in range(0, len(self), _STRIP):
            steps = array("i", b"".join(self[top : top + _STRIP]._unpacked()))
            values.frombytes(b"".join([floats[step] for step in steps]))
        return CompactMatrix(values, self.width)


@cache
def _unit_floats() -> list[bytes]:
    """Each number of steps as a float. Negative ones are found from the end, as Python does."""
    every = chain(range(2**_UNIT_BITS), range(-(2**_UNIT_BITS), 0))
    return [struct.pack("d", steps / _UNIT) for steps in every]


def _levelled(matrix: FixedMatrix) -> FixedMatrix:
    """The matrix with each row scaled until it is _UNIT steps long."""
    lanes, half = Lanes(matrix.width), _HALF
    dividers = [lanes.divider(shift) for shift in range(_FULL)]
    lengths = [hypot(*entries) for entries in matrix._unpacked()]
    rows = []
    for row, length in zip(matrix.rows, lengths):
        excess = max(int(length).bit_length() - half, 0)  # bits that would leave no room to scale
        factor = round(_UNIT * 2 ** (half + excess) / (length or 1))
        rows.append(dividers[half](factor * (dividers[excess](row) if excess else row)))
    return FixedMatrix(rows, matrix.steps, _UNIT_BITS)
