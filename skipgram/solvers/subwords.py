"""Character n-grams, which let words of like spelling share what is known of them."""

from collections.abc import Sequence
from typing import NamedTuple

from skipgram.languages.geez import split_syllables
from skipgram.linalg import Matrix, mean, unit


class Subwords(NamedTuple):
    """Which n-grams a word has. A Ge'ez syllable counts as two letters, consonant and vowel."""

    shortest: int = 3
    longest: int = 6

    def ngrams(self, word: str) -> list[str]:
        """
        >>> Subwords(3, 4).ngrams("cat")
        ['<ca', 'cat', 'at>', '<cat', 'cat>']
        """
        letters = f"<{split_syllables(word)}>"
        runs = [
            letters[start : start + size]
            for size in range(self.shortest, self.longest + 1)
            for start in range(len(letters) - size + 1)
        ]
        return list(dict.fromkeys(runs))


class UnseenWords:
    """Builds vectors for unseen words out of the known words that share their n-grams."""

    def __init__(self, words: Sequence[str], vectors: Matrix, subwords: Subwords) -> None:
        self._vectors = vectors
        self._subwords = subwords
        self._holders: dict[str, list[int]] = {}
        for row, word in enumerate(words):
            for ngram in subwords.ngrams(word):
                self._holders.setdefault(ngram, []).append(row)

    def __call__(self, word: str) -> list[float] | None:
        """A vector for `word`, or None if it shares no n-gram with a known word."""
        parts = []
        for ngram in self._subwords.ngrams(word):
            if rows := self._holders.get(ngram):
                middle = mean([self._vectors[row] for row in rows])
                parts.append([value * len(rows) ** 0.5 for value in middle])
        return unit(mean(parts)) if parts else None
