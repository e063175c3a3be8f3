"""The weights that negative sampling starts from: random ones, or an earlier model's."""

from collections.abc import Sequence
from itertools import chain
from math import hypot
from random import Random

from skipgram.linalg import CompactMatrix, Table, Vector
from skipgram.record import Record
from skipgram.solvers.task import Task
from skipgram.subwords import Subwords, UnseenWords

_LIMIT = 32  # on the weights; sound training stays far below it
_USUAL_LENGTH = 3.0  # of a trained vector, to which the learning rate is suited


def first_weights(task: Task, rows: Sequence[list[int]], ngrams: int) -> tuple[Table, Table, float]:
    """The input and output tables, and the factor by which inherited vectors were lengthened.

    N-gram rows start at zero, so a word's own row is its vector times its number of `rows`.
    """
    dim, uniform = task.settings.dim, Random(task.settings.seed).uniform
    vectors, contexts, scale = _inherited(task, task.start) if task.start else ({}, {}, 1.0)
    own = CompactMatrix.of(
        [len(its_rows) * scale * x for x in vectors[word]]
        if word in vectors
        else [uniform(-1, 1) / dim for _ in range(dim)]
        for word, its_rows in enumerate(rows)
    )
    zeros = [0.0] * dim
    outputs = CompactMatrix.of(
        [x / scale for x in contexts.get(n, zeros)] for n in range(len(rows))
    )
    inputs = chain(own, [zeros] * ngrams)
    return Table(inputs, _limit(own)), Table(outputs, _limit(outputs)), scale


def _inherited(task: Task, start: Record) -> tuple[dict[int, Vector], dict[int, Vector], float]:
    words, keys = task.vocabulary.words, task.vocabulary.keys
    id_of = {word: number for number, word in enumerate(words)}
    ids = [id_of[word] for word in start.words]
    vectors: dict[int, Vector] = dict(zip(ids, start.vectors))
    length = sum(hypot(*vector) for vector in start.vectors) / len(ids) or _USUAL_LENGTH
    if task.settings.subwords:
        unseen = UnseenWords([keys[n] for n in ids], start.vectors, Subwords())
        for number, key in enumerate(keys):
            if number not in vectors and (direction := unseen(key)):
                vectors[number] = [length * x for x in direction]
    if start.contexts and start.settings.get("solver") == "sgns":
        return vectors, dict(zip(ids, start.contexts)), 1.0
    return vectors, {}, _USUAL_LENGTH / length  # another solver's U means something else


def _limit(weights: CompactMatrix) -> float:
    return max(_LIMIT, 2 * max(map(abs, weights.values)))
