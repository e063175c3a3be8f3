"""Linear scores that should reach their targets, by dual coordinate descent (Hsieh et al., 2008).

The weights are a sum of the examples, W = sum of prior * x * alpha. A step takes one example, and
moves its alphas to where they would be best if all others stayed:

    alpha += (target - score - penalty * alpha) / (|x|**2 + penalty)

An alpha keeps the sign of its target, so a score is free to go beyond it, as in an SVM.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from skipgram.linalg.lanes import Lanes, step_for
from skipgram.linalg.rows import Vector

_PRIOR_STEPS, _ALPHA_STEPS = 2**20, 2**18  # in the largest of each; 25 bits are left for the sums


class Example(NamedTuple):
    """x is `scale` times the count of each feature in these bundles."""

    bundles: Sequence[int]
    scale: float


class Margins:
    """A row of `width` weights for each feature. Features come in `bundles`, as a word's terms do.

    >>> margins = Margins([[0], [1]], priors=[1, 1], width=1)
    >>> margins.fit([Example([0], 1), Example([1], 1)], [[1], [-1]], penalties=[1, 3], epochs=1)
    >>> [round(row[0], 3) for row in margins]
    [0.5, -0.25]
    """

    def __init__(self, bundles: Sequence[Sequence[int]], priors: Vector, width: int) -> None:
        self._bundles, self._lanes = bundles, Lanes(width, 64)
        self._prior_step = step_for(max(priors), _PRIOR_STEPS)
        self._priors = [round(prior / self._prior_step) for prior in priors]
        self._weights, self._step = [0] * len(priors), 1.0

    def __iter__(self) -> Iterator[list[float]]:
        return ([x * self._step for x in self._lanes.unpack(row)] for row in self._weights)

    def scores(self, example: Example) -> list[float]:
        packed = sum(map(self._weights.__getitem__, self._features(example)))
        return [x * self._step * example.scale for x in self._lanes.unpack(packed)]

    def fit(
        self, examples: Sequence[Example], targets: Sequence[Vector], penalties: Vector, epochs: int
    ) -> None:
        """Targets are about 1 in size. The higher an example's penalty, the less it counts."""
        weights, priors = self._weights, self._priors
        alpha_step = step_for(max(example.scale for example in examples), _ALPHA_STEPS)
        self._step = alpha_step * self._prior_step
        squares = list(map(self._square, examples))
        alphas = [[0.0] * self._lanes.count for _ in examples]
        order, random = list(range(len(examples))), Random(0)
        for _ in range(epochs):
            random.shuffle(order)
            for n in order:
                example, penalty, old = examples[n], penalties[n], alphas[n]
                moved = [
                    alpha + (target - score - penalty * alpha) / (squares[n] + penalty)
                    for alpha, target, score in zip(old, targets[n], self.scores(example))
                ]
                alphas[n] = [a if a * target > 0 else 0.0 for a, target in zip(moved, targets[n])]
                scale = example.scale / alpha_step
                if change := self._lanes.pack(
                    [round((a - b) * scale) for a, b in zip(alphas[n], old)]
                ):
                    for feature in self._features(example):
                        weights[feature] += priors[feature] * change

    def _features(self, example: Example) -> Iterator[int]:
        return chain.from_iterable(map(self._bundles.__getitem__, example.bundles))

    def _square(self, example: Example) -> float:
        priors, counts = self._priors, Counter(self._features(example)).items()
        return sum([priors[j] * n * n for j, n in counts]) * self._prior_step * example.scale**2
