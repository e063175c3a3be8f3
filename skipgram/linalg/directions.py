"""Rows of length 1 that stay packed while they are centred, compared and mixed."""

from array import array
from collections.abc import Iterable
from math import hypot

from skipgram.linalg.fixed import _FULL, FixedMatrix
from skipgram.linalg.lanes import UNIT_DIGITS, Lanes
from skipgram.linalg.rows import CompactMatrix, Matrix, total

_UNIT = 10**UNIT_DIGITS  # steps in a length of 1, which is below 2**_BITS
_BITS = 14
_ROOM = 2 ** (_FULL - _BITS)  # so many rows can be added up
_WEIGHT_UNIT = 2**12  # steps in a weight of 1
_HEAVIEST = _ROOM // _WEIGHT_UNIT - 1  # a greater weight counts as this


class Directions(FixedMatrix):
    """Each row has length 1, to UNIT_DIGITS decimals, or is all zeros.

    >>> x, y = (Directions.of_rows(FixedMatrix.of([row])) for row in ([3, 0], [0, 0.5]))
    >>> list(x.plus([0.75], y).compact())
    [array('d', [0.8, 0.6])]
    """

    def __init__(self, rows: list[int], steps: list[float], bits: int = _BITS) -> None:
        super().__init__(rows, steps, bits)
        self._lanes = Lanes(self.width)
        self.lengths: list[float] = []  # that the rows had before `of_rows`

    @classmethod
    def of_rows(cls, matrix: FixedMatrix) -> "Directions":
        """The directions of the rows of a matrix whose steps differ only by powers of two."""
        matrix = matrix.with_one_step()
        level, lengths = levelled(matrix)
        directions = cls(level.rows, [1 / _UNIT] * matrix.width)
        directions.lengths = [length * matrix.steps[0] for length in lengths]
        return directions

    @classmethod
    def of_product(cls, left: FixedMatrix, right: Matrix) -> "Directions":
        """The directions of the rows of left x right."""
        return cls.of_rows(levelled(left)[0].times(right, one_step=True))

    def taken(self, rows: Iterable[int]) -> "Directions":
        return Directions([self.rows[row] for row in rows], self.steps)

    def mean(self) -> list[int]:
        """In steps."""
        strips = (self.rows[top : top + _ROOM] for top in range(0, len(self), _ROOM))
        return [round(x / len(self)) for x in total(map(self._lanes.unpack, map(sum, strips)))]

    def centred(self) -> "Directions":
        """As seen from their mean. Rows of zeros stay as they are."""
        mean = self._lanes.pack(self.mean())
        return self._normalised([row and row - mean for row in self.rows])

    def plus(self, weights: Iterable[float], others: "Directions") -> "Directions":
        """The direction of each row plus its weight times the row of `others`."""
        shares = (round(_WEIGHT_UNIT * min(weight, _HEAVIEST)) for weight in weights)
        sums = {
            row: _WEIGHT_UNIT * x + share * y
            for row, (x, share, y) in enumerate(zip(self.rows, shares, others.rows))
            if share and y and x != y
        }
        changed = dict(zip(sums, self._normalised(list(sums.values())).rows))
        return Directions([changed.get(row, x) for row, x in enumerate(self.rows)], self.steps)

    def cosines(self, others: "Directions") -> list[float]:
        """Of each row with the row of `others`, since |x + y|**2 = 2 + 2 cos."""

        def cosine(x: int, y: int) -> float:
            if not (x and y):
                return 0.0
            return 1.0 if x == y else (hypot(*self._lanes.unpack(x + y)) / _UNIT) ** 2 / 2 - 1

        return list(map(cosine, self.rows, others.rows))

    def compact(self) -> CompactMatrix:
        values, unit = array("d"), float(_UNIT)
        for row in self._unpacked():
            values.fromlist([steps / unit for steps in row])
        return CompactMatrix(values, self.width)

    def _normalised(self, rows: list[int]) -> "Directions":
        return Directions.of_rows(FixedMatrix(rows, self.steps))


def levelled(matrix: FixedMatrix) -> tuple[FixedMatrix, list[float]]:
    """The matrix with each row scaled until it is _UNIT steps long, and how long each was."""
    lanes, half = Lanes(matrix.width), _FULL // 2
    dividers = [lanes.divider(shift) for shift in range(_FULL)]
    lengths = [hypot(*entries) for entries in matrix._unpacked()]
    rows = []
    for row, length in zip(matrix.rows, lengths):
        excess = max(int(length).bit_length() - half, 0)  # bits that would leave no room to scale
        factor = round(_UNIT * 2 ** (half + excess) / (length or 1))
        rows.append(dividers[half](factor * (dividers[excess](row) if excess else row)))
    return FixedMatrix(rows, matrix.steps, _BITS), lengths
