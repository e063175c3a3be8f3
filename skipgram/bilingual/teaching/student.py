"""The source language's vectors, by two least-squares fits with word alignment between them.

A word's vector is the sum of a row of its own and the rows of its n-grams, so the forms of a stem
share what is learned, and so do spellings with and without diacritics.
1. Fit the rows so that each sentence adds up to its translation. That gives rough vectors.
2. With those, link the words of each pair.
3. Fit the rows again, so that each word is near the mean of the words that it is linked to.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from math import sqrt
from operator import truediv
from typing import NamedTuple

from skipgram.bilingual.teaching.links import (
    SHARES,
    NumberedPair,
    discounts_for,
    find_links,
    mean_translations,
)
from skipgram.languages.diacritics import strip_diacritics
from skipgram.linalg import FixedMatrix, Matrix
from skipgram.linalg.least_squares import ridge
from skipgram.linalg.scaled import ScaledCounts
from skipgram.linalg.sketches import sketch
from skipgram.linalg.workers import Workers
from skipgram.vectors.subwords import Subwords

SUBWORDS = Subwords(shortest=3, longest=5, geez_shortest=4, relatives=20)
_MOST_HOLDERS = 300  # an n-gram of more words says little, and would take most of the time
_OWN_ROW = 0.4  # its usual length, where that of all a word's n-grams together is 1
_PARTS = 4  # of the work, whatever the number of workers


class _Fit(NamedTuple):
    penalty: float
    steps: int  # of conjugate gradients
    well_seen: float  # a feature with this much weight in the data has half the prior of a new one


_SENTENCES, _WORDS = _Fit(0.05, 4, 0.05), _Fit(0.15, 4, 0.2)


class Student:
    """`keys` are all the source words. `twins` gives the target word spelled like each, if any."""

    def __init__(
        self,
        keys: Sequence[str],
        pairs: Sequence[NumberedPair],
        twins: Mapping[int, int],
        workers: Workers,
    ) -> None:
        # Only the words of the pairs take part in the fits, so they get numbers of their own.
        translated = sorted({word for source, _ in pairs for word in source})
        number = {word: place for place, word in enumerate(translated)}
        self._pairs = [([number[word] for word in source], target) for source, target in pairs]
        self._twins = {number[word]: twin for word, twin in twins.items() if word in number}
        self._workers = workers

        # Feature i is the own row of translated word i, and the n-grams come after those.
        features = [array("i", [number[w]] if w in number else []) for w in range(len(keys))]
        self._holders: list[list[int]] = []  # for each n-gram, the translated words that hold it
        for words in SUBWORDS.holders(map(strip_diacritics, keys)).values():
            holders = [number[word] for word in words if word in number] if len(words) > 1 else []
            if 0 < len(holders) <= _MOST_HOLDERS:
                feature = len(translated) + len(self._holders)
                self._holders.append(holders)
                for word in words:
                    features[word].append(feature)

        # These two matrices turn the features' rows into vectors: of all words, and of translated.
        ngram_counts = (len(own) - (word in number) for word, own in enumerate(features))
        scales = [max(count, 1) ** -0.5 for count in ngram_counts]
        self._all = ScaledCounts(features, scales)
        self._words = ScaledCounts(
            [features[w] for w in translated], [scales[w] for w in translated]
        )
        # A word's scale is meant for its n-grams, so the prior of its own row undoes it.
        self._own_priors = [(_OWN_ROW / scale) ** 2 for scale in self._words.scales]

    def learn(self, teacher: Matrix, step_done: Callable[[], None]) -> FixedMatrix:
        """A vector for every word, given one for each target word."""
        targets = FixedMatrix.of(teacher)
        rough = self._sketches(self._fit_sentences(targets))
        step_done()
        means, strengths = self._link(rough, targets)
        step_done()
        return self._fit_words(means, strengths)

    def _fit_sentences(self, teacher: FixedMatrix) -> FixedMatrix:
        """For each pair, (sum of its source words - sum of its target words) / sqrt(length) ~ 0."""
        sources, targets = zip(*self._pairs)
        scales = [len(source) ** -0.5 for source in sources]  # a long one has larger errors
        sentences = ScaledCounts(sources, scales)
        weights = [0.0] * len(self._words.rows)  # of each word in the data: its squared entries
        for source in sources:
            for word, count in Counter(source).items():
                weights[word] += count * count / len(source)
        shrinkage = (1 + _OWN_ROW**2 * weight / _SENTENCES.well_seen for weight in weights)
        return ridge(
            [sentences, self._words],
            [*map(truediv, self._own_priors, shrinkage), *self._ngram_priors(weights, _SENTENCES)],
            ScaledCounts(targets, scales) @ teacher,
            penalty=_SENTENCES.penalty,
            steps=_SENTENCES.steps,
            predict=self._words,
            workers=self._workers,
        )

    def _link(self, rough: list[int], targets: FixedMatrix) -> tuple[FixedMatrix, list[float]]:
        """`mean_translations` of every word, given the sketches of their `rough` vectors."""
        pairs = self._pairs  # dealt out to find the links, and then the words to add them up
        known = rough, self._sketches(targets), self._twins, targets.width
        parts = self._workers.map(find_links, [(pairs[n::_PARTS], *known) for n in range(_PARTS)])
        links = [[part[word] for part in parts if word in part] for word in range(len(rough))]
        shared = discounts_for(pairs), targets.with_room_for(2 * SHARES)  # rounding may add some
        tasks = [(links[n::_PARTS], *shared) for n in range(min(_PARTS, len(links)))]
        means, strengths = zip(*self._workers.map(mean_translations, tasks))
        in_order = [strengths[word % _PARTS][word // _PARTS] for word in range(len(links))]
        return FixedMatrix.gathered(means), in_order

    def _fit_words(self, means: FixedMatrix, strengths: Sequence[float]) -> FixedMatrix:
        """For each word, sqrt(weight) * (its vector - the mean of its translations) ~ 0."""
        weights = [strength / (strength + 1) for strength in strengths]
        roots = list(map(sqrt, weights))
        scales = [root * scale for root, scale in zip(roots, self._words.scales)]
        return ridge(
            [ScaledCounts(self._words.rows, scales)],
            [*self._own_priors, *self._ngram_priors(weights, _WORDS)],
            ScaledCounts.diagonal([root / SHARES for root in roots]) @ means,
            penalty=_WORDS.penalty,
            steps=_WORDS.steps,
            predict=self._all,
            workers=self._workers,
        )

    def _ngram_priors(self, weights: Sequence[float], fit: _Fit) -> list[float]:
        """A rare n-gram is freer than a common one, given each word's weight in the data."""
        masses = [weight * scale**2 for weight, scale in zip(weights, self._words.scales)]
        seen = (sum(map(masses.__getitem__, words)) for words in self._holders)
        return [1 / (1 + mass / fit.well_seen) for mass in seen]

    def _sketches(self, matrix: FixedMatrix) -> list[int]:
        size = -(-len(matrix) // _PARTS)
        parts = [(matrix[first : first + size],) for first in range(0, len(matrix), size)]
        return list(chain.from_iterable(self._workers.map(_sketched, parts)))


def _sketched(matrix: FixedMatrix) -> list[int]:
    return list(map(sketch, matrix))
