"""The cosine of a vector with each of very many rows, to within about 0.003."""

import sys
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from math import hypot, sqrt
from operator import mul

from skipgram.linalg.lanes import Lanes, step_for, to_steps
from skipgram.linalg.rows import Vector
from skipgram.linalg.search import weighted_sum

_ROW_LENGTH = 127  # in steps, so that each number of a row fits in a byte
_FEW = 50  # below one row in this many, it is quicker to score them one by one
_LOW_BYTE = 0 if sys.byteorder == "little" else -1


def directions_as_bytes(rows: Iterable[Vector]) -> "array[int]":
    """A byte for each number, row after row."""
    table = array("b")
    for row in rows:
        steps = to_steps(row, step_for(hypot(*row), _ROW_LENGTH))
        table.frombytes(steps.tobytes()[_LOW_BYTE % steps.itemsize :: steps.itemsize])
    return table


class Cosines:
    """Keeps each column of such a table as one integer, so that one sum scores every row.

    >>> cosines = Cosines(directions_as_bytes([[1, 0], [0, -2], [3, 4]]), width=2)
    >>> [round(steps * cosines.step, 2) for steps in cosines.with_vector([0, 5], range(3))]
    [0.0, -1.0, 0.8]
    """

    def __init__(self, table: "array[int]", width: int) -> None:
        rounding = sqrt(width) / 2  # the furthest that rounding moves a vector
        # By Cauchy-Schwarz, no dot product then overflows its 16 bits.
        self._length = (2**15 - 1) / (_ROW_LENGTH + rounding) - rounding
        self.step = 1 / self._length / _ROW_LENGTH
        self._table, self._width = table, width
        self._lanes = Lanes(len(table) // width, 16)

    def with_vector(self, vector: Vector, rows: Sequence[int]) -> Sequence[int]:
        """The cosine of each of these `rows`, as a number of `step`s."""
        steps = self._steps(vector)
        if len(rows) < self._lanes.count / _FEW:
            table, width = self._table, self._width
            return [sum(map(mul, steps, table[row * width : (row + 1) * width])) for row in rows]
        products = self._lanes.unpack(weighted_sum(steps, self._columns))
        return list(map(products.__getitem__, rows))

    def nearest(self, vector: Vector, count: int) -> dict[int, float]:
        """The best rows that have a cosine above 0, and their cosines."""
        products = weighted_sum(self._steps(vector), self._columns)
        best = islice(self._lanes.descending(products), count)
        return {row: steps * self.step for steps, row in best if steps > 0}

    def _steps(self, vector: Vector) -> list[int]:
        return to_steps(vector, step_for(hypot(*vector), self._length)).tolist()

    @cached_property
    def _columns(self) -> list[int]:
        columns, widened, signs = [], bytearray(2 * self._lanes.count), self._lanes.ones << 7
        for column in range(self._width):
            widened[_LOW_BYTE % 2 :: 2] = self._table[column :: self._width].tobytes()
            columns.append((int.from_bytes(widened, sys.byteorder) ^ signs) - signs)
        return columns
