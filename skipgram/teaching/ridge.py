"""Ridge regression on sums of rows, by dual coordinate descent (Hsieh et al., 2008).

An example says that the rows of its features add up to a target, give or take some noise. Each row
is expected to lie within its prior of zero. A step takes one example, and shares its error out
among those, in proportion to their variances:

    change = (target - the sum of its rows) / (noise + the sum of its features' priors)
    each row += its prior * change;  target -= noise * change

A row is packed into one integer, so a step moves all its columns at once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import frexp, hypot, ldexp
from random import Random

from skipgram.linalg import Vector
from skipgram.linalg.lanes import Lanes, to_steps

# A lane has 31 bits: 15 for a number of the usual size, and room for one 2**8 times as large...
_USUAL_BITS = 15
_FACTOR_BITS = 8  # ...to be multiplied by a factor, or for 2**8 of those to be added up.
_PRIOR_BITS = 7  # in the largest prior


class Design:
    """The features of each example, the prior of each feature, and the noise of each example."""

    def __init__(
        self, examples: Sequence[Sequence[int]], priors: Vector, noises: Vector, epochs: int
    ) -> None:
        unit = max(priors, default=1) / 2**_PRIOR_BITS
        self.examples = examples
        self.priors = [_roughly(prior / unit) for prior in priors]
        self.noises = [max(round(noise / unit), 2**_PRIOR_BITS // 4) for noise in noises]
        variances = map(self._variance, examples)
        self.gains = [frexp(1 / (noise + own)) for noise, own in zip(self.noises, variances)]
        used = [n for n, (_, exponent) in enumerate(self.gains) if exponent > -24]
        random = Random(0)
        self.order = [n for _ in range(epochs) for n in random.sample(used, len(used))]

    def _variance(self, features: Sequence[int]) -> int:
        """Of the sum of their rows. One that comes twice counts four times."""
        times = Counter(features).items() if len(set(features)) < len(features) else ()
        repeats = sum([self.priors[feature] * n * (n - 1) for feature, n in times if n > 1])
        return sum(map(self.priors.__getitem__, features)) + repeats


class Sums:
    """Packed rows of `width` numbers of about the `usual` size. They add and subtract as they are.

    >>> sums = Sums(1, usual=1)
    >>> design = Design([[0], [0, 1]], priors=[1, 1], noises=[1, 1], epochs=20)
    >>> rows = sums.fit(design, [sums.pack([1]), sums.pack([3])])  # x = 1 and x + y = 3, roughly
    >>> [round(sums.numbers(row)[0], 1) for row in rows]
    [1.0, 1.0]
    """

    def __init__(self, width: int, usual: float) -> None:
        self.step, self._lanes = ldexp(usual, -_USUAL_BITS), Lanes(width)
        self.steps = self._lanes.unpack  # a row's numbers, in steps
        self._dividers = [self._lanes.divider(shift) for shift in range(30)]

    def pack(self, vector: Vector) -> int:
        return self._lanes.pack(to_steps(vector, self.step))

    def numbers(self, row: int) -> list[float]:
        return [self.step * steps for steps in self.steps(row)]

    def length(self, row: int) -> float:
        return self.step * hypot(*self.steps(row))

    def mix(self, shares: Iterable[float], rows: Iterable[int]) -> int:
        """The sum of the rows, each times its share. The shares must not add up to much over 1."""
        terms = [round(ldexp(share, _FACTOR_BITS)) * row for share, row in zip(shares, rows)]
        return self._dividers[_FACTOR_BITS](sum(terms))

    def fit(self, design: Design, targets: Iterable[int]) -> list[int]:
        """A row for each feature."""
        priors, dividers = design.priors, self._dividers
        rows, left = [0] * len(priors), list(targets)
        for n in design.order:
            features, (gain, exponent) = design.examples[n], design.gains[n]
            error = left[n] - sum(map(rows.__getitem__, features))
            # A sentence's error may fill its lane, so it makes room before it is multiplied.
            change = dividers[-exponent](round(16 * gain) * dividers[4](error))
            moves = {prior: prior * change for prior in set(map(priors.__getitem__, features))}
            for feature in features:
                rows[feature] += moves[priors[feature]]
            left[n] -= design.noises[n] * change
        return rows


def summed(rows: Sequence[int], examples: Iterable[Sequence[int]]) -> Iterator[int]:
    return (sum(map(rows.__getitem__, features)) for features in examples)


def _roughly(prior: float) -> int:
    """To two or three bits, so that the features of an example have few different priors.

    >>> [_roughly(prior) for prior in (0, 0.1, 3.2, 21, 100, 128)]
    [0, 1, 3, 20, 96, 128]
    """
    fraction, exponent = frexp(prior)
    return max(round(ldexp(round(8 * fraction), exponent - 3)), int(prior > 0))
