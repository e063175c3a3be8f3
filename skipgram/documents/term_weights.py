"""What a classifier learns of words and n-grams: a linear SVM for each label against the rest.

A text is the row of its terms' counts, each scaled by the root of a variance, and then divided by
the row's length. So a term of high variance counts for more, and is held back less.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from math import log
from typing import NamedTuple

from skipgram.documents.examples import target
from skipgram.documents.reading import Languages, Reading
from skipgram.linalg import Rows, rounded
from skipgram.linalg.margins import Example, Margins
from skipgram.vectors.subwords import Subwords

SUBWORDS = Subwords(4, 6, 3, 6, 2, 4)  # saved classifiers depend on these

_PENALTY, _EPOCHS = 0.5, 3
_SMOOTHING = 0.35  # texts, shared evenly among the labels, are added to each term's count
_HEAVIEST = 10  # the most that a text of a rare label counts for
_DIGITS = 3


def repeats(words: Iterable[str]) -> dict[str, int]:
    """How often each word counts in a text: 1 + log2 of its occurrences.

    >>> repeats("abbbb")
    {'a': 1, 'b': 3}
    """
    return {word: count.bit_length() for word, count in Counter(words).items()}


class TermWeights(NamedTuple):
    groups: list[list[str]]  # terms that the same words hold learn the same, so they share a row
    variances: list[float]
    weights: Rows
    floor: float  # is added to each text's squared length, so that mere common words stay short


class Solution(NamedTuple):
    """The same, with each group's numbers summed over its terms."""

    variances: list[float]
    weights: Margins
    floor: float


class TermTable:
    """Texts by words, and words by terms. Their product, texts by terms, is never written out."""

    def __init__(self, languages: Languages, readings: Iterable[Reading], labels: int) -> None:
        self._labels = labels
        numbers: dict[tuple[int, str], int] = {}
        self._texts = []
        for language, words in readings:
            counted = repeats(words).items()
            self._texts.append(
                {numbers.setdefault((language, w), len(numbers)): n for w, n in counted}
            )
        holders, groups = defaultdict(list), defaultdict(list)
        for (language, word), number in numbers.items():
            for term in languages.terms(language, word, SUBWORDS):
                holders[term].append(number)
        for term, some in holders.items():
            groups[tuple(some)].append(term)
        self._groups = list(groups.values())
        self._words: list[list[int]] = [[] for _ in numbers]  # each word's groups
        for group, holding in enumerate(groups):
            for number in holding:
                self._words[number].append(group)

    def fit(self, labels: Mapping[int, int]) -> Solution:
        """From some of the texts, each with its label. Every label counts about as much."""
        sizes = Counter(labels.values())
        balance = {n: min(len(labels) / len(sizes) / size, _HEAVIEST) for n, size in sizes.items()}
        variances, floor = self._variances(labels, balance), _rarity(1, len(labels))
        weights = Margins(self._words, variances, self._labels)
        weights.fit(
            self._examples(labels, variances, floor),
            [target(label, self._labels) for label in labels.values()],
            [_PENALTY / balance[label] for label in labels.values()],
            _EPOCHS,
        )
        return Solution(variances, weights, floor)

    def scores(self, texts: Iterable[int], solution: Solution) -> Rows:
        examples = self._examples(texts, solution.variances, solution.floor)
        return list(map(solution.weights.scores, examples))

    def by_term(self, solution: Solution) -> TermWeights:
        sizes = list(map(len, self._groups))
        return TermWeights(
            self._groups,
            rounded([total / size for total, size in zip(solution.variances, sizes)], _DIGITS),
            [
                rounded([x / size for x in row], _DIGITS)
                for row, size in zip(solution.weights, sizes)
            ],
            round(solution.floor, _DIGITS),
        )

    def _variances(self, labels: Mapping[int, int], balance: dict[int, float]) -> list[float]:
        """A term's is high if it is rare and keeps to few labels: idf**3 * (1 - entropy / most)."""
        holding: dict[int, Counter[int]] = defaultdict(Counter)
        groups_of = self._words.__getitem__
        for text, label in labels.items():
            holding[label].update(set(chain.from_iterable(map(groups_of, self._texts[text]))))
        # With x as each label's count of a term, entropy = log(sum(x)) - sum(x log x) / sum(x).
        size, least = len(self._groups), _SMOOTHING / self._labels
        texts, totals, x_log_x = [0] * size, [_SMOOTHING] * size, [_SMOOTHING * log(least)] * size
        for label, counts in holding.items():
            weight, unseen = balance[label], least * log(least)
            for group, found in counts.items():
                x = weight * found + least
                texts[group] += found
                totals[group] += x - least
                x_log_x[group] += x * log(x) - unseen
        most, rarity = log(self._labels), {n: _rarity(n, len(labels)) for n in set(texts)}
        return [
            len(terms) * rarity[found] * max(1 - (log(total) - some / total) / most, 1e-3)
            for terms, found, total, some in zip(self._groups, texts, totals, x_log_x)
        ]

    def _examples(
        self, texts: Iterable[int], variances: list[float], floor: float
    ) -> list[Example]:
        """A text's length is worked out as if no two of its words shared a term."""
        squares = [sum(map(variances.__getitem__, groups)) for groups in self._words]
        return [
            Example(
                [word for word, times in words.items() for _ in range(times)],
                (floor + sum([squares[word] * times**2 for word, times in words.items()])) ** -0.5,
            )
            for words in map(self._texts.__getitem__, texts)
        ]


def _rarity(holding: int, texts: int) -> float:
    """The cube of the idf, or 0 for a term that no text holds."""
    return holding and (1 + log((1 + texts) / (1 + holding))) ** 3
