"""A linear classifier. The chances of a text's labels are

    softmax(a * (scores by its terms) + b * (scores by its vector) + c * log(each label's share))

In a language that training did not see, only names and loanwords have known terms, so the weights
are others.

It is saved as one JSON file, which needs no other. That has a row for every word of its models,
since any of them may turn up in a text. The rows are bfloat16 numbers in Base64.
"""

import warnings
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import isfinite, log, sqrt
from typing import Any, NamedTuple

from skipgram.bilingual.space import as_models, shared_part
from skipgram.classify.labels import Label, LabelScore, Scores, examples, respelled, score
from skipgram.classify.terms import TermWeights, word_terms
from skipgram.classify.vectors import VectorWeights, cut_down, fits, word_scores
from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.files.saving import DocumentFormat, FilePath
from skipgram.io import records
from skipgram.io.records import swap_if_big_endian
from skipgram.io.streams import reading
from skipgram.languages.memo import Memo
from skipgram.linalg import CompactMatrix, Matrix, Vector, dot, recentred, total
from skipgram.linalg.lanes import Summands
from skipgram.model import softmax
from skipgram.neighbors import WordVectors
from skipgram.search.reading import Languages, Reading, SomeModels, listed, repeats
from skipgram.tokenize import Tokenizer
from skipgram.vectors.parts import Parts
from skipgram.vectors.record import Record
from skipgram.vectors.sentences import Text, each_text
from skipgram.vectors.subwords import Subwords

FORMAT = DocumentFormat(version=2, cure="run train-classifier again", first_key="labels")

_FAINTER = 0.6  # another language's texts show this much of what the training texts have in common
_COMMONEST, _SAME_LANGUAGE = 200, 0.9  # two models that share so much of so many words are one


class Prediction(NamedTuple):
    label: Label | None  # None if it is less sure than was asked
    confidence: float  # the chance that it is right, as measured on held-out texts


class Mixture(NamedTuple):
    """How much each kind of score counts. The defaults hold until held-out texts say otherwise."""

    terms: float = 6.0
    vector: float = 3.0
    shares: float = 0.5

    def logits(self, scores: Matrix) -> list[float]:
        """For each label, from a text's three rows of scores."""
        return [dot(self, each) for each in zip(*scores)]


class Learned(NamedTuple):
    labels: list[Label]
    counts: list[int]  # of each label's texts
    held_out: Scores | None
    within: Mixture
    across: Mixture  # for a language that is not `seen`
    seen: list[int]
    vector: VectorWeights
    terms: TermWeights
    languages: Languages
    sample: WordVectors | None  # of the first model, to tell whether another is in its space
    by_direction: bool = False  # as in version 1, where x was a text's centred direction


class Classifier:
    """What `train_classifier` returns. Threads may share one."""

    def __init__(self, learned: Learned, added: Sequence[WordVectors] = ()) -> None:
        self._learned, self._added = learned, added
        self.labels = learned.labels  # the commonest first
        self.held_out = learned.held_out  # None if no label had two different texts
        own = learned.languages
        self._languages = Languages([*own.models, *added]) if added else own
        groups, variances, weights, _ = learned.terms
        self._summands = Summands(len(self.labels) + 1, max(1.0, *variances))
        rows = (self._summands.pack([*row, x]) for row, x in zip(weights, variances))
        self._rows = {term: row for terms, row in zip(groups, rows) for term in terms}
        self._shares = [count / sum(learned.counts) for count in learned.counts]
        self._centre_scores = learned.vector.times(learned.vector.centre)
        languages = range(len(self._languages.tokenizers))
        self._of_terms = [Memo(partial(self._term_scores, n)) for n in languages]
        self._of_words: Memo[int, Memo[str, Vector | None]] = Memo(
            lambda language: Memo(word_scores(self._languages, language, learned.vector))
        )

    def __repr__(self) -> str:
        return f"<Classifier: {len(self.labels):,} labels, {len(self._rows):,} terms>"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Classifier, (self._learned, self._added)

    def predict(
        self, texts: Iterable[Text | None], *, min_confidence: float = 0.0
    ) -> list[Label | None]:
        """A label for each text. One with nothing to go by gets the commonest."""
        return [label for label, _ in self.stream(texts, min_confidence=min_confidence)]

    def classify(
        self, texts: Iterable[Text | None], *, min_confidence: float = 0.0
    ) -> list[Prediction]:
        """A label for each text, with its confidence. Below `min_confidence` the label is None."""
        return list(self.stream(texts, min_confidence=min_confidence))

    def stream(
        self, texts: Iterable[Text | None], *, min_confidence: float = 0.0
    ) -> Iterator[Prediction]:
        """`classify`, one text at a time."""
        return (best for (best,) in self.ranked(texts, 1, min_confidence=min_confidence))

    def ranked(
        self, texts: Iterable[Text | None], topn: int, *, min_confidence: float = 0.0
    ) -> Iterator[list[Prediction]]:
        """The `topn` likeliest labels of each text, one text at a time."""
        topn = whole_number("topn", topn, 1)
        least = real_number("min_confidence", min_confidence, 0, 1)

        def best(chances: list[float]) -> list[Prediction]:
            ranking = sorted(zip(self.labels, chances), key=lambda pair: -pair[1])[:topn]
            return [Prediction(label if x >= least else None, x) for label, x in ranking]

        return map(best, self._chances(texts))

    def probabilities(self, texts: Iterable[Text | None]) -> list[dict[Label, float]]:
        """For each text, the chance of every label."""
        return [dict(zip(self.labels, chances)) for chances in self._chances(texts)]

    def evaluate(
        self, texts: Iterable[Text | None], labels: Iterable[object], *, min_confidence: float = 0.0
    ) -> Scores:
        """How well it labels texts whose labels are known, leaving out those it is unsure of."""
        given, right = examples(texts, labels)
        guesses = self.predict(given, min_confidence=min_confidence)
        rows = zip(given, respelled(right, self.labels), guesses)
        if not (answered := [row for row in rows if row[2] is not None]):
            raise SkipgramError("no text was labelled so surely; lower `min_confidence`")
        sure, expected, found = zip(*answered)
        if not self._languages.models:
            return score(expected, found)
        spelling = score(expected, list(map(self._by_spelling, sure)))
        return score(expected, found)._replace(spelling=spelling)

    def with_model(self, model: SomeModels) -> "Classifier":
        """A classifier that also labels the language of each model, if it is in the same space."""
        own, sample = self._languages.models, self._learned.sample
        if not own:
            raise SkipgramError("this classifier goes by spelling alone; train it with a `model`")
        _, *given = as_models(sample or own[0], *listed(model))
        known = list(map(_commonest, own))
        new = [
            shared_part(each)
            for each, words in zip(given, map(_commonest, given))
            if all(len(words & other) < _SAME_LANGUAGE * len(words) for other in known)
        ]
        return Classifier(self._learned, [*self._added, *new])

    def save(self, path: FilePath) -> None:
        """Write one JSON file, which holds all that it needs of its models."""
        learned = self._learned._replace(terms=self._learned.terms.in_order())
        fields = {name: _plain(value) for name, value in learned._asdict().items()}
        if learned.held_out:
            fields["held_out"]["by_label"] = list(map(_plain, learned.held_out.by_label))
        models = [model.record for model in learned.languages.models]
        for language, model in enumerate(self._added, len(models)):
            whole = learned.by_direction or len(self.labels) >= model.dim
            models.append(cut_down(model, self._languages.centres[language], learned.vector, whole))
        tokenizer = {"tokenizer": self._languages.tokenizers[0].settings()}
        fields["languages"] = list(map(encoded, models)) or [tokenizer]
        FORMAT.write(path, {**fields, "sample": learned.sample and encoded(learned.sample.record)})

    def _chances(self, texts: Iterable[Text | None]) -> Iterator[list[float]]:
        learned, unknown = self._learned, 0
        log_shares, zeros = list(map(log, self._shares)), [0.0] * len(self.labels)
        for read in map(self._languages.read, each_text(texts)):
            by_vector = self._by_vector(read)
            seen = read.language in learned.seen or not any(by_vector)
            by_terms = self._by_terms(read) if seen or not learned.by_direction else zeros
            if any(by_terms) or any(by_vector):
                mixture = learned.within if seen else learned.across
                yield softmax(mixture.logits([by_terms, by_vector, log_shares]))
            else:
                unknown += 1
                yield self._shares
        if unknown:
            warnings.warn(
                f"texts with no word like any that the classifier knows: {unknown:,}; "
                f"they got its commonest label, {self.labels[0]!r}",
                stacklevel=2,
            )

    def _by_spelling(self, text: str) -> Label:
        by_terms, zeros = self._by_terms(self._languages.read(text)), [0.0] * len(self.labels)
        logits = self._learned.within.logits([by_terms, zeros, list(map(log, self._shares))])
        return self.labels[logits.index(max(logits))]

    def _by_terms(self, reading: Reading) -> list[float]:
        return self._summed(reading, self._of_terms[reading.language], self._learned.terms.floor)

    def _by_vector(self, reading: Reading) -> list[float]:
        learned = self._learned
        if learned.by_direction or not self._languages.models:
            direction = self._languages.vector(reading)
            return learned.vector.times(recentred(direction, learned.vector.centre))
        scores = self._summed(reading, self._of_words[reading.language], 0.0)
        share = (1.0 if reading.language in learned.seen else _FAINTER) * any(scores)
        return [score - share * usual for score, usual in zip(scores, self._centre_scores)]

    def _summed(self, reading: Reading, of: Memo[str, Vector | None], floor: float) -> list[float]:
        """A text's scores, from each word's scores and length."""
        rows = [(row, n) for word, n in repeats(reading.words).items() if (row := of[word])]
        if not (squares := sum([(count * row[-1]) ** 2 for row, count in rows])):
            return [0.0] * len(self.labels)
        *scores, _ = total([row for row, count in rows for _ in range(count)])
        return [value / sqrt(squares + floor) for value in scores]

    def _term_scores(self, language: int, word: str) -> Vector | None:
        terms = word_terms(self._languages, language, word)
        *scores, square = self._summands.unpack(sum(filter(None, map(self._rows.get, terms))))
        return [*scores, sqrt(square)] if square else None


def load_classifier(path: FilePath, model: SomeModels | None = None) -> Classifier:
    """Open a file that `Classifier.save` wrote. With a `model`, it labels that language too."""
    with reading(path) as file:
        is_classifier = b'"labels"' in file.peek()[:1000]
    if not is_classifier:
        raise SkipgramError(f"{path} is not a classifier; name a file that train-classifier wrote")
    fields = FORMAT.read(path)
    with FORMAT.reporting_damage(path):
        classifier = Classifier(_checked(_learned(fields)))
    return classifier.with_model(model) if model else classifier


def encoded(record: Record) -> dict[str, Any]:
    floats = swap_if_big_endian(array("f", record.vectors.values)).tobytes()
    return {
        "tokenizer": record.tokenizer and dict(record.tokenizer),
        "subwords": _plain(record.subwords),
        "parts": _plain(record.parts),
        "settings": dict(record.settings),
        "words": list(record.words),
        "counts": record.counts and list(record.counts),
        "dim": record.vectors.width,
        "vectors": b64encode(array("H", floats)[1::2]).decode(),  # the upper half of each float
    }


def decoded(fields: dict[str, Any]) -> WordVectors:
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
        parts=Parts(**fields["parts"]) if fields.get("parts") else None,
    )
    counts = record.counts or [0] * len(record.words)
    if not len(counts) == len(record.words) == len(record.vectors) or min(counts) < 0:
        raise ValueError
    records.check(record)
    if record.parts:
        record.parts.check(fields["dim"])
    return WordVectors(record)


def _learned(fields: dict[str, Any]) -> Learned:
    if held_out := fields["held_out"]:
        by_label = [LabelScore(**each) for each in held_out["by_label"]]
        held_out = Scores(**{**held_out, "by_label": by_label})
    if "words" in (first := fields["languages"][0]):
        languages = Languages(list(map(decoded, fields["languages"])))
    else:
        languages = Languages([], Tokenizer.from_settings(first["tokenizer"]))
    return Learned(
        fields["labels"],
        fields["counts"],
        held_out,
        Mixture(**fields["within"]),
        Mixture(**fields["across"]),
        list(fields["seen"]),
        VectorWeights(**fields["vector"]),
        TermWeights(**fields["terms"]),
        languages,
        decoded(fields["sample"]) if fields.get("sample") else None,
        fields["version"] == 1 or fields["by_direction"],
    )


def _checked(learned: Learned) -> Learned:
    (centre, by_vector), (groups, variances, by_term, floor) = learned.vector, learned.terms
    labels = len(set(learned.labels))
    numbers = chain(learned.within, learned.across, centre, variances, *by_vector, *by_term)
    facts = [
        {len(learned.counts), len(by_vector), *map(len, by_term)} == {labels},
        {*map(len, by_vector)} == {len(centre)},
        all(fits(model, labels, len(centre)) for model in learned.languages.models),
        len(groups) == len(variances) == len(by_term),
        isfinite(sum(numbers)),
        min(learned.counts) >= 1,
        min(floor, *variances) >= 0,
        "".join(chain.from_iterable(groups)),  # which fails unless the terms are strings
    ]
    if not all(facts):
        raise ValueError
    return learned


def _commonest(model: WordVectors) -> set[str]:
    return {model.words[row] for row in model.record.rows_by_frequency()[:_COMMONEST]}


def _plain(value: Any) -> Any:
    return value._asdict() if hasattr(value, "_asdict") else value
