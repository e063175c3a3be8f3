"""Phrases: pairs of words that go together, and so count as one word, such as `new_york`.

    score(a, b) = (count(a b) - MIN_COUNT) / (count(a) count(b)) * (distinct words and pairs)

A pair that scores above THRESHOLD is a phrase (Mikolov et al., 2013), as in gensim's Phrases.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count, islice, pairwise
from operator import add

from skipgram.languages.memo import Memo

GLUE = "_"  # as in word2vec and gensim; most files of vectors cannot hold a space
MIN_COUNT = 5  # taken off every pair's count, so that rare words which met by chance score nothing
THRESHOLD = 10.0
_END = ""  # of a sentence. It is spelling 0, and word 0


class PhraseFinder:
    """`scores` has each phrase, best first. Spellings that `fold` alike count as the commonest.

    >>> text = [["new", "york", f"w{n}", f"v{n}"] for n in range(20)]
    >>> PhraseFinder(text + [[f"u{n}"] for n in range(317)]).scores
    {'new_york': 15.0}
    """

    def __init__(
        self, sentences: Iterable[Sequence[str]], fold: Callable[[str], str] = str
    ) -> None:
        # One long list of numbers is gone through much faster than many short ones of strings.
        numbers = defaultdict(count(1).__next__, {_END: 0})
        self._tokens: list[int] = []
        for sentence in sentences:
            self._tokens += map(numbers.__getitem__, sentence)
            self._tokens.append(0)
        self._spellings = spellings = list(numbers)

        size = len(spellings)
        word_of, counts = [0] * size, [0] * size  # a word has the number of its commonest spelling
        commonest: dict[str, int] = {}
        for number, times in Counter(filter(None, self._tokens)).most_common():
            word = word_of[number] = commonest.setdefault(fold(spellings[number]), number)
            counts[word] += times

        # The pair (a, b) is the number a * size + b.
        firsts = map([word * size for word in word_of].__getitem__, self._tokens)
        seconds = map(word_of.__getitem__, islice(self._tokens, 1, None))
        self._pairs = array("q", map(add, firsts, seconds))
        together = Counter(self._pairs)
        for word in range(size):  # a sentence's end is in no pair
            together.pop(word, 0)
            together.pop(word * size, 0)

        distinct, phrases = len(commonest) + len(together), []
        for pair in [pair for pair, times in together.items() if times > MIN_COUNT]:
            a, b = divmod(pair, size)
            score = (together[pair] - MIN_COUNT) / (counts[a] * counts[b]) * distinct
            if score > THRESHOLD:
                phrases.append((score, spellings[a] + GLUE + spellings[b], pair))
        self.scores = {phrase: score for score, phrase, _ in sorted(phrases, reverse=True)}
        self._phrases = {pair for *_, pair in phrases}

    def sentences(self) -> Iterator[list[str]]:
        """With their phrases joined."""
        words = list(map(self._spellings.__getitem__, self._tokens))
        words = _joined_where(map(self._phrases.__contains__, self._pairs), words)
        start = 0
        while start < len(words):
            end = words.index(_END, start)
            yield words[start:end]
            start = end + 1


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
        return _joined_where(map(self._pairs.__contains__, pairs), words)


def _joined_where(starts_phrase: Iterable[bool], words: list[str]) -> list[str]:
    joined: list[str] = []
    done = 0
    for place in compress(count(), starts_phrase):
        if place >= done:  # else its first word has ended the phrase before
            joined += words[done:place]
            joined.append(words[place] + GLUE + words[place + 1])
            done = place + 2
    return joined + words[done:] if done else words
