"""Training a classifier: first on parts of the texts, to score it and to fit its confidence."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from zlib import crc32

from skipgram.classify.classifier import Classifier, Learned, Mixture, decoded, encoded
from skipgram.classify.labels import Label, examples, respelled, score
from skipgram.classify.terms import TermTable
from skipgram.classify.vectors import EMPHASIS, VectorWeights, cut_down
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix, Matrix, Rows, dot
from skipgram.model import softmax
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.search.reading import Languages, Reading, SomeModels
from skipgram.vectors.record import Record
from skipgram.vectors.sentences import Text

MOST_LABELS = 500

_FOLDS = 5
_WORDS_TO_VALIDATE = 500_000  # folds times words; with much text, one fold is measure enough
_SCORES_TO_MIX = 20_000  # texts times labels, which are plenty to fit three numbers
_LOANWORDS = 0.4  # the most that terms count in another language, where the vector counts 1
_SAMPLE = 300  # of a model's commonest words show which space it is in


def train_classifier(
    texts: Iterable[Text | None],
    labels: Iterable[object],
    model: SomeModels | None = None,
    *,
    language: str | None = None,
    letters: str | None = None,
    progress: ProgressOption = None,
) -> Classifier:
    """Learn to label texts by their words and n-grams, and by their vectors if given a `model`.

    With a folder or a list of models, it then labels texts in any of their languages.

    >>> texts = ["a late goal", "the winning goal", "rain and wind", "more rain"]
    >>> train_classifier(texts, ["sport", "sport", "weather", "weather"]).predict(["goals!"])
    ['sport']
    """
    report = as_reporter(progress)
    given, names = examples(texts, labels)
    names = _spelled_alike(names)
    known = _known_labels(names)
    order, count = list(known), len(known)
    right = list(map({name: number for number, name in enumerate(order)}.__getitem__, names))
    languages = Languages.of(model, language, letters)
    readings = list(map(languages.read, given))
    if not any(reading.words for reading in readings):
        raise SkipgramError("the texts have no words; check which column holds them")
    table = TermTable(languages, readings, count)
    vectors = list(map(Languages(languages.models, emphasis=EMPHASIS).centred, readings))
    log_shares = [log(size / len(names)) for size in known.values()]

    folds = _folds(readings, right)
    answers: list[int] = []
    scores: list[Rows] = []  # for each held-out text: by terms, by vector, and by shares
    for done, fold in enumerate(folds):
        report(Progress("training", done, len(folds) + 1))
        held, rest = sorted(fold), {n: label for n, label in enumerate(right) if n not in fold}
        vector = VectorWeights.fit([vectors[text] for text in rest], rest.values(), count)
        by_vector = vector.scores([vectors[text] for text in held])
        by_terms = table.scores(held, table.fit(rest))
        scores += ([*both, log_shares] for both in zip(by_terms, by_vector))
        answers += (right[text] for text in held)

    some = slice(None, None, len(answers) * count // _SCORES_TO_MIX + 1)
    within = across = _mixture(scores[some], answers[some])
    if languages.models:
        across = _mixture([[[0.0] * count, *rows[1:]] for rows in scores[some]], answers[some])
        across = across._replace(terms=min(within.terms, _LOANWORDS * across.vector))
    guesses = [order[row.index(max(row))] for row in map(within.logits, scores)]

    report(Progress("training", len(folds), len(folds) + 1))
    vector = VectorWeights.fit(vectors, right, count)
    learned = Learned(
        labels=order,
        counts=list(known.values()),
        held_out=score([order[n] for n in answers], guesses) if answers else None,
        within=within,
        across=across,
        seen=_languages_seen(readings),
        vector=vector,
        terms=table.by_term(table.fit(dict(enumerate(right)))),
        languages=_as_saved(languages, vector),
        sample=_sample(languages.models[0]) if languages.models else None,
    )
    report(Progress("training", len(folds) + 1, len(folds) + 1))
    return Classifier(learned)


def _spelled_alike(labels: list[Label]) -> list[Label]:
    usual = respelled(labels, [label for label, _ in Counter(labels).most_common()])
    if changed := {old: new for old, new in zip(labels, usual) if old != new}:
        warnings.warn(
            f"the labels {_some([*changed])} are taken for {_some([*changed.values()])}; "
            "if they differ, give them other names",
            stacklevel=3,
        )
    return usual


def _known_labels(labels: Sequence[Label]) -> dict[Label, int]:
    """Each label and its number of texts, the commonest first."""
    counts = dict(sorted(Counter(labels).items(), key=lambda item: (-item[1], str(item[0]))))
    if len(counts) == 1:
        raise SkipgramError(
            f"every text has the label {labels[0]!r}; give texts of two labels or more"
        )
    if len(counts) > MOST_LABELS:
        raise SkipgramError(
            f"there are {len(counts):,} different labels, and the limit is {MOST_LABELS}; "
            "check that they are labels, and not ids or texts"
        )
    if lone := [label for label, count in counts.items() if count == 1]:
        warnings.warn(
            f"labels with one text each: {_some(lone)}; they are learned, but not tested, and need "
            "more examples",
            stacklevel=3,
        )
    return counts


def _some(labels: Sequence[Label]) -> str:
    more = f" and {len(labels) - 4} more" if len(labels) > 4 else ""
    return ", ".join(f"{label!r:.40}" for label in labels[:4]) + more


def _folds(readings: Sequence[Reading], labels: Sequence[int]) -> list[set[int]]:
    """Texts to hold out in turn. Each label is spread evenly, and copies stay together."""
    copies: dict[str, list[int]] = {}
    for position, reading in enumerate(readings):
        copies.setdefault(" ".join(reading.words), []).append(position)
    label_of = {text: labels[positions[0]] for text, positions in copies.items()}
    sizes = Counter(label_of.values())
    texts = [text for text, label in label_of.items() if sizes[label] > 1]
    texts.sort(key=lambda text: (label_of[text], crc32(text.encode(errors="replace"))))
    folds = [{n for text in texts[first::_FOLDS] for n in copies[text]} for first in range(_FOLDS)]
    affordable = max(1, _WORDS_TO_VALIDATE // sum(len(reading.words) for reading in readings))
    return list(filter(None, folds))[:affordable]


def _mixture(scores: Sequence[Matrix], labels: Sequence[int]) -> Mixture:
    """Logistic regression on each text's three rows of scores, by Newton's steps in turn."""
    usual = Mixture()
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
    return Mixture(*mixture)


def _languages_seen(readings: Sequence[Reading]) -> list[int]:
    """A few texts that seem to be in another language, such as lists of names, teach little."""
    counts = Counter(reading.language for reading in readings)
    return sorted(language for language, count in counts.items() if count >= len(readings) / 10)


def _as_saved(languages: Languages, weights: VectorWeights) -> Languages:
    """The models as a file would give them back, so that saving changes no answer."""
    whole = len(weights.weights) >= languages.dim
    records = (
        cut_down(model, languages.centres[language], weights, whole)
        for language, model in enumerate(languages.models)
    )
    return Languages([decoded(encoded(record)) for record in records], languages.tokenizers[0])


def _sample(model: WordVectors) -> WordVectors:
    record = model.record
    rows = sorted(record.rows_by_frequency()[:_SAMPLE], key=record.words.__getitem__)
    vectors = CompactMatrix.of(record.vectors[row] for row in rows)
    words = [record.words[row] for row in rows]
    return decoded(encoded(Record(words, vectors, settings=record.settings)))
