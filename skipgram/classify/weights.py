"""Texts with their labels, and how well a classifier did on them."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import isfinite, log
from typing import NamedTuple
from unicodedata import normalize

from skipgram.classify.margins import Example, Margins
from skipgram.errors import SkipgramError
from skipgram.linalg import (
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
from skipgram.model import softmax
from skipgram.search.reading import Languages, Reading
from skipgram.vectors.sentences import as_string, each_text, is_missing
from skipgram.vectors.subwords import Subwords

Label = str | int | float


class LabelScore(NamedTuple):
    label: Label
    precision: float
    recall: float
    f1: float
    texts: int


class Scores(NamedTuple):
    accuracy: float
    macro_f1: float  # the mean over the labels that the texts have, so rare ones count as much
    texts: int
    by_label: list[LabelScore]

    def __repr__(self) -> str:
        return f"<Scores: accuracy {self.accuracy:.1%}, macro-F1 {self.macro_f1:.1%}>"


def examples(texts: Iterable[object], labels: Iterable[object]) -> tuple[list[str], list[Label]]:
    """Those that have both a text and a label. The others are counted in a warning."""
    if isinstance(labels, str) or not isinstance(labels, Iterable) or hasattr(labels, "columns"):
        raise SkipgramError("`labels` takes a list or a column, with a label for each text")
    given, names = list(map(as_string, each_text(texts))), list(map(_label, labels))
    if len(given) != len(names):
        raise SkipgramError(f"there are {len(given):,} texts but {len(names):,} labels")
    whole = [n for n, text in enumerate(given) if text.strip() and names[n] != ""]
    if not whole:
        raise SkipgramError("no text has a label; give some texts, and a label for each")
    if lacking := len(given) - len(whole):
        warnings.warn(f"examples left out for want of a text or a label: {lacking:,}", stacklevel=3)
    return [given[n] for n in whole], [names[n] for n in whole]


def target(label: int, count: int) -> list[float]:
    """What a regression should give for a text with this one of `count` labels.

    >>> target(0, 4)
    [0.75, -0.25, -0.25, -0.25]
    """
    return [(n == label) - 1 / count for n in range(count)]


def score(right: Sequence[Label], predicted: Sequence[Label]) -> Scores:
    """
    >>> score(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    <Scores: accuracy 75.0%, macro-F1 73.3%>
    """
    hits = Counter(label for label, guess in zip(right, predicted) if label == guess)
    guesses, by_label = Counter(predicted), []
    for label, count in Counter(right).most_common():
        precision, recall = hits[label] / (guesses[label] or 1), hits[label] / count
        f1 = 2 * hits[label] / (guesses[label] + count)
        by_label.append(LabelScore(label, precision, recall, f1, count))
    macro_f1 = sum(each.f1 for each in by_label) / len(by_label)
    return Scores(hits.total() / len(right), macro_f1, len(right), by_label)


def respelled(labels: Sequence[Label], usual: Iterable[Label]) -> list[Label]:
    """Each label as the first of `usual` that is another spelling of it, if any is.

    >>> respelled(["Sport.", "1", 2.0, "a", "new"], ["sport", "SPORT", 1, "2", "A"])
    ['sport', 1, '2', 'a', 'new']
    """

    def key(label: Label) -> str:
        if isinstance(label, float) and label.is_integer():  # as in a pandas column with a gap
            label = int(label)
        text = normalize("NFKC", str(label))
        return text.casefold().removesuffix(".") if len(text) > 1 else text

    first = {key(label): label for label in reversed(list(usual))}
    spellings = {label: first.get(key(label), label) for label in set(labels)}
    return list(map(spellings.__getitem__, labels))


def _label(value: object) -> Label:
    """As JSON can hold it, or "" if it is missing."""
    if is_missing(value):
        return ""
    if hasattr(value, "item") and not getattr(value, "ndim", 0):  # one of NumPy's
        value = value.item()
    if isinstance(value, str):
        return normalize("NFC", value).strip()
    if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
        return value
    raise SkipgramError(f"a label is one string or number, not {value!r:.40}")


# JOINED
# What a classifier learns of words and n-grams: a linear SVM for each label against the rest.
#
# A text is the row of its terms' counts, each scaled by the root of a variance, and then divided by
# the row's length. So a term of high variance counts for more, and is held back less.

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


# JOINED
# What else a classifier learns: weights for a text's vector, and for mixing the scores.

_PENALTY_WEIGHTS = 5.0


class VectorWeights(NamedTuple):
    centre: list[float]
    weights: Rows  # a row for each label, which is empty if there is no model

    @classmethod
    def fit(cls, vectors: Matrix, labels: Iterable[int], count: int) -> "VectorWeights":
        """Ridge: W = Y'X (X'X + penalty)^-1. Cholesky's method gives the inverse as T T'."""
        if not (centre := mean(vectors)):
            return cls([], [[]] * count)
        columns = transpose(recentred(vector, centre) for vector in vectors)
        gram = dot_products(columns, columns, precise=True)
        for n, row in enumerate(gram):
            row[n] += _PENALTY_WEIGHTS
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
        usual = cls()
        mixture, logits = list(usual), list(map(usual.logits, scores))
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

    def logits(self, scores: Matrix) -> list[float]:
        """For each label, from a text's three rows of scores."""
        return [dot(self, each) for each in zip(*scores)]
