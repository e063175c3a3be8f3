"""Letter n-grams: the runs of letters by which words, and whole texts, are compared."""

from collections.abc import Iterable


def ngrams(letters: str, sizes: Iterable[int]) -> list[str]:
    """Every run of each size, from left to right. A run that occurs twice is listed twice.

    >>> ngrams("<aaa>", (2, 4, 9))
    ['<a', 'aa', 'aa', 'a>', '<aaa', 'aaa>']
    """
    end = len(letters) + 1
    return [letters[start : start + size] for size in sizes for start in range(end - size)]
