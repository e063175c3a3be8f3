"""The three things that a classifier learns: weights for terms, for a vector, and for mixing them.

The first two are ridge regressions onto 1 for a text's label and 0 for the others, less the mean.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

from skipgram.documents.languages import Languages, Reading
from skipgram.documents.terms import terms_of
from skipgram.linalg import (
    FixedMatrix,
    Matrix,
    Rows,
    Vector,
    dot,
    dot_products,
    matmul,
    mean,
    orthonormaliser,
    recentred,
    rounded,
    transpose,
)
from skipgram.linalg.least_squares import ridge
from skipgram.linalg.scaled import ScaledCounts
from skipgram.model import softmax
from skipgram.vectors.subwords import Subwords

SUBWORDS = Subwords(4, 6, 3, 6, 2, 4)  # a saved classifier depends on these

_TERM_PENALTY, _VECTOR_PENALTY = 0.5, 3.0
_STEPS = 4  # of conjugate gradients
_SMOOTHING = 0.35  # texts, shared evenly among the labels, are added to each term's count
_HEAVIEST = 10  # the most that a text of a rare label counts for


def repeats(count: int) -> int:
    """How often a word counts in a text that has it `count` times: 1 + log2(count)."""
    return count.bit_length()


class TermWeights(NamedTuple):
    groups: list[list[str]]  # terms that the same words hold learn the same, so they share a row
    variances: list[float]
    weights: Rows


class TermTable:
    """Texts by words, and words by terms. Their product, texts by terms, is never written out."""

    def __init__(self, languages: Languages, readings: Iterable[Reading]) -> None:
        numbers: dict[tuple[int, str], int] = {}
        self._texts = [
            {
                numbers.setdefault((language, word), len(numbers)): repeats(count)
                for word, count in Counter(words).items()
            }
            for language, words in readings
        ]
        holders, groups = defaultdict(list), defaultdict(list)
        for (language, word), number in numbers.items():
            for term in terms_of(languages.tokenizers[language].fold(word), SUBWORDS):
                holders[term].append(number)
        for term, words in holders.items():
            groups[tuple(words)].append(term)
        self._groups = list(groups.values())
        self._words = ScaledCounts(groups, []).transposed([1.0] * len(numbers))

    def fit(self, labels: dict[int, int], count: int) -> tuple[list[float], FixedMatrix]:
        """Each group's variance and summed weights, from some texts and their labels of `count`."""
        sizes = Counter(labels.values())
        balance = {n: min(len(labels) / len(sizes) / size, _HEAVIEST) for n, size in sizes.items()}
        variances = self._variances(labels, balance, count)
        roots = [sqrt(balance[label]) for label in labels.values()]
        targets = [[root * x for x in target(n, count)] for n, root in zip(labels.values(), roots)]
        design = [self._rows(labels, variances, roots), self._words]
        solution = ridge(
            design, variances, FixedMatrix.of(targets), penalty=_TERM_PENALTY, steps=_STEPS
        )
        return variances, solution

    def scores(self, texts: Sequence[int], variances: list[float], weights: FixedMatrix) -> Rows:
        return list(self._rows(texts, variances, [1.0] * len(texts)) @ (self._words @ weights))

    def by_term(self, variances: list[float], weights: FixedMatrix) -> TermWeights:
        """What `fit` found, shared out among the terms of each group, and rounded for saving."""
        sizes = list(map(len, self._groups))
        return TermWeights(
            self._groups,
            [round(variance / size, 3) for variance, size in zip(variances, sizes)],
            [rounded([x / size for x in row], 3) for row, size in zip(weights, sizes)],
        )

    def _variances(
        self, labels: dict[int, int], balance: dict[int, float], count: int
    ) -> list[float]:
        """A term may weigh more if it is rare, and if it keeps to few labels:

        variance = idf**3 * (1 - the entropy of its labels / log(count))
        """
        holding: dict[int, Counter[int]] = defaultdict(Counter)
        groups_of = self._words.rows.__getitem__
        for text, label in labels.items():
            holding[label].update(set(chain.from_iterable(map(groups_of, self._texts[text]))))
        size, each = len(self._groups), _SMOOTHING / count
        texts, totals, x_log_x = [0] * size, [_SMOOTHING] * size, [_SMOOTHING * log(each)] * size
        for label, counts in holding.items():
            for group, found in counts.items():
                x = balance[label] * found + each
                texts[group] += found
                totals[group] += x - each
                x_log_x[group] += x * log(x) - each * log(each)
        entropies = (log(total) - some / total for total, some in zip(totals, x_log_x))
        idfs = (found and 1 + log((1 + len(labels)) / (1 + found)) for found in texts)
        return [
            len(terms) * idf**3 * max(1 - entropy / log(count), 1e-3)
            for terms, idf, entropy in zip(self._groups, idfs, entropies)
        ]

    def _rows(self, texts: Iterable[int], variances: list[float], lengths: Vector) -> ScaledCounts:
        """Texts by words, scaled to these lengths as if no two words shared a term."""
        squares = [sum(map(variances.__getitem__, groups)) for groups in self._words.rows]
        rows, scales = [], []
        for words, length in zip(map(self._texts.__getitem__, texts), lengths):
            rows.append([word for word, times in words.items() for _ in range(times)])
            square = sum([squares[word] * times**2 for word, times in words.items()])
            scales.append(square and length / sqrt(square))
        return ScaledCounts(rows, scales)


class VectorWeights(NamedTuple):
    centre: list[float]
    weights: Rows  # a row for each label, which is empty if there is no model

    @classmethod
    def fit(cls, vectors: Matrix, labels: Iterable[int], count: int) -> "VectorWeights":
        """W = Y'X (X'X + penalty)^-1, where the inverse is T T' for T from Cholesky's method."""
        if not (centre := mean(vectors)):
            return cls([], [[]] * count)
        columns = transpose(recentred(vector, centre) for vector in vectors)
        gram = dot_products(columns, columns, precise=True)
        for n, row in enumerate(gram):
            row[n] += _VECTOR_PENALTY
        half, _ = orthonormaliser(gram)
        products = dot_products(transpose(target(label, count) for label in labels), columns)
        return cls(centre, dot_products(matmul(products, half), half))

    def scores(self, vector: Vector) -> list[float]:
        direction = recentred(vector, self.centre)
        return [dot(row, direction) for row in self.weights]


class Mixture(NamedTuple):
    """How much each kind of score counts. The defaults hold until held-out texts say otherwise."""

    terms: float = 6.0
    vector: float = 3.0
    shares: float = 0.5

    @classmethod
    def fit(cls, scores: Sequence[Matrix], labels: Sequence[int]) -> "Mixture":
        """Logistic regression on each text's three rows of scores, by Newton's steps in turn."""
        mixture = list(usual := cls())
        logits = [[dot(mixture, each) for each in zip(*rows)] for rows in scores]
        for kind in [0, 1, 2] * 6:
            curvature = (2 / usual[kind]) ** 2  # the prior's standard deviation is half its mean
            slope = curvature * (mixture[kind] - usual[kind])
            for rows, label, chances in zip(scores, labels, map(softmax, logits)):
                expected = dot(chances, row := rows[kind])
                slope += expected - row[label]
                curvature += dot(chances, [x * x for x in row]) - expected**2
            step = max(-mixture[kind] / 2, min(-slope / curvature, usual[kind]))
            mixture[kind] += step
            logits = [
                [x + step * y for x, y in zip(old, rows[kind])] for old, rows in zip(logits, scores)
            ]
        return cls(*mixture)


def target(label: int, count: int) -> list[float]:
    return [(n == label) - 1 / count for n in range(count)]
