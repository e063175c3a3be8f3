"""Count the pairs of a large corpus a word at a time."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import cycle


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

    def count_beside(self, word: int, offset: int, size: int) -> dict[int, int]:
        """How often each of the first `size` words stands exactly `offset` places after `word`."""
        tokens = self.tokens
        counts: dict[int, int] = {}
        for place in self.places[word]:
            if (other := tokens[place + offset]) < size:
                counts[other] = counts.get(other, 0) + 1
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
