"""Scores that know their 95% intervals, and the paired test between two of them.

A score is the mean of its rows' marks or, for a correlation, moves as a mean does: to first order,
each row adds its own influence. The variance of the score is the sum of the squared influences,
and that of a difference is the sum of their squared differences. A bootstrap gives the same
answers in a thousand times as long.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from math import atanh, erfc, hypot, sqrt, tanh
from operator import mul
from random import Random
from typing import Any, NamedTuple, TypeVar

from skipgram.errors import SkipgramError

_Z = 1.959964  # standard deviations that hold 95% of a normal distribution
_FEWEST_PAIRS = 5  # for a correlation's interval
_RESAMPLES = 1000

Interval = tuple[float, float]
Row = TypeVar("Row")


class Share(float):
    """The mean of marks from 0 to 1, with Wilson's interval.

    `marks` has a mark for each row of a test. Rows that stand or fall together, such as analogies
    with one answer, have the same value in `groups`, and then count as fewer.

    >>> share = Share(dict(enumerate([1] * 81 + [0] * 182)))
    >>> round(share, 4), [round(end, 4) for end in share.interval]
    (0.308, [0.2553, 0.3662])
    >>> from statistics import mean
    >>> mean([Share({0: 1}), Share({0: 0})]), mean([Correlation({0: (1, 1), 1: (3, 3)})])
    (0.5, 1.0)
    """

    rows: Mapping[Any, float]
    groups: Mapping[Any, Hashable] | None

    def __new__(
        cls, marks: Mapping[Any, float], groups: Mapping[Any, Hashable] | None = None
    ) -> "Share":
        if not isinstance(marks, Mapping):  # `statistics.mean` gives its result its inputs' type
            return float(marks)
        self = super().__new__(cls, sum(marks.values()) / len(marks))
        self.rows, self.groups = marks, groups
        return self

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.rows, self.groups)

    @cached_property
    def interval(self) -> Interval:
        deviations = self.by_group({row: mark - self for row, mark in self.rows.items()})
        variance = (hypot(*deviations) / len(self.rows)) ** 2
        # So many independent hits and misses would vary as much.
        size = self * (1 - self) / variance if variance > 1e-20 else len(deviations)
        return _wilson(self, min(size, len(self.rows)) if self.groups else size)

    def on(self, rows: Iterable[Hashable]) -> "Share":
        return Share({row: self.rows[row] for row in rows}, self.groups)

    def by_group(self, values: Mapping[Any, float]) -> Collection[float]:
        if not self.groups:
            return values.values()
        sums: dict[Hashable, float] = defaultdict(float)
        for row, value in values.items():
            sums[self.groups[row]] += value
        return sums.values()


class Correlation(float):
    """Pearson's correlation of the (x, y) in each row or, if `ranked`, Spearman's.

    Its interval is made on Fisher's scale, atanh r. Too few rows have none.
    """

    rows: Mapping[Any, tuple[float, float]]
    ranked: bool
    _sides: tuple[list[float], list[float]]

    def __new__(
        cls, rows: Mapping[Any, tuple[float, float]], ranked: bool = False
    ) -> "Correlation":
        if not isinstance(rows, Mapping):  # as in Share
            return float(rows)
        xs, ys = (_standardised(ranks(side) if ranked else side) for side in zip(*rows.values()))
        self = super().__new__(cls, max(-1.0, min(1.0, sum(map(mul, xs, ys)) / len(rows))))
        self.rows, self.ranked, self._sides = rows, ranked, (xs, ys)
        return self

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.rows, self.ranked)

    @cached_property
    def interval(self) -> Interval | None:
        if len(self.rows) < _FEWEST_PAIRS or abs(self) > 1 - 1e-12:
            return None
        # A small sample can hide its spread, so Fisher's own figure is the least.
        error = max(hypot(*self.influences()) / (1 - self**2), (len(self.rows) - 3) ** -0.5)
        return tanh(atanh(self) - _Z * error), tanh(atanh(self) + _Z * error)

    def on(self, rows: Iterable[Hashable]) -> "Correlation | None":
        return correlation({row: self.rows[row] for row in rows}, ranked=self.ranked)

    def influences(self) -> list[float]:
        """x y - r (x² + y²) / 2 for standardised x and y, over the degrees of freedom."""
        xs, ys = self._sides
        own = [x * y - self * (x * x + y * y) / 2 for x, y in zip(xs, ys)]
        if self.ranked:  # a row also moves the ranks of those above it
            by_x, by_y = _through_ranks(xs, ys, self), _through_ranks(ys, xs, self)
            own = list(map(sum, zip(own, by_x, by_y)))
        middle = sum(own) / len(own)
        return [(influence - middle) / max(len(own) - 3, 1) for influence in own]


class Difference(NamedTuple):
    """Two scores on the rows that both covered."""

    first: float
    second: float
    difference: float  # the first less the second
    interval: Interval
    p: float  # the chance of so large a difference, either way, between equally good models
    rows: int

    @property
    def is_significant(self) -> bool:
        """Whether it is more than noise: its 95% interval leaves out 0."""
        return self.p < 0.05


def share(marks: Mapping[Any, float], groups: Mapping[Any, Hashable] | None = None) -> Share | None:
    """None if there are no rows."""
    return Share(marks, groups) if marks else None


def correlation(rows: Mapping[Any, tuple[float, float]], *, ranked: bool) -> Correlation | None:
    """None unless both sides vary."""
    varies = rows and all(len(set(side)) > 1 for side in zip(*rows.values()))
    return Correlation(rows, ranked) if varies else None


def compare(first: float | None, second: float | None) -> Difference | None:
    """A paired test between two scores from one test, or None if they share too few rows.

    Shares get McNemar's test, with its correction for continuity.
    """
    if first is None or second is None:
        return None
    if isinstance(first, Share) and isinstance(second, Share):
        if not (rows := [row for row in first.rows if row in second.rows]):
            return None
        changes = first.by_group({row: first.rows[row] - second.rows[row] for row in rows})
        error, step = hypot(*changes) / len(rows), 1 / len(rows)
        return _difference(first.on(rows), second.on(rows), error, step)
    if isinstance(first, Correlation) and isinstance(second, Correlation):
        rows = [row for row in first.rows if row in second.rows]
        ours, theirs = first.on(rows), second.on(rows)
        if ours is None or theirs is None or len(rows) < _FEWEST_PAIRS:
            return None
        error = hypot(*(a - b for a, b in zip(ours.influences(), theirs.influences())))
        return _difference(ours, theirs, error, 0)
    raise SkipgramError("compare takes two scores of one kind, such as a.spearman and b.spearman")


def bootstrap(statistic: Callable[[Counter[Row]], float], rows: Sequence[Row]) -> Interval:
    """The interval of any other score. `statistic` is given how often each row was drawn."""
    rng = Random(0)
    scores = sorted(statistic(Counter(rng.choices(rows, k=len(rows)))) for _ in range(_RESAMPLES))
    return scores[_RESAMPLES // 40], scores[-1 - _RESAMPLES // 40]


def percent(score: float | None, interval: Interval | None = None) -> str:
    """A score for people to read, with the interval that is given or else its own.

    >>> percent(Share({"a": 1, "b": 1, "c": 0})), percent(0.5), percent(None)
    ('66.7 [20.8, 93.9]', '50.0', '-')
    """
    if score is None:
        return "-"
    ends = interval or getattr(score, "interval", None)
    return f"{100 * score:.1f}" + (f" [{100 * ends[0]:.1f}, {100 * ends[1]:.1f}]" if ends else "")


def ranks(values: Sequence[float]) -> list[float]:
    """Each value's place in rising order; equal values share the mean of their places.

    >>> ranks([7, 3, 7, 9])
    [2.5, 1.0, 2.5, 4.0]
    """
    places, below = {}, 0
    for value, run in groupby(sorted(values)):
        size = len(list(run))
        places[value] = below + (size + 1) / 2
        below += size
    return [places[value] for value in values]


def _wilson(share: float, size: float) -> Interval:
    added = _Z**2 / size
    middle = (share + added / 2) / (1 + added)
    half = _Z * sqrt((share * (1 - share) + added / 4) / size) / (1 + added)
    return max(0.0, middle - half), min(1.0, middle + half)


def _difference(
    first: Share | Correlation, second: Share | Correlation, error: float, step: float
) -> Difference:
    """`step` is the least by which the scores can differ."""
    difference = first - second
    excess = abs(difference) - step
    p = 1.0 if excess < 1e-12 else erfc(excess / error / sqrt(2)) if error else 0.0
    half = _Z * error + step
    interval = difference - half, difference + half
    return Difference(first, second, difference, interval, p, len(first.rows))


def _standardised(values: Sequence[float]) -> list[float]:
    middle = sum(values) / len(values)
    deviations = [value - middle for value in values]
    spread = hypot(*deviations) / sqrt(len(values))
    return [deviation / spread for deviation in deviations]


def _through_ranks(xs: list[float], ys: list[float], r: float) -> list[float]:
    """For each row, what the correlation gains as the standardised ranks `xs` above it rise by one.

    Its gradient at a row is y - r x. Rows that tie with this one rise by a half.
    """
    gradients: dict[float, float] = defaultdict(float)
    for x, y in zip(xs, ys):
        gradients[x] += y - r * x
    one_place = (max(xs) - min(xs)) / (max(places := ranks(xs)) - min(places))
    gains, above = {}, 0.0
    for x in sorted(gradients, reverse=True):
        gains[x] = one_place * (above + gradients[x] / 2)
        above += gradients[x]
    return [gains[x] for x in xs]
