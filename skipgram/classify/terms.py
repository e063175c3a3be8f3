"""What a classifier learns of words and n-grams: a linear SVM for each label against the rest.

A text is the row of its terms' counts, each scaled by the root of a variance, and then divided by
the row's length. So a term of high variance counts for more, and is held back less.

It is solved by dual coordinate descent (Hsieh et al., 2008). The weights are a sum of the examples,
W = sum of variance * x * alpha. A step takes one example, and moves its alphas to where they would
be best if all others stayed:

    alpha += (target - score - penalty * alpha) / (|x|**2 + penalty)

An alpha keeps the sign of its target, so a score is free to go beyond it: that is the hinge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import log
from random import Random
from typing import NamedTuple

from skipgram.classify.labels import target
from skipgram.languages.ngrams import postings
from skipgram.linalg import Rows, Vector, rounded
from skipgram.linalg.lanes import Lanes, step_for
from skipgram.search.reading import Languages, Reading, repeats, terms_of
from skipgram.vectors.subwords import Subwords

_SUBWORDS = Subwords(4, 6, 3, 6, 2, 4)  # saved classifiers depend on these
_PENALTY, _EPOCHS = 0.5, 3
_SMOOTHING = 0.35  # texts, shared evenly among the labels, are added to each term's count
_HEAVIEST = 10  # the most that a text of a rare label counts for
_DIGITS = 3
_PRIOR_STEPS, _ALPHA_STEPS = 2**20, 2**18  # in the largest of each; 25 bits are left for the sums


class TermWeights(NamedTuple):
    groups: list[list[str]]  # terms that the same words hold learn the same, so they share a row
    variances: list[float]
    weights: Rows
    floor: float  # is added to each text's squared length, so that mere common words stay short

    def in_order(self) -> "TermWeights":
        """Alphabetical, since the order in which terms were met would spell out the texts."""
        rows = sorted(zip(map(sorted, self.groups), self.variances, self.weights))
        groups, variances, weights = map(list, zip(*rows))
        return TermWeights(groups, variances, weights, self.floor)


class Example(NamedTuple):
    """x is `scale` times the count of each feature in these bundles."""

    bundles: Sequence[int]
    scale: float


class Solution(NamedTuple):
    """The same, with each group's numbers summed over its terms."""

    variances: list[float]
    weights: "Margins"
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
        groups = defaultdict(list)
        for term, some in postings(word_terms(languages, *word) for word in numbers).items():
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


class Margins:
    """A row of `width` weights for each feature. Features come in `bundles`, as a word's terms do.

    >>> margins = Margins([[0], [1]], priors=[1, 1], width=1)
    >>> margins.fit([Example([0], 1), Example([1], 1)], [[1], [-1]], penalties=[1, 3], epochs=1)
    >>> [round(row[0], 3) for row in margins]
    [0.5, -0.25]
    """

    def __init__(self, bundles: Sequence[Sequence[int]], priors: Vector, width: int) -> None:
        self._bundles, self._lanes = bundles, Lanes(width, 64)
        self._prior_step = step_for(max(priors), _PRIOR_STEPS)
        self._priors = [round(prior / self._prior_step) for prior in priors]
        self._weights, self._step = [0] * len(priors), 1.0

    def __iter__(self) -> Iterator[list[float]]:
        return ([x * self._step for x in self._lanes.unpack(row)] for row in self._weights)

    def scores(self, example: Example) -> list[float]:
        packed = sum(map(self._weights.__getitem__, self._features(example)))
        return [x * self._step * example.scale for x in self._lanes.unpack(packed)]

    def fit(
        self, examples: Sequence[Example], targets: Sequence[Vector], penalties: Vector, epochs: int
    ) -> None:
        """Targets are about 1 in size. The higher an example's penalty, the less it counts."""
        weights, priors = self._weights, self._priors
        alpha_step = step_for(max(example.scale for example in examples), _ALPHA_STEPS)
        self._step = alpha_step * self._prior_step
        squares = list(map(self._square, examples))
        alphas = [[0.0] * self._lanes.count for _ in examples]
        order, random = list(range(len(examples))), Random(0)
        for _ in range(epochs):
            random.shuffle(order)
            for n in order:
                example, penalty, old = examples[n], penalties[n], alphas[n]
                moved = [
                    alpha + (target - score - penalty * alpha) / (squares[n] + penalty)
                    for alpha, target, score in zip(old, targets[n], self.scores(example))
                ]
                alphas[n] = [a if a * target > 0 else 0.0 for a, target in zip(moved, targets[n])]
                scale = example.scale / alpha_step
                if change := self._lanes.pack(
                    [round((a - b) * scale) for a, b in zip(alphas[n], old)]
                ):
                    for feature in self._features(example):
                        weights[feature] += priors[feature] * change

    def _features(self, example: Example) -> Iterator[int]:
        return chain.from_iterable(map(self._bundles.__getitem__, example.bundles))

    def _square(self, example: Example) -> float:
        priors, counts = self._priors, Counter(self._features(example)).items()
        return sum([priors[j] * n * n for j, n in counts]) * self._prior_step * example.scale**2


def word_terms(languages: Languages, language: int, word: str) -> list[str]:
    return terms_of(languages.fold(language, word), _SUBWORDS)


def _rarity(holding: int, texts: int) -> float:
    """The cube of the idf, or 0 for a term that no text holds."""
    return holding and (1 + log((1 + texts) / (1 + holding))) ** 3
