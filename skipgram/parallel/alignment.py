"""Which word of a sentence translates which: alignment by agreement (Liang et al., 2006).

    score(i, j) = affinity(the two words) * distortion(their places) * (1 + support(i, j))
    chance(i, j) = score(i, j) / sqrt(the sum of i's scores * the sum of j's)

So a chance is the geometric mean of the two directions' posteriors, and is high only if each word
prefers the other. In the first round, only affinity is known: the squared cosine between the pairs
that have the one word and those that have the other. Later rounds weigh again the links that are
left, with affinity and distortion counted from their chances, and support from the sure links
beside each one.

A word here is any number. Callers give stems, so that the forms of a word share their evidence.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from math import ceil, sqrt
from typing import NamedTuple

from skipgram.progress import Progress, Reporter, silent

Lines = Sequence[Sequence[int]]
Tally = defaultdict[int, defaultdict[int, float]]  # source word -> target word -> links

MOST_WORDS = 250  # in a line: the work goes with the product of two lengths, and a place is a byte
PRIOR_COUNT = 2  # uses of each word with no link, so that rare ones claim less
_ROUNDS = 3
_NULL = 0.01  # the score of leaving a word unlinked
_SMALLEST_AFFINITY, _SMALLEST_CHANCE = 0.002, 0.06  # below these, a link is given up
_LEFT_OUT = 0.95  # of a link's own chance, lest two words that meet once vouch for themselves
_SURE = 0.3  # a link with this chance supports those beside it, and shows how words are ordered
_IN_ORDER, _SWAPPED = 4, 2  # its support, for neighbours that keep their order or change places
_ZONES = 8  # distortion is learned for each eighth of the source against each of the target
_PRIOR_LINKS = 10  # in each zone


class Links(NamedTuple):
    """Those of one pair of lines. `zip(*links)` gives each as (i, j, chance)."""

    source_places: Sequence[int]
    target_places: Sequence[int]
    chances: Sequence[float]

    def reversed(self) -> "Links":
        return Links(self.target_places, self.source_places, self.chances)


def link_words(
    sources: Lines,
    targets: Lines,
    weights: Sequence[float] | None = None,
    *,
    rounds: int = _ROUNDS,
    meetings: int = 1,
    progress: Reporter = silent,
) -> list[Links]:
    """The likely links of each pair of lines. `weights` say how many pairs each counts as.

    Two words can be linked only if they have so many `meetings`. It is much quicker with 2.

    >>> links = link_words([[0, 1], [0, 2], [1, 2]], [[5, 4], [6, 4], [6, 5]])
    >>> [(i, j) for i, j, chance in zip(*links[0]) if chance > 0.5]
    [(0, 1), (1, 0)]
    """
    progress(Progress("linking words", 0, rounds))
    rarities = _rarities(sources), _rarities(targets)
    links = list(_first_links(sources, targets, meetings, *rarities))
    for done in range(1, rounds):
        progress(Progress("linking words", done, rounds))
        links = list(_next_links(sources, targets, weights, links, *rarities))
    progress(Progress("linking words", rounds, rounds))
    return links


def tally_links(
    sources: Lines, targets: Lines, links: Iterable[Links], weights: Iterable[float] | None = None
) -> Tally:
    """The expected number of links between each two words."""
    tally: Tally = defaultdict(lambda: defaultdict(float))
    for source, target, own, weight in zip(sources, targets, links, weights or repeat(1.0)):
        for i, j, chance in zip(*own):
            tally[source[i]][target[j]] += weight * chance
    return tally


def _rarities(lines: Lines) -> list[float]:
    counts = Counter(chain.from_iterable(lines))
    return [1 / (counts[word] + PRIOR_COUNT) for word in range(max(counts, default=0) + 1)]


def _first_links(
    sources: Lines, targets: Lines, meetings: int, ours: list[float], theirs: list[float]
) -> Iterator[Links]:
    """affinity = (the pairs that have both words) ** 2 * both rarities"""
    translations: list[list[tuple[int, ...]]] = [[] for _ in ours]  # of the lines with each word
    for source, distinct in zip(sources, map(tuple, map(set, targets))):
        for word in set(source):
            translations[word].append(distinct)
    affinities = []
    for rarity, lines in zip(ours, translations):
        fewest = max(meetings, ceil(_SMALLEST_AFFINITY / rarity))  # a quick test that most fail
        affinities.append(
            {
                word: affinity
                for word, met in Counter(chain.from_iterable(lines)).items()
                if met >= fewest
                and (affinity := met * met * rarity * theirs[word]) > _SMALLEST_AFFINITY
            }
        )
    for source, target in zip(sources, targets):
        rows, columns = enumerate(map(affinities.__getitem__, source)), list(enumerate(target))
        scores = [(i, j, row[word]) for i, row in rows for j, word in columns if word in row]
        yield _agreed(scores, len(source), len(target))


def _next_links(
    sources: Lines,
    targets: Lines,
    weights: Sequence[float] | None,
    links: Sequence[Links],
    *rarities: list[float],
) -> Iterator[Links]:
    """affinity = (the two words' other links) * the root of both rarities"""
    ours, theirs = ([*map(sqrt, own)] for own in rarities)
    tally = tally_links(sources, targets, links, weights)
    distortion = _distortion(sources, targets, links)
    for source, target, own in zip(sources, targets, links):
        height, width = len(source), len(target)
        by_zone, zones = [distortion[zone] for zone in _zones(height)], _zones(width)
        support, scores = _support(own, height, width), []
        for i, j, chance in zip(*own):
            s, t = source[i], target[j]
            affinity = 2 * (tally[s][t] - _LEFT_OUT * chance) * ours[s] * theirs[t]
            scores.append((i, j, affinity * by_zone[i][zones[j]] * support[i][j]))
        yield _agreed(scores, height, width)


def _agreed(scores: Sequence[tuple[int, int, float]], height: int, width: int) -> Links:
    rows, columns = [_NULL] * height, [_NULL] * width
    for i, j, score in scores:
        rows[i] += score
        columns[j] += score
    links = [
        (i, j, chance)
        for i, j, score in scores
        if (chance := score / sqrt(rows[i] * columns[j])) > _SMALLEST_CHANCE
    ]
    source_places, target_places, chances = zip(*links) if links else ((), (), ())
    return Links(bytes(source_places), bytes(target_places), array("f", chances))


def _support(links: Links, height: int, width: int) -> list[list[float]]:
    grid = [[1.0] * (width + 1) for _ in range(height + 1)]  # steps off either end fall in a margin
    for i, j, chance in zip(*links):
        if chance > _SURE:
            above, below = grid[i - 1], grid[i + 1]
            above[j - 1] += _IN_ORDER * chance
            below[j + 1] += _IN_ORDER * chance
            above[j + 1] += _SWAPPED * chance
            below[j - 1] += _SWAPPED * chance
    return grid


def _distortion(sources: Lines, targets: Lines, links: Sequence[Links]) -> list[list[float]]:
    """How many more sure links each zone has than the mean zone."""
    counts = [[_PRIOR_LINKS] * _ZONES for _ in range(_ZONES)]
    for source, target, own in zip(sources, targets, links):
        rows, columns = _zones(len(source)), _zones(len(target))
        for i, j, chance in zip(*own):
            if chance > _SURE:
                counts[rows[i]][columns[j]] += 1
    mean = sum(map(sum, counts)) / _ZONES**2
    return [[count / mean for count in row] for row in counts]


@cache
def _zones(length: int) -> list[int]:
    return [int((place + 0.5) * _ZONES / length) for place in range(length)]
