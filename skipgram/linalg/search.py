"""The rows that score highest against a query, exactly as floating point would rank them.

Every row gets a quick estimate, known to be within some `error` of its score. A row that belongs
among the best k then has an estimate within twice that error of the k-th best estimate, so only
those few rows need to be scored in floats.
"""

import struct
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from math import dist, hypot, isqrt, sqrt
from operator import mul

from skipgram.linalg.lanes import Lanes, quantise, step_for, to_steps
from skipgram.linalg.rows import CompactMatrix, Matrix, Vector, dot, unit

Hits = list[tuple[int, float]]

# No integer vector is longer than this, so no dot product of two overflows a lane (Cauchy-Schwarz).
_LENGTH = isqrt(2**31 - 1)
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
            shortlist: Iterable[int] = range(len(self._rows) if count > 0 else 0)
        elif self._scans_left:
            self._scans_left -= 1
            shortlist = _scan(self._rows, unit(query), count)
        else:
            shortlist = self._packed.shortlist(self._packed.products(query, _LENGTH), count)
        return self._rescore(shortlist, query, count)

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

        Products are linear, so a vector is multiplied with the rows once, however often it recurs.
        """

        @lru_cache(maxsize=_KEPT_BYTES // (4 * len(self._rows)))
        def products(term: Vector) -> int:
            return self._packed.products(term, _LENGTH // 3)

        for a, b, c in triples:
            total = products(tuple(b)) + products(tuple(c)) - products(tuple(a))
            shortlist = self._packed.shortlist(total, count, terms=3)
            yield self._rescore(shortlist, [y + z - x for x, y, z in zip(a, b, c)], count)

    @cached_property
    def _packed(self) -> "_PackedRows":
        return _PackedRows(self._rows)

    def _rescore(self, shortlist: Iterable[int], query: Vector, count: int) -> Hits:
        length = hypot(*query) or 1.0
        hits = []
        for index in sorted(shortlist):
            row = tuple(self._rows[index])
            score = float(dot(query, row))
            hits.append((index, score / length / (hypot(*row) or 1.0)))
        return sorted(hits, key=lambda hit: -hit[1])[:count]


class _PackedRows:
    """The rows as integers, each column packed, so that one sum estimates every row's score."""

    def __init__(self, rows: Matrix) -> None:
        self._width = len(rows[0])
        self._rounding = sqrt(self._width) / 2 + 1  # the furthest that rounding moves a vector
        table = array("i")
        for row in _tuples(rows):
            table += to_steps(row, step_for(hypot(*row), _LENGTH - self._rounding))
        self._lanes = Lanes(len(rows))
        self._columns = [self._lanes.pack(table[k :: self._width]) for k in range(self._width)]

    def products(self, query: Vector, length: int) -> int:
        total: int = sum(map(mul, quantise(query, length)[0], self._columns))
        return total

    def shortlist(self, products: int, count: int, *, terms: int = 1) -> list[int]:
        """The rows that may be among the best, given the sum of the products of `terms` vectors."""
        # Each term's rounding meets a row, and the row's own rounding meets the whole query.
        error = (terms + 1) * self._rounding * _LENGTH
        lanes = (products + self._lanes.signs).to_bytes(4 * self._lanes.count, sys.byteorder)
        estimates = memoryview(lanes).cast("I")
        # Searching the lanes' top bytes, from the highest value down, skips nearly every row.
        top_bytes = lanes[3 if sys.byteorder == "little" else 0 :: 4]
        found: list[int] = []
        floor = -1.0
        for top in range(255, -1, -1):
            if (top + 1) << 24 <= floor:
                break
            row = -1
            while (row := top_bytes.find(top, row + 1)) >= 0:
                found.append(row)
            if floor < 0 < count <= len(found):
                floor = nlargest(count, map(estimates.__getitem__, found))[-1] - 2 * error
        return [row for row in found if estimates[row] >= floor]


def _scan(rows: Matrix, direction: Vector, count: int) -> list[int]:
    """A shortlist by the law of cosines, as `dist` is several times faster than a dot product."""
    direction = tuple(direction)
    sides = [(hypot(*row), dist(row, direction)) for row in _tuples(rows)]
    estimates = [((a - c) * (1 + c / a) + 1 / a) / 2 if a else 0.0 for a, c in sides]
    # Subtracting the sides loses digits when a row is far longer or shorter than the direction.
    lengths = [length for length, _ in sides if length] or [1.0]
    error = 16 * len(direction) * sys.float_info.epsilon * max(max(lengths), 1 / min(lengths))
    if error > 1 or not any(direction):
        return list(range(len(rows)))
    floor = nlargest(count, estimates)[-1] - 2 * error
    return [row for row, estimate in enumerate(estimates) if estimate >= floor]


def _tuples(rows: Matrix) -> Iterator[tuple[float, ...]]:
    if isinstance(rows, CompactMatrix):
        return struct.iter_unpack(f"{rows.width}{rows.values.typecode}", rows.values)
    return map(tuple, rows)
