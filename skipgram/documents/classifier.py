"""A linear classifier. The chances of a text's labels are

    softmax(a * (scores by its terms) + b * (scores by its vector) + c * log(each label's share))

Terms say nothing of a text in a language that training did not see, so there they are left out.
"""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from math import log, sqrt
from typing import NamedTuple

from skipgram.documents import storage
from skipgram.documents.examples import Label, Scores, examples, respelled, score
from skipgram.documents.reading import Reading
from skipgram.documents.term_weights import SUBWORDS, repeats
from skipgram.io.atomic import FilePath
from skipgram.languages.memo import Memo
from skipgram.linalg import Vector, total
from skipgram.model import softmax
from skipgram.vectors.sentences import Text, each_text


class Prediction(NamedTuple):
    label: Label
    confidence: float  # the chance that it is right, as measured on held-out texts


class Classifier:
    """What `train_classifier` returns."""

    def __init__(self, parts: storage.Parts) -> None:
        self._parts = parts
        self.labels = parts.labels  # the commonest first
        self.held_out = parts.held_out  # None if no label had two different texts
        self._rows = {term: n for n, terms in enumerate(parts.terms.groups) for term in terms}
        self._words = [Memo(partial(self._of_word, n)) for n in range(2)]

    def __repr__(self) -> str:
        return f"<Classifier: {len(self.labels):,} labels, {len(self._rows):,} terms>"

    def __reduce__(self) -> tuple[type, tuple[storage.Parts]]:
        return Classifier, (self._parts,)

    def predict(self, texts: Iterable[Text | None]) -> list[Label]:
        """A label for each text. One with nothing to go by gets the commonest."""
        return [prediction.label for prediction in self.classify(texts)]

    def classify(self, texts: Iterable[Text | None]) -> list[Prediction]:
        """A label for each text, with its confidence."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[Text | None]) -> Iterator[Prediction]:
        """`classify`, one text at a time."""
        for chances in self._chances(texts):
            yield Prediction(self.labels[chances.index(max(chances))], max(chances))

    def probabilities(self, texts: Iterable[Text | None]) -> list[dict[Label, float]]:
        """For each text, the chance of every label."""
        return [dict(zip(self.labels, chances)) for chances in self._chances(texts)]

    def evaluate(self, texts: Iterable[Text | None], labels: Iterable[object]) -> Scores:
        """How well it labels texts whose labels are known."""
        given, right = examples(texts, labels)
        return score(respelled(right, self.labels), self.predict(given))

    def save(self, path: FilePath) -> None:
        """Write one JSON file, which holds the model's vectors too."""
        storage.write(path, self._parts)

    def _chances(self, texts: Iterable[Text | None]) -> Iterator[list[float]]:
        parts, unknown = self._parts, 0
        shares = [count / sum(parts.counts) for count in parts.counts]
        log_shares = list(map(log, shares))
        for reading in map(parts.languages.read, each_text(texts)):
            by_vector = parts.vector.scores(parts.languages.vector(reading))
            seen = reading.language in parts.seen or not any(by_vector)
            by_terms = self._by_terms(reading) if seen else [0.0] * len(shares)
            if any(by_terms) or any(by_vector):
                mixture = parts.within if seen else parts.across
                yield softmax(mixture.logits([by_terms, by_vector, log_shares]))
            else:
                unknown += 1
                yield shares
        if unknown:
            warnings.warn(
                f"texts with no word like any that the classifier knows: {unknown:,}; "
                f"they got its commonest label, {self.labels[0]!r}",
                stacklevel=2,
            )

    def _by_terms(self, reading: Reading) -> list[float]:
        words, counts = self._words[reading.language], repeats(reading.words)
        squares = sum([words[word][0] * count**2 for word, count in counts.items()])
        if not squares:
            return [0.0] * len(self.labels)
        rows = (words[word][1] for word, count in counts.items() for _ in range(count))
        return [value / sqrt(squares + self._parts.terms.floor) for value in total(rows)]

    def _of_word(self, language: int, word: str) -> tuple[float, Vector]:
        """The squared length of a word's row of terms, and its scores."""
        _, variances, weights, _ = self._parts.terms
        terms = self._parts.languages.terms(language, word, SUBWORDS)
        rows = [self._rows[term] for term in terms if term in self._rows]
        scores = total([[0.0] * len(self.labels), *map(weights.__getitem__, rows)])
        return sum(map(variances.__getitem__, rows)), scores


def load_classifier(path: FilePath) -> Classifier:
    """Open a file that `Classifier.save` wrote."""
    return Classifier(storage.read(path))
