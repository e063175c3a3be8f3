"""The symmetric matrix of how strongly words go together, which the spectral solver factorises.

An entry is the pointwise mutual information of a pair: ln(its count / the count expected by
chance), where that is positive. The first rows and columns are the words, paired within the
window. After them come two more for each frequent word, "just after it" and "just before it".
The wide window tells what a word is about, and these tell how it behaves in a sentence.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import floor, log2, sqrt
from random import Random

from skipgram.linalg import SparseMatrix, SparseRow
from skipgram.pairs import keeping_chances, thinned
from skipgram.solvers.spectral.concordance import Concordance
from skipgram.vocab import Sentences

_THINNING = 1e-3  # words above this share of the text are skipped at random
_ADJACENT = 16  # what an adjacent context counts; one n places away counts n**0.8 times less
_SMOOTHING = 0.875  # chance goes by frequency to this power, lest rare words look informative
_LEVELS = 1.75  # entries are whole numbers, this many to a bit of information
_ANCHORS = 500  # the frequent words whose two sides are contexts of their own


class _Scale:
    """Turns one kind of pair counts into entries."""

    def __init__(self, counts: Sequence[int], total: float, doubt: float, weight: float) -> None:
        smoothed = [max(count, 1) ** _SMOOTHING for count in counts]
        half = log2(sum(smoothed) / sqrt(max(total, 1)))
        self._rarity = [half - log2(count) for count in smoothed]
        self._doubt = doubt  # a count c is trusted by c / (c + doubt)
        self._weight = weight * _LEVELS

    def add(
        self, row: dict[int, "array[int]"], word: int, counts: Mapping[int, int], first: int = 0
    ) -> None:
        """Put the pairs of `word` into a row, in which context 0 has the column `first`."""
        rarity, own, doubt, weight = self._rarity, self._rarity[word], self._doubt, self._weight
        for context, count in counts.items():
            entry = (log2(count) + own + rarity[context]) * weight * count / (count + doubt)
            if entry >= 0.5:
                row[floor(entry + 0.5)].append(first + context)


class Associations:
    """Works out any rows of the matrix. Word ids must go by falling frequency."""

    def __init__(self, sentences: Sentences, counts: Sequence[int], window: int, seed: int) -> None:
        self.words = len(counts)
        self._anchors = min(_ANCHORS, self.words // 4)
        self.size = self.words + 2 * self._anchors
        self._weights = [max(1, round(_ADJACENT / n**0.8)) for n in range(1, window + 1)]
        sparser = Sentences(
            thinned(sentences, keeping_chances(counts, _THINNING), Random(seed).random)
        )
        self._wide = Concordance(sparser, self.words, window)
        self._close = Concordance(sentences, self.words, 1)
        kept = list(map(len, self._wide.places))
        self._wide_scale = _Scale(kept, self._total_weight(sparser), 0.6 * _ADJACENT, 1)
        tokens = len(sentences.tokens)
        adjacent = (tokens - len(sentences)) * (sum(counts) / tokens) ** 2  # both words known
        self._close_scale = _Scale(counts, adjacent, 1, 0.7)

    def rows(self, numbers: Iterable[int]) -> SparseMatrix:
        return SparseMatrix(map(self._row, numbers))

    def _row(self, number: int) -> SparseRow:
        row: dict[int, array[int]] = defaultdict(array("i").__copy__)
        sides = {1: self.words, -1: self.words + self._anchors}  # where each side's columns start
        if number < self.words:
            self._wide_scale.add(row, number, self._wide.weigh_contexts(number, self._weights))
            for side, first in sides.items():
                anchors = self._close.count_beside(number, -side, self._anchors)
                self._close_scale.add(row, number, anchors, first)
        else:
            side = 1 if number < sides[-1] else -1
            anchor = number - sides[side]
            self._close_scale.add(row, anchor, self._close.count_beside(anchor, side, self.words))
        return list(row.items())

    def _total_weight(self, sentences: Sentences) -> int:
        lengths = Counter(map(len, sentences))
        return sum(
            2 * times * weight * max(length - distance, 0)
            for length, times in lengths.items()
            for distance, weight in enumerate(self._weights, 1)
        )
