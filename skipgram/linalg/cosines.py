"""The cosine of a vector with each of very many rows, to within about 0.003."""

import sys
from array import array
from collections.abc import Iterable
from math import hypot, sqrt

from skipgram.linalg.lanes import Lanes, step_for, to_steps
from skipgram.linalg.rows import Vector
from skipgram.linalg.search import weighted_sum

_ROW_LENGTH = 127  # in steps, so that each number of a row fits in a byte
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
    >>> [round(steps * cosines.step, 2) for steps in cosines.with_vector([0, 5])]
    [0.0, -1.0, 0.8]
    """

    def __init__(self, table: "array[int]", width: int) -> None:
        rounding = sqrt(width) / 2  # the furthest that rounding moves a vector
        # By Cauchy-Schwarz, no dot product then overflows its 16 bits.
        self._length = (2**15 - 1) / (_ROW_LENGTH + rounding) - rounding
        self.step = 1 / self._length / _ROW_LENGTH
        self._lanes = lanes = Lanes(len(table) // width, 16)
        self._columns = []
        widened, signs = bytearray(2 * lanes.count), lanes.ones << 7
        for column in range(width):
            widened[_LOW_BYTE % 2 :: 2] = table[column::width].tobytes()
            self._columns.append((int.from_bytes(widened, sys.byteorder) ^ signs) - signs)

    def with_vector(self, vector: Vector) -> "array[int]":
        """Each row's cosine, as a number of `step`s."""
        steps = to_steps(vector, step_for(hypot(*vector), self._length))
        return self._lanes.unpack(weighted_sum(steps, self._columns))

    def nearest(self, vector: Vector, count: int) -> dict[int, float]:
        """The best rows that have a cosine above 0, and their cosines."""
        cosines = self.with_vector(vector)
        tops, rows = cosines.tobytes()[1 + _LOW_BYTE :: 2], []  # bytes are quick to search
        for top in range(127, -1, -1):
            row = -1
            while (row := tops.find(top, row + 1)) >= 0:
                rows.append(row)
            if len(rows) >= count:
                break
        best = sorted(rows, key=cosines.__getitem__, reverse=True)[:count]
        return {row: cosines[row] * self.step for row in best if cosines[row]}
