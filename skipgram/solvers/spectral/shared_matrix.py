"""The association matrix M and a basis to multiply by it, shared out among the workers.

Their rows are dealt into parts whose number depends on the vocabulary alone. Each worker keeps some
of the parts, so the number of workers cannot change a result.
"""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from itertools import repeat
from operator import attrgetter, getitem, matmul
from random import Random

from skipgram.linalg import FixedMatrix, Matrix, Rows, SparseMatrix, total
from skipgram.linalg.workers import Resident, Workers
from skipgram.solvers.spectral.association import Associations
from skipgram.solvers.task import Task

_PARTS = 12  # shared evenly by 1, 2, 3, 4 or 6 workers
_SMALL_VOCABULARY = 2_000  # is done as one part, in this process


def parts_for(words: int) -> int:
    return _PARTS if words > _SMALL_VOCABULARY else 1


class SharedMatrix:
    def __init__(self, task: Task, workers: Workers) -> None:
        counts, settings = task.vocabulary.counts, task.settings
        source = Associations(task.sentences, counts, settings.window, settings.seed)
        parts = parts_for(len(counts))
        self._workers = workers
        self._rows = [range(first, source.size, parts) for first in range(parts)]
        if task.executor is None:
            self._parts = workers.keep("matrix", Associations.rows, zip(repeat(source), self._rows))
        else:
            counted = [task.executor.submit(Associations.rows, source, rows) for rows in self._rows]
            self._parts = workers.keep("matrix", copy, [[part.result()] for part in counted])
        self._growth = max(workers.map(attrgetter("growth"), zip(self._parts)))
        self.width = min(settings.dim, source.size)
        noise = FixedMatrix.random(source.size, self.width, Random(settings.seed).getrandbits)
        self._basis = workers.keep("basis", copy, zip(noise.dealt(parts)))

    def multiply(self, shift: int, least: int) -> None:
        """Replace the basis by (M + shift) basis, skipping entries below `least` to save time."""
        least = least if len(self._parts) > 1 else 1  # a small matrix has no entries to spare
        growth, magnitudes = self._growth + abs(shift), self._magnitudes()
        tasks = [(part, growth, magnitudes) for part in self._basis]
        basis = FixedMatrix.gathered(self._workers.map(FixedMatrix.with_room_for, tasks))
        products = [(*own, shift, least, basis) for own in zip(self._parts, self._rows)]
        self._workers.keep("basis", _product, products)

    def gram(self) -> Rows:
        """The dot products between the columns of the basis."""
        self._change(FixedMatrix.for_dense_product, self._magnitudes())
        grams = self._workers.map(FixedMatrix.gram, zip(self._basis))
        return [total(rows) for rows in zip(*grams)]

    def transform(self, transform: Matrix) -> list[Resident]:
        """Replace the basis by basis x transform, after `gram`. Give its parts."""
        return self._change(matmul, transform)

    def cut_basis(self, rows: int) -> None:
        ends = (slice(bisect_left(own, rows)) for own in self._rows)
        self._workers.keep("basis", getitem, zip(self._basis, ends))

    def _change(self, function: Callable[..., FixedMatrix], argument: object) -> list[Resident]:
        return self._workers.keep("basis", function, [(part, argument) for part in self._basis])

    def _magnitudes(self) -> list[list[int]]:
        return self._workers.map(FixedMatrix.magnitudes, zip(self._basis))


def _product(
    part: SparseMatrix, rows: range, shift: int, least: int, basis: FixedMatrix
) -> FixedMatrix:
    return part.pruned(least).plus(shift, rows) @ basis
