"""Sparse matrices of small whole numbers, to multiply with tall dense ones.

A row of a product is a weighted sum of packed rows. Adding one costs about half as much as scaling
and adding it, so a sparse row is a few runs: each a weight, with the columns that have it.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from operator import mul, sub

from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import Lanes

SparseRow = list[tuple[int, Sequence[int]]]


class SparseMatrix:
    """Its runs lie end to end in flat arrays, at little over 4 bytes an entry.

    >>> matrix = SparseMatrix([[(1, [0, 1])], [(-3, [1])]])  # [[1, 1], [0, -3]]
    >>> [[round(x, 3) for x in row] for row in matrix @ FixedMatrix.of([[1, 2], [3, 4]])]
    [[4.0, 6.0], [-9.0, -12.0]]
    """

    def __init__(self, rows: Iterable[SparseRow]) -> None:
        self._columns = array("I")
        self._weights = array("i")  # of each run
        self._ends = array("I", [0])  # of each run among the columns, after the start of the first
        self._runs = array("I")  # how many each row has
        self.growth = 0  # no entry of a product is over this many times the largest on the right
        for row in rows:
            growth = 0
            for weight, columns in row:
                self._columns += array("I", columns)  # quicker than `extend`, for a list
                self._weights.append(weight)
                self._ends.append(len(self._columns))
                growth += abs(weight) * len(columns)
            self._runs.append(len(row))
            self.growth = max(self.growth, growth)

    def __iter__(self) -> Iterator[SparseRow]:
        spans = map(slice, self._ends, islice(self._ends, 1, None))
        runs = zip(self._weights, map(self._columns.__getitem__, spans))
        return (list(islice(runs, count)) for count in self._runs)

    def __matmul__(self, right: FixedMatrix) -> FixedMatrix:
        return self.times(right)

    def times(self, right: FixedMatrix, height: int | None = None) -> FixedMatrix:
        """The first `height` rows of the product. Every loop here runs in C."""
        right = right.with_room_for(self.growth)
        lengths = map(sub, islice(self._ends, 1, None), self._ends)
        runs = _sums(map(right.wrapped_rows.__getitem__, self._columns), lengths)
        rows = _sums(map(mul, self._weights, runs), self._runs[:height])
        return FixedMatrix(list(map(Lanes(right.width).signed, rows)), right.steps)


def _sums(terms: Iterator[int], lengths: Iterable[int]) -> Iterator[int]:
    """The sum of so many terms, then of the next so many, and so on."""
    return map(sum, map(islice, repeat(terms), lengths))
