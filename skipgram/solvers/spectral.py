"""Count once and factorise, with no epochs.

Skip-gram with negative sampling implicitly factorises a matrix M of pointwise mutual information
(Levy and Goldberg, 2014). This solver finds M's leading eigenvectors directly, by subspace
iteration: multiply random columns by M again and again, keeping them orthonormal, and the
strongest directions take over.

The rows are dealt into parts whose number depends on the vocabulary alone. Workers share out the
parts, so their number cannot change the result.
"""

from collections.abc import Iterator
from math import pow, sqrt
from operator import attrgetter, matmul
from random import Random

from skipgram.linalg import (
    CompactMatrix,
    FixedMatrix,
    Rows,
    SparseMatrix,
    Vector,
    eigh,
    orthonormaliser,
    rounded,
    total,
    transpose,
    unit,
)
from skipgram.progress import Progress
from skipgram.solvers.association import Associations
from skipgram.solvers.blending import DIGITS, blend_subwords
from skipgram.solvers.task import Solution, Task
from skipgram.workers import Workers, default_count

ARCHITECTURE = "Skip-gram (spectral factorisation of PMI)"
_ROUNDS = 3  # of two products each
_PARTS = 12  # shared evenly by 1, 2, 3, 4 or 6 workers
_SMALL_VOCABULARY = 2_000  # is done as one part, in this process
_FLATTENED = 10  # the strongest directions mostly tell frequency, so none outweighs the tenth


def seconds(task: Task) -> float:
    tokens, words, dim = len(task.sentences.tokens), len(task.vocabulary.words), task.settings.dim
    return 5e-9 * (tokens * task.settings.window * (dim + 60) + 4 * words * dim**2 + 60 * dim**3)


def solve(task: Task) -> Solution:
    parts = _PARTS if len(task.vocabulary.words) > _SMALL_VOCABULARY else 1
    stages = 2 * _ROUNDS + 4
    progress = (task.report(Progress("training", done, stages)) for done in range(stages + 1))
    with Workers(min(task.workers or default_count(), parts)) as workers:
        next(progress)
        matrix = _SharedMatrix(task, workers, parts, progress)
        contexts = vectors = _normalised(
            matrix.embedding(task.settings.dim, _emphasis(task)), workers
        )
        next(progress)
        if task.settings.subwords:
            vectors = blend_subwords(
                task.vocabulary.keys, task.vocabulary.counts, contexts, workers
            )
        next(progress)
    return Solution(CompactMatrix.gathered(vectors), CompactMatrix.gathered(contexts), {})


def _emphasis(task: Task) -> float:
    """The power of its eigenvalue that weights a direction. In little text, weak ones are noisy."""
    return 1.3 * pow(max(len(task.sentences.tokens) / 1e6, 1), -1 / 3)


class _SharedMatrix:
    """M, with each part of its rows kept by one of the workers."""

    def __init__(self, task: Task, workers: Workers, parts: int, progress: Iterator[None]) -> None:
        settings = task.settings
        source = Associations(
            task.sentences, task.vocabulary.counts, settings.window, settings.seed
        )
        self._workers, self._progress, self._seed = workers, progress, settings.seed
        self._size, self._words = source.size, source.words
        self._numbers = [range(first, source.size, parts) for first in range(parts)]
        if task.executor is None:
            self._parts = workers.keep(Associations.rows, [(source, n) for n in self._numbers])
        else:
            counted = [task.executor.submit(Associations.rows, source, n) for n in self._numbers]
            self._parts = workers.keep(SparseMatrix, [[part.result().rows] for part in counted])
        self._growth = max(workers.map(attrgetter("growth"), zip(self._parts)))
        next(progress)

    def embedding(self, dim: int, emphasis: float) -> list[FixedMatrix]:
        """The words' rows of the leading eigenvectors, weighted, in parts."""
        width = min(dim, self._size)
        basis = FixedMatrix.random(self._size, width, Random(self._seed).getrandbits)
        shift = 0
        for _ in range(_ROUNDS - 1):
            parts, gram = self._parts_and_gram(self._filter(basis, shift))
            transform, lengths = orthonormaliser(gram)
            basis = FixedMatrix.gathered(self._workers.map(matmul, [(x, transform) for x in parts]))
            weakest = lengths[width // 20] + shift**2  # near the least eigenvalue, squared
            shift = round(sqrt(weakest / 2))
        parts, gram = self._parts_and_gram(self._filter(basis, shift)[: self._words])
        transform = [row + [0.0] * (dim - width) for row in _weighted_axes(gram, shift, emphasis)]
        next(self._progress)
        return self._workers.map(matmul, [(part, transform) for part in parts])

    def _filter(self, basis: FixedMatrix, shift: int) -> FixedMatrix:
        """(M + shift)(M - shift) basis: Chebyshev's polynomial, which damps the weak the most."""
        for diagonal in (-shift, shift):
            basis = basis.with_room_for(self._growth + shift)
            tasks = [(part, n, diagonal, basis) for part, n in zip(self._parts, self._numbers)]
            basis = FixedMatrix.gathered(self._workers.map(_shifted_product, tasks))
            next(self._progress)
        return basis

    def _parts_and_gram(self, basis: FixedMatrix) -> tuple[list[FixedMatrix], Rows]:
        parts = basis.for_dense_product().dealt(len(self._parts))
        grams = self._workers.map(FixedMatrix.gram, zip(parts))
        return parts, [total(rows) for rows in zip(*grams)]


def _shifted_product(
    part: SparseMatrix, rows: range, shift: int, basis: FixedMatrix
) -> FixedMatrix:
    return (part.plus(shift, rows) if shift else part) @ basis


def _weighted_axes(gram: Rows, shift: int, emphasis: float) -> Rows:
    """What turns the filtered basis into eigenvectors, each weighted by its eigenvalue."""
    squares, axes = eigh(gram)
    gains = [sqrt(max(square, 0)) for square in squares]  # of the filter: eigenvalue**2 - shift**2
    cap = gains[min(_FLATTENED, len(gains) // 10)]
    floor = max(shift**2, 1e-3 * gains[0], 1)  # below it lies only rounding noise
    weights = [(min(gain, cap) + shift**2) ** (emphasis / 2) / max(gain, floor) for gain in gains]
    return transpose([weight * x for x in axis] for weight, axis in zip(weights, axes))


def _normalised(parts: list[FixedMatrix], workers: Workers) -> list[CompactMatrix]:
    """Rows of length 1, centred, and of length 1 again."""
    directions, sums = zip(*workers.map(_directions, zip(parts)))
    words = sum(map(len, parts))
    middle = [value / words for value in total(sums)]
    return workers.map(_centred, [(part, middle) for part in directions])


def _directions(part: FixedMatrix) -> tuple[CompactMatrix, Vector]:
    rows = CompactMatrix.of(map(unit, part))
    return rows, [sum(rows.column(j)) for j in range(rows.width)]


def _centred(part: CompactMatrix, middle: Vector) -> CompactMatrix:
    # A word that was never seen beside another has a row of zeros, and keeps it.
    rows = ([x - m for x, m in zip(row, middle)] if any(row) else row for row in part)
    return CompactMatrix.of(rounded(unit(row), DIGITS) for row in rows)
