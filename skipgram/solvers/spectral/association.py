"""The matrix of how strongly words go together, which the spectral solver factorises.

An entry is the positive pointwise mutual information (PMI) of a pair, log2(its count / the count
expected by chance), discounted by count / (count + a prior count) as in Pantel and Lin (2002).

Rows and columns are in the same order. First come two for each anchor, a frequent stem: "just
after it" and "just before it". Then come the stems, paired within the window. The wide window tells
what a word is about, and the anchors tell how it behaves in a sentence. So far the matrix is
symmetric. Below that, each form has a row but no column.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import floor, log2
from random import Random

from skipgram.linalg import SparseMatrix, SparseRow
from skipgram.pairs import keeping_chances, thinned
from skipgram.solvers.spectral.concordance import Concordance
from skipgram.solvers.spectral.stems import Stems
from skipgram.vocab import Sentences

_SUBSAMPLING = 1e-3  # words above this share of the text are skipped at random, as in word2vec
_ADJACENT = 16  # what an adjacent context counts, so that farther ones can count whole numbers
_DISTANCE_DECAY = 0.8  # a context n places away counts n to this power times less
_WINDOW_PRIOR = 0.5 * _ADJACENT  # the count at which a pair's PMI is halved
_SMOOTHING = 0.9  # chance goes by frequency to this power, lest rare words look informative
_ANCHORS = 250
_ANCHOR_PRIOR = 1
_ANCHOR_WEIGHT = 0.8  # beside the window's 1
_LEVELS = 1.75  # entries are whole numbers, this many to a bit of information

Row = dict[int, "array[int]"]  # for each entry, the columns that have it


class _Information:
    """Turns one kind of pair counts into entries."""

    def __init__(
        self, text: Concordance, width: int, pairs: float, prior: float, weight: float
    ) -> None:
        smoothed = [len(places) ** _SMOOTHING for places in text.places]
        # PMI = log2(count / pairs) - log2(P(word)) - log2(P(context)). Each takes half of `pairs`.
        half = log2(sum(smoothed[:width]) or 1) - log2(max(pairs, 1)) / 2
        self._surprisals = [half - log2(count or 1) for count in smoothed]
        self._prior, self._weight = prior, weight * _LEVELS
        self._lines: dict[int, tuple[float, float]] = {}

    def add(self, row: Row, word: int, counts: Mapping[int, int], offset: int = 0) -> None:
        """Put the pairs of `word` into a row, in which a context's column is its id + `offset`."""
        surprisals, own, lines = self._surprisals, self._surprisals[word], self._lines
        for count in set(counts.values()).difference(lines):
            discount = self._weight * count / (count + self._prior)
            lines[count] = discount, discount * log2(count) + 0.5  # the half is for rounding
        for context, count in counts.items():
            slope, intercept = lines[count]
            entry = slope * (own + surprisals[context]) + intercept
            if entry >= 1.0:
                row[floor(entry)].append(context + offset)


class Associations:
    """Works out any rows of the matrix."""

    def __init__(self, sentences: Sentences, stems: Stems, window: int, seed: int) -> None:
        self.stems = stems
        self._anchors = min(_ANCHORS, len(stems.counts) // 4)
        self.first_stem = first = 2 * self._anchors
        self.width = first + len(stems.counts)
        self.height = self.width + len(stems.of_forms)
        self._weights = [
            max(1, round(_ADJACENT / n**_DISTANCE_DECAY)) for n in range(1, window + 1)
        ]

        text = sentences.renumbered([first + row for row in stems.spelling_rows])
        *chances, never = keeping_chances(stems.counts, _SUBSAMPLING)
        chances = [never] * first + chances + [chances[stem] for stem in stems.of_forms] + [never]
        self._wide = Concordance(thinned(text, chances, Random(seed).random), self.height)
        self._close = Concordance(text, self.height)
        for form, stem in enumerate(stems.of_forms, self.width):
            self._wide.merge(form, first + stem)
            self._close.merge(form, first + stem)

        pairs = 2 * sum(x * self._wide.pairs_at(n) for n, x in enumerate(self._weights, 1))
        self._in_window = _Information(self._wide, self.width, pairs, _WINDOW_PRIOR, 1)
        known = sum(stems.counts) / len(text.tokens)
        adjacent = self._close.pairs_at(1) * known**2
        self._adjacent = _Information(
            self._close, self.width, adjacent, _ANCHOR_PRIOR, _ANCHOR_WEIGHT
        )

    def rows(self, numbers: Iterable[int]) -> SparseMatrix:
        return SparseMatrix(map(self._row, numbers))

    def _row(self, number: int) -> SparseRow:
        row: Row = defaultdict(array("I").__copy__)
        first, anchors = self.first_stem, self._anchors
        offsets = {1: -first, -1: anchors - first}  # from an anchor to its sides: after, before
        if number < first:
            side = 1 if number < anchors else -1
            anchor = number - offsets[side]
            self._adjacent.add(row, anchor, self._close.count_beside(anchor, side, self.width))
        else:
            self._in_window.add(row, number, self._wide.weigh_contexts(number, self._weights))
            for side, offset in offsets.items():
                beside = self._close.count_beside(number, -side, first + anchors)
                self._adjacent.add(row, number, beside, offset)
        return list(row.items())
