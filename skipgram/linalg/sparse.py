"""Sparse matrices of small whole numbers, to multiply with tall dense ones."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import Lanes

# A row is a few runs: each weight in it, with the columns that have it. Adding a packed row costs
# about half as much as scaling and adding it, so a row should have few different weights.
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
                self._columns.extend(columns)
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
        return multiply(self, right.with_room_for(self.growth))


def multiply(rows: Iterable[SparseRow], right: FixedMatrix) -> FixedMatrix:
    """The product of any sparse rows with a matrix that has room for their growth."""
    signed, packed = Lanes(right.width).signed, right.masked_rows.__getitem__
    sums = (sum([weight * sum(map(packed, columns)) for weight, columns in row]) for row in rows)
    return FixedMatrix(list(map(signed, sums)), right.steps)


def pruned(row: SparseRow, least: int) -> SparseRow:
    """Without the weights below `least`, unless the row has no others."""
    return [run for run in row if run[0] >= least] or row


def narrowed(row: SparseRow, width: int) -> SparseRow:
    """The first `width` columns. A row that would be left empty is wrapped round into them.

    That hashes its columns, so such rows are still alike if their entries were.
    """
    runs: SparseRow = [(w, kept) for w, own in row if (kept := [j for j in own if j < width])]
    return runs or [(weight, [j % width for j in columns]) for weight, columns in row]
