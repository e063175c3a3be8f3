"""Which of a model's words a test file's word stands for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import inf
from statistics import correlation
from typing import NamedTuple
from unicodedata import normalize

from skipgram.evaluate.files import Question, Test, read_questions, read_rated_pairs
from skipgram.linalg import Vector, dot, unit
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.table import ColumnName
from skipgram.vectors.lookup import check_same_space


class Matcher:
    """A model trained here is asked by its own spelling rules, as it lists each word only once.

    For any other, case is folded and the first word that matches is taken, as gensim does.
    """

    def __init__(self, model: WordVectors, *, subwords: bool) -> None:
        self._model = model
        self._subwords = subwords
        self._first: dict[str, int] = {}
        # For each row, the first row that holds the same word.
        self.same = [
            row if model.record.tokenizer else self._first.setdefault(_fold_case(word), row)
            for row, word in enumerate(model.words)
        ]

    def row(self, word: str) -> int | None:
        if self._model.record.tokenizer:
            return self._model.find(word)
        key = _fold_case(word)
        return self._first.get(key, self._first.get(key.replace(" ", "_")))  # as phrases are kept

    def direction(self, word: str) -> Vector | None:
        if (row := self.row(word)) is not None:
            return unit(self._model.vectors[row])
        vector = self._model.get(word) if self._subwords else None
        return vector and unit(vector)


def _fold_case(word: str) -> str:
    return normalize("NFC", word.upper())


# JOINED
# Word similarity: do the cosines order pairs of words as people do?


class SimilarityScore(NamedTuple):
    """Correlations from -1 to 1, or None where too few pairs were covered to have one."""

    spearman: float | None
    pearson: float | None
    coverage: float
    covered: int
    total: int


def evaluate_similarity(
    model: ModelSource,
    path: Test,
    *,
    other: ModelSource | None = None,
    subwords: bool = False,
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> SimilarityScore:
    """Score a file or a list of (word, word, rating), skipping pairs with an unknown word.

    With `subwords`, such words get vectors from their spelling. With `other`, a model in the same
    space, the second word of each pair is looked up there.
    """
    report = as_reporter(progress)
    pairs = read_rated_pairs(path, encoding, first_column, second_column, score_column)
    model = as_model(model, contexts=False)
    left = right = Matcher(model, subwords=subwords)
    if other is not None:
        other = as_model(other, contexts=False)
        check_same_space(model, other)
        right = Matcher(other, subwords=subwords)
    cosines, ratings = [], []
    for done, (first, second, rating) in enumerate(pairs, 1):
        if (x := left.direction(first)) and (y := right.direction(second)):
            cosines.append(round(dot(x, y), 12))  # so that equal cosines tie
            ratings.append(rating)
        report(Progress("similarity", done, len(pairs)))
    return SimilarityScore(
        spearman=_pearson(ranks(cosines), ranks(ratings)),
        pearson=_pearson(cosines, ratings),
        coverage=len(cosines) / len(pairs),
        covered=len(cosines),
        total=len(pairs),
    )


def ranks(values: Sequence[float]) -> list[float]:
    """Each value's place in rising order; equal values share the mean of their places.

    >>> ranks([7, 3, 7, 9])
    [2.5, 1.0, 2.5, 4.0]
    """
    places, below = {}, 0
    for value, run in groupby(sorted(values)):
        size = len(list(run))
        places[value] = below + (size + 1) / 2
        below += size
    return [places[value] for value in values]


def _pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    return correlation(xs, ys) if len(set(xs)) > 1 and len(set(ys)) > 1 else None


# JOINED
# Analogies: a is to b as c is to d. Is d among the words nearest to b + c - a?


class AnalogyScore(NamedTuple):
    """The shares of covered questions with the answer first, or in the first ten (None of none)."""

    top1: float | None
    top10: float | None
    coverage: float
    covered: int
    total: int
    sections: Mapping[str, "AnalogyScore"]


def evaluate_analogies(
    model: ModelSource,
    path: Test,
    *,
    subwords: bool = False,
    column: Sequence[ColumnName] | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> AnalogyScore:
    """Score a file or a list of (a, b, c, d), skipping questions with an unknown word.

    With `subwords`, a, b and c may get vectors from their spelling. The answer must still be in
    the vocabulary, or it could never be found.
    """
    report, questions = as_reporter(progress), read_questions(path, encoding, column)
    model = as_model(model, contexts=False)
    places: list[float | None] = []
    sections: dict[str, list[float | None]] = {}
    for question, place in zip(questions, _places(model, questions, subwords)):
        places.append(place)
        sections.setdefault(question.section, []).append(place)
        report(Progress("analogies", len(places), len(questions)))
    scores = {name: _score(section, {}) for name, section in sections.items() if name}
    return _score(places, scores)


def _places(
    model: WordVectors, questions: Sequence[Question], subwords: bool
) -> Iterator[float | None]:
    """Each answer's place: 1 to 10, infinity if it is lower, or None if it is not covered."""
    matcher = Matcher(model, subwords=subwords)
    words = {word for question in questions for word in question.words}
    rows = {word: matcher.row(word) for word in words}
    directions = {word: tuple(matcher.direction(word) or ()) for word in words}

    def covered(question: Question) -> bool:
        *given, answer = question.words
        return rows[answer] is not None and all(directions[word] for word in given)

    triples = ([directions[word] for word in q.words[:3]] for q in questions if covered(q))
    repeats = len(matcher.same) - len(set(matcher.same))
    # The given words are no answer in any spelling, so look past them and a few of their variants.
    rankings = model.search.analogies(triples, 10 + 3 + min(repeats, 9))
    for question in questions:
        if not covered(question):
            yield None
            continue
        *given, answer = (rows[word] for word in question.words)
        found = [matcher.same[row] for row, _ in next(rankings) if matcher.same[row] not in given]
        yield found.index(answer) + 1 if answer is not None and answer in found[:10] else inf


def _score(places: Sequence[float | None], sections: Mapping[str, AnalogyScore]) -> AnalogyScore:
    known = [place for place in places if place is not None]
    top1, top10 = (
        sum(place <= most for place in known) / len(known) if known else None for most in (1, 10)
    )
    return AnalogyScore(top1, top10, len(known) / len(places), len(known), len(places), sections)
