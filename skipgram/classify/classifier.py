"""A classifier as one JSON file, which needs no other.

It holds the vectors of its models, since any of their words may turn up in a text. They would take
most of the file and of the time to read it, so they are kept as bfloat16 numbers in Base64.
"""

import warnings
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from math import isfinite, log, sqrt
from typing import Any, NamedTuple

from skipgram.classify.weights import (
    SUBWORDS,
    Label,
    LabelScore,
    Mixture,
    Scores,
    TermWeights,
    VectorWeights,
    examples,
    repeats,
    respelled,
    score,
)
from skipgram.errors import SkipgramError
from skipgram.files.saving import DocumentFormat, FilePath
from skipgram.io import records
from skipgram.io.records import swap_if_big_endian
from skipgram.io.streams import reading
from skipgram.languages.memo import Memo
from skipgram.linalg import CompactMatrix, Vector, total
from skipgram.model import softmax
from skipgram.neighbors import WordVectors
from skipgram.search.reading import Languages, Reading
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record
from skipgram.vectors.sentences import Text, each_text
from skipgram.vectors.subwords import Subwords

FORMAT = DocumentFormat(version=1, cure="run train-classifier again", first_key="labels")
MOST_WORDS = 200_000  # of a model are kept, the commonest


class Parts(NamedTuple):
    labels: list[Label]
    counts: list[int]  # of each label's texts
    held_out: Scores | None
    within: Mixture
    across: Mixture  # for a language that is not `seen`
    seen: list[int]
    vector: VectorWeights
    terms: TermWeights
    languages: Languages


def as_saved(languages: Languages) -> Languages:
    """The models as a file would give them back, so that saving changes no answer."""
    return _decoded(_encoded(languages))


def write(path: FilePath, parts: Parts) -> None:
    fields = {name: _plain(value) for name, value in parts._asdict().items()}
    if parts.held_out:
        fields["held_out"]["by_label"] = list(map(_plain, parts.held_out.by_label))
    FORMAT.write(path, {**fields, "languages": _encoded(parts.languages)})


def read(path: FilePath) -> Parts:
    with reading(path) as file:
        is_classifier = b'"labels"' in file.peek()[:1000]
    if not is_classifier:
        raise SkipgramError(f"{path} is not a classifier; name a file that train-classifier wrote")
    fields = FORMAT.read(path)
    with FORMAT.reporting_damage(path):
        if held_out := fields["held_out"]:
            by_label = [LabelScore(**each) for each in held_out["by_label"]]
            held_out = Scores(**{**held_out, "by_label": by_label})
        parts = Parts(
            fields["labels"],
            fields["counts"],
            held_out,
            Mixture(**fields["within"]),
            Mixture(**fields["across"]),
            list(fields["seen"]),
            VectorWeights(**fields["vector"]),
            TermWeights(**fields["terms"]),
            _decoded(fields["languages"]),
        )
        _check(parts)
    return parts


def _check(parts: Parts) -> None:
    (centre, by_vector), (groups, variances, by_term, floor) = parts.vector, parts.terms
    numbers = chain(parts.within, parts.across, centre, variances, *by_vector, *by_term)
    dims = [parts.languages.dim, *(model.dim for model in parts.languages.models)]
    facts = [
        len({len(set(parts.labels)), len(parts.counts), len(by_vector), *map(len, by_term)}) == 1,
        len({len(centre), *dims, *map(len, by_vector)}) == 1,
        len(groups) == len(variances) == len(by_term),
        isfinite(sum(numbers)),
        min(parts.counts) >= 1,
        min(floor, *variances) >= 0,
        "".join(chain.from_iterable(groups)),  # which fails unless the terms are strings
    ]
    if not all(facts):
        raise ValueError


def _plain(value: Any) -> Any:
    return value._asdict() if hasattr(value, "_asdict") else value


def _encoded(languages: Languages) -> list[dict[str, Any]]:
    models = [_encoded_model(model.record) for model in languages.models]
    return models or [{"tokenizer": languages.tokenizers[0].settings()}]


def _encoded_model(record: Record) -> dict[str, Any]:
    if len(record.words) > MOST_WORDS:
        record = records.commonest(record, records.Choice(MOST_WORDS, None), "the model")
    floats = swap_if_big_endian(array("f", record.vectors.values)).tobytes()
    subwords = record.subwords or (record.unseen and Subwords())
    return {
        "tokenizer": record.tokenizer and dict(record.tokenizer),
        "subwords": _plain(subwords),
        "settings": dict(record.settings),
        "words": list(record.words),
        "counts": record.counts and list(record.counts),
        "dim": record.vectors.width,
        "vectors": b64encode(array("H", floats)[1::2]).decode(),  # the upper half of each float
    }


def _decoded(languages: list[dict[str, Any]]) -> Languages:
    if "words" not in languages[0]:
        return Languages([], Tokenizer.from_settings(languages[0]["tokenizer"]))
    return Languages([WordVectors(_decoded_model(fields)) for fields in languages])


def _decoded_model(fields: dict[str, Any]) -> Record:
    upper = array("H", b64decode(fields["vectors"]))
    halves = array("H", bytes(4 * len(upper)))
    halves[1::2] = upper
    record = Record(
        fields["words"],
        CompactMatrix(swap_if_big_endian(array("f", halves.tobytes())), fields["dim"]),
        counts=fields["counts"],
        tokenizer=fields["tokenizer"],
        subwords=fields["subwords"] and Subwords(**fields["subwords"]),
        settings=dict(fields["settings"]),
    )
    counts = record.counts or [0] * len(record.words)
    if not len(counts) == len(record.words) == len(record.vectors) or min(counts) < 0:
        raise ValueError
    records.check(record)
    return record


# JOINED
# A linear classifier. The chances of a text's labels are
#
#     softmax(a * (scores by its terms) + b * (scores by its vector) + c * log(each label's share))
#
# Terms say nothing of a text in a language that training did not see, so there they are left out.


class Prediction(NamedTuple):
    label: Label
    confidence: float  # the chance that it is right, as measured on held-out texts


class Classifier:
    """What `train_classifier` returns."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.labels = parts.labels  # the commonest first
        self.held_out = parts.held_out  # None if no label had two different texts
        self._rows = {term: n for n, terms in enumerate(parts.terms.groups) for term in terms}
        self._words = [Memo(partial(self._of_word, n)) for n in range(2)]

    def __repr__(self) -> str:
        return f"<Classifier: {len(self.labels):,} labels, {len(self._rows):,} terms>"

    def __reduce__(self) -> tuple[type, tuple[Parts]]:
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
        write(path, self._parts)

    def _chances(self, texts: Iterable[Text | None]) -> Iterator[list[float]]:
        parts, unknown = self._parts, 0
        shares = [count / sum(parts.counts) for count in parts.counts]
        log_shares = list(map(log, shares))
        for read in map(parts.languages.read, each_text(texts)):
            by_vector = parts.vector.scores(parts.languages.vector(read))
            seen = read.language in parts.seen or not any(by_vector)
            by_terms = self._by_terms(read) if seen else [0.0] * len(shares)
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
    return Classifier(read(path))
