"""Sort the rarer target words into classes, which stand in for their parts of speech.

A word seen a few times joins the words that have like neighbours, by spherical k-means. A rarer
one goes by its shape: a number, a capital, or its ending.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import sqrt
from random import Random

from skipgram.linalg import DotProducts, total, unit
from skipgram.translator.numbers import digits

CLUSTERS, ROUNDS = 16, 8
NEIGHBOURS = 60  # the commonest words, which are told apart as neighbours
FEWEST_USES = 3
SHAPES = 24


def shape(word: str) -> str:
    """
    >>> shape("walked"), shape("Asmara"), shape("$5")
    ('<ed>', '<A>', '<0>')
    """
    return "<0>" if digits(word) else "<A>" if word[:1].isupper() else f"<{word[-2:]}>"


def word_classes(
    sentences: Sequence[Sequence[str]], common: Sequence[str], rare: Mapping[str, int]
) -> dict[str, int]:
    """The number of the class of each clustered word, and of each usual shape."""
    shapes = [name for name, _ in Counter(map(shape, rare)).most_common(SHAPES)]
    classes = {name: n for n, name in enumerate(dict.fromkeys(["<0>", "<A>", *shapes]))}
    wanted = {word for word, count in rare.items() if count >= FEWEST_USES and not digits(word)}
    profiles = _profiles(sentences, ["", *common[:NEIGHBOURS]], wanted)
    clusters = _k_means(list(profiles.values()))
    return classes | {word: len(classes) + n for word, n in zip(profiles, clusters)}


def _profiles(
    sentences: Iterable[Sequence[str]], neighbours: Sequence[str], wanted: set[str]
) -> dict[str, list[float]]:
    """For each word, the roots of how often each neighbour comes before it, and after it."""
    numbers, other = {word: n for n, word in enumerate(neighbours)}, len(neighbours)
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0] * 2 * (other + 1))
    for words in sentences:
        for before, word, after in zip(chain([""], words), words, chain(words[1:], [""])):
            if word in wanted:
                counts[word][2 * numbers.get(before, other)] += 1
                counts[word][2 * numbers.get(after, other) + 1] += 1
    return {word: unit(list(map(sqrt, row))) for word, row in counts.items()}


def _k_means(points: Sequence[Sequence[float]]) -> list[int]:
    centres = Random(0).sample(points, min(CLUSTERS, len(points)))
    nearest: list[int] = []
    for _ in range(ROUNDS):
        nearest = [row.index(max(row)) for row in DotProducts(centres).with_rows(points)]
        members = defaultdict(list)
        for n, point in zip(nearest, points):
            members[n].append(point)
        centres = [unit(total(group)) for group in members.values()]
    return nearest
