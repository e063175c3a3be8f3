"""Analogies: a is to b as c is to d. Is d among the words nearest to b + c - a?"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from skipgram.evaluate.files import Question, Test, read_questions
from skipgram.evaluate.matching import Matcher
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.columns import ColumnName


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
