"""What a classifier learns of word vectors, and the little that it must keep of a model.

    scores = W (a text's x - the mean x of the training texts), with W by ridge regression

The scores are linear in the words. So a model of hundreds of dimensions can give way to a table
with each word's score for each label, and its length.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping
from itertools import islice, repeat, starmap
from math import dist, hypot, isfinite, sqrt
from typing import NamedTuple

from skipgram.classify.labels import target
from skipgram.linalg import (
    CompactMatrix,
    Matrix,
    QuantisedRows,
    Rows,
    Vector,
    dot,
    mean,
    transpose,
)
from skipgram.neighbors import WordVectors
from skipgram.search.reading import Languages
from skipgram.vectors.parts import LARGEST, ZERO, Parts
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

MOST_WORDS = 200_000  # of a model are kept, the commonest
EMPHASIS = 0.5  # long vectors are the surer ones, and say more of a text's topic than of its sense

_PENALTY = 5.0
_SOLVED, _MOST_STEPS = 1e-6, 50  # of the squared residual; and of conjugate gradients
_RELATIVES = 5  # known words make up an unseen one, where the model's own rule is not linear
_UNSEEN = "scores_of_unseen"  # the setting that marks a table of scores
_CHUNK = 128  # words are scored at once; more would not stay in the processor's cache
_FROM_LETTERS = bytes((letter - ZERO) % 256 for letter in range(256))


class VectorWeights(NamedTuple):
    centre: list[float]
    weights: Rows  # a row for each label, which is empty if there is no model

    @classmethod
    def fit(cls, vectors: Matrix, labels: Iterable[int], count: int) -> "VectorWeights":
        """Ridge: (X'X + penalty) w = X'y for each label. X'X is written out only if X is tall."""
        if not (centre := mean(vectors)):
            return cls([], [[]] * count)
        rows = [[x - middle for x, middle in zip(vector, centre)] for vector in vectors]
        columns = transpose(rows)
        by_column = QuantisedRows.of(columns)
        if len(rows) > len(columns):
            steps = [QuantisedRows.of(by_column.with_rows(columns))]
        else:
            steps = [QuantisedRows.of(rows), by_column]

        def times(vector: Vector) -> Vector:
            for matrix in steps:
                vector = matrix.with_vector(vector)
            return vector

        goals = by_column.with_rows(transpose(target(label, count) for label in labels))
        return cls(centre, [_solved(times, goal) for goal in goals])

    def scores(self, vectors: Matrix) -> Rows:
        usual = self.times(self.centre)
        return [_plus(self.times(x), -1 if any(x) else 0, usual) for x in vectors]

    def times(self, vector: Vector) -> list[float]:
        return [dot(row, vector) for row in self.weights]


def word_scores(
    languages: Languages, language: int, weights: VectorWeights
) -> Callable[[str], Vector | None]:
    """A function that gives a word's score for each label, and then its length."""
    model = languages.models[language]
    if (unseen := model.record.settings.get(_UNSEEN)) is not None:
        return lambda word: _emphasised(_looked_up(model, unseen, word))
    by_label, lean = QuantisedRows.of(weights.weights), weights.times(languages.centres[language])
    padding = [0.0] * (len(weights.centre) - model.dim)  # for another language's private axes

    def scores(word: str) -> Vector | None:
        if not (vector := model.encoder.contribution(word)):
            return None
        return _emphasised(_row(by_label.with_vector([*vector, *padding]), hypot(*vector), lean))

    return scores


def cut_down(model: WordVectors, centre: Vector, weights: VectorWeights, whole: bool) -> Record:
    """What is needed of a model: its table of scores, or else its `whole` vectors.

    Words of one count are put in alphabetical order, as the model's own may follow its text.
    """
    record, counts = model.record, model.record.counts
    rows = list(record.rows_by_frequency())
    if counts:
        rows.sort(key=lambda row: (-counts[row], record.words[row]))
    del rows[MOST_WORDS:]
    kept = record._replace(
        words=[record.words[row] for row in rows],
        counts=counts and [counts[row] for row in rows],
        subwords=record.subwords or (record.unseen and Subwords()),
    )
    if whole:
        return kept._replace(vectors=CompactMatrix.of(map(record.vectors.__getitem__, rows)))
    lean = weights.times(centre)
    table: list[Vector] = []
    vectors = (model.encoder.contribution(word) or [0.0] * model.dim for word in kept.words)
    while chunk := list(islice(vectors, _CHUNK)):
        table += _rows(list(map(tuple, chunk)), weights.weights, lean)
    # The length of a sum of n-grams is no sum of their lengths, so the usual one stands in for it.
    usual = sum(row[-1] for row in table) / len(table)
    unseen = _row([0.0] * len(lean), usual, lean) if record.parts else []
    if kept.subwords and not kept.subwords.relatives and not record.parts:
        kept = kept._replace(subwords=kept.subwords._replace(relatives=_RELATIVES))
    return kept._replace(
        vectors=CompactMatrix.of(table),
        parts=record.parts and _scored_parts(record.parts, weights.weights),
        settings={"sentence_vector": "sum", _UNSEEN: unseen},
    )


def fits(model: WordVectors, labels: int, dim: int) -> bool:
    """Whether a saved model goes with weights of this shape."""
    if (unseen := model.record.settings.get(_UNSEEN)) is None:
        return model.dim <= dim
    return model.dim == labels + 1 and len(unseen) in (0, labels + 1) and isfinite(sum(unseen))


def _row(scores: Vector, length: float, lean: Vector) -> list[float]:
    return [*(score - length * usual for score, usual in zip(scores, lean)), length]


def _rows(vectors: Matrix, weights: Rows, lean: Vector) -> Iterable[Vector]:
    """`_row` for many, by the law of cosines, as `dist` is far faster than a dot product."""
    lengths, columns = list(starmap(hypot, vectors)), []
    for row, usual in zip(map(tuple, weights), lean):
        sides, square = zip(lengths, map(dist, vectors, repeat(row))), dot(row, row)
        columns.append([(square + a * a - c * c) / 2 - a * usual for a, c in sides])
    return zip(*columns, lengths)


def _emphasised(row: Vector | None) -> Vector | None:
    weight = abs(row[-1]) ** EMPHASIS if row else 0.0
    return row and [weight * value for value in row]


def _looked_up(table: WordVectors, unseen: Vector, word: str) -> Vector | None:
    row = table.get(word)
    if row and unseen and not row[-1] and any(row):
        return [score + usual for score, usual in zip(row, unseen)]
    return row


def _scored_parts(parts: Parts, weights: Rows) -> Parts:
    width = len(weights[0])
    longest = LARGEST * sqrt(width)

    def scored(rows: Mapping[str, str]) -> dict[str, Vector]:
        letters = "".join(row[:width].ljust(width, chr(ZERO)) for row in rows.values()).encode()
        table = QuantisedRows(array("b", letters.translate(_FROM_LETTERS)), width, 32, longest)
        scaled = ([x * longest * parts.step for x in row] for row in weights)
        return dict(sorted(zip(rows, zip(*table.with_rows(scaled)))))

    return Parts.of(scored(parts.ngrams), scored(parts.borrowed))


def _solved(times: Callable[[Vector], Vector], goal: Vector) -> list[float]:
    """The w for which times(w) + penalty * w is `goal`, by conjugate gradients."""
    solution, residual, direction = [0.0] * len(goal), goal, goal
    error = first_error = dot(goal, goal)
    for _ in range(_MOST_STEPS):
        if error <= _SOLVED * first_error:
            break
        image = _plus(times(direction), _PENALTY, direction)
        step = error / dot(direction, image)
        solution, residual = _plus(solution, step, direction), _plus(residual, -step, image)
        error, last_error = dot(residual, residual), error
        direction = _plus(residual, error / last_error, direction)
    return solution


def _plus(xs: Vector, scale: float, ys: Vector) -> list[float]:
    return [x + scale * y for x, y in zip(xs, ys)]
