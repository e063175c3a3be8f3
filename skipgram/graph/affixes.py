"""Carry what the graph shows of a language's affixes over to the words that it does not list.

If many edges are like walk - walked, then jump and jumped are probably related too.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from skipgram.languages.geez import split_syllables
from skipgram.solvers.regulariser import Edge

_SHORTEST_STEM, _LONGEST_AFFIX = 3, 8  # letters; a Ge'ez syllable counts as two
_FEWEST_EXAMPLES = 3
_LEAST_SHARE = 0.1  # of the pairs of words that fit a rule must be edges
_WEIGHT = 0.25


def inferred_edges(
    edges: Sequence[Edge], keys: Sequence[str], plausible: Callable[[int, int], bool]
) -> list[Edge]:
    """Light new edges between `plausible` pairs that differ in an affix as many edges do.

    >>> keys = "walk walked talk talked look looked jump jumped".split()
    >>> inferred_edges([(0, 1, 1), (2, 3, 1), (4, 5, 1)], keys, lambda i, j: True)
    [(6, 7, 0.25)]
    """
    forwards = list(map(split_syllables, keys))
    backwards = [letters[::-1] for letters in forwards]  # in which a prefix is an ending
    pairs = {*_fitting_pairs(edges, forwards), *_fitting_pairs(edges, backwards)}
    pairs -= {(i, j) for i, j, _ in edges}
    return [(i, j, _WEIGHT) for i, j in sorted(pairs) if plausible(i, j)]


def _fitting_pairs(edges: Sequence[Edge], words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The pairs that swap one ending for another, by any rule that the edges bear out."""
    examples: Counter[tuple[str, ...]] = Counter()
    for i, j, _ in edges:
        if (stem := sum(takewhile(bool, map(eq, words[i], words[j])))) >= _SHORTEST_STEM:
            examples[tuple(sorted([words[i][stem:], words[j][stem:]]))] += 1
    rules = {rule: count for rule, count in examples.items() if count >= _FEWEST_EXAMPLES}
    if not rules:
        return
    endings = {ending for rule in rules for ending in rule}
    stems: dict[str, dict[str, int]] = defaultdict(dict)  # for each ending, the rows by their stem
    for row, word in enumerate(words):
        for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_AFFIX), len(word) + 1):
            if word[cut:] in endings:
                stems[word[cut:]].setdefault(word[:cut], row)
    for (first, second), count in rules.items():
        shared = stems[first].keys() & stems[second].keys()
        if first != second and count >= _LEAST_SHARE * len(shared):
            for common in shared:
                i, j = stems[first][common], stems[second][common]
                yield min(i, j), max(i, j)
