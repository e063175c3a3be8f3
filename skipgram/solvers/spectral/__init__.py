"""Count once and factorise, with no epochs.

Skip-gram with negative sampling implicitly factorises a matrix M of pointwise mutual information
(Levy and Goldberg, 2014). This solver finds M's leading eigenvectors directly, by subspace
iteration: multiply random columns by M again and again, keeping them orthonormal, and the
strongest directions take over.
"""

import warnings
from collections.abc import Iterator
from math import sqrt

from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix, Rows, eigh, orthonormaliser, transpose
from skipgram.linalg.workers import Resident, Workers, default_count
from skipgram.progress import Progress
from skipgram.solvers.spectral.finishing import blend_subwords, normalise
from skipgram.solvers.spectral.shared_matrix import SharedMatrix, parts_for
from skipgram.solvers.task import Solution, Task

ARCHITECTURE = "Skip-gram (spectral factorisation of PMI)"
_LEAST_ENTRIES = (3, 2, 1)  # in each round; the rough first ones skip the many weak entries
_FLATTENED = 10  # the strongest directions mostly tell frequency, so none outweighs the tenth


def seconds(task: Task) -> float:
    tokens, words, dim = len(task.sentences.tokens), len(task.vocabulary.words), task.settings.dim
    return 5e-9 * (tokens * task.settings.window * (dim + 60) + 4 * words * dim**2 + 60 * dim**3)


def solve(task: Task) -> Solution:
    count = min(task.workers or default_count(), parts_for(len(task.vocabulary.words)))
    ticks = _progress(task)
    with Workers(count) as workers:
        next(ticks)
        matrix = SharedMatrix(task, workers)
        next(ticks)
        contexts = vectors = normalise(_eigenvectors(matrix, task, ticks), workers)
        next(ticks)
        if task.settings.subwords:
            vectors = blend_subwords(task.vocabulary, contexts, workers)
        next(ticks)
    solution = Solution(CompactMatrix.gathered(vectors), CompactMatrix.gathered(contexts), {})
    _check_blanks(
        [word for word, row in zip(task.vocabulary.words, solution.vectors) if not any(row)], task
    )
    return solution


def _eigenvectors(matrix: SharedMatrix, task: Task, ticks: Iterator[None]) -> list[Resident]:
    """The words' rows of the leading eigenvectors, weighted, and dealt into parts."""
    shift = 0
    for number, least in enumerate(_LEAST_ENTRIES):
        if number:
            transform, lengths = orthonormaliser(matrix.gram())
            matrix.transform(transform)
            weakest = lengths[matrix.width // 20] + shift**2  # near the least eigenvalue, squared
            shift = round(sqrt(weakest / 2))
        # (M + shift)(M - shift) is Chebyshev's polynomial: it damps weak directions the most.
        for diagonal in (-shift, shift):
            matrix.multiply(diagonal, least)
            next(ticks)
    matrix.cut_basis(len(task.vocabulary.words))
    # In little text the weak directions are noisy, so the strong ones get more of the weight.
    emphasis = 1.3 / max(len(task.sentences.tokens) / 1e6, 1) ** (1 / 3)
    axes = _weighted_axes(matrix.gram(), shift, emphasis)
    return matrix.transform([row + [0.0] * (task.settings.dim - matrix.width) for row in axes])


def _weighted_axes(gram: Rows, shift: int, emphasis: float) -> Rows:
    """What turns the filtered basis into eigenvectors, weighted by eigenvalue**emphasis."""
    squares, axes = eigh(gram)
    gains = [sqrt(max(square, 0)) for square in squares]  # of the filter: eigenvalue**2 - shift**2
    cap = gains[min(_FLATTENED, len(gains) // 10)]
    floor = max(shift**2, 1e-3 * gains[0], 1)  # below it lies only rounding noise
    weights = [(min(gain, cap) + shift**2) ** (emphasis / 2) / max(gain, floor) for gain in gains]
    return transpose([weight * x for x in axis] for weight, axis in zip(weights, axes))


def _check_blanks(words: list[str], task: Task) -> None:
    if 2 * len(words) > len(task.vocabulary.words):
        raise SkipgramError(
            "too few word pairs stand out from chance; give more text, or try `solver='softmax'`"
        )
    if words:
        warnings.warn(
            f"{len(words):,} of the words, such as {words[0]!r}, have vectors of zeros: "
            "nothing that stands beside them says what they mean",
            stacklevel=2,
        )


def _progress(task: Task) -> Iterator[None]:
    """Each `next` reports a stage. Counting takes about as long as four products."""
    stages = [0, *range(4, 7 + 2 * len(_LEAST_ENTRIES))]
    for done in stages:
        yield task.report(Progress("training", done, stages[-1]))
