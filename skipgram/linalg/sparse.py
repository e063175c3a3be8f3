"""Sparse matrices of small whole numbers, to multiply with tall dense ones."""

from array import array
from collections.abc import Iterable, Sequence

from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import Lanes

# Each weight in a row, with the columns that have it. Adding a packed row costs about half as
# much as scaling and adding it, so a row should have few different weights.
SparseRow = list[tuple[int, Sequence[int]]]


class SparseMatrix:
    """
    >>> matrix = SparseMatrix([[(1, [0, 1])], [(-3, [1])]])  # [[1, 1], [0, -3]]
    >>> [[round(x, 3) for x in row] for row in matrix @ FixedMatrix.of([[1, 2], [3, 4]])]
    [[4.0, 6.0], [-9.0, -12.0]]
    """

    def __init__(self, rows: Iterable[SparseRow]) -> None:
        self.rows = list(rows)
        # No entry of a product is more than this many times the largest on the right.
        self.growth = max(
            (sum([abs(weight) * len(columns) for weight, columns in row]) for row in self.rows),
            default=0,
        )

    def __matmul__(self, right: FixedMatrix) -> FixedMatrix:
        right = right.with_room_for(self.growth)
        signed, packed = Lanes(right.width).signed, right.masked_rows
        sums = (
            sum([weight * sum([packed[j] for j in columns]) for weight, columns in row])
            for row in self.rows
        )
        return FixedMatrix(list(map(signed, sums)), right.steps)

    def pruned(self, least: int) -> "SparseMatrix":
        """Without the weights below `least`, except in rows that have no others."""
        rows = [[group for group in row if group[0] >= least] or row for row in self.rows]
        return self._with_rows(rows, 0)

    def narrowed(self, width: int) -> "SparseMatrix":
        """The first `width` columns."""
        return SparseMatrix(
            [
                (weight, array("I", kept))
                for weight, columns in row
                if (kept := [j for j in columns if j < width])
            ]
            for row in self.rows
        )

    def top(self, height: int) -> "SparseMatrix":
        return self._with_rows(self.rows[:height], 0)

    def plus(self, weight: int, columns: Iterable[int]) -> "SparseMatrix":
        """This matrix with `weight` added to one given column of each row."""
        rows = [[*row, (weight, (column,))] for row, column in zip(self.rows, columns)]
        return self._with_rows(rows, abs(weight))

    def _with_rows(self, rows: list[SparseRow], added: int) -> "SparseMatrix":
        changed = SparseMatrix([])
        changed.rows, changed.growth = rows, self.growth + added
        return changed
