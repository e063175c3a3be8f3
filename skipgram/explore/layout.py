"""A flat map on which neighbouring words stay together. A place on it is a complex number.

As in LargeVis (Tang et al., 2016) and UMAP (McInnes et al., 2018), each word is attracted by its
neighbours and repelled by words drawn at random. To find the neighbours without comparing every
pair, words are sorted into cells round k-means centres, each word into its two nearest cells, and
compared only with those that share a cell. A large map starts from a map of its cells.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, groupby, islice, zip_longest
from math import sqrt
from operator import sub
from random import Random

from skipgram.linalg import Matrix, QuantisedRows, Vector, k_means, mean
from skipgram.progress import Progress, Reporter, silent
from skipgram.workers import Workers, worker_count

_NEIGHBORS = 10
_WORDS_PER_CENTRE = 60
_CELLS_PER_WORD = 2
_ROUNDS = 3  # of k-means
_SAMPLE_PER_CENTRE = 8  # words in each round
_LARGEST_CELL = 600
_WIDEST_NARROW = 1000  # longer vectors lose too much to the rounding that 16 bits need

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
    with Workers(worker_count(useful=len(owners) // _ROWS_PER_WORKER)) as workers:
        progress(Progress("finding neighbours", 0, 2))
        bits = 16 if len(languages[0][0]) <= _WIDEST_NARROW else 32
        rows = QuantisedRows.of(chain.from_iterable(map(_centred, languages)), bits)
        if len(rows) <= _FEW_ROWS:
            cells = [[0]] * len(rows)
            places = [_jitter(rng) for _ in owners]
        else:
            centres, cells = _find_cells(rows, rng, workers)
            coarse = _spread(lay_out([centres]), radius=_ROOM * sqrt(len(rows)))
            places = [coarse[own[0]] + _jitter(rng) for own in cells]
        progress(Progress("finding neighbours", 1, 2))
        neighbors = _find_neighbors(rows, cells, owners, workers)
        progress(Progress("finding neighbours", 2, 2))
        _settle(places, _links(neighbors), rng, progress)
    return places


def _centred(vectors: Matrix) -> Iterator[Vector]:
    """What all of a language's words have in common says nothing about any of them."""
    middle = mean(vectors)
    return (tuple(map(sub, vector, middle)) for vector in vectors)


def _find_cells(
    rows: QuantisedRows, rng: Random, workers: Workers
) -> tuple[Matrix, list[list[int]]]:
    """The centres, and for each row its nearest ones, best first."""
    count = len(rows) // _WORDS_PER_CENTRE
    centres = k_means(rows, count, _ROUNDS, rng, sample=_SAMPLE_PER_CENTRE * count, workers=workers)
    nearest = centres.nearest_to_each(rows, _CELLS_PER_WORD, workers)
    return [centres[n] for n in range(count)], [[cell for cell, _ in own] for own in nearest]


def _find_neighbors(
    rows: QuantisedRows, cells: Sequence[Sequence[int]], languages: Sequence[int], workers: Workers
) -> list[list[int]]:
    """Each row's neighbours, best first, and as many in each language, so that these mix."""
    members: dict[int, list[int]] = {}
    for row, own_cells in enumerate(cells):
        for cell in own_cells:
            members.setdefault(cell, []).append(row)
    searches = [
        (group, list(others))
        for cell in sorted(members.values(), key=len)  # so that the workers get equal shares
        for group in _dealt(cell)
        for _, others in groupby(group, languages.__getitem__)
    ]
    share = min(_NEIGHBORS, 2 + len(rows) // 100) // (max(languages) + 1) or 1
    tasks = [(rows.taken(others), rows.taken(group), share + 1) for group, others in searches]
    found: list[list[dict[int, float]]] = [[{} for _ in cells] for _ in range(max(languages) + 1)]
    nearest = workers.map(QuantisedRows.nearest_to_each, tasks)
    for (group, others), answers in zip(searches, nearest):
        scores = found[languages[others[0]]]
        for row, best in zip(group, answers):
            scores[row].update([(others[place], cosine) for place, cosine in best])
            scores[row].pop(row, None)
    return [_in_turn(each, share) for each in zip(*found)]


def _in_turn(languages: Iterable[dict[int, float]], count: int) -> list[int]:
    """The best of each language, then the second best of each, and so on."""
    rankings = (sorted(each, key=each.__getitem__, reverse=True)[:count] for each in languages)
    return [row for rank in zip_longest(*rankings) for row in rank if row is not None]


def _dealt(group: list[int]) -> list[list[int]]:
    """An overfull cell in several parts, since the work in one grows as the square of its size."""
    parts = -(-len(group) // _LARGEST_CELL)
    return [group[start::parts] for start in range(parts)]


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
