"""How well a source word and a target word go together, as a cosine between their uses.

A word's weight is 1 / (its count + PRIOR_COUNT). Results are arrays, to pass cheaply between
processes.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from math import sqrt
from typing import NamedTuple, TypeAlias

Lines = Sequence[Sequence[int]]  # each word as a number from 0
Floats: TypeAlias = "array[float]"

PRIOR_COUNT = 2  # uses of each word with no link, so that rare ones claim less
LEFT_OUT = 0.95  # of a link's own chance, lest two words that meet once vouch for themselves


class Links(NamedTuple):
    """Those of one pair of lines. `zip(*links)` gives each as (i, j, chance)."""

    source_places: Sequence[int]
    target_places: Sequence[int]
    chances: Sequence[float]

    def reversed(self) -> "Links":
        return Links(self.target_places, self.source_places, self.chances)


class Affinity:
    def __init__(self, sources: Lines, targets: Lines) -> None:
        self._sources, self._targets = sources, targets
        self._weights = _weights(sources), _weights(targets)

    def by_meetings(self) -> list[Floats]:
        """(the pairs that have both words) ** 2 * both weights, for each pair's grid, row by row.

        It goes through the source words, not the pairs, so that only one word's counts are kept.
        """
        ours, theirs = self._weights
        uses: list[list[tuple[int, int]]] = [[] for _ in ours]
        for line, source in enumerate(self._sources):
            for i, word in enumerate(source):
                uses[word].append((line, i))
        distinct = [tuple(set(target)) for target in self._targets]
        grids = [
            array("f", [0]) * (len(source) * len(target))
            for source, target in zip(self._sources, self._targets)
        ]
        for weight, places in zip(ours, uses):
            met = Counter(chain.from_iterable(map(distinct.__getitem__, dict(places))))
            scores = {word: count * count * weight * theirs[word] for word, count in met.items()}
            for line, i in places:
                row = array("f", [*map(scores.__getitem__, self._targets[line])])
                grids[line][i * len(row) : (i + 1) * len(row)] = row
        return grids

    def by_links(self, links: Sequence[Links]) -> list[Floats]:
        """(the two words' other links) * the root of both weights, for each link."""
        ours, theirs = ([*map(sqrt, weights)] for weights in self._weights)
        counts: list[defaultdict[int, float]] = [defaultdict(float) for _ in ours]
        for source, target, line in zip(self._sources, self._targets, links):
            for i, j, chance in zip(*line):
                counts[source[i]][target[j]] += chance
        affinities = []
        for source, target, line in zip(self._sources, self._targets, links):
            scores = [
                (counts[s := source[i]][t := target[j]] - LEFT_OUT * chance) * ours[s] * theirs[t]
                for i, j, chance in zip(*line)
            ]
            affinities.append(array("f", scores))
        return affinities


def _weights(lines: Lines) -> list[float]:
    counts = Counter(chain.from_iterable(lines))
    return [1 / (counts[word] + PRIOR_COUNT) for word in range(len(counts))]
