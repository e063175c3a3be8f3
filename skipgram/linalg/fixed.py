"""Tall matrices that stay packed from one product to the next."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import starmap
from math import hypot, isqrt, ldexp
from operator import add, mul

from skipgram.linalg.lanes import Lanes, quantise, step_for, to_steps
from skipgram.linalg.rows import Matrix, Rows

_FULL = 30  # no entry is above 2**_FULL in size, which leaves room in a lane to round it
_BAND = 20  # columns whose dot products are worked out on rows cut to the same length


class FixedMatrix:
    """A matrix in fixed point: entry (i, j) is lane j of rows[i] times steps[j].

    No lane is above 2**bits in size. Before a product, each column gives up as many of its low
    bits as it must for the result to fit.

    >>> [[round(x, 2) for x in row] for row in FixedMatrix.of([[1, 2], [3, 4]]) @ [[1], [-2]]]
    [[-3.0], [-5.0]]
    """

    def __init__(self, rows: list[int], steps: list[float], bits: int = _FULL) -> None:
        self.rows = rows
        self.steps = steps
        self.bits = bits
        self.width = len(steps)

    @classmethod
    def of(cls, matrix: Matrix, longest: float = 0) -> "FixedMatrix":
        """Parts of a matrix can be gathered later if all are given a bound on its `longest` row."""
        lanes, bits = Lanes(len(matrix[0])), 20
        step = max(step_for(length, 2**bits) for length in [longest, *starmap(hypot, matrix)])
        return cls([lanes.pack(to_steps(row, step)) for row in matrix], [step] * lanes.count, bits)

    @classmethod
    def random(cls, height: int, width: int, random_bits: Callable[[int], int]) -> "FixedMatrix":
        """Columns of length 1, with random signs."""
        lanes = Lanes(width)
        noise = (random_bits(width * lanes.bits) & lanes.ones for _ in range(height))
        return cls([2 * row - lanes.ones for row in noise], [height**-0.5] * width, 0)

    @cached_property
    def masked_rows(self) -> list[int]:
        mask = Lanes(self.width).mask
        return [row & mask for row in self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice) -> "FixedMatrix":
        return FixedMatrix(self.rows[rows], self.steps, self.bits)

    def __iter__(self) -> Iterator[list[float]]:
        return (list(map(mul, row, self.steps)) for row in self._unpacked())

    def dealt(self, count: int) -> list["FixedMatrix"]:
        """The rows dealt out in turn, like cards, to `count` parts."""
        return [self[start::count] for start in range(count)]

    @classmethod
    def gathered(cls, parts: Sequence["FixedMatrix"]) -> "FixedMatrix":
        """The matrix that was dealt into these parts."""
        rows = [0] * sum(map(len, parts))
        for start, part in enumerate(parts):
            if part.steps != parts[0].steps:
                raise ValueError("the parts of a matrix have different scales")
            rows[start :: len(parts)] = part.rows
        return cls(rows, parts[0].steps, max(part.bits for part in parts))

    def magnitudes(self) -> list[int]:
        """For each column, how large its entries are, as a power of two steps."""
        return Lanes(self.width).bits_used(self.rows)

    def with_room_for(self, growth: int, magnitudes: Sequence[list[int]] = ()) -> "FixedMatrix":
        """Nearly the same matrix, whose entries will still fit when `growth` times as large.

        The parts of one matrix keep a common scale if each is given the magnitudes of all.
        """
        bits = _FULL - max(growth - 1, 0).bit_length()
        if bits < 4:
            raise OverflowError("the weights of a product are too large for fixed point")
        if self.bits <= bits:
            return self
        shifts = [max(max(used) - bits, 0) for used in zip(*(magnitudes or [self.magnitudes()]))]
        steps = list(map(ldexp, self.steps, shifts))
        return FixedMatrix(Lanes(self.width).shifted(self.rows, shifts), steps, bits)

    def for_dense_product(self, magnitudes: Sequence[list[int]] = ()) -> "FixedMatrix":
        """Nearly the same matrix, in which no row is longer than 2**(_FULL / 2)."""
        return self.with_room_for((isqrt(self.width - 1) + 1) << _FULL // 2, magnitudes)

    def __matmul__(self, right: Matrix) -> "FixedMatrix":
        if len(right) != self.width:
            raise ValueError(f"a matrix of {len(right)} rows where {self.width} were expected")
        left = self.for_dense_product()
        columns, steps = zip(
            *(quantise(list(map(mul, left.steps, line)), 1 << _FULL // 2) for line in zip(*right))
        )
        packed = list(map(Lanes(len(columns)).pack, zip(*columns)))
        return FixedMatrix([sum(map(mul, row, packed)) for row in left._unpacked()], list(steps))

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
