"""Step three: sentences become (centre, context) pairs, and the pairs are counted.

A word's context is the words up to `window` places from it, in the same sentence.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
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


def count_pairs(pairs: Iterable[tuple[int, int]], size: int) -> list[Counter[int]]:
    """For each of `size` centre words, how often it has each context.

    These counts are all that skip-gram can learn from a text: the order of the pairs adds nothing.

    >>> count_pairs([(0, 1), (1, 0), (0, 1)], size=2)
    [Counter({1: 2}), Counter({0: 1})]
    """
    contexts: list[Counter[int]] = [Counter() for _ in range(size)]
    for (centre, context), times in Counter(pairs).items():
        contexts[centre][context] = times
    return contexts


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
