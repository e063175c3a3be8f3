"""Matrix products shared out among worker processes.

Rows are dealt into parts whose number depends on the size alone, and integer sums are exact, so
the number of workers cannot change a result.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import repeat
from operator import attrgetter, matmul
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.linalg.fixed import Directions, FixedMatrix, levelled
from skipgram.linalg.rows import Matrix, Rows, total
from skipgram.linalg.sparse import SparseMatrix, multiply, narrowed, pruned
from skipgram.workers import Resident, Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

PARTS = 12  # shared evenly by 1, 2, 3, 4 or 6 workers

# Given the numbers of some rows and those rows so far (at first none), it adds entries to them.
AddRows = Callable[[range, SparseMatrix], SparseMatrix]


class SharedMatrix(NamedTuple):
    """A sparse matrix whose rows stay with the workers that made them."""

    workers: Workers
    parts: list[Resident]
    height: int
    growth: int

    @classmethod
    def of(
        cls,
        terms: Iterable[AddRows],
        height: int,
        workers: Workers,
        executor: "Executor | None" = None,
    ) -> "SharedMatrix":
        """The sum of some `terms`, taken in turn. They run on the `executor`, if there is one."""
        shares = _dealt(height)
        parts: list[Any] = [SparseMatrix([])] * PARTS
        for add_rows in terms:
            if executor:
                parts = list(executor.map(add_rows, shares, parts))
            else:
                parts = workers.keep("matrix", add_rows, zip(shares, parts))
            del add_rows  # before the next is made, as it may be large
        if executor:
            parts = workers.keep("matrix", copy, zip(parts))
        return cls(workers, parts, height, max(workers.map(attrgetter("growth"), zip(parts))))

    def narrowed(self, width: int, least: int) -> "SharedMatrix":
        """The first `width` columns, pruned of weights below `least`. It replaces any such copy."""
        tasks = [(part, width, least) for part in self.parts]
        parts = self.workers.keep("narrow", _narrowed, tasks)
        growth = max(self.workers.map(attrgetter("growth"), zip(parts)))
        return self._replace(parts=parts, growth=growth)

    def discard(self) -> None:
        """Free the memory of the matrix, and of its narrowed copy."""
        for name in ("matrix", "narrow"):
            self.workers.keep(name, SparseMatrix, [[()]] * PARTS)

    def times(
        self, right: FixedMatrix, *, height: int | None = None, least: int = 1, shift: int = 0
    ) -> FixedMatrix:
        """The first `height` rows of (M + shift I) right, where M has no weights below `least`."""
        right = right.with_room_for(self.growth + abs(shift))
        shares = zip(self.parts, _dealt(self.height if height is None else height))
        tasks = [(part, rows, least, shift, right) for part, rows in shares]
        return FixedMatrix.gathered(self.workers.map(_product, tasks))


def gram(matrix: FixedMatrix, workers: Workers) -> Rows:
    """The dot product of each column with each."""
    grams = workers.map(FixedMatrix.gram, zip(_parts(matrix)))
    return [total(rows) for rows in zip(*grams)]


def gram_of_directions(matrix: FixedMatrix, workers: Workers) -> Rows:
    """The same once the rows are scaled to like lengths, so that the long ones do not decide."""
    return gram(levelled(matrix)[0], workers)


def product(left: FixedMatrix, right: Matrix, workers: Workers) -> FixedMatrix:
    """left @ right"""
    return FixedMatrix.gathered(workers.map(matmul, zip(_parts(left), repeat(right))))


def directions_of_product(left: FixedMatrix, right: Matrix, workers: Workers) -> Directions:
    """Each row of left x right, at length 1. A short row is worked out as finely as a long one."""
    tasks = zip(left.dealt(PARTS), repeat(right))
    return Directions.gathered(workers.map(Directions.of_product, tasks))


def _dealt(height: int) -> Sequence[range]:
    return [range(first, height, PARTS) for first in range(PARTS)]


def _parts(matrix: FixedMatrix) -> list[FixedMatrix]:
    """Each part costs a few milliseconds, so a short matrix has fewer."""
    return matrix.for_dense_product().dealt(4 if len(matrix) > 1000 else 1)


def _narrowed(part: SparseMatrix, width: int, least: int) -> SparseMatrix:
    return SparseMatrix(narrowed(pruned(row, least), width) for row in part)


def _product(
    part: SparseMatrix, numbers: range, least: int, shift: int, right: FixedMatrix
) -> FixedMatrix:
    rows = (
        pruned(row, least) + ([(shift, [number])] if shift else [])
        for number, row in zip(numbers, part)
    )
    return multiply(rows, right)
