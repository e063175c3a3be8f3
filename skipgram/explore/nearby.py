"""Nearly every word's nearest neighbours, without comparing every pair.

Words are sorted into cells round k-means centres, each word into its two nearest cells, and
compared only with those that share a cell.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from random import Random

from skipgram.linalg import total
from skipgram.linalg.rough import RoughRows
from skipgram.linalg.workers import Workers

NEIGHBORS = 10
_WORDS_PER_CENTRE = 60
_CELLS_PER_WORD = 2
_ROUNDS = 3  # of k-means
_SAMPLE_PER_CENTRE = 8  # words in each round
_LARGEST_CELL = 600
_WORDS_PER_TASK = 1000


def find_centres(rows: RoughRows, rng: Random, workers: Workers) -> RoughRows:
    centres = RoughRows(rng.sample(rows.rows, len(rows) // _WORDS_PER_CENTRE))
    for _ in range(_ROUNDS):
        members = [[centre] for centre in centres.rows]
        sample = RoughRows(rng.sample(rows.rows, _SAMPLE_PER_CENTRE * len(centres)))
        for row, (cell, *_) in zip(sample.rows, find_cells(sample, centres, workers)):
            members[cell].append(row)
        centres = RoughRows.of(list(map(total, members)))
    return centres


def find_cells(rows: RoughRows, centres: RoughRows, workers: Workers) -> list[list[int]]:
    """For each row its nearest centres, best first."""
    tasks = [(rows[part], centres, _CELLS_PER_WORD) for part in _parts(len(rows))]
    return [list(best) for part in workers.map(RoughRows.nearest, tasks) for best in part]


def find_neighbors(
    rows: RoughRows, cells: Sequence[Sequence[int]], languages: Sequence[int], workers: Workers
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
    share = min(NEIGHBORS, 2 + len(rows) // 100) // (max(languages) + 1) or 1
    tasks = [(rows[group], rows[others], share + 1) for group, others in searches]
    found: list[list[dict[int, int]]] = [[{} for _ in cells] for _ in range(max(languages) + 1)]
    for (group, others), answers in zip(searches, workers.map(RoughRows.nearest, tasks)):
        scores = found[languages[others[0]]]
        for row, best in zip(group, answers):
            scores[row].update(zip(map(others.__getitem__, best), best.values()))
            scores[row].pop(row, None)
    return [_in_turn(each, share) for each in zip(*found)]


def _in_turn(languages: Iterable[dict[int, int]], count: int) -> list[int]:
    """The best of each language, then the second best of each, and so on."""
    rankings = (sorted(each, key=each.__getitem__, reverse=True)[:count] for each in languages)
    return [row for rank in zip_longest(*rankings) for row in rank if row is not None]


def _parts(count: int) -> list[range]:
    return [range(count)[at : at + _WORDS_PER_TASK] for at in range(0, count, _WORDS_PER_TASK)]


def _dealt(group: list[int]) -> list[list[int]]:
    """An overfull cell in several parts, since the work in one grows as the square of its size."""
    parts = -(-len(group) // _LARGEST_CELL)
    return [group[start::parts] for start in range(parts)]
