"""Dot products with many rows at once, on rows that are rounded to integers.

Each column of the rows is packed into one integer, so one weighted sum of the columns multiplies a
vector with every row. Rows and vectors are scaled to fixed lengths whose product fits a lane, so by
the Cauchy-Schwarz inequality nothing can overflow. The width of a lane sets the precision:

    bits                      16      32      64
    usual error in a cosine   3e-3    1e-5    1e-9

and the time goes as the width.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import dist, hypot, isqrt, sqrt
from operator import mul
from random import Random
from typing import TYPE_CHECKING

from skipgram.linalg.lanes import BYTE_LENGTH, Lanes, low_bytes, step_for, to_steps
from skipgram.linalg.rows import Matrix, Rows, Vector, as_tuples, total, transpose, unit

if TYPE_CHECKING:
    from skipgram.workers import Workers

Bounds = Iterator[tuple[float, int]]  # the most that a row can score, and the row; highest first

_ONE_DIGIT = 2**30 - 1  # the largest multiplier that Python handles in a single pass
_FEW = 50  # below one row in this many, it is quicker to score them one by one
_MANY = 1000  # rows; with fewer, sparing multiplications costs more than it saves
_ROWS_PER_TASK = 1000


class QuantisedRows:
    """Rows of integers, each `length` long to within its rounding, end to end in a `table`.

    >>> rows = QuantisedRows.of([[1, 0], [0, -2], [3, 4]])
    >>> [round(product, 3) for product in rows.with_vector([0, 5])]
    [0.0, -10.0, 20.0]
    >>> [(row, round(cosine, 3)) for row, cosine in rows.nearest([0, 5], 2)]
    [(2, 0.8), (0, 0.0)]
    """

    def __init__(
        self, table: "array[int]", width: int, bits: int = 16, length: float = BYTE_LENGTH
    ) -> None:
        """By default, from a table of bytes, such as `Summands.as_bytes` gives."""
        self.table, self.width, self.bits, self._length = table, width, bits, length
        self._rounding = _rounding(width)
        room = min((2 ** (bits - 1) - 1) / (length + self._rounding), _ONE_DIGIT)
        self._query_length = room - self._rounding
        self.step = 1 / self._query_length / length  # of a cosine
        self._row_steps: Sequence[float] | None = None  # unless the rows are mere directions

    @classmethod
    def of(
        cls, rows: Iterable[Vector], bits: int = 32, length: float | None = None
    ) -> "QuantisedRows":
        """With no `length`, rows and vectors are rounded equally finely."""
        longest = min(isqrt(2 ** (bits - 1) - 1), _ONE_DIGIT)
        table = array("h" if bits == 16 else "i")
        steps, width = array("d"), 0
        for row in as_tuples(rows):
            width = width or len(row)
            _check_width(row, width)
            length = length or longest - _rounding(width)
            steps.append(step_for(hypot(*row), length))
            table += low_bytes(to_steps(row, steps[-1]), table.typecode)
        quantised = cls(table, width or 1, bits, length or 1)
        quantised._row_steps = steps
        return quantised

    def __len__(self) -> int:
        return len(self.table) // self.width

    def __getitem__(self, row: int) -> "array[int]":
        start = range(0, len(self.table), self.width)[row]
        return self.table[start : start + self.width]

    def taken(self, rows: Iterable[int]) -> "QuantisedRows":
        """The directions of some of the rows."""
        table = array(self.table.typecode, b"".join(map(self.__getitem__, rows)))
        return QuantisedRows(table, self.width, self.bits, self._length)

    def with_vector(self, vector: Vector) -> list[float]:
        """The dot product of `vector` with each row."""
        if not self.table:
            return []
        integers, step = self._quantised(vector)
        sums = self._lanes.unpack(self._products(integers))
        row_steps = self._row_steps or [1 / self._length] * len(self)
        return [steps * (step * row_step) for steps, row_step in zip(sums, row_steps)]

    def with_rows(self, vectors: Iterable[Vector]) -> Rows:
        return list(map(self.with_vector, vectors))

    def cosine_steps(self, vector: Vector, among: Sequence[int] | None = None) -> Sequence[int]:
        """The cosine of `vector` with each row, or with those `among`, as a number of `step`s."""
        integers, _ = self._quantised(vector)
        if among is not None and len(among) < len(self) / _FEW:
            query, table, width = integers.tolist(), self.table, self.width
            return [sum(map(mul, query, table[row * width : (row + 1) * width])) for row in among]
        products = self._lanes.unpack(self._products(integers))
        return products if among is None else list(map(products.__getitem__, among))

    def nearest(self, vector: Vector, count: int) -> list[tuple[int, float]]:
        """The `count` rows with the highest cosines, best first, each with its cosine."""
        return self._best(self._quantised(vector)[0], count)

    def nearest_to_each(
        self, queries: "QuantisedRows", count: int, workers: "Workers | None" = None
    ) -> list[list[tuple[int, float]]]:
        """`nearest` for rows that are rounded already: to the same bits, and with no `length`."""
        if queries._length > self._query_length:
            raise ValueError("these queries are too long for the lanes")
        rows = range(len(queries))
        if workers is None:
            return [self._best(queries[row], count) for row in rows]
        parts = (queries.taken(rows[at : at + _ROWS_PER_TASK]) for at in rows[::_ROWS_PER_TASK])
        found = workers.map(QuantisedRows.nearest_to_each, [(self, x, count) for x in parts])
        return [hits for part in found for hits in part]

    def estimates(self, vector: Vector, shares: int = 1) -> tuple[int, float, float]:
        """All the cosines, packed, with their step and greatest error. `shares` can be added."""
        length = (self._query_length + self._rounding) / shares - self._rounding
        exact = [value * length for value in unit(vector)]
        integers = to_steps(exact, 1)
        # The vector's rounding meets a row, and the row's rounding meets the whole vector.
        error = (dist(exact, integers) + hypot(*integers) * self._rounding / self._length) / length
        return self._products(integers), 1 / length / self._length, error + 1e-9

    def bounds(self, estimates: int, step: float, error: float) -> Bounds:
        return ((steps * step + error, row) for steps, row in self._lanes.descending(estimates))

    def _quantised(self, vector: Vector) -> tuple["array[int]", float]:
        _check_width(vector, self.width)
        step = step_for(hypot(*vector), self._query_length)
        return to_steps(vector, step), step

    def _best(self, query: Sequence[int], count: int) -> list[tuple[int, float]]:
        best = islice(self._lanes.descending(self._products(query)), count)
        return [(row, steps * self.step) for steps, row in best]

    def _products(self, query: Sequence[int]) -> int:
        if self.bits == 16 and self._lanes.count >= _MANY:
            return weighted_sum(query, self._columns)
        products: int = sum(map(mul, query, self._columns))
        return products

    @cached_property
    def _lanes(self) -> Lanes:
        return Lanes(len(self), self.bits)

    @cached_property
    def _columns(self) -> list[int]:
        pack = self._lanes.pack_bytes if self.table.itemsize == 1 else self._lanes.pack
        return [pack(self.table[column :: self.width]) for column in range(self.width)]


def dot_products(left: Matrix, right: Matrix, *, precise: bool = False) -> Rows:
    """Each row of `left` with each row of `right`: left times the transpose of right."""
    bits = 64 if precise else 32
    if 0 < len(right) < min(len(left), 32):  # few lanes would not repay the cost of each operation
        return transpose(QuantisedRows.of(left, bits).with_rows(right))
    return QuantisedRows.of(right, bits).with_rows(left)


def matmul(left: Matrix, right: Matrix, *, precise: bool = False) -> Rows:
    """The matrix product."""
    for row in right:
        _check_width(row, len(right[0]))
    return dot_products(left, list(zip(*right)), precise=precise)


def k_means(
    points: QuantisedRows,
    count: int,
    rounds: int,
    random: Random,
    *,
    sample: int | None = None,
    workers: "Workers | None" = None,
) -> QuantisedRows:
    """Up to `count` centres, by spherical k-means. Each round looks at a `sample`, or at all.

    >>> points = QuantisedRows.of([[9, 1], [1, 9], [8, 2], [0, 5]])
    >>> centres = k_means(points, 2, rounds=3, random=Random(1))
    >>> [cluster for ((cluster, _),) in centres.nearest_to_each(points, 1)]
    [1, 0, 1, 0]
    """
    rows = range(len(points))
    centres = points.taken(random.sample(rows, min(count, len(rows))))
    for _ in range(rounds):
        batch = points.taken(random.sample(rows, sample)) if sample else points
        members = [[centres[n]] for n in range(len(centres))]  # so that no cluster is empty
        for row, ((cluster, _),) in enumerate(centres.nearest_to_each(batch, 1, workers)):
            members[cluster].append(batch[row])
        centres = QuantisedRows.of(map(total, members), points.bits)
    return centres


def weighted_sum(weights: Sequence[int], packed: Sequence[int]) -> int:
    """With few multiplications: each drop from one weight to the next scales all those above it.

    >>> weighted_sum([3, -1, 3, 0], [1, 10, 100, 1000])
    293
    """
    order = sorted(range(len(weights)), key=lambda k: -abs(weights[k]))
    total = above = 0
    for k, following in zip(order, [abs(weights[k]) for k in order[1:]] + [0]):
        if weights[k]:
            above = above + packed[k] if weights[k] > 0 else above - packed[k]
        if drop := abs(weights[k]) - following:
            total += above if drop == 1 else drop * above
    return total


def _rounding(width: int) -> float:
    """The furthest that rounding moves a vector."""
    return sqrt(width) / 2 + 1e-6


def _check_width(vector: Vector, width: int) -> None:
    if len(vector) != width:
        raise ValueError(f"a vector of {len(vector)} numbers where {width} were expected")
