"""Count the pairs of a large corpus a word at a time."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence


class Concordance:
    """Where each word occurs, so that the pairs of one word can be counted without the rest.

    A large corpus has too many pairs to list. Taken a word at a time, their counts need little
    memory, and different words can go to different processes.

    >>> concordance = Concordance([[0, 1, 2], [1, 0]], size=3)
    >>> concordance.weigh_contexts(0, weights=[5, 1])
    {1: 10, 2: 1}
    """

    def __init__(self, sentences: Iterable[Sequence[int]], size: int) -> None:
        self.gap = size  # an id that is no word; it keeps the sentences apart
        self.tokens = array("I", [self.gap])
        lengths = []
        for sentence in sentences:
            lengths.append(len(sentence))
            self.tokens.extend(sentence)
            self.tokens.append(self.gap)
        self._lengths = Counter(lengths)
        self.places = places = [array("I") for _ in range(size)]
        for place, word in enumerate(self.tokens):
            if word != size:
                places[word].append(place)

    def merge(self, form: int, stem: int) -> None:
        """Make the text read `stem` wherever it has `form`, whose own places can still be found."""
        self.places[stem] += self.places[form]
        for place in self.places[form]:
            self.tokens[place] = stem

    def pairs_at(self, distance: int) -> int:
        """How many tokens have another this far after them in their sentence."""
        return sum(times * max(length - distance, 0) for length, times in self._lengths.items())

    def count_beside(self, word: int, side: int, size: int) -> dict[int, int]:
        """How often each of the first `size` words stands just after (1) or before (-1) `word`."""
        tokens = self.tokens
        beside = [other for place in self.places[word] if (other := tokens[place + side]) < size]
        return Counter(beside) if beside else {}

    def weigh_contexts(self, word: int, weights: Sequence[int]) -> dict[int, int]:
        """The contexts of `word`, where one at distance n counts weights[n - 1] times."""
        tokens, gap = self.tokens, self.gap
        totals: dict[int, int] = {}
        for centre in self.places[word]:
            for step in (1, -1):
                place = centre
                for weight in weights:
                    place += step
                    context = tokens[place]
                    if context == gap:
                        break
                    if context in totals:
                        totals[context] += weight
                    else:
                        totals[context] = weight
        return totals
