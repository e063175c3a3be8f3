"""Sparse matrices of small whole numbers, to multiply with tall dense ones."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import frexp, ldexp
from typing import NamedTuple

from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import Lanes, step_for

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


# JOINED
# Sparse matrices with real weights, and sums of dense ones, in block floating point.
#
# A block is packed rows that share one step. After each operation it is cut back to _BITS bits, by
# the size that its entries really have, so a long chain of operations neither overflows nor fades.

_BITS = 15  # of an entry, which leaves as many again for the multipliers and the sums
_GROWTH = 2**_BITS
_MULTIPLIER_BITS = 11  # the least precision of a real weight, once it is a whole number


class Block(NamedTuple):
    """Entry (i, j) is lane j of rows[i], times `step`. No lane is above 2**_BITS in size."""

    rows: list[int]
    step: float
    lanes: Lanes

    @classmethod
    def of(cls, rows: Iterable[int], step: float, lanes: Lanes) -> "Block":
        """From rows whose lanes are of any size up to 2**30."""
        rows = list(rows)
        if not any(rows):
            return cls(rows, 0.0, lanes)
        spare = _BITS - _bits_used(rows, lanes)
        rescaled = lanes.divider(-spare) if spare < 0 else lambda row: row << spare
        for place, row in enumerate(rows):  # in place, since fresh memory is slow
            rows[place] = rescaled(row)
        return cls(rows, ldexp(step, -spare), lanes)

    def plus(self, weight: float, other: "Block") -> "Block":
        """self + weight * other"""
        step = step_for(abs(self.step) + abs(weight * other.step), _GROWTH - 1)
        a, b = round(self.step / step), round(weight * other.step / step)
        return Block.of((a * x + b * y for x, y in zip(self.rows, other.rows)), step, self.lanes)


def _bits_used(rows: list[int], lanes: Lanes) -> int:
    """The least n for which adding 2**n to every lane leaves it within n + 1 bits."""
    used, offset, higher_bits = 0, lanes.ones, lanes.mask - lanes.ones
    for row in rows:
        while (row + offset) & higher_bits:
            used, offset = used + 1, 2 * offset
            higher_bits -= offset
    return used


class ScaledCounts:
    """A sparse matrix whose row i is scales[i] times the count of each column in rows[i].

    >>> matrix = ScaledCounts([[0, 1, 1], [1]], [0.5, 2])  # [[0.5, 1], [0, 2]]
    >>> [[round(x, 2) for x in row] for row in matrix @ FixedMatrix.of([[1, 2], [3, 4]])]
    [[3.5, 5.0], [6.0, 8.0]]
    """

    def __init__(self, rows: Iterable[Sequence[int]], scales: Iterable[float]) -> None:
        self.rows = list(rows)
        self.scales = list(scales)

    @classmethod
    def diagonal(cls, scales: Sequence[float]) -> "ScaledCounts":
        return cls(zip(range(len(scales))), scales)

    def __matmul__(self, right: FixedMatrix) -> FixedMatrix:
        product = self.times(Block.of(right.rows, 1.0, Lanes(right.width)))
        return FixedMatrix(product.rows, [product.step * step for step in right.steps], _BITS)

    def transposed(self, scales: Sequence[float]) -> "ScaledCounts":
        """The transpose of the counts, with a new scale for each of its rows."""
        columns = [array("i") for _ in scales]
        for number, row in enumerate(self.rows):
            for column in row:
                columns[column].append(number)
        return ScaledCounts(columns, scales)

    def times(self, right: Block) -> Block:
        lanes, (step, multipliers) = right.lanes, self._multipliers
        # Positive integers add faster, so each lane is raised here and lowered after the sum.
        offset = lanes.ones << _BITS
        raised = [row + offset for row in right.rows].__getitem__
        dividers = {shift: lanes.divider(shift) for shift in {shift for _, shift in multipliers}}

        def shifted_sum(row: Sequence[int], shift: int) -> int:
            total = sum(map(raised, row)) - len(row) * offset
            return dividers[shift](total) if shift else total

        def in_parts(row: Sequence[int], shift: int) -> int:
            starts = range(0, len(row), _GROWTH)
            return sum(shifted_sum(row[start : start + _GROWTH], shift) for start in starts)

        rows = (
            m * (shifted_sum if len(row) <= _GROWTH else in_parts)(row, shift)
            for row, (m, shift) in zip(self.rows, multipliers)
        )
        return Block.of(rows, step * right.step, lanes)

    @cached_property
    def _multipliers(self) -> tuple[float, list[tuple[int, int]]]:
        """A step, and for each row m and shift such that its scale is m / 2**shift steps."""
        growth = (abs(scale) * len(row) for scale, row in zip(self.scales, self.rows))
        step = step_for(max(growth, default=0), 0.9 * _GROWTH)  # the rest is for rounding

        def multiplier(scale: float) -> tuple[int, int]:
            shift = min(max(_MULTIPLIER_BITS - frexp(scale / step)[1], 0), 2 * _BITS - 1)
            return round(ldexp(scale / step, shift)), shift

        return step, [multiplier(x if row else 0) for x, row in zip(self.scales, self.rows)]
