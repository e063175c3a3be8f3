"""A flat map on which neighbouring words stay together. A place on it is a complex number.

As in LargeVis (Tang et al., 2016) and UMAP (McInnes et al., 2018), each word is pulled by its
neighbours and pushed by words drawn at random. A large map starts from a map of its cells.
"""

from collections.abc import Sequence
from random import Random

from skipgram.explore.nearby import find_cells, find_neighbors
from skipgram.linalg import Matrix, centred, unit
from skipgram.progress import Progress, Reporter, silent

_FEW_ROWS = 600  # up to this many are all compared with each other, and start anywhere
_MOVES = 600_000  # the budget, shared between the words
_SWEEPS = (120, 1000)  # the fewest and the most moves of one word
_PUSH = 2.5
_ROOM = 3.5  # how much wider the map of words starts than the map of their cells


def lay_out(languages: Sequence[Matrix], progress: Reporter = silent) -> list[complex]:
    """A place for each vector of each language, in order. The same vectors give the same map."""
    # What all of a language's words have in common says nothing about any of them.
    rows = [unit(row) for vectors in languages for row in centred(list(map(unit, vectors)))]
    owners = [language for language, vectors in enumerate(languages) for _ in vectors]
    rng = Random(0)
    if len(rows) <= _FEW_ROWS:
        cells = [[0]] * len(rows)
        places = [_jitter(rng) for _ in rows]
    else:
        centres, cells = find_cells(rows, rng, progress)
        coarse = lay_out([centres])
        places = [_ROOM * coarse[own[0]] + _jitter(rng) for own in cells]
    _settle(places, find_neighbors(rows, cells, owners, progress), rng, progress)
    return places


def _settle(
    places: list[complex], neighbors: list[list[int]], rng: Random, progress: Reporter
) -> None:
    # Each word takes its links in turn. The nearest are listed several times, and so pull oftener.
    neighbors = [own[:1] * 2 + own[:2] + own[:4] + own for own in neighbors]
    links = [list(own) or [row] for row, own in enumerate(neighbors)]
    for row, own in enumerate(neighbors):
        for other in own:
            links[other].append(row)
    for own in links:
        rng.shuffle(own)
    count = len(places)
    sweeps = min(max(_MOVES // count, _SWEEPS[0]), _SWEEPS[1])
    strangers = rng.sample(range(count), count) * 2
    for sweep in range(sweeps):
        rate = 1 - sweep / sweeps
        first, second = (strangers[start:] for start in rng.choices(range(count), k=2))
        for row, own, one, two in zip(range(count), links, first, second):
            place, friend = places[row], own[sweep % len(own)]
            gap = places[friend] - place
            pull = gap * (rate / (1 + abs(gap) ** 2))
            places[friend] -= pull
            place += pull
            for stranger in (one, two):
                gap = place - places[stranger]
                squared = abs(gap) ** 2
                place += gap * (rate * _PUSH / ((0.1 + squared) * (1 + squared)))
            places[row] = place
        progress(Progress("drawing the map", sweep + 1, sweeps))


def _jitter(rng: Random) -> complex:
    return complex(rng.gauss(0, 0.3), rng.gauss(0, 0.3))
