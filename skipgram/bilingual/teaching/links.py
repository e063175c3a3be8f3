"""Word alignment by meaning: which words of a translation does each source word stand for?

In one pair, source word i and target word j have the affinity K[i][j] = exp(sharpness * cosine).
Their link is K[i][j] / sqrt(sum of row i * sum of column j): the geometric mean of a softmax each
way, so it is strong only if each prefers the other.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, starmap
from math import exp
from operator import mul

from skipgram.linalg import FixedMatrix, SparseMatrix, SparseRow
from skipgram.linalg.sketches import cosines_by_distance

NumberedPair = tuple[Sequence[int], Sequence[int]]
WordLinks = tuple["array[int]", "array[float]"]  # a source word's partners, and their strengths

SHARES = 255  # in which a word's meaning is divided among its translations
_SHARPNESS = 12
_WEAKEST = 0.01  # weak links still tell a word's topic, so few are dropped
_RECURRENCE = 1.6  # the power of a translation's total strength, which favours one that recurs
_DISCOUNT = 0.45  # the power of a translation's count, by which its links are divided


def find_links(
    pairs: Sequence[NumberedPair],
    sources: Sequence[int],
    targets: Sequence[int],
    twins: Mapping[int, int],
    width: int,
) -> dict[int, WordLinks]:
    """`sources` and `targets` are sketches. `twins` are words that both languages spell alike."""
    affinities = [exp(_SHARPNESS * cosine) for cosine in cosines_by_distance(width)]
    links: dict[int, WordLinks] = {}
    for source, target in pairs:
        theirs = [targets[word] for word in target]
        # A word whose twin is in the translation takes the twin's sketch, so the two link.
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


def discounts_for(pairs: Sequence[NumberedPair]) -> dict[int, float]:
    """A common target word is linked to many words by chance, so each link counts for less."""
    counts = Counter(chain.from_iterable(target for _, target in pairs))
    return {word: (count + 1) ** -_DISCOUNT for word, count in counts.items()}


def mean_translations(
    words: Iterable[Sequence[WordLinks]], discounts: Mapping[int, float], teacher: FixedMatrix
) -> tuple[FixedMatrix, list[float]]:
    """For each word, SHARES times the mean of its partners, and the strength of all its links."""
    rows: list[SparseRow] = []
    totals = []
    for links in words:
        strengths: dict[int, float] = defaultdict(float)
        for partner, strength in chain.from_iterable(starmap(zip, links)):
            strengths[partner] += strength
        claims = [total**_RECURRENCE * discounts[partner] for partner, total in strengths.items()]
        scale, partners = SHARES / (sum(claims) or 1.0), defaultdict(list)
        for partner, claim in zip(strengths, claims):
            if share := round(scale * claim):
                partners[share].append(partner)
        rows.append(list(partners.items()))
        totals.append(sum(strengths.values()))
    return SparseMatrix(rows) @ teacher, totals
