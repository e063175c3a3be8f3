"""A flat map on which neighbouring words stay together. A place on it is a complex number.

As in LargeVis (Tang et al., 2016) and UMAP (McInnes et al., 2018), each word is attracted by its
neighbours and repelled by words drawn at random. A large map starts from a map of its cells.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from math import sqrt
from random import Random

from skipgram.explore.nearby import find_cells, find_centres, find_neighbors
from skipgram.linalg import Matrix, mean
from skipgram.linalg.rough import RoughRows
from skipgram.linalg.workers import Workers, default_count
from skipgram.progress import Progress, Reporter, silent

_FEW_ROWS = 600  # up to this many are all compared with each other, and start anywhere
_ROWS_PER_WORKER = 3000  # fewer would not repay starting one
_MOVES = 400_000  # the budget, shared between the words
_SWEEPS = (40, 600)  # the fewest and the most moves of one word
_REPULSION = 4.0
_REST = 0.15  # the distance below which neighbours repel, so that a close family stays readable
_ROOM = 0.12  # times the root of the number of words is the radius that a large map starts with


def lay_out(languages: Sequence[Matrix], progress: Reporter = silent) -> list[complex]:
    """A place for each vector, given all at one length. The same vectors give the same map."""
    owners = [language for language, own in enumerate(languages) for _ in own]
    rng = Random(0)
    with Workers(min(default_count(), len(owners) // _ROWS_PER_WORKER)) as workers:
        progress(Progress("finding neighbours", 0, 2))
        # What all of a language's words have in common says nothing about any of them.
        rows = RoughRows([row for own in languages for row in RoughRows.of(own, mean(own)).rows])
        if len(rows) <= _FEW_ROWS:
            cells = [[0]] * len(rows)
            places = [_jitter(rng) for _ in owners]
        else:
            centres = find_centres(rows, rng, workers)
            cells = find_cells(rows, centres, workers)
            coarse = _spread(lay_out([centres.rows]), radius=_ROOM * sqrt(len(rows)))
            places = [coarse[own[0]] + _jitter(rng) for own in cells]
        progress(Progress("finding neighbours", 1, 2))
        neighbors = find_neighbors(rows, cells, owners, workers)
        progress(Progress("finding neighbours", 2, 2))
        _settle(places, _links(neighbors), rng, progress)
    return places


def _spread(places: list[complex], radius: float) -> list[complex]:
    middle = sum(places) / len(places)
    scale = radius * len(places) / sum(abs(place - middle) for place in places)
    return [scale * (place - middle) for place in places]


def _links(neighbors: list[list[int]]) -> list[list[int]]:
    """Whom each word is attracted to, in turn. The nearest are listed oftener."""
    neighbors = [own[:1] + own + own[:2] + own[:4] + own[:1] for own in neighbors]
    links = [list(own) or [row] for row, own in enumerate(neighbors)]
    for row, own in enumerate(neighbors):
        for other in own:
            links[other].append(row)
    return [own[::3] + own[1::3] + own[2::3] for own in links]  # so that repeats are apart


def _settle(places: list[complex], links: list[list[int]], rng: Random, progress: Reporter) -> None:
    count = len(places)
    sweeps = min(max(_MOVES // count, _SWEEPS[0]), _SWEEPS[1])
    strangers = rng.sample(range(count), count) * 2
    for sweep, friends in enumerate(islice(zip(*map(cycle, links)), sweeps)):
        rate = 1 - sweep / sweeps
        repulsion = rate * _REPULSION
        for row, friend, stranger in zip(range(count), friends, strangers[rng.randrange(count) :]):
            gap = places[friend] - places[row]
            apart = abs(gap)
            attraction = gap * (rate * (apart - _REST) / ((apart + _REST) * (1 + apart * apart)))
            places[friend] -= attraction
            place = places[row] + attraction
            gap = place - places[stranger]
            squared = abs(gap) ** 2
            places[row] = place + gap * (repulsion / ((0.1 + squared) * (1 + squared)))
        progress(Progress("drawing the map", sweep + 1, sweeps))


def _jitter(rng: Random) -> complex:
    return complex(rng.gauss(0, 0.3), rng.gauss(0, 0.3))
