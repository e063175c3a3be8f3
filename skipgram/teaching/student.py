"""Word alignment by meaning: which words of a translation does each source word stand for?

In one pair, source word i and target word j have the affinity K[i][j] = exp(sharpness * cosine).
Their link is K[i][j] / sqrt(sum of row i * sum of column j): the geometric mean of a softmax each
way, so it is strong only if each prefers the other.
"""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, starmap
from math import exp, hypot, sqrt
from operator import mul, truediv
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import FixedMatrix, Matrix, SparseMatrix, SparseRow
from skipgram.linalg.lanes import step_for, to_steps
from skipgram.linalg.rows import Vector
from skipgram.linalg.sparse import ScaledCounts
from skipgram.teaching.ridge import ridge
from skipgram.vectors.subwords import Subwords
from skipgram.workers import Workers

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


# JOINED
# Rough cosines from one exclusive-or and a count of bits.
#
# Each number of a unit vector becomes a byte with up to eight bits set, like a thermometer. The
# bits in which two such sketches differ add up to the taxicab distance d between the vectors. Where
# the numbers are spread normally, that goes with the straight distance, so the cosine is 1 - (d /
# d0)**2, with d0 the distance between unrelated vectors.

_LEVELS_A_DEVIATION = 2  # so the nine levels span two standard deviations each way
_UNRELATED = 2.19  # the mean gap between the levels of two independent normal numbers
_THERMOMETER = bytes(2 ** min(max((byte ^ 128) - 128 + 4, 0), 8) - 1 for byte in range(256))
_LOWEST_BYTE = 0 if sys.byteorder == "little" else 3


def sketch(vector: Vector) -> int:
    """For vectors of up to 4,000 numbers, whose levels always fit in a byte."""
    levels = to_steps(vector, step_for(hypot(*vector), _LEVELS_A_DEVIATION * sqrt(len(vector))))
    return int.from_bytes(levels.tobytes()[_LOWEST_BYTE::4].translate(_THERMOMETER), "little")


def cosines_by_distance(width: int) -> list[float]:
    """The cosine between vectors with sketches x and y is at place (x ^ y).bit_count().

    >>> cosines_by_distance(2)[(sketch([3, 4]) ^ sketch([6, 8])).bit_count()]
    1.0
    """
    return [max(1 - (bits / (_UNRELATED * width)) ** 2, -1) for bits in range(8 * width + 1)]


# JOINED
# The source language's vectors, by two least-squares fits with word alignment between them.
#
# A word's vector is the sum of a row of its own and the rows of its n-grams, so the forms of a stem
# share what is learned, and so do spellings with and without diacritics.
# 1. Fit the rows so that each sentence adds up to its translation. That gives rough vectors.
# 2. With those, link the words of each pair.
# 3. Fit the rows again, so that each word is near the mean of the words that it is linked to.

SUBWORDS = Subwords(shortest=3, longest=5, geez_shortest=4, relatives=20)
_MOST_HOLDERS = 300  # an n-gram of more words says little, and would take most of the time
_OWN_ROW = 0.4  # its usual length, where that of all a word's n-grams together is 1
_PARTS = 4  # of the work, whatever the number of workers


class _Fit(NamedTuple):
    penalty: float
    steps: int  # of conjugate gradients
    well_seen: float  # a feature with this much weight in the data has half the prior of a new one


_SENTENCES, _WORDS = _Fit(0.05, 4, 0.05), _Fit(0.15, 4, 0.2)


class Student:
    """`keys` are all the source words. `twins` gives the target word spelled like each, if any."""

    def __init__(
        self,
        keys: Sequence[str],
        pairs: Sequence[NumberedPair],
        twins: Mapping[int, int],
        workers: Workers,
    ) -> None:
        # Only the words of the pairs take part in the fits, so they get numbers of their own.
        translated = sorted({word for source, _ in pairs for word in source})
        number = {word: place for place, word in enumerate(translated)}
        self._pairs = [([number[word] for word in source], target) for source, target in pairs]
        self._twins = {number[word]: twin for word, twin in twins.items() if word in number}
        self._workers = workers

        # Feature i is the own row of translated word i, and the n-grams come after those.
        features = [array("i", [number[w]] if w in number else []) for w in range(len(keys))]
        self._holders: list[list[int]] = []  # for each n-gram, the translated words that hold it
        for words in SUBWORDS.holders(map(strip_diacritics, keys)).values():
            holders = [number[word] for word in words if word in number] if len(words) > 1 else []
            if 0 < len(holders) <= _MOST_HOLDERS:
                feature = len(translated) + len(self._holders)
                self._holders.append(holders)
                for word in words:
                    features[word].append(feature)

        # These two matrices turn the features' rows into vectors: of all words, and of translated.
        ngram_counts = (len(own) - (word in number) for word, own in enumerate(features))
        scales = [max(count, 1) ** -0.5 for count in ngram_counts]
        self._all = ScaledCounts(features, scales)
        self._words = ScaledCounts(
            [features[w] for w in translated], [scales[w] for w in translated]
        )
        # A word's scale is meant for its n-grams, so the prior of its own row undoes it.
        self._own_priors = [(_OWN_ROW / scale) ** 2 for scale in self._words.scales]

    def learn(self, teacher: Matrix, step_done: Callable[[], None]) -> FixedMatrix:
        """A vector for every word, given one for each target word."""
        targets = FixedMatrix.of(teacher)
        rough = self._sketches(self._fit_sentences(targets))
        step_done()
        means, strengths = self._link(rough, targets)
        step_done()
        return self._fit_words(means, strengths)

    def _fit_sentences(self, teacher: FixedMatrix) -> FixedMatrix:
        """For each pair, (sum of its source words - sum of its target words) / sqrt(length) ~ 0."""
        sources, targets = zip(*self._pairs)
        scales = [len(source) ** -0.5 for source in sources]  # a long one has larger errors
        sentences = ScaledCounts(sources, scales)
        weights = [0.0] * len(self._words.rows)  # of each word in the data: its squared entries
        for source in sources:
            for word, count in Counter(source).items():
                weights[word] += count * count / len(source)
        shrinkage = (1 + _OWN_ROW**2 * weight / _SENTENCES.well_seen for weight in weights)
        return ridge(
            [sentences, self._words],
            [*map(truediv, self._own_priors, shrinkage), *self._ngram_priors(weights, _SENTENCES)],
            ScaledCounts(targets, scales) @ teacher,
            penalty=_SENTENCES.penalty,
            steps=_SENTENCES.steps,
            predict=self._words,
            workers=self._workers,
        )

    def _link(self, rough: list[int], targets: FixedMatrix) -> tuple[FixedMatrix, list[float]]:
        """`mean_translations` of every word, given the sketches of their `rough` vectors."""
        pairs = self._pairs  # dealt out to find the links, and then the words to add them up
        known = rough, self._sketches(targets), self._twins, targets.width
        parts = self._workers.map(find_links, [(pairs[n::_PARTS], *known) for n in range(_PARTS)])
        links = [[part[word] for part in parts if word in part] for word in range(len(rough))]
        shared = discounts_for(pairs), targets.with_room_for(2 * SHARES)  # rounding may add some
        tasks = [(links[n::_PARTS], *shared) for n in range(min(_PARTS, len(links)))]
        means, strengths = zip(*self._workers.map(mean_translations, tasks))
        in_order = [strengths[word % _PARTS][word // _PARTS] for word in range(len(links))]
        return FixedMatrix.gathered(means), in_order

    def _fit_words(self, means: FixedMatrix, strengths: Sequence[float]) -> FixedMatrix:
        """For each word, sqrt(weight) * (its vector - the mean of its translations) ~ 0."""
        weights = [strength / (strength + 1) for strength in strengths]
        roots = list(map(sqrt, weights))
        scales = [root * scale for root, scale in zip(roots, self._words.scales)]
        return ridge(
            [ScaledCounts(self._words.rows, scales)],
            [*self._own_priors, *self._ngram_priors(weights, _WORDS)],
            ScaledCounts.diagonal([root / SHARES for root in roots]) @ means,
            penalty=_WORDS.penalty,
            steps=_WORDS.steps,
            predict=self._all,
            workers=self._workers,
        )

    def _ngram_priors(self, weights: Sequence[float], fit: _Fit) -> list[float]:
        """A rare n-gram is freer than a common one, given each word's weight in the data."""
        masses = [weight * scale**2 for weight, scale in zip(weights, self._words.scales)]
        seen = (sum(map(masses.__getitem__, words)) for words in self._holders)
        return [1 / (1 + mass / fit.well_seen) for mass in seen]

    def _sketches(self, matrix: FixedMatrix) -> list[int]:
        size = -(-len(matrix) // _PARTS)
        parts = [(matrix[first : first + size],) for first in range(0, len(matrix), size)]
        return list(chain.from_iterable(self._workers.map(_sketched, parts)))


def _sketched(matrix: FixedMatrix) -> list[int]:
    return list(map(sketch, matrix))
