"""Ridge regression on sums of rows, by dual coordinate descent (Hsieh et al., 2008).

An example says that the rows of its features add up to a target, give or take some noise. Each row
is expected to lie within its prior of where it began. A step takes one example, and shares its
error out among those, in proportion to their variances:

    change = (target - the sum of its rows) / (noise + the sum of its features' priors)
    each row += its prior * change;  target -= noise * change

A row is packed into one integer, so a step moves all its columns at once. The lanes are wide
enough that nothing need be rescaled: a sum may be as large as 2**16.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import hypot
from random import Random

from skipgram.linalg import Vector
from skipgram.linalg.lanes import Lanes, to_steps

_POINT = 26  # bits after it, in an entry
_FACTOR = 16  # and in a prior, or any other factor
_PACKED = 12  # and in a number as it is packed, which must fit 32 bits
_LEAST_NOISE = 1 / 8  # less would let a factor overflow its lane


class Sums:
    """Arithmetic on packed rows of `width` numbers. They can be added and subtracted as they are.

    >>> sums = Sums(1)
    >>> rows, targets = [0, 0], [sums.pack([1]), sums.pack([3])]  # x = 1 and x + y = 3
    >>> sums.fit(rows, [100, 100], [[0], [0, 1]], targets, noises=[1, 1], epochs=20)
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

    def fit(
        self,
        rows: list[int],
        priors: Vector,
        examples: Sequence[Sequence[int]],
        targets: Iterable[int],
        noises: Vector,
        epochs: int,
    ) -> None:
        """Move the `rows`. An example lists its features, and may list one several times."""
        row, shares, left = rows.__getitem__, list(map(_fixed, priors)), list(targets)
        noises = [max(noise, _LEAST_NOISE) for noise in noises]
        gains = list(map(_fixed, _gains(priors, examples, noises)))
        divide = self._lanes.divider(2 * _FACTOR)
        order, random = [n for n, gain in enumerate(gains) if gain], Random(0)
        for _ in range(epochs):
            random.shuffle(order)
            for n in order:
                change = divide(gains[n] * (left[n] - sum(map(row, examples[n]))))
                for feature in examples[n]:
                    rows[feature] += shares[feature] * change
                left[n] -= _fixed(noises[n]) * change


def _gains(priors: Vector, examples: Iterable[Sequence[int]], noises: Vector) -> Iterator[float]:
    for features, noise in zip(examples, noises):
        if len(set(features)) < len(features):  # one that comes twice has four times the variance
            features = [each for each in features for _ in range(features.count(each))]
        yield 1 / (noise + sum(map(priors.__getitem__, features)))


def _fixed(factor: float) -> int:
    return round(factor * 2**_FACTOR)
