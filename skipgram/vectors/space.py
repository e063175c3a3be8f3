"""Whether two models lie in one space, so that a word of one has neighbours in the other.

Taught models name their space, and the two models of a folder share a stamp. Others are tested.
"""

import warnings
from operator import mul
from random import Random

from skipgram.errors import SkipgramError
from skipgram.linalg import Matrix, Search, normalised
from skipgram.vectors.lookup import WordTable

_WORDS, _QUERIES = 2000, 200  # the commonest of each language, and how many look for neighbours
_FEWEST_WORDS = 100  # for the cosines to tell
_FLIPS = 3
_MARGIN = 0.015  # unrelated models gain under 0.01, and even a poor alignment gains 0.05
_CURE = "teach both with one teacher, or run align on them"


def shared_width(first: WordTable, second: WordTable) -> int:
    """How many leading dimensions they share. Any after those are private to a language."""
    ours, theirs = first.record.settings, second.record.settings
    if "space" in ours and "space" in theirs:
        if ours["space"] != theirs["space"]:
            raise SkipgramError(
                f"the models are in two spaces, as their teachers or their `dim` differ; {_CURE}"
            )
        return min(taught_width(first), taught_width(second))
    check_dimensions(first, second)
    if first is not second and ours.get("alignment", 1) != theirs.get("alignment", 2):
        _check_by_neighbours(first, second)
    return first.dim


def taught_width(model: WordTable) -> int:
    width = model.record.settings.get("taught_dimensions")
    return width if isinstance(width, int) and 0 < width < model.dim else model.dim


def check_dimensions(first: WordTable, second: WordTable) -> None:
    if first.dim != second.dim:
        raise SkipgramError(f"the models have {first.dim} and {second.dim} dimensions; {_CURE}")


def _check_by_neighbours(source: WordTable, target: WordTable) -> None:
    """Flipping the signs of some axes keeps a model's shape, but turns it away from any other.

    So in one space, words have nearer neighbours in the other language than after such a flip.
    """
    ours, theirs = source.record.settings, target.record.settings
    if min(len(source), len(target)) >= _FEWEST_WORDS:
        aligned = _gain_over_flips(_commonest(source), _commonest(target)) > _MARGIN
    elif aligned := not ("solver" in ours and "solver" in theirs):  # each training has its own axes
        warnings.warn("too few words to tell whether the models are aligned", stacklevel=5)
    if not aligned:
        raise SkipgramError(
            f"the models are not in one space, so comparing them would mean nothing; {_CURE}"
        )


def _commonest(model: WordTable) -> Matrix:
    return normalised(model.vectors[row] for row in model.record.rows_by_frequency()[:_WORDS])


def _gain_over_flips(source: Matrix, target: Matrix) -> float:
    search, queries = Search(target), source[:: len(source) // _QUERIES or 1]

    def mean_best_cosine(signs: list[int]) -> float:
        found = search.nearest_many([list(map(mul, signs, query)) for query in queries], 1)
        return sum(cosine for [(_, cosine)] in found) / len(found)

    dim, rng = len(source[0]), Random(0)
    flipped = max(mean_best_cosine(rng.choices((-1, 1), k=dim)) for _ in range(_FLIPS))
    return mean_best_cosine([1] * dim) - flipped
