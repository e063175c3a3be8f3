"""The rows that score highest against a query, exactly as floating point would rank them.

Every row gets a quick estimate, known to be within some error of its score. Rows are then scored in
floats from the highest estimate down, until no estimate is within that error of the scores found.
"""

import struct
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import heappush, heappushpop
from itertools import islice, repeat
from math import dist, hypot, inf, isqrt, sqrt
from operator import mul, sub

from skipgram.linalg.lanes import Lanes, step_for, to_steps
from skipgram.linalg.rows import CompactMatrix, Matrix, Vector, dot, unit

Hits = list[tuple[int, float]]
Bounds = Iterator[tuple[float, int]]  # the most that a row can score, and the row; highest first

# The bits of a lane, and how long a query and a row may be as integers. By Cauchy-Schwarz, no dot
# product overflows. Narrow lanes add twice as fast, and a short query has few different numbers.
_ROUGH, _FINE = (16, 105, 312), (32, 46_340, 46_340)
_WIDEST_ROUGH = 400  # rounding more numbers than this would leave too little of a query
_SCANS = 4  # packing the rows costs about as much as this many scans
_KEPT_BYTES = 2**28  # of products that analogies may need again


class Search:
    """Finds (row, score) pairs, best first and ties in row order, by cosine.

    >>> Search([[1, 0], [0, 2], [3, 4]]).nearest([0, 5], 2)
    [(1, 1.0), (2, 0.8)]
    """

    def __init__(self, rows: Matrix) -> None:
        self._rows = rows
        self._scans_left = _SCANS

    def nearest(self, query: Vector, count: int) -> Hits:
        """The `count` best rows. The first few queries scan; later ones repay packing the rows."""
        if self._rows and len(query) != len(self._rows[0]):
            raise ValueError(f"a query of {len(query)} numbers for rows of {len(self._rows[0])}")
        if count >= len(self._rows) or count <= 0:
            return self._best(zip(repeat(inf), range(len(self._rows))), query, count)
        if self._scans_left:
            self._scans_left -= 1
            return self._best(_scan(self._rows, unit(query)), query, count)
        if len(query) <= _WIDEST_ROUGH:
            patience = 20 * count + len(self._rows) // 100  # rows may be too alike for rough sums
            bounds = self._rough.bounds(*self._rough.products(query))
            hits = self._best(islice(bounds, patience), query, count)
            if next(bounds, (-inf,))[0] < hits[-1][1]:
                return hits
        return self._best(self._fine.bounds(*self._fine.products(query)), query, count)

    def nearest_many(
        self, queries: Sequence[Vector], count: int, among: Sequence[int] | None = None
    ) -> list[Hits]:
        """The best rows for each query, out of all or of those `among` some rising row numbers."""
        if among is not None:
            found = Search([self._rows[row] for row in among]).nearest_many(queries, count)
            return [[(among[place], score) for place, score in hits] for hits in found]
        if len(queries) > self._scans_left:
            self._scans_left = 0
        return [self.nearest(query, count) for query in queries]

    def analogies(self, triples: Iterable[Sequence[Vector]], count: int) -> Iterator[Hits]:
        """For each triple of unit vectors a, b and c, the best rows for b + c - a.

        Products are linear, so where vectors recur, each is multiplied with the rows only once.
        """
        terms = [tuple(map(tuple, triple)) for triple in triples]
        vectors_recur = 3 * len({term for triple in terms for term in triple}) < len(terms)

        @lru_cache(maxsize=_KEPT_BYTES // (4 * len(self._rows)))
        def products(term: Vector) -> tuple[int, float, float]:
            return self._fine.products(term, 3)

        for a, b, c in terms:
            query = [y + z - x for x, y, z in zip(a, b, c)]
            if vectors_recur and (length := hypot(*query)):
                (x, step, x_error), (y, _, y_error), (z, _, z_error) = map(products, (a, b, c))
                error = (x_error + y_error + z_error) / length
                bounds = self._fine.bounds(y + z - x, step / length, error)
                yield self._best(bounds, query, count)
            else:
                yield self.nearest(query, count)

    @cached_property
    def _rough(self) -> "_PackedRows":
        return _PackedRows(self._rows, *_ROUGH)

    @cached_property
    def _fine(self) -> "_PackedRows":
        return _PackedRows(self._rows, *_FINE)

    def _best(self, bounds: Bounds, query: Vector, count: int) -> Hits:
        length = hypot(*query) or 1.0
        best: list[tuple[float, int]] = []  # a heap, with the worst on top
        for bound, index in bounds if count > 0 else ():
            if len(best) == count and bound < best[0][0]:
                break
            row = tuple(self._rows[index])
            score = dot(query, row) / length / (hypot(*row) or 1.0)
            (heappushpop if len(best) == count else heappush)(best, (score, -index))
        return [(-negated, score) for score, negated in sorted(best, reverse=True)]


class _PackedRows:
    """The rows' directions as integers, each column packed, so that one sum scores them all."""

    def __init__(self, rows: Matrix, bits: int, query_length: int, row_length: int) -> None:
        width = len(rows[0])
        self._rounding = sqrt(width) / 2 + 1e-6  # the furthest that rounding moves a vector
        self._query_length, self._row_length = query_length, row_length - self._rounding
        table = array("i")
        for row in _tuples(rows):
            table += to_steps(row, step_for(hypot(*row), self._row_length))
        self._lanes = Lanes(len(rows), bits)
        self._columns = [self._lanes.pack(table[k::width].tolist()) for k in range(width)]

    def products(self, query: Vector, shares: int = 1) -> tuple[int, float, float]:
        """Each row's cosine in a lane, with their step and error. Up to `shares` can be added."""
        length = self._query_length / shares - self._rounding
        exact = [value * length for value in unit(query)]
        integers = to_steps(exact, 1)
        # The query's rounding meets a row, and the row's rounding meets the whole query.
        error = (
            dist(exact, integers) + hypot(*integers) * self._rounding / self._row_length
        ) / length
        return weighted_sum(integers, self._columns), 1 / length / self._row_length, error + 1e-9

    def bounds(self, products: int, step: float, error: float) -> Bounds:
        return ((steps * step + error, row) for steps, row in self._lanes.descending(products))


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


def _scan(rows: Matrix, direction: Vector) -> Bounds:
    """Estimates by the law of cosines, as `dist` is several times faster than a dot product."""
    direction = tuple(direction)
    sides = [(hypot(*row), dist(row, direction)) for row in _tuples(rows)]
    estimates = [((a - c) * (1 + c / a) + 1 / a) / 2 if a else 0.0 for a, c in sides]
    # Subtracting the sides loses digits when a row is far longer or shorter than the direction.
    lengths = [length for length, _ in sides if length] or [1.0]
    error = 16 * len(direction) * sys.float_info.epsilon * max(max(lengths), 1 / min(lengths))
    if error > 1 or not any(direction):
        return zip(repeat(inf), range(len(rows)))
    order = sorted(range(len(rows)), key=estimates.__getitem__, reverse=True)
    return ((estimates[row] + error, row) for row in order)


def _tuples(rows: Matrix) -> Iterator[tuple[float, ...]]:
    if isinstance(rows, CompactMatrix):
        return struct.iter_unpack(f"{rows.width}{rows.values.typecode}", rows.values)
    return map(tuple, rows)


# JOINED
# The cosine of a vector with each of very many rows, to within about 0.003.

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


# JOINED
# Cosines to about two decimals, which is enough to tell roughly which rows lie near which.

_WIDEST_NARROW = 1000  # longer vectors lose too much to the rounding that 16 bits need


class RoughRows:
    """Directions as small integers, each worked out once however often it is compared.

    >>> rows = RoughRows.of([[1, 0], [0, 2], [3, 1]])
    >>> [list(best) for best in rows[[1, 2]].nearest(rows, 2)]
    [[1, 2], [2, 0]]
    """

    def __init__(self, rows: list[list[int]]) -> None:
        self.rows = rows

    @classmethod
    def of(cls, vectors: Matrix, origin: Vector | None = None) -> "RoughRows":
        """The directions in which the vectors lie, as seen from `origin`."""
        width = len(vectors[0])
        length = isqrt(2 ** (_bits(width) - 1) - 1) - sqrt(width) / 2  # so that no lane overflows
        origin = tuple(origin or [0.0] * width)
        steps = (to_steps(map(sub, v, origin), step_for(dist(v, origin), length)) for v in vectors)
        return cls([row.tolist() for row in steps])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: Iterable[int]) -> "RoughRows":
        return RoughRows([self.rows[row] for row in rows])

    def nearest(self, others: "RoughRows", count: int) -> list[dict[int, int]]:
        """For each row, the `count` nearest `others`, best first, each with its dot product."""
        lanes = Lanes(len(others), _bits(len(others.rows[0])))
        columns = list(map(lanes.pack, zip(*others.rows)))
        rankings = (lanes.descending(sum(map(mul, row, columns))) for row in self.rows)
        return [{place: product for product, place in islice(each, count)} for each in rankings]


def _bits(width: int) -> int:
    return 16 if width <= _WIDEST_NARROW else 32
