"""Matrix products shared out among worker processes.

Rows are dealt into parts whose number depends on the size alone, and integer sums are exact, so
the number of workers cannot change a result.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice, repeat
from operator import attrgetter, matmul
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from skipgram.linalg.fixed import Directions, FixedMatrix
from skipgram.linalg.rows import Matrix, Rows, total
from skipgram.linalg.sparse import SparseMatrix, SparseRow
from skipgram.workers import Resident, Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

PARTS = 12  # shared evenly by 1, 2, 3, 4 or 6 workers

T = TypeVar("T")


class SharedMatrix(NamedTuple):
    """A sparse matrix whose rows stay with the workers that made them."""

    workers: Workers
    parts: list[Resident]
    height: int
    growth: int

    @classmethod
    def of(
        cls,
        make: Callable[[range, Sequence[T]], SparseMatrix],
        items: Sequence[T],
        workers: Workers,
        executor: "Executor | None" = None,
    ) -> "SharedMatrix":
        """A row for each item. `make` is given some items and their numbers, and makes their rows.

        It runs on the `executor`, if there is one.
        """
        numbers, dealt = _dealt(len(items)), [items[first::PARTS] for first in range(PARTS)]
        if executor:
            parts = workers.keep("matrix", copy, zip(executor.map(make, numbers, dealt)))
        else:
            parts = workers.keep("matrix", make, zip(numbers, dealt))
        return cls(workers, parts, len(items), _growth(parts, workers))

    def narrowed(self, height: int, width: int, least: int) -> "SharedMatrix":
        """The first `height` rows and `width` columns, pruned of weights below `least`."""
        tasks = [(part, len(rows), width, least) for part, rows in zip(self.parts, _dealt(height))]
        parts = self.workers.keep(f"narrowed {self.parts[0].name}", _narrowed, tasks)
        return SharedMatrix(self.workers, parts, height, _growth(parts, self.workers))

    def discard(self) -> None:
        """Free its memory."""
        self.workers.keep(self.parts[0].name, SparseMatrix, [[()]] * PARTS)

    def times(self, right: FixedMatrix, height: int | None = None) -> FixedMatrix:
        """The first `height` rows of the product."""
        right = right.with_room_for(self.growth)
        shares = zip(self.parts, _dealt(self.height if height is None else height))
        tasks = [(part, right, len(rows)) for part, rows in shares]
        return FixedMatrix.gathered(self.workers.map(SparseMatrix.times, tasks))


def gram(matrix: FixedMatrix, workers: Workers) -> Rows:
    """The dot product of each column with each."""
    grams = workers.map(FixedMatrix.gram, zip(_parts(matrix)))
    return [total(rows) for rows in zip(*grams)]


def product(left: FixedMatrix, right: Matrix, workers: Workers) -> FixedMatrix:
    """left @ right"""
    return FixedMatrix.gathered(workers.map(matmul, zip(_parts(left), repeat(right))))


def directions_of_product(left: FixedMatrix, right: Matrix, workers: Workers) -> Directions:
    """Each row of left x right, at length 1. A short row is worked out as finely as a long one."""
    tasks = zip(left.dealt(PARTS), repeat(right))
    return Directions.gathered(workers.map(Directions.of_product, tasks))


def _dealt(height: int) -> Sequence[range]:
    return [range(first, height, PARTS) for first in range(PARTS)]


def _growth(parts: Iterable[Resident], workers: Workers) -> int:
    growth: int = max(workers.map(attrgetter("growth"), zip(parts)))
    return growth


def _parts(matrix: FixedMatrix) -> list[FixedMatrix]:
    """Each part costs a few milliseconds, so a short matrix has fewer."""
    return matrix.for_dense_product().dealt(4 if len(matrix) > 1000 else 1)


def _narrowed(part: SparseMatrix, height: int, width: int, least: int) -> SparseMatrix:
    return SparseMatrix(_narrowed_row(row, width, least) for row in islice(part, height))


def _narrowed_row(row: SparseRow, width: int, least: int) -> SparseRow:
    """No row is left empty: it keeps its weak entries, or is wrapped round into the columns.

    Wrapping hashes its columns, so such rows are still alike if their entries were.
    """
    row = [run for run in row if run[0] >= least] or row
    runs: SparseRow = [(w, kept) for w, own in row if (kept := [j for j in own if j < width])]
    return runs or [(weight, [j % width for j in columns]) for weight, columns in row]
