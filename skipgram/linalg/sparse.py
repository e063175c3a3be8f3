"""Sparse matrices, to multiply with tall dense ones.

A row of a product is a weighted sum of packed rows. Adding one costs about half as much as scaling
and adding it, so a sparse row is a few runs: each a whole weight, with the columns that have it.
A real factor for the whole row is applied once, to the sum.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import islice, repeat
from math import frexp, ldexp
from operator import mul, sub

from skipgram.linalg.fixed import FULL, HALF, FixedMatrix, bits_with_room_for
from skipgram.linalg.lanes import Lanes, step_for

SparseRow = list[tuple[int, Sequence[int]]]

_MULTIPLIER_BITS = 11  # the least precision of a real scale, once it is a whole number


class SparseMatrix:
    """Its runs lie end to end in flat arrays, at little over 4 bytes an entry.

    >>> right = FixedMatrix.of([[1, 2], [3, 4]])
    >>> runs = SparseMatrix([[(1, [0, 1])], [(-3, [1])]])  # [[1, 1], [0, -3]]
    >>> [[round(x, 2) for x in row] for row in runs @ right]
    [[4.0, 6.0], [-9.0, -12.0]]
    >>> counts = SparseMatrix.of_counts([[0, 1, 1], [1]], [0.5, 2])  # [[0.5, 1], [0, 2]]
    >>> [[round(x, 2) for x in row] for row in counts @ right]
    [[3.5, 5.0], [6.0, 8.0]]
    """

    def __init__(self, rows: Iterable[SparseRow], scales: Iterable[float] | None = None) -> None:
        """Each row is multiplied by its scale, if there are any."""
        self._columns = array("I")
        self._weights = array("i")  # of each run
        self._ends = array("I", [0])  # of each run among the columns, after the start of the first
        self._runs = array("i")  # how many each row has
        self._growths = array("q")  # the sum of the sizes of each row's weights
        for row in rows:
            growth = 0
            for weight, columns in row:
                self._columns += array("I", columns)
                self._weights.append(weight)
                self._ends.append(len(self._columns))
                growth += abs(weight) * len(columns)
            self._runs.append(len(row))
            self._growths.append(growth)
        self.scales = None if scales is None else list(scales)

    @classmethod
    def of_counts(
        cls, rows: Iterable[Sequence[int]], scales: Iterable[float] | None = None
    ) -> "SparseMatrix":
        """Row i is scales[i] times the count of each column in rows[i]."""
        matrix = cls((), scales)
        for row in rows:
            matrix._columns += array("I", row)
            matrix._ends.append(len(matrix._columns))
        matrix._growths = array("q", map(sub, matrix._ends[1:], matrix._ends))
        matrix._weights = matrix._runs = array("i", [1]) * len(matrix._growths)
        return matrix

    @classmethod
    def diagonal(cls, scales: Sequence[float]) -> "SparseMatrix":
        return cls.of_counts(zip(range(len(scales))), scales)

    def __len__(self) -> int:
        return len(self._runs)

    def __iter__(self) -> Iterator[SparseRow]:
        """The rows, without their scales."""
        runs = zip(self._weights, self._run_columns())
        return (list(islice(runs, count)) for count in self._runs)

    @cached_property
    def growth(self) -> int:
        """Unscaled, no entry of a product is over this many times the largest on the right."""
        return max(self._growths, default=0)

    def with_scales(self, scales: Iterable[float]) -> "SparseMatrix":
        """The same runs with other scales."""
        matrix = copy(self)
        vars(matrix).pop("_multipliers", None)
        matrix.scales = list(scales)
        return matrix

    def transposed(self, scales: Sequence[float]) -> "SparseMatrix":
        """The transpose of a matrix of counts, with a new scale for each of its rows."""
        if not self._is_counts:
            raise ValueError("only a matrix of counts can be transposed")
        rows = [array("I") for _ in scales]
        for number, columns in enumerate(self._run_columns()):
            for column in columns:
                rows[column].append(number)
        return SparseMatrix.of_counts(rows, scales)

    def __matmul__(self, right: FixedMatrix) -> FixedMatrix:
        return self.times(right)

    def times(self, right: FixedMatrix, height: int | None = None) -> FixedMatrix:
        """The first `height` rows of the product."""
        lanes = Lanes(right.width)
        if self.scales is None:
            right = right.with_room_for(self.growth)
            sums = self._sums(right.wrapped_rows, height)
            return FixedMatrix(list(map(lanes.signed, sums)), right.steps)
        packed, steps = right.rescaled(self._bits)
        step, multipliers, shifts = self._multipliers
        dividers = {shift: lanes.divider(shift) if shift else lanes.signed for shift in set(shifts)}
        sums = self._sums(lanes.wrapped(packed), height)
        rows = [m * dividers[shift](row) for m, shift, row in zip(multipliers, shifts, sums)]
        return FixedMatrix(rows, [step * own for own in steps])

    def _sums(self, right: list[int], height: int | None) -> Iterator[int]:
        """The rows of the product without the scales. Every loop here runs in C."""
        terms = map(right.__getitem__, self._columns)
        lengths = map(sub, islice(self._ends, 1, None), self._ends)
        sums: Iterator[int] = map(sum, map(islice, repeat(terms), lengths))
        if not self._is_counts:
            sums = map(sum, map(islice, repeat(map(mul, self._weights, sums)), self._runs))
        return islice(sums, height)

    def _run_columns(self) -> Iterator["array[int]"]:
        return map(self._columns.__getitem__, map(slice, self._ends, islice(self._ends, 1, None)))

    @cached_property
    def _is_counts(self) -> bool:
        return {*self._runs, *self._weights} <= {1}

    @property
    def _bits(self) -> int:
        """Of the entries on the right. Half a lane is left for the multipliers, or for the sums."""
        return min(bits_with_room_for(self.growth), HALF)

    @cached_property
    def _multipliers(self) -> tuple[float, list[int], list[int]]:
        """A step, and for each row m and shift such that its scale is m / 2**shift steps."""
        scales = [scale if growth else 0 for scale, growth in zip(self.scales or (), self._growths)]
        largest = max(map(mul, map(abs, scales), self._growths), default=0)
        step = step_for(largest, 0.9 * 2 ** (FULL - self._bits))  # the rest is for rounding
        shifts = [min(max(_MULTIPLIER_BITS - frexp(x / step)[1], 0), FULL - 1) for x in scales]
        return step, [round(ldexp(x / step, shift)) for x, shift in zip(scales, shifts)], shifts


class ScaledCounts(SparseMatrix):
    def __init__(self, rows: Iterable[Sequence[int]], scales: Iterable[float]) -> None:
        self.rows = list(rows)
        super().__init__(([(1, row)] for row in self.rows), scales)

    @classmethod
    def diagonal(cls, scales: Sequence[float]) -> "ScaledCounts":
        return cls(list(zip(range(len(scales)))), scales)
