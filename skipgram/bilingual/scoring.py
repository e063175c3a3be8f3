"""Lexicon induction: is a word's translation among its best candidates?"""

from collections.abc import Sequence
from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment, Entries, LexiconScore, rank
from skipgram.bilingual.seeds import Lexicon, entries_of
from skipgram.bilingual.weights import CSLS, Clues
from skipgram.errors import SkipgramError
from skipgram.neighbors import WordVectors


class Question(NamedTuple):
    candidates: dict[int, Clues]
    right: set[int]  # the target rows that translate the word
    is_copy: bool  # the word is one of its own translations

    def marks(self, weights: Clues) -> list[bool]:
        """For each candidate, best first, whether it is right."""
        return [row in self.right for row, _ in rank(self.candidates, weights)]


def evaluate_lexicon(
    model: Alignment | WordVectors,
    lexicon: Lexicon,
    *,
    other: WordVectors | None = None,
    subwords: bool = False,
    encoding: str = "utf-8",
) -> LexiconScore:
    """Score an alignment, or a model and an `other` in its space, on a file or a list of pairs.

    A source word is covered if it and one of its translations are in the vocabularies; any of
    them is then right. With `subwords`, an unseen source word is covered too.
    """
    if isinstance(model, Alignment) == (other is not None):
        raise SkipgramError("give either an alignment, or a model and the `other` in its space")
    alignment = model if isinstance(model, Alignment) else Alignment(model, other or model)
    entries = entries_of(lexicon, encoding=encoding)
    questions = ask(alignment, entries, subwords=subwords)
    total = len({alignment.source.tokenizer.fold(word) for word, _ in entries})
    return score(questions, [alignment.weights] * len(questions), total)


def ask(alignment: Alignment, entries: Entries, *, subwords: bool = False) -> list[Question]:
    """A question for each covered source word."""
    source, target = alignment.source, alignment.target
    answers: dict[str, tuple[str, set[int]]] = {}
    for word, translation in entries:
        row = target.row(translation)
        if row is not None and (
            word in source or (subwords and " " not in word and source.get(word))
        ):
            answers.setdefault(source.tokenizer.fold(word), (word, set()))[1].add(row)
    return [
        Question(alignment.clues(word), rows, target.row(word) in rows)
        for word, rows in answers.values()
    ]


def score(questions: Sequence[Question], weights: Sequence[Clues], total: int) -> LexiconScore:
    """The precisions when each question is answered with the weights at its place."""
    marks = [question.marks(own) for question, own in zip(questions, weights)]
    top1, top5, top10 = (_share([any(row[:k]) for row in marks]) for k in (1, 5, 10))
    return LexiconScore(
        top1,
        top5,
        top10,
        different=_share([any(row[:1]) for row, q in zip(marks, questions) if not q.is_copy]),
        csls=_share([any(question.marks(CSLS)[:1]) for question in questions]),
        copying=_share([question.is_copy for question in questions]),
        coverage=len(questions) / total,
        covered=len(questions),
        total=total,
    )


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
