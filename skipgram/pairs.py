"""Step three: sentences become (centre, context) pairs, and the pairs are counted.

A word's context is the words up to `window` places from it, in the same sentence.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle
from math import sqrt


def context_pairs(sentences: Iterable[Sequence[int]], window: int) -> Iterator[tuple[int, int]]:
    """Every pair, from left to right.

    >>> list(context_pairs([[7, 8, 9], [1, 2]], window=1))
    [(7, 8), (8, 7), (8, 9), (9, 8), (1, 2), (2, 1)]
    """
    for sentence in sentences:
        for here, centre in enumerate(sentence):
            for there in range(max(0, here - window), min(len(sentence), here + window + 1)):
                if there != here:
                    yield centre, sentence[there]


def keeping_chances(counts: Sequence[int], share: float) -> list[float]:
    """The chance to keep an occurrence of each word, and last of an unknown one.

    Very frequent words say little and make most of the pairs, so those above this `share` of the
    text are thinned, as in word2vec. A word with up to 100 occurrences has none to spare.

    >>> keeping_chances([400, 100, 3], share=0.001)
    [0.5, 1.0, 1.0, 0.0]
    """
    enough = max(share * sum(counts), 100)
    return [sqrt(enough / max(count, enough)) for count in counts] + [0.0]


def thinned(
    sentences: Iterable[Iterable[int]], chances: Sequence[float], random: Callable[[], float]
) -> Iterator[list[int]]:
    return ([word for word in sentence if random() < chances[word]] for sentence in sentences)


class Concordance:
    """Where each word occurs, so that the pairs of one word can be counted without the rest.

    A large corpus has too many pairs to list. Taken a word at a time, their counts need little
    memory, and different words can go to different processes.

    >>> concordance = Concordance([[0, 1, 2], [1, 0]], size=3, window=2)
    >>> concordance.weigh_contexts(0, weights=[5, 1])
    {1: 10, 2: 1}
    """

    def __init__(self, sentences: Iterable[Iterable[int]], size: int, window: int) -> None:
        self.gap = size  # an id that is no word; `window` of them keep the sentences apart
        gaps = array("i", [self.gap] * window)
        self.tokens = gaps[:]
        for sentence in sentences:
            self.tokens.extend(sentence)
            self.tokens += gaps
        self.places = [array("i") for _ in range(size)]
        for place, word in enumerate(self.tokens):
            if word != size:
                self.places[word].append(place)

    def count_beside(self, word: int, offset: int) -> Counter[int]:
        """How often each word stands exactly `offset` places after `word`."""
        tokens = self.tokens
        counts = Counter([tokens[place + offset] for place in self.places[word]])
        del counts[self.gap]
        return counts

    def weigh_contexts(self, word: int, weights: Sequence[int]) -> dict[int, int]:
        """The contexts of `word`, where one at distance n counts weights[n - 1] times."""
        tokens, window, gap = self.tokens, len(weights), self.gap
        nearby = array("i")
        for place in self.places[word]:
            nearby += tokens[place - window : place]
            nearby += tokens[place + 1 : place + window + 1]
        totals: dict[int, int] = {}
        for context, weight in zip(nearby, cycle([*reversed(weights), *weights])):
            if context != gap:
                totals[context] = totals.get(context, 0) + weight
        return totals
