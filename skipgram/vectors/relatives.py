"""Vectors for unseen words from their nearest relatives by spelling."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import sqrt

from skipgram.languages.diacritics import strip_diacritics
from skipgram.linalg import Matrix, dot
from skipgram.vectors.subwords import Subwords, UnseenWords

_COMMON = 200  # an n-gram that more words hold is an affix, and shows no kinship
_SHARPNESS = 4  # a relative counts as its likeness to this power
_FAINT = 0.005  # relatives that count for this much in all give a vector of half their length


class Relatives(UnseenWords):
    """An unseen word is the weighted mean of the known words that are spelled most like it.

    Diacritics do not count. With only distant relatives it gets a short vector, and so has little
    say in a sentence.
    """

    def __init__(self, words: Sequence[str], vectors: Matrix, subwords: Subwords) -> None:
        words = list(map(strip_diacritics, words))
        super().__init__(words, vectors, subwords)
        self._size = lru_cache(None)(lambda row: len(subwords.ngrams(words[row])))

    def __call__(self, word: str) -> list[float] | None:
        ngrams = self._subwords.ngrams(strip_diacritics(word))
        holders = list(filter(None, map(self._holders, ngrams)))
        if not holders:
            return None
        telling = [rows for rows in holders if len(rows) <= _COMMON] or [min(holders, key=len)]
        shared = Counter(chain.from_iterable(telling)).most_common(self._subwords.relatives)
        likeness = (count / sqrt(len(ngrams) * self._size(row)) for row, count in shared)
        weights = [alike**_SHARPNESS for alike in likeness]
        whole = sum(weights) + _FAINT
        columns = zip(*(self._vectors[row] for row, _ in shared))
        return [dot(weights, column) / whole for column in columns]
