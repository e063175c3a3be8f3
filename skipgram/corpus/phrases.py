"""Find the pairs of words that go together, as gensim's Phrases does at its defaults.

    score(a, b) = (count(a b) - MIN_COUNT) / (count(a) count(b)) * (distinct words and pairs)

A pair that scores above THRESHOLD is a phrase (Mikolov et al., 2013).
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from operator import add

from skipgram.languages.phrases import GLUE, joined_where
from skipgram.tokenize import Tokenizer

MIN_COUNT = 5  # taken off every pair's count, so that rare words which met by chance score nothing
THRESHOLD = 10.0
_END = ""  # of a sentence. It is spelling 0, and word 0


def with_phrases(
    sentences: Iterable[Sequence[str]], tokenizer: Tokenizer
) -> tuple[Tokenizer, Iterator[list[str]]]:
    """A tokenizer that knows the phrases of the sentences, and the sentences with them joined."""
    found = PhraseFinder(sentences, tokenizer.fold)
    return tokenizer.with_phrases(found.scores), found.sentences()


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
        words = joined_where(map(self._phrases.__contains__, self._pairs), words)
        start = 0
        while start < len(words):
            end = words.index(_END, start)
            yield words[start:end]
            start = end + 1
