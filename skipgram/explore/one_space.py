"""Whether two models lie in one space, so that a word of one has neighbours in the other.

Flipping the signs of some axes keeps a model's shape, but turns it away from any other. So in one
space, words have nearer neighbours in the other language than they do after such a flip.
"""

import warnings
from operator import mul
from random import Random

from skipgram.errors import SkipgramError
from skipgram.linalg import Matrix, Search, normalised
from skipgram.neighbors import WordVectors
from skipgram.vectors.lookup import check_same_space

_WORDS, _QUERIES = 2000, 200  # the commonest of each language, and how many look for neighbours
_FEWEST_WORDS = 100  # for the cosines to tell
_FLIPS = 3
_MARGIN = 0.015  # unrelated models gain under 0.01, and even a poor alignment gains 0.05


def check_aligned(source: WordVectors, target: WordVectors) -> None:
    check_same_space(source, target)
    ours, theirs = source.record.settings, target.record.settings
    if "alignment" in ours and ours["alignment"] == theirs.get("alignment"):
        return
    if min(len(source), len(target)) >= _FEWEST_WORDS:
        aligned = _gain_over_flips(_commonest(source), _commonest(target)) > _MARGIN
    elif aligned := not ("solver" in ours and "solver" in theirs):  # each training has its own axes
        warnings.warn("too few words to tell whether the models are aligned", stacklevel=3)
    if not aligned:
        raise SkipgramError(
            "the two models are not in one space, so neighbours across them would mean nothing; "
            "run align on them, and explore the folder that it writes"
        )


def _commonest(model: WordVectors) -> Matrix:
    return normalised(model.vectors[row] for row in model.record.rows_by_frequency()[:_WORDS])


def _gain_over_flips(source: Matrix, target: Matrix) -> float:
    search, queries = Search(target), source[:: len(source) // _QUERIES or 1]

    def mean_best_cosine(signs: list[int]) -> float:
        found = search.nearest_many([list(map(mul, signs, query)) for query in queries], 1)
        return sum(cosine for [(_, cosine)] in found) / len(found)

    dim, rng = len(source[0]), Random(0)
    flipped = max(mean_best_cosine(rng.choices((-1, 1), k=dim)) for _ in range(_FLIPS))
    return mean_best_cosine([1] * dim) - flipped
