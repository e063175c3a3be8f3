"""Letter n-grams: the runs of letters by which words, and whole texts, are compared."""

from collections import defaultdict
from collections.abc import Iterable


def ngrams(letters: str, sizes: Iterable[int]) -> list[str]:
    """Every run of each size, from left to right. A run that occurs twice is listed twice.

    >>> ngrams("<aaa>", (2, 4, 9))
    ['<a', 'aa', 'aa', 'a>', '<aaa', 'aaa>']
    """
    end = len(letters) + 1
    return [letters[start : start + size] for size in sizes for start in range(end - size)]


def postings(features: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """An inverted index: for each feature, the places of the items that have it.

    >>> postings(ngrams(word, [2]) for word in ("ant", "and"))
    {'an': [0, 1], 'nt': [0], 'nd': [1]}
    """
    places = defaultdict(list)
    for place, own in enumerate(features):
        for feature in own:
            places[feature].append(place)
    return dict(places)
