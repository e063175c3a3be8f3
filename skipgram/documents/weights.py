"""What else a classifier learns: weights for a text's vector, and for mixing the scores."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skipgram.documents.examples import target
from skipgram.linalg import (
    Matrix,
    Rows,
    Vector,
    dot,
    dot_products,
    matmul,
    mean,
    orthonormaliser,
    recentred,
    transpose,
)
from skipgram.model import softmax

_PENALTY = 5.0


class VectorWeights(NamedTuple):
    centre: list[float]
    weights: Rows  # a row for each label, which is empty if there is no model

    @classmethod
    def fit(cls, vectors: Matrix, labels: Iterable[int], count: int) -> "VectorWeights":
        """Ridge: W = Y'X (X'X + penalty)^-1. Cholesky's method gives the inverse as T T'."""
        if not (centre := mean(vectors)):
            return cls([], [[]] * count)
        columns = transpose(recentred(vector, centre) for vector in vectors)
        gram = dot_products(columns, columns, precise=True)
        for n, row in enumerate(gram):
            row[n] += _PENALTY
        half, _ = orthonormaliser(gram)
        products = dot_products(transpose(target(label, count) for label in labels), columns)
        return cls(centre, dot_products(matmul(products, half), half))

    def scores(self, vector: Vector) -> list[float]:
        direction = recentred(vector, self.centre)
        return [dot(row, direction) for row in self.weights]


class Mixture(NamedTuple):
    """How much each kind of score counts. The defaults hold until held-out texts say otherwise."""

    terms: float = 6.0
    vector: float = 3.0
    shares: float = 0.5

    @classmethod
    def fit(cls, scores: Sequence[Matrix], labels: Sequence[int]) -> "Mixture":
        """Logistic regression on each text's three rows of scores, by Newton's steps in turn."""
        usual = cls()
        mixture, logits = list(usual), list(map(usual.logits, scores))
        for kind in [0, 1, 2] * 6:
            curvature = (2 / usual[kind]) ** 2  # the prior's standard deviation is half its mean
            slope = curvature * (mixture[kind] - usual[kind])
            for rows, label, chances in zip(scores, labels, map(softmax, logits)):
                expected = dot(chances, row := rows[kind])
                slope += expected - row[label]
                curvature += dot(chances, [x * x for x in row]) - expected**2
            step = max(-mixture[kind] / 2, min(-slope / curvature, usual[kind]))
            mixture[kind] += step
            logits = [
                [x + step * y for x, y in zip(old, rows[kind])] for old, rows in zip(logits, scores)
            ]
        return cls(*mixture)

    def logits(self, scores: Matrix) -> list[float]:
        """For each label, from a text's three rows of scores."""
        return [dot(self, each) for each in zip(*scores)]
