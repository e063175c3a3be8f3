"""Phrases: pairs of words that go together, and so count as one word, such as `new_york`."""

from collections.abc import Callable, Iterable
from itertools import compress, count, pairwise

from skipgram.languages.memo import Memo

GLUE = "_"  # as in word2vec and gensim; most files of vectors cannot hold a space


class Phrases:
    """Joins the words of known phrases, from left to right, under any of their spellings.

    >>> Phrases(["new_york", "york_times"], str.lower).join("the New York Times".split())
    ['the', 'New_York', 'Times']
    """

    def __init__(self, phrases: Iterable[str], fold: Callable[[str], str]) -> None:
        self.phrases = list(phrases)
        self._keys = Memo(fold, size=len)
        self._pairs = {
            (fold(phrase[:cut]), fold(phrase[cut + 1 :]))
            for phrase in self.phrases
            for cut in range(1, len(phrase) - 1)
            if phrase[cut] == GLUE
        }

    def join(self, words: list[str]) -> list[str]:
        pairs = pairwise(map(self._keys.__getitem__, words))
        return joined_where(map(self._pairs.__contains__, pairs), words)


def joined_where(starts_phrase: Iterable[bool], words: list[str]) -> list[str]:
    joined: list[str] = []
    done = 0
    for place in compress(count(), starts_phrase):
        if place >= done:  # else its first word has ended the phrase before
            joined += words[done:place]
            joined.append(words[place] + GLUE + words[place + 1])
            done = place + 2
    return joined + words[done:] if done else words
