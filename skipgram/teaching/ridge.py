"""Ridge regression on sums of rows, by dual coordinate descent (Hsieh et al., 2008).

An example says that the rows of its features add up to a target, give or take some noise. Each row
is expected to lie within its prior of zero. A step takes one example, and shares its
error out among those, in proportion to their variances:

    change = (target - the sum of its rows) / (noise + the sum of its features' priors)
    each row += its prior * change;  target -= noise * change

A row is packed into one integer, so a step moves all its columns at once. The lanes are wide
enough that nothing need be rescaled: a sum may be as large as 2**16.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import hypot
from random import Random

from skipgram.linalg import Vector
from skipgram.linalg.lanes import Lanes, to_steps

_POINT = 26  # bits after it, in an entry
_FACTOR = 16  # and in a prior, or any other factor
_PACKED = 12  # and in a number as it is packed, which must fit 32 bits
_LEAST_NOISE = 1 / 8  # less would let a factor overflow its lane


class Design:
    """The features of each example, the prior of each feature, and the noise of each example."""

    def __init__(
        self, examples: Sequence[Sequence[int]], priors: Vector, noises: Vector, epochs: int
    ) -> None:
        noises = [max(noise, _LEAST_NOISE) for noise in noises]
        variances = (_variance(features, priors) for features in examples)
        self.examples = examples
        self.shares, self.noises = list(map(_fixed, priors)), list(map(_fixed, noises))
        self.gains = [_fixed(1 / (noise + variance)) for noise, variance in zip(noises, variances)]
        used, random = [n for n, gain in enumerate(self.gains) if gain], Random(0)
        self.order = [n for _ in range(epochs) for n in random.sample(used, len(used))]


class Sums:
    """Arithmetic on packed rows of `width` numbers. They can be added and subtracted as they are.

    >>> sums = Sums(1)
    >>> design = Design([[0], [0, 1]], priors=[20, 20], noises=[0.2, 0.2], epochs=20)
    >>> rows = sums.fit(design, [sums.pack([1]), sums.pack([3])])  # x = 1 and x + y = 3
    >>> [round(sums.numbers(row)[0], 1) for row in rows]
    [1.0, 2.0]
    """

    step = 2.0**-_POINT

    def __init__(self, width: int) -> None:
        self._lanes = Lanes(width, 64)
        self._unscale = self._lanes.divider(_FACTOR)
        self.steps = self._lanes.unpack  # a row's numbers, in steps

    def pack(self, vector: Vector) -> int:
        return self._lanes.pack(to_steps(vector, 2.0**-_PACKED).tolist()) << _POINT - _PACKED

    def numbers(self, row: int) -> list[float]:
        return [self.step * steps for steps in self.steps(row)]

    def length(self, row: int) -> float:
        return self.step * hypot(*self.steps(row))

    def mix(self, factors: Iterable[float], rows: Iterable[int]) -> int:
        """The sum of the rows, each times its factor."""
        return self._unscale(sum([_fixed(factor) * row for factor, row in zip(factors, rows)]))

    def fit(self, design: Design, targets: Iterable[int]) -> list[int]:
        """A row for each feature."""
        rows, left, divide = (
            [0] * len(design.shares),
            list(targets),
            self._lanes.divider(2 * _FACTOR),
        )
        row, shares, order = rows.__getitem__, design.shares, design.order
        for n in order:
            features = design.examples[n]
            change = divide(design.gains[n] * (left[n] - sum(map(row, features))))
            for feature in features:
                rows[feature] += shares[feature] * change
            left[n] -= design.noises[n] * change
        return rows


def summed(rows: Sequence[int], examples: Iterable[Sequence[int]]) -> Iterator[int]:
    return (sum(map(rows.__getitem__, features)) for features in examples)


def _variance(features: Sequence[int], priors: Vector) -> float:
    """Of the sum of their rows. One that comes twice counts four times."""
    if len(set(features)) == len(features):
        return sum(map(priors.__getitem__, features))
    return sum([priors[feature] * count * count for feature, count in Counter(features).items()])


def _fixed(factor: float) -> int:
    return round(factor * (1 << _FACTOR))
