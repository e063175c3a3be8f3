"""The tests that people made: rated pairs of words or of sentences, and analogies.

For rated pairs, the score is the correlation between the ratings and the model's own figures. For
analogies, a is to b as c is to d, it is how often d is among the words nearest to b + c - a.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple
from unicodedata import normalize

from skipgram.bilingual.space import Models, as_models
from skipgram.evaluate.files import (
    Question,
    RatedPair,
    Test,
    are_sentences,
    read_questions,
    read_rated_pairs,
    read_rated_sentences,
)
from skipgram.linalg import Vector, dot, unit
from skipgram.linalg.intervals import Correlation, Share, correlation, share
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.table import ColumnName
from skipgram.vectors.relatedness import spelling_cosines

_DEPTH = 10  # of the answers to an analogy


class SimilarityScore(NamedTuple):
    """Correlations from -1 to 1, or None where too few pairs were covered to have one."""

    spearman: Correlation | None
    pearson: Correlation | None
    coverage: float
    covered: int
    total: int
    spelling: Correlation | None  # Spearman's for spelling alone, on the covered pairs


class RelatednessScore(NamedTuple):
    """The same for sentences. Every pair is scored, whether it is covered or not."""

    spearman: Correlation | None
    pearson: Correlation | None
    coverage: float  # the share of the pairs with a vector on both sides
    covered: int
    total: int
    spelling: Correlation | None  # Spearman's for spelling alone
    cosine: Correlation | None  # Spearman's for the cosine of the sentences' vectors


class AnalogyScore(NamedTuple):
    """The shares of covered questions with the answer first, or in the first ten (None of none)."""

    top1: Share | None
    top10: Share | None
    coverage: float
    covered: int
    total: int
    sections: Mapping[str, "AnalogyScore"]


def evaluate_similarity(
    model: Models,
    path: Test,
    *,
    other: Models | None = None,
    subwords: bool = False,
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> SimilarityScore:
    """Score a file or a list of (word, word, rating), skipping pairs with an unknown word.

    With `subwords`, such words get vectors from their spelling, and phrases from their words, as
    sentences always do. The second word of each pair is looked up in `other`, a model in the same
    space, or in a folder's second language.
    """
    report = as_reporter(progress)
    pairs = read_rated_pairs(path, encoding, first_column, second_column, score_column)
    models, texts = as_models(model, other, most=2), subwords or are_sentences(pairs)
    matchers = [_Matcher(each, subwords=subwords, texts=texts) for each in models]
    cosines = {}
    for row, (first, second, _) in enumerate(pairs):
        if (x := matchers[0].direction(first)) and (y := matchers[-1].direction(second)):
            cosines[row] = dot(x, y)
        report(Progress("similarity", row + 1, len(pairs)))
    spelling = spelling_cosines([pairs[row][:2] for row in cosines], models[0].tokenizer)
    return SimilarityScore(
        spearman=_agreement(cosines, pairs),
        pearson=_agreement(cosines, pairs, ranked=False),
        coverage=len(cosines) / len(pairs),
        covered=len(cosines),
        total=len(pairs),
        spelling=_agreement(dict(zip(cosines, spelling)), pairs),
    )


def evaluate_relatedness(
    model: Models,
    path: Test,
    *,
    other: Models | None = None,
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> RelatednessScore:
    """Score `relatedness` on a file or a list of (sentence, sentence, rating).

    A folder stands for its first language. With `other`, the second sentences are in that one's.
    """
    report = as_reporter(progress)
    pairs = read_rated_sentences(path, encoding, first_column, second_column, score_column)
    models = as_models(model, other, most=1 if other is None else 2)
    ours, theirs = models[0], models[-1]
    scores, cosines, covered = {}, {}, 0
    for row, (first, second, _) in enumerate(pairs):
        x, y = ours.encoder(first), theirs.encoder(second)
        scores[row], cosines[row] = ours.relatedness(first, second, other=theirs), dot(x, y)
        covered += any(x) and any(y)
        report(Progress("relatedness", row + 1, len(pairs)))
    spelling = spelling_cosines([pair[:2] for pair in pairs], ours.tokenizer)
    return RelatednessScore(
        spearman=_agreement(scores, pairs),
        pearson=_agreement(scores, pairs, ranked=False),
        coverage=covered / len(pairs),
        covered=covered,
        total=len(pairs),
        spelling=_agreement(dict(enumerate(spelling)), pairs),
        cosine=_agreement(cosines, pairs),
    )


def evaluate_analogies(
    model: Models,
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
    places: dict[int, float | None] = {}
    sections: dict[str, dict[int, float | None]] = {}
    for row, place in enumerate(_places(as_models(model, most=1)[0], questions, subwords)):
        places[row] = sections.setdefault(questions[row].section, {})[row] = place
        report(Progress("analogies", row + 1, len(questions)))
    # A test asks for each answer many times, and those questions are no independent evidence.
    answers = {row: question.words[-1] for row, question in enumerate(questions)}
    scores = {name: _answered(own, answers, {}) for name, own in sections.items() if name}
    return _answered(places, answers, scores)


def _agreement(
    scores: Mapping[int, float], pairs: Sequence[RatedPair], *, ranked: bool = True
) -> Correlation | None:
    """Of the ratings with the scores of some rows, which are rounded so that equal ones tie."""
    rows = {(row, pairs[row][2]): (round(x, 12), pairs[row][2]) for row, x in scores.items()}
    return correlation(rows, ranked=ranked)


def _places(
    model: WordVectors, questions: Sequence[Question], subwords: bool
) -> Iterator[float | None]:
    """Each answer's place: 1 to 10, infinity if it is lower, or None if it is not covered."""
    matcher = _Matcher(model, subwords=subwords, texts=False)
    words = {word for question in questions for word in question.words}
    rows = {word: matcher.row(word) for word in words}
    directions = {word: tuple(matcher.direction(word) or ()) for word in words}

    def covered(question: Question) -> bool:
        *given, answer = question.words
        return rows[answer] is not None and all(directions[word] for word in given)

    triples = ([directions[word] for word in q.words[:3]] for q in questions if covered(q))
    repeats = len(matcher.same) - len(set(matcher.same))
    # The given words are no answer in any spelling, so look past them and a few of their variants.
    rankings = model.search.analogies(triples, _DEPTH + 3 + min(repeats, 9))
    for question in questions:
        if not covered(question):
            yield None
            continue
        *given, answer = (rows[word] for word in question.words)
        found = [matcher.same[row] for row, _ in next(rankings) if matcher.same[row] not in given]
        yield found.index(answer) + 1 if answer is not None and answer in found[:_DEPTH] else inf


def _answered(
    places: Mapping[int, float | None],
    answers: Mapping[int, str],
    sections: Mapping[str, AnalogyScore],
) -> AnalogyScore:
    known = {row: place for row, place in places.items() if place is not None}
    top1, top10 = (
        share({row: place <= most for row, place in known.items()}, answers) for most in (1, _DEPTH)
    )
    return AnalogyScore(top1, top10, len(known) / len(places), len(known), len(places), sections)


class _Matcher:
    """Which of a model's words a test's word stands for.

    A model trained here is asked by its own spelling rules, as it lists each word only once. For
    any other, case is folded and the first word that matches is taken, as gensim does.
    """

    def __init__(self, model: WordVectors, *, subwords: bool, texts: bool) -> None:
        """With `texts`, several words that are no phrase of the model's get a sentence's vector."""
        self._model, self._subwords, self._texts = model, subwords, texts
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

    def direction(self, text: str) -> Vector | None:
        if (row := self.row(text)) is not None:
            return unit(self._model.vectors[row])
        if self._texts and (len(words := self._model.tokenizer.tokens(text)) > 1 or " " in text):
            vector = self._model.encoder.of_words(words)
            return vector if any(vector) else None
        built = self._model.get(text) if self._subwords else None
        return built and unit(built)


def _fold_case(word: str) -> str:
    return normalize("NFC", word.upper())
