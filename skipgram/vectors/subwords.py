"""Character n-grams, which let words of like spelling share what is known of them.

An n-gram's vector is the weighted sum of the vectors of the words that hold it. So it can be
worked out again at any time, and a saved model needs no table of n-grams.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, starmap
from math import ceil, hypot, sqrt
from typing import NamedTuple

from skipgram.languages.ngrams import ngrams, postings
from skipgram.languages.scripts import consonants, split_syllables, strip_diacritics
from skipgram.linalg import Matrix, dot
from skipgram.linalg.lanes import Summands

_LONGEST_WORD = 100  # letters; the rest of a longer one is ignored
_MOST_SUMMED = 200  # of an unseen word's n-gram are summed, as a sample of them all
_CACHED = 30_000  # vectors of words, and as many of n-grams; each takes 8 bytes a dimension
_SEARCHES = 75  # n-grams are searched for this many times before it pays to index them all
_COMMON = 200  # an n-gram that more words hold is an affix, and shows no kinship
_SHARPNESS = 4  # a relative counts as its likeness to this power
_FAINT = 0.005  # relatives that count for this much in all give a vector of half their length


class Subwords(NamedTuple):
    """The lengths of a word's n-grams. The marks < and > at its ends count as letters."""

    shortest: int = 4
    longest: int = 6
    geez_shortest: int = 3  # in Ge'ez script, with each syllable as a consonant and a vowel...
    geez_longest: int = 4
    root_shortest: int = 2  # ...and again with the consonants alone
    root_longest: int = 4
    relatives: int = 0  # an unseen word is the mean of so many known ones, or if 0, of its n-grams

    def ngrams(self, word: str) -> list[str]:
        """
        >>> Subwords().ngrams("cats")
        ['<cat', 'cats', 'ats>', '<cats', 'cats>', '<cats>']
        >>> Subwords(geez_longest=3, root_shortest=3, root_longest=3).ngrams("ሰብ")
        ['<ሰə', 'ሰəበ', 'əበɨ', 'በɨ>', '<ሰበ', 'ሰበ>']
        """
        runs = []
        for letters, shortest, longest in self.spellings(word):
            runs += ngrams(letters, range(shortest, longest + 1))
        return list(dict.fromkeys(runs))

    def spellings(self, word: str) -> list[tuple[str, int, int]]:
        """Each way to write the word, with the shortest and longest n-grams to take from it."""
        word = f"<{word[:_LONGEST_WORD]}>"
        if not is_geez(word):
            return [(word, self.shortest, self.longest)]
        return [
            (split_syllables(word), self.geez_shortest, self.geez_longest),
            (consonants(word), self.root_shortest, self.root_longest),
        ]

    def holders(self, words: Iterable[str]) -> dict[str, list[int]]:
        """For each n-gram, the places of the words that hold it."""
        return postings(map(self.ngrams, words))


def ngram_weight(holders: int) -> float:
    """The weight of each word in an n-gram's vector. Common n-grams say little of any word."""
    weight: float = holders**-0.75
    return weight


def is_geez(word: str) -> bool:
    return split_syllables(word) != word


class UnseenWords:
    """Builds vectors for unseen words out of the known words that share their n-grams."""

    def __init__(self, words: Sequence[str], vectors: Matrix, subwords: Subwords) -> None:
        self._words = words
        self._vectors = vectors
        self._subwords = subwords
        self._searches = 0
        self._summands = Summands(len(vectors[0]), max(starmap(hypot, vectors)))
        self._word_vector = lru_cache(_CACHED)(lambda row: self._summands.pack(vectors[row]))
        self._ngram_vector = lru_cache(_CACHED)(self._sum_holders)

    def __call__(self, word: str) -> list[float] | None:
        """A unit vector for `word`, or None if it shares no n-gram with a known word."""
        packed = sum(map(self._ngram_vector, self._subwords.ngrams(word)))
        return self._summands.direction(packed) if packed else None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return UnseenWords, (self._words, self._vectors, self._subwords)

    def _sum_holders(self, ngram: str) -> int:
        rows = self._holders(ngram)
        sample = rows[:: ceil(len(rows) / _MOST_SUMMED) or 1]
        packed = sum(map(self._word_vector, sample))
        if len(rows) < 2:
            return packed
        return self._summands.scaled(packed, ngram_weight(len(rows)) * len(rows) / len(sample))

    def _holders(self, ngram: str) -> list[int]:
        self._searches += 1
        if self._searches > _SEARCHES:
            return self._index.get(ngram, [])
        found = [
            row
            for row, (letters, shortest, longest) in self._spellings
            if ngram in letters and shortest <= len(ngram) <= longest
        ]
        return list(dict.fromkeys(found))

    @cached_property
    def _spellings(self) -> list[tuple[int, tuple[str, int, int]]]:
        spell = self._subwords.spellings
        return [(row, one) for row, word in enumerate(self._words) for one in spell(word)]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        return self._subwords.holders(self._words)


class Relatives(UnseenWords):
    """An unseen word is the weighted mean of the known words that are spelled most like it.

    It is the rule of the models that release 0.2.0 taught. Diacritics do not count. With only
    distant relatives it gets a short vector, and so has little say in a sentence.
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
