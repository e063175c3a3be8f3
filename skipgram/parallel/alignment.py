"""How well a source word and a target word go together, as a cosine between their uses.

A word's weight is 1 / (its count + PRIOR_COUNT). Results are arrays, to pass cheaply between
processes.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from math import sqrt
from operator import add, truediv
from typing import Any, NamedTuple, TypeAlias

from skipgram.languages.ngrams import ngrams
from skipgram.languages.scripts import consonants, strip_diacritics
from skipgram.linalg import Rows
from skipgram.parallel.corpus import ParallelCorpus, Side
from skipgram.progress import Progress, Reporter, silent
from skipgram.workers import Workers, worker_count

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


# JOINED
# Which word of a sentence translates which: alignment by agreement (Liang et al., 2006).
#
#     score(i, j) = affinity(the two words) * distortion(their places) * (1 + support(i, j))
#     chance(i, j) = score(i, j) / sqrt(the sum of i's scores * the sum of j's)
#
# So a chance is the geometric mean of the two directions' posteriors, and is high only if each word
# prefers the other. Affinity and distortion are estimated again from the chances in each round, and
# support comes from the sure links beside this one.
#
# Affinity is the sum of that of the words' stems, which is exact, and that of their roots, which
# has more evidence. In the first round it is all that is known.

Shape = tuple[int, int]  # the lengths of a pair's two lines

ROUNDS = 3
NULL = 0.01  # the score of leaving a word unlinked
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


def link_words(
    source: Numbered, target: Numbered, workers: Workers, progress: Reporter
) -> list[Links]:
    """The likely links of each pair of lines. Two workers can share the work."""
    progress(Progress("linking words", 0, ROUNDS))
    shapes = list(zip(map(len, source.stems), map(len, target.stems)))
    levels = workers.keep("affinities", Affinity, zip(source, target))
    grids = workers.map(Affinity.by_meetings, zip(levels))
    links = _in_halves(workers, _first_links, shapes, *grids)
    del grids  # the largest thing that is ever held
    for done in range(1, ROUNDS):
        progress(Progress("linking words", done, ROUNDS))
        affinities = workers.map(Affinity.by_links, [(level, links) for level in levels])
        relinked = partial(_relinked, _distortion(links, shapes))
        links = _in_halves(workers, relinked, shapes, links, *affinities)
    progress(Progress("linking words", ROUNDS, ROUNDS))
    return links


def _in_halves(workers: Workers, step: Callable[..., Links], *columns: list[Any]) -> list[Links]:
    """`map(step, *columns)`. The pairs are dealt out in turn, since long ones come together."""
    tasks = [(step, *(column[start::2] for column in columns)) for start in (0, 1)]
    links = [_packed([])] * len(columns[0])
    links[::2], links[1::2] = workers.map(_each, tasks)
    return links


def _each(step: Callable[..., Links], *columns: list[Any]) -> list[Links]:
    return list(map(step, *columns))


def _first_links(shape: Shape, by_stems: Floats, by_roots: Floats) -> Links:
    """Every link is tried, so this goes by whole rows and columns."""
    height, width = shape
    scores = [*map(add, by_stems, by_roots)]
    column_norms = [sqrt(sum(scores[j::width], NULL)) for j in range(width)]
    links = []
    for i in range(height):
        row = scores[i * width : (i + 1) * width]
        norm = sqrt(sum(row, NULL))
        shares, least = enumerate(map(truediv, row, column_norms)), SMALLEST_CHANCE * norm
        links += [(i, j, share / norm) for j, share in shares if share > least]
    return _packed(links)


def _relinked(
    distortion: Rows, shape: Shape, links: Links, by_stems: Floats, by_roots: Floats
) -> Links:
    height, width = shape
    support = _support(links, height, width)
    by_zone, zones = [distortion[zone] for zone in _zones(height)], _zones(width)
    rows, columns, scores = [NULL] * height, [NULL] * width, []
    for i, j, affinity in zip(*links[:2], map(add, by_stems, by_roots)):
        score = affinity * by_zone[i][zones[j]] * support[i][j]
        rows[i] += score
        columns[j] += score
        scores.append(score)
    return _packed(
        [
            (i, j, chance)
            for i, j, score in zip(*links[:2], scores)
            if (chance := score / sqrt(rows[i] * columns[j])) > SMALLEST_CHANCE
        ]
    )


def _packed(links: Sequence[tuple[int, int, float]]) -> Links:
    rows, columns, chances = zip(*links) if links else ((), (), ())
    return Links(rows, columns, array("f", chances))


def _support(links: Links, height: int, width: int) -> Rows:
    grid = [[1.0] * (width + 2) for _ in range(height + 2)]  # steps off either end fall in a margin
    for i, j, chance in zip(*links):
        if chance > SURE:
            for (down, across), weight in SUPPORT.items():
                grid[i + down][j + across] += weight * chance
                grid[i - down][j - across] += weight * chance
    return grid


def _distortion(links: Sequence[Links], shapes: Sequence[Shape]) -> Rows:
    """How many more sure links each zone has than the mean zone."""
    counts = [[PRIOR_LINKS] * ZONES for _ in range(ZONES)]
    for line, shape in zip(links, shapes):
        rows, columns = map(_zones, shape)
        for i, j, chance in zip(*line):
            if chance > SURE:
                counts[rows[i]][columns[j]] += 1
    mean = sum(map(sum, counts)) / ZONES**2
    return [[count / mean for count in row] for row in counts]


@cache
def _zones(length: int) -> list[int]:
    return [int((place + 0.5) * ZONES / length) for place in range(length)]


class Aligned(NamedTuple):
    """The pairs that are worth learning from, and the links of each."""

    corpus: ParallelCorpus
    links: list[Links]

    def strengths(self) -> list[dict[int, float]]:
        """For each source word, the weighted sum of its links to each target word."""
        corpus = self.corpus
        totals: list[dict[int, float]] = [{} for _ in corpus.source.keys]
        lines = zip(corpus.source.lines, corpus.target.lines, corpus.weights, self.links)
        for source, target, weight, links in lines:
            for i, j, chance in zip(*links):
                own, word = totals[source[i]], target[j]
                own[word] = own.get(word, 0.0) + weight * chance
        return totals


def align_words(
    corpus: ParallelCorpus, workers: int | None = None, progress: Reporter = silent
) -> Aligned:
    with Workers(worker_count(workers, useful=2 if len(corpus) > 1000 else 1)) as team:
        sides = _numbered(corpus.source), _numbered(corpus.target)
        return Aligned(corpus, link_words(*sides, team, progress))


def _numbered(side: Side) -> Numbered:
    runs = [ngrams(consonants(strip_diacritics(word)), [3]) for word in side.keys]
    holders = Counter(chain.from_iterable(runs))
    shared = {run: count for run, count in holders.items() if count >= 3}
    roots = [
        min(filter(shared.__contains__, own), key=shared.__getitem__, default=word)
        for word, own in zip(side.keys, runs)
    ]

    def lines(groups: Sequence[object]) -> Lines:
        numbers = {group: n for n, group in enumerate(dict.fromkeys(groups))}
        own = [numbers[group] for group in groups]
        return [list(map(own.__getitem__, line)) for line in side.lines]

    return Numbered(lines(side.stems), lines(roots))
