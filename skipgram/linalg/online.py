"""Matrices that learn a step at a time: packed rows that are read and nudged, and Adam."""

from array import array
from collections.abc import Iterable, Sequence
from math import dist, floor, frexp, hypot, log2, sqrt
from struct import Struct
from sys import byteorder
from typing import NamedTuple

from skipgram.linalg.lanes import Lanes, to_steps
from skipgram.linalg.rows import Rows, Vector

MOST_SUMMED = 64  # rows that can be read as one

_BITS = 24  # an entry is less than 2**_BITS steps from zero, so MOST_SUMMED of them fit a lane
_COARSER = 8  # bits that a reading drops, to leave room for multiplying
_LONGEST_NUDGE = 2.0  # a longer one is shortened to this, which also keeps it within a lane
_FINE_STEP = _LONGEST_NUDGE / 2**29  # of a nudge, while it is summed

# The bits of this float32, plus a small integer, are the bits of their sum as a float32. So a
# packed row unpacks straight into floats, and `math.dist` does not mind the offset.
_OFFSET = 1.5 * 2**23
_OFFSET_BITS = int.from_bytes(array("f", [_OFFSET]), byteorder)


class Reading(NamedTuple):
    """A vector as it was when read, in whole numbers of `step`."""

    packed: int
    point: tuple[float, ...]
    square: float  # of its length
    step: float
    length: float

    def dots(self, others: Iterable["Reading"]) -> list[float]:
        """From x . y = (|x|^2 + |y|^2 - |x - y|^2) / 2, as `dist` is a fast loop in C."""
        _, point, square, step, _ = self
        return [
            (square + its_square - dist(point, its_point) ** 2) * its_step * step * 0.5
            for _, its_point, its_square, its_step, _ in others
        ]


class OnlineMatrix:
    """Rows whose entries must stay below `limit` in size; an OverflowError says when one does not.

    >>> matrix = OnlineMatrix([[1, 0], [0, 2]], limit=16)
    >>> matrix.nudge([0], [0.25], [matrix.read([1])])
    >>> matrix.mean([0]), round(matrix.read([0]).dots([matrix.read([1])])[0], 3)
    ([1.0, 0.5], 1.0)
    """

    def __init__(self, rows: Iterable[Vector], limit: float) -> None:
        self._step = 2.0 ** (frexp(max(limit, 1) * 0.999)[1] - _BITS)
        self._rows: list[int] = []  # each lane is raised by 2**_BITS, so none is negative
        for row in rows:
            if not self._rows:
                self._lay_out(len(row))
            self._rows.append(self._raised)
            self.add([-1], row)

    def _lay_out(self, width: int) -> None:
        self._lanes = lanes = Lanes(width)
        self._raised = lanes.ones << _BITS
        self._beyond = lanes.mask - lanes.ones * (2 ** (_BITS + 1) - 1)
        self._offset = lanes.ones * _OFFSET_BITS
        self._origin = (_OFFSET,) * width
        self._floats = Struct(f"={width}f")
        self._dividers = [
            lanes.divider(shift) for shift in range(_COARSER + MOST_SUMMED.bit_length())
        ]
        self._coarsen = lanes.divider(round(log2(self._step / _FINE_STEP)))

    def mean(self, rows: Sequence[int]) -> list[float]:
        scale = self._step / len(rows)
        return [total * scale for total in self._lanes.unpack(self._sum(rows))]

    def read(self, rows: Sequence[int]) -> Reading:
        """The mean of some rows, to about 1 part in 65,000 of the limit."""
        shift = _COARSER + (len(rows) - 1).bit_length()
        packed = self._dividers[shift](self._sum(rows))
        point = self._floats.unpack((packed + self._offset).to_bytes(self._floats.size, byteorder))
        length, step = dist(point, self._origin), self._step * 2**shift / len(rows)
        return Reading(packed, point, length * length, step, length * step)

    def nudge(self, rows: Iterable[int], weights: Vector, readings: Sequence[Reading]) -> None:
        """Add the weighted sum of the readings to each of the rows."""
        reach = sum([abs(weight) * reading.length for weight, reading in zip(weights, readings)])
        scale = 1 / _FINE_STEP / (reach / _LONGEST_NUDGE if reach > _LONGEST_NUDGE else 1)
        # Rounding at most doubles a factor, so no lane of the sum passes 2**30.
        terms = [
            floor(weight * step * scale + 0.5) * packed
            for weight, (packed, _, _, step, _) in zip(weights, readings)
        ]
        self._add(rows, self._coarsen(sum(terms)))

    def add(self, rows: Iterable[int], vector: Vector) -> None:
        if not hypot(*vector) < self._step * 2**30:
            raise OverflowError("a change is beyond the matrix's limit")
        self._add(rows, self._lanes.pack(to_steps(vector, self._step)))

    def _add(self, rows: Iterable[int], change: int) -> None:
        for row in rows:
            changed = self._rows[row] + change
            if changed & self._beyond:
                raise OverflowError("an entry has passed the matrix's limit")
            self._rows[row] = changed

    def _sum(self, rows: Sequence[int]) -> int:
        if len(rows) == 1:
            return self._rows[rows[0]] - self._raised
        if len(rows) > MOST_SUMMED:
            raise OverflowError(f"more than {MOST_SUMMED} rows cannot be read as one")
        return sum([self._rows[row] for row in rows]) - len(rows) * self._raised


class Adam:
    """Kingma and Ba (2015). It moves `parameters` in place. Rows with no gradient cost nothing."""

    def __init__(self, parameters: Rows, *, decays: tuple[float, float] = (0.9, 0.999)) -> None:
        self.parameters = parameters
        self.decays = decays
        self.steps = 0
        self.means = [[0.0] * len(row) for row in parameters]
        self.squares = [[0.0] * len(row) for row in parameters]

    def step(self, gradients: Iterable[tuple[int, Vector]], rate: float) -> None:
        """Take one step, given (row number, gradient) pairs."""
        self.steps += 1
        first, second = self.decays
        # The sums are kept without their factors (1 - decay), which go into the rate instead.
        rate *= (
            (1 - first) / (1 - first**self.steps) * sqrt((1 - second**self.steps) / (1 - second))
        )
        for i, gradient in gradients:
            means = self.means[i] = [first * m + g for m, g in zip(self.means[i], gradient)]
            squares = self.squares[i] = [
                second * s + g * g for s, g in zip(self.squares[i], gradient)
            ]
            self.parameters[i] = [
                x - rate * m / (sqrt(s) + 1e-8)
                for x, m, s in zip(self.parameters[i], means, squares)
            ]


def clipping_factor(gradients: Iterable[Vector], limit: float) -> float:
    """What to multiply the gradients by, so that their joint norm is at most `limit`."""
    return limit / max(limit, hypot(*(hypot(*gradient) for gradient in gradients)))
