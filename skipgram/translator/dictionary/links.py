"""Which word of a sentence translates which: alignment by agreement (Liang et al., 2006).

    score(i, j) = affinity(the two words) * distortion(their places) * (1 + support(i, j))
    chance(i, j) = score(i, j) / sqrt(the sum of i's scores * the sum of j's)

So a chance is the geometric mean of the two directions' posteriors, and is high only if each word
prefers the other. Affinity and distortion are estimated again from the chances in each round, and
support comes from the sure links beside this one.

Affinity is the sum of two cosines: that of the words' stems, which is exact, and that of their
roots, which has more evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from math import sqrt
from operator import add, truediv
from typing import NamedTuple

from skipgram.linalg import Rows
from skipgram.progress import Progress, Reporter

Lines = Sequence[Sequence[int]]  # each word as a number from 0
Link = tuple[int, int, float]  # a place in the source, one in the target, and the link's chance
Shape = tuple[int, int]  # the lengths of a pair's two lines

ROUNDS = 2
PRIOR_COUNT = 2  # uses of each word with no link, so that rare ones claim less
NULL = 0.01  # the score of leaving a word unlinked
LEFT_OUT = 0.95  # of a link's own chance, lest two words that meet once vouch for themselves
SMALLEST_CHANCE = 0.04
SURE = 0.3  # a link with this chance supports those beside it, and shows how words are ordered
ZONES = 8  # distortion is learned for each eighth of the source against each of the target
PRIOR_LINKS = 10  # in each zone
# By steps along the source and the target. Neighbours mostly keep their order, or else swap.
SUPPORT = {(1, 1): 4, (1, -1): 2, (1, 2): 2, (2, 1): 2}


class Numbered(NamedTuple):
    """One language's lines, with each word as the number of its stem, and of its root."""

    stems: Lines
    roots: Lines


def link_words(source: Numbered, target: Numbered, progress: Reporter) -> list[list[Link]]:
    """The likely links of each pair of lines."""
    stems, roots = _Affinity(source.stems, target.stems), _Affinity(source.roots, target.roots)
    shapes = list(zip(map(len, source.stems), map(len, target.stems)))
    total = (ROUNDS + 1) * len(shapes)

    def reported(lines: Iterator[list[Link]], done: int) -> Iterator[list[Link]]:
        for number, line in enumerate(lines, done * len(shapes)):
            if number % 500 == 0:
                progress(Progress("linking words", number, total))
            yield line

    links = list(reported(map(_first_links, stems.by_meetings(), roots.by_meetings()), 0))
    for done in range(1, ROUNDS + 1):
        relink = partial(_relinked, _distortion(links, shapes))
        lines = map(relink, links, shapes, stems.by_links(links), roots.by_links(links))
        links = list(reported(lines, done))
    progress(Progress("linking words", total, total))
    return links


class _Affinity:
    """How well source and target words go together. A word's weight is 1 / its count."""

    def __init__(self, sources: Lines, targets: Lines) -> None:
        self._pairs = list(zip(sources, targets))
        self._weights = _weights(sources), _weights(targets)

    def by_meetings(self) -> Iterator[Rows]:
        """For all the words of each pair, (the pairs that have both) ** 2 * both weights."""
        ours, theirs = self._weights
        met: list[list[set[int]]] = [[] for _ in ours]
        for source, target in self._pairs:
            distinct = set(target)
            for word in set(source):
                met[word].append(distinct)
        # Most words meet only once, and so need not be kept.
        again = [
            {
                other: count * count * theirs[other]
                for other, count in Counter(chain.from_iterable(targets)).items()
                if count > 1
            }
            if len(targets) > 1
            else {}
            for targets in met
        ]
        for source, target in self._pairs:
            once = [theirs[word] for word in target]
            rows = ((ours[word], map(again[word].get, target, once)) for word in source)
            yield [[weight * x for x in row] for weight, row in rows]

    def by_links(self, links: Sequence[Sequence[Link]]) -> Iterator[list[float]]:
        """For the links of each pair, (other links of the two words) * sqrt(both weights)."""
        ours, theirs = ([*map(sqrt, weights)] for weights in self._weights)
        counts: list[defaultdict[int, float]] = [defaultdict(float) for _ in ours]
        for (source, target), line in zip(self._pairs, links):
            for i, j, chance in line:
                counts[source[i]][target[j]] += chance
        for (source, target), line in zip(self._pairs, links):
            yield [
                (counts[s := source[i]][t := target[j]] - LEFT_OUT * chance) * ours[s] * theirs[t]
                for i, j, chance in line
            ]


def _weights(lines: Lines) -> list[float]:
    counts = Counter(chain.from_iterable(lines))
    return [1 / (counts[word] + PRIOR_COUNT) for word in range(len(counts))]


def _first_links(by_stems: Rows, by_roots: Rows) -> list[Link]:
    """The chances from affinity alone. Every link is tried, so this goes by whole rows."""
    scores = [[*map(add, *rows)] for rows in zip(by_stems, by_roots)]
    column_norms = [sqrt(sum(column, NULL)) for column in zip(*scores)]
    links = []
    for i, row in enumerate(scores):
        norm = sqrt(sum(row, NULL))
        shares, least = enumerate(map(truediv, row, column_norms)), SMALLEST_CHANCE * norm
        links += [(i, j, share / norm) for j, share in shares if share > least]
    return links


def _relinked(
    distortion: Rows, links: list[Link], shape: Shape, by_stems: list[float], by_roots: list[float]
) -> list[Link]:
    height, width = shape
    support = _support(links, height, width)
    by_zone, zones = [distortion[zone] for zone in _zones(height)], _zones(width)
    rows, columns, scores = [NULL] * height, [NULL] * width, []
    for (i, j, _), affinity in zip(links, map(add, by_stems, by_roots)):
        score = affinity * by_zone[i][zones[j]] * support[i][j]
        rows[i] += score
        columns[j] += score
        scores.append(score)
    return [
        (i, j, chance)
        for (i, j, _), score in zip(links, scores)
        if (chance := score / sqrt(rows[i] * columns[j])) > SMALLEST_CHANCE
    ]


def _support(links: Sequence[Link], height: int, width: int) -> Rows:
    grid = [[1.0] * (width + 2) for _ in range(height + 2)]  # steps off either end fall in a margin
    for i, j, chance in links:
        if chance > SURE:
            for (down, across), weight in SUPPORT.items():
                grid[i + down][j + across] += weight * chance
                grid[i - down][j - across] += weight * chance
    return grid


def _distortion(links: Sequence[Sequence[Link]], shapes: Sequence[Shape]) -> Rows:
    """How many more sure links each zone has than the mean zone."""
    counts = [[PRIOR_LINKS] * ZONES for _ in range(ZONES)]
    for line, shape in zip(links, shapes):
        rows, columns = map(_zones, shape)
        for i, j, chance in line:
            if chance > SURE:
                counts[rows[i]][columns[j]] += 1
    mean = sum(map(sum, counts)) / ZONES**2
    return [[count / mean for count in row] for row in counts]


@cache
def _zones(length: int) -> list[int]:
    return [int((place + 0.5) * ZONES / length) for place in range(length)]
