"""The association matrix, shared out among the workers.

Its rows are dealt into parts whose number depends on the vocabulary alone. Each worker keeps some
of the parts, so the number of workers cannot change a result.
"""

from operator import attrgetter, matmul

from skipgram.linalg import FixedMatrix, Matrix, Rows, SparseMatrix, total
from skipgram.solvers.association import Associations
from skipgram.solvers.task import Task
from skipgram.workers import Workers

_PARTS = 12  # shared evenly by 1, 2, 3, 4 or 6 workers
_SMALL_VOCABULARY = 2_000  # is done as one part, in this process


def parts_for(words: int) -> int:
    return _PARTS if words > _SMALL_VOCABULARY else 1


class SharedMatrix:
    def __init__(self, task: Task, workers: Workers) -> None:
        counts, settings = task.vocabulary.counts, task.settings
        source = Associations(task.sentences, counts, settings.window, settings.seed)
        parts = parts_for(len(counts))
        self.size = source.size
        self._workers = workers
        self._rows = [range(first, source.size, parts) for first in range(parts)]
        if task.executor is None:
            self._parts = workers.keep(Associations.rows, [(source, rows) for rows in self._rows])
        else:
            counted = [task.executor.submit(Associations.rows, source, rows) for rows in self._rows]
            self._parts = workers.keep(SparseMatrix, [[part.result().rows] for part in counted])
        self._growth = max(workers.map(attrgetter("growth"), zip(self._parts)))

    def times(self, basis: FixedMatrix, shift: int) -> FixedMatrix:
        """(M + shift) basis"""
        basis = basis.with_room_for(self._growth + abs(shift))  # here, so that all parts agree
        tasks = [(part, rows, shift, basis) for part, rows in zip(self._parts, self._rows)]
        return FixedMatrix.gathered(self._workers.map(_shifted_product, tasks))

    def deal(self, basis: FixedMatrix) -> list[FixedMatrix]:
        return basis.for_dense_product().dealt(len(self._parts))

    def gram(self, parts: list[FixedMatrix]) -> Rows:
        """The dot products between the columns of the basis that was dealt into these parts."""
        grams = self._workers.map(FixedMatrix.gram, zip(parts))
        return [total(rows) for rows in zip(*grams)]

    def transformed(self, parts: list[FixedMatrix], transform: Matrix) -> list[FixedMatrix]:
        return self._workers.map(matmul, [(part, transform) for part in parts])


def _shifted_product(part: SparseMatrix, own: range, shift: int, right: FixedMatrix) -> FixedMatrix:
    return (part.plus(shift, own) if shift else part) @ right
