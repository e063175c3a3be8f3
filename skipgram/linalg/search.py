"""The rows that score highest against a query, exactly as floating point would rank them.

Every row gets a quick estimate, known to be within some error of its score. Rows are then scored in
floats from the highest estimate down, until no estimate is within that error of the scores found.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import heappush, heappushpop
from itertools import islice, repeat
from math import dist, hypot, inf

from skipgram.linalg.quantised import Bounds, QuantisedRows
from skipgram.linalg.rows import Matrix, Vector, as_tuples, dot, unit

Hits = list[tuple[int, float]]

# Narrow lanes add twice as fast. Long rows leave a query short, with few different numbers in it.
_ROUGH_LENGTH = 305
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
            bounds = self._rough.bounds(*self._rough.estimates(query))
            hits = self._best(islice(bounds, patience), query, count)
            if next(bounds, (-inf,))[0] < hits[-1][1]:
                return hits
        return self._best(self._fine.bounds(*self._fine.estimates(query)), query, count)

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
            return self._fine.estimates(term, 3)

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
    def _rough(self) -> QuantisedRows:
        return QuantisedRows.of(self._rows, 16, length=_ROUGH_LENGTH)

    @cached_property
    def _fine(self) -> QuantisedRows:
        return QuantisedRows.of(self._rows, 32)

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


def _scan(rows: Matrix, direction: Vector) -> Bounds:
    """Estimates by the law of cosines, as `dist` is several times faster than a dot product."""
    direction = tuple(direction)
    sides = [(hypot(*row), dist(row, direction)) for row in as_tuples(rows)]
    estimates = [((a - c) * (1 + c / a) + 1 / a) / 2 if a else 0.0 for a, c in sides]
    # Subtracting the sides loses digits when a row is far longer or shorter than the direction.
    lengths = [length for length, _ in sides if length] or [1.0]
    error = 16 * len(direction) * sys.float_info.epsilon * max(max(lengths), 1 / min(lengths))
    if error > 1 or not any(direction):
        return zip(repeat(inf), range(len(rows)))
    order = sorted(range(len(rows)), key=estimates.__getitem__, reverse=True)
    return ((estimates[row] + error, row) for row in order)
