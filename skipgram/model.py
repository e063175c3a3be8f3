"""Step four: skip-gram in plain loops. The forward pass, the loss, and one step downhill.

The model guesses the words around a word. E has a row for each of the V words, and U has a
column for each. For a centre word i and a context word t:

    h = E[i]            the word's vector, d numbers
    s = h U             a score for each of the V words
    p = softmax(s)      the scores as probabilities
    L = -ln p[t]        the loss: small when the true context was expected

Words with like contexts need like scores, so training gives them like rows of E.
"""

from collections.abc import Iterable, Sequence
from math import exp, log
from random import Random
from typing import NamedTuple


def softmax(scores: Sequence[float]) -> list[float]:
    """
    >>> softmax([1000, 1000])
    [0.5, 0.5]
    """
    highest = max(scores)  # taking it off changes no probability, and keeps exp() in range
    weights = [exp(score - highest) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def log_sum_exp(scores: Sequence[float]) -> float:
    """ln of the softmax's denominator, so that ln p[t] = scores[t] - log_sum_exp(scores)."""
    highest = max(scores)
    return highest + log(sum([exp(score - highest) for score in scores]))


class Gradients(NamedTuple):
    h: list[float]  # of the loss by the centre word's row; the other rows of E have none
    U: list[list[float]]


class SkipGram(NamedTuple):
    """
    >>> model = SkipGram(E=[[1, 0], [0, 1], [1, 1]], U=[[0, 1, -1], [1, 0, 1]])
    >>> model.scores(0), round(model.loss(0, 1), 6)
    ([0.0, 1.0, -1.0], 0.407606)
    >>> model.step(0, 1, rate=0.1)
    >>> round(model.loss(0, 1), 6)
    0.361859
    """

    E: list[list[float]]  # V rows of d
    U: list[list[float]]  # d rows of V

    @classmethod
    def random(cls, size: int, dim: int, seed: int) -> "SkipGram":
        """Small random weights for `size` words. Equal weights would never learn to differ."""
        uniform = Random(seed).uniform
        E = [[uniform(-0.1, 0.1) for _ in range(dim)] for _ in range(size)]
        U = [[uniform(-0.1, 0.1) for _ in range(size)] for _ in range(dim)]
        return cls(E, U)

    def scores(self, centre: int) -> list[float]:
        """s = h U"""
        h = self.E[centre]
        scores = [0.0] * len(self.U[0])
        for k in range(len(h)):
            for j in range(len(scores)):
                scores[j] += h[k] * self.U[k][j]
        return scores

    def probabilities(self, centre: int) -> list[float]:
        return softmax(self.scores(centre))

    def loss(self, centre: int, context: int) -> float:
        scores = self.scores(centre)
        return log_sum_exp(scores) - scores[context]

    def mean_loss(self, pairs: Iterable[tuple[int, int]]) -> float:
        losses = [self.loss(centre, context) for centre, context in pairs]
        return sum(losses) / len(losses)

    def gradients(self, centre: int, context: int) -> Gradients:
        """With the error e = p - onehot(t), the gradient is h' e by U and U e by h."""
        h = self.E[centre]
        errors = self.probabilities(centre)
        errors[context] -= 1
        by_h = [0.0] * len(h)
        by_U = [[0.0] * len(errors) for _ in h]
        for k in range(len(h)):
            for j in range(len(errors)):
                by_U[k][j] = h[k] * errors[j]
                by_h[k] += self.U[k][j] * errors[j]
        return Gradients(by_h, by_U)

    def step(self, centre: int, context: int, rate: float) -> None:
        """One step of gradient descent. It changes all of U and one row of E."""
        gradients = self.gradients(centre, context)
        h = self.E[centre]
        for k in range(len(h)):
            h[k] -= rate * gradients.h[k]
            for j in range(len(self.U[k])):
                self.U[k][j] -= rate * gradients.U[k][j]
