"""Word alignment by meaning: which words of a translation does each source word stand for?

In one pair, source word i and target word j have the affinity K[i][j] = exp(sharpness * cosine).
Their link is K[i][j] / sqrt(sum of row i * sum of column j): the geometric mean of a softmax each
way, so it is strong only if each prefers the other (as in Dou and Neubig, 2021).
"""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import exp
from operator import mul

from skipgram.linalg import SparseRow
from skipgram.linalg.sketches import cosines_by_distance

NumberedPair = tuple[Sequence[int], Sequence[int]]
Links = dict[int, tuple["array[int]", "array[float]"]]  # for a source word, targets and strengths

SHARES = 255  # in which a word's meaning is divided among its translations
_SHARPNESS = 12
_WEAKEST = 0.03
_TRANSLATIONS = 12


def find_links(
    pairs: Sequence[NumberedPair],
    sources: Sequence[int],
    targets: Sequence[int],
    twins: Mapping[int, int],
    width: int,
) -> Links:
    """`sources` and `targets` are sketches. `twins` are words that both languages spell alike."""
    affinities = [exp(_SHARPNESS * cosine) for cosine in cosines_by_distance(width)]
    links: Links = {}
    for source, target in pairs:
        theirs = [targets[word] for word in target]
        ours = [targets[twins[w]] if twins.get(w, -1) in target else sources[w] for w in source]
        table = [[affinities[(x ^ y).bit_count()] for y in theirs] for x in ours]
        column_scales = [sum(column) ** -0.5 for column in zip(*table)]
        for word, row in zip(source, table):
            if word not in links:
                links[word] = array("i"), array("f")
            partners, strengths = links[word]
            root = sum(row) ** 0.5
            least = _WEAKEST * root
            for partner, strength in zip(target, map(mul, row, column_scales)):
                if strength > least:
                    partners.append(partner)
                    strengths.append(strength / root)
    return links


def translations(word: int, parts: Sequence[Links]) -> tuple[SparseRow, float]:
    """The shares of a word's translations, and the strength of all its links.

    Shares go with the square of the strength, which favours a link that recurs over chance ones.
    """
    strengths: dict[int, float] = defaultdict(float)
    for links in parts:
        for partner, strength in zip(*links.get(word, ())):
            strengths[partner] += strength
    best = nlargest(_TRANSLATIONS, strengths, key=strengths.__getitem__)
    squares = [strengths[partner] ** 2 for partner in best]
    whole = sum(squares)
    shares = (round(SHARES * square / whole) for square in squares)
    row: SparseRow = [(share, (partner,)) for share, partner in zip(shares, best) if share]
    return row, sum(strengths.values())
