"""Nearly every word's nearest neighbours, without comparing every pair.

Words are sorted into cells round k-means centres, each word into its two nearest cells, and
compared only with those that share a cell.
"""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import groupby, zip_longest
from random import Random

from skipgram.linalg import DotProducts, Matrix, Rows, Search, mean, unit
from skipgram.progress import Progress, Reporter

NEIGHBORS = 10
_WORDS_PER_CENTRE = 60
_CELLS_PER_WORD = 2
_LARGEST_CELL = 600


def find_cells(rows: Matrix, rng: Random, progress: Reporter) -> tuple[Rows, list[list[int]]]:
    """The centres, and for each row its nearest ones, best first."""
    centres = list(map(unit, rng.sample(rows, len(rows) // _WORDS_PER_CENTRE)))
    for _ in range(3):
        search = Search(centres)
        members = [[centre] for centre in centres]
        for row in rng.sample(rows, 8 * len(centres)):
            [(cell, _)] = search.nearest(row, 1)
            members[cell].append(list(row))
        centres = [unit(mean(group)) for group in members]
    search, cells = Search(centres), []
    for row in rows:
        cells.append([cell for cell, _ in search.nearest(row, _CELLS_PER_WORD)])
        progress(Progress("grouping words", len(cells), len(rows)))
    return centres, cells


def find_neighbors(
    rows: Matrix, cells: Sequence[Sequence[int]], languages: Sequence[int], progress: Reporter
) -> list[list[int]]:
    """Each row's neighbours, best first, and as many in each language, so that these mix."""
    members: dict[int, list[int]] = {}
    for row, own_cells in enumerate(cells):
        for cell in own_cells:
            members.setdefault(cell, []).append(row)
    groups = [part for group in members.values() for part in _dealt(group)]
    share = min(NEIGHBORS, 2 + len(rows) // 100) // (max(languages) + 1) or 1
    found: list[list[dict[int, float]]] = [[{} for _ in rows] for _ in range(max(languages) + 1)]
    for done, group in enumerate(groups, 1):
        for language, run in groupby(group, languages.__getitem__):
            others = list(run)
            products = DotProducts(rows[other] for other in others)
            for row in group:
                scores = products.with_vector(rows[row])
                best = _best(scores, share + 1)
                found[language][row].update(
                    (others[i], scores[i]) for i in best if others[i] != row
                )
        progress(Progress("finding neighbours", done, len(groups)))
    return [_in_turn(each, share) for each in zip(*found)]


def _in_turn(languages: Iterable[dict[int, float]], count: int) -> list[int]:
    """The best of each language, then the second best of each, and so on."""
    rankings = (nlargest(count, scores, key=scores.__getitem__) for scores in languages)
    return [row for rank in zip_longest(*rankings) for row in rank if row is not None]


def _dealt(group: list[int]) -> list[list[int]]:
    """An overfull cell in several parts, since the work in one grows as the square of its size."""
    parts = -(-len(group) // _LARGEST_CELL)
    return [group[start::parts] for start in range(parts)]


def _best(scores: list[float], count: int) -> list[int]:
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:count]
