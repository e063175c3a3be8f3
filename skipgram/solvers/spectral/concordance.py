"""Count the pairs of a large corpus a word at a time."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate


class Concordance:
    """Where each word occurs, so that the pairs of one word can be counted without the rest.

    A large corpus has too many pairs to list. Taken a word at a time, their counts need little
    memory, and different words can go to different processes.

    >>> concordance = Concordance([[0, 1, 2], [1, 0]], size=3)
    >>> concordance.weigh_contexts(0, weights=[5, 1])
    {1: 10, 2: 1}
    """

    def __init__(
        self, sentences: Iterable[Sequence[int]], size: int, stems: Mapping[int, int] = {}
    ) -> None:
        """The text is made to read a stem for each of its forms, whose own places are kept."""
        self.gap = size  # an id that is no word; it keeps the sentences apart
        self.tokens = tokens = array("I", [self.gap])
        lengths = []
        for sentence in sentences:
            lengths.append(len(sentence))
            tokens.extend(sentence)
            tokens.append(self.gap)
        self._lengths = Counter(lengths)

        places = [array("I") for _ in range(size + 1)]
        for place, word in enumerate(tokens):
            places[word].append(place)
        for form, stem in stems.items():
            places[stem] += places[form]
            for place in places[form]:
                tokens[place] = stem
        self.counts = list(map(len, places[:size]))
        # In one array, they are quick to send to another process, and their memory can be freed.
        self._starts = array("Q", accumulate(self.counts, initial=0))
        self._places = array("I")
        for word in range(size):
            self._places += places[word]
            del places[word][:]

    def places(self, word: int) -> "array[int]":
        return self._places[self._starts[word] : self._starts[word + 1]]

    def pairs_at(self, distance: int) -> int:
        """How many tokens have another this far after them in their sentence."""
        return sum(times * max(length - distance, 0) for length, times in self._lengths.items())

    def count_beside(self, word: int, side: int, size: int) -> dict[int, int]:
        """How often each of the first `size` words stands just after (1) or before (-1) `word`."""
        tokens = self.tokens
        beside = [other for place in self.places(word) if (other := tokens[place + side]) < size]
        return Counter(beside) if beside else {}

    def weigh_contexts(self, word: int, weights: Sequence[int]) -> dict[int, int]:
        """The contexts of `word`, where one at distance n counts weights[n - 1] times."""
        tokens, gap = self.tokens, self.gap
        totals: dict[int, int] = {}
        for centre in self.places(word):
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
