"""Reshape a teacher's space so that sums of its vectors tell sentences apart.

A few strong directions dominate most vectors, and every long sentence points along them. So keep
the leading principal axes, and shrink the strong ones.
"""

from array import array
from collections.abc import Sequence
from itertools import chain
from math import hypot
from random import Random
from typing import NamedTuple

from skipgram.bilingual.teaching.weights import FULL_LENGTH, shortened
from skipgram.linalg import (
    CompactMatrix,
    DotProducts,
    Matrix,
    Rows,
    Vector,
    centred,
    dot,
    dot_products,
    eigh,
    identity,
    matmul,
    orthonormaliser,
    transpose,
    unit,
)
from skipgram.linalg.cosines import Cosines
from skipgram.linalg.workers import Workers

_WHITENING = 0.3  # at 0.5 all axes are equal, which suits sentences; at 0 they suit words
_FLOOR = 0.05  # of the mean variance, so that an axis with none is not blown up
_ROUNDS = 2  # of subspace iteration
_CHUNK = 2_000  # words in a worker's task
_MARK = 0.7  # the length of a guessed word's random part, where that of the guess is 1


class Entry(NamedTuple):
    direction: "array[int]"  # in bytes: the teacher's, or a guess, or zeros
    weight: float
    mark: str = ""  # seeds a random part, by which a name or a number differs from all others


def whitened_axes(sample: Matrix, count: int, random: Random) -> Rows:
    """Up to `count` principal axes of the sample, each divided by variance**_WHITENING."""
    rows = centred(sample)
    along, width = DotProducts(rows), len(rows[0])
    if width <= count:
        basis = identity(width)
    else:  # subspace iteration, which spares finding all the eigenvectors
        basis = [[random.gauss(0, 1) for _ in range(width)] for _ in range(count)]
        mixed = DotProducts(transpose(rows))
        for _ in range(_ROUNDS):
            basis = _orthonormal(mixed.with_rows(along.with_rows(basis)))
    images = along.with_rows(basis)
    variances, axes = eigh(dot_products(images, images))
    usual = sum(variances) / len(variances) or 1.0
    scales = [(max(variance / usual, 0) + _FLOOR) ** -_WHITENING for variance in variances]
    return matmul([[scale * x for x in axis] for scale, axis in zip(scales, axes)], basis)


def _orthonormal(rows: Matrix) -> Rows:
    transform, _ = orthonormaliser(dot_products(rows, rows, precise=True))
    return matmul(transpose(transform), rows, precise=True)


def whitened(
    entries: Sequence[Entry], middle: Vector, axes: Matrix, workers: Workers
) -> CompactMatrix:
    """Each entry's direction from `middle`, along the axes, at the length of its weight."""
    tasks = [(entries[n : n + _CHUNK], middle, axes) for n in range(0, len(entries), _CHUNK)]
    return CompactMatrix.of(chain.from_iterable(workers.map(_whitened, tasks)))


def _whitened(entries: Sequence[Entry], middle: Vector, axes: Matrix) -> CompactMatrix:
    cosines = Cosines(array("b", b"".join(entry.direction for entry in entries)), len(middle))
    scales = [cosines.step * hypot(*axis) for axis in axes]
    origin = [dot(axis, middle) for axis in axes]

    def mapped(entry: Entry, steps: Sequence[int]) -> list[float]:
        image = [x * scale - o for x, scale, o in zip(steps, scales, origin)]
        if entry.mark:
            noise = unit([byte - 127.5 for byte in Random(entry.mark).randbytes(len(axes))])
            guess = unit(image) if any(entry.direction) else [0.0] * len(axes)
            image = [x + _MARK * y for x, y in zip(guess, noise)]
        return shortened(image, FULL_LENGTH * entry.weight / (hypot(*image) or 1.0))

    columns = (cosines.with_vector(axis, range(len(entries))) for axis in axes)
    return CompactMatrix.of(map(mapped, entries, zip(*columns)))
