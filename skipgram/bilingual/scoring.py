"""Is the translation of a word, or of a sentence, among its best candidates?"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment, Entries, LexiconScore, as_alignment, rank
from skipgram.bilingual.matching import PairScore, match
from skipgram.bilingual.ranking import CSLS, Clues
from skipgram.errors import SkipgramError
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.tables.pairs import PairSource, read_pairs
from skipgram.tables.table import ColumnName


class Question(NamedTuple):
    candidates: dict[int, Clues]
    right: set[int]  # the target rows that translate the word
    is_copy: bool  # the word is one of its own translations

    def marks(self, weights: Clues) -> list[bool]:
        """For each candidate, best first, whether it is right."""
        return [row in self.right for row, _ in rank(self.candidates, weights)]


def evaluate_lexicon(
    model: Alignment | ModelSource,
    lexicon: Lexicon,
    *,
    other: ModelSource | None = None,
    subwords: bool = False,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
) -> LexiconScore:
    """Score an alignment, or a model and an `other` in its space, on a file or a list of pairs.

    A source word is covered if it and one of its translations are in the vocabularies; any of
    them is then right. With `subwords`, an unseen source word is covered too.
    """
    entries = as_lexicon(
        lexicon, word_column=word_column, translation_column=translation_column, encoding=encoding
    )
    if not entries:
        raise SkipgramError("the lexicon has no pairs; give some words and their translations")
    alignment = _alignment_of(model, other)
    questions = ask(alignment, entries, subwords=subwords)
    total = len({alignment.source.tokenizer.fold(word) for word, _ in entries})
    return score(questions, [alignment.weights] * len(questions), total)


def evaluate_pairs(
    model: Alignment | ModelSource,
    pairs: PairSource,
    *,
    other: ModelSource | None = None,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    encoding: str = "utf-8",
) -> PairScore:
    """How often a sentence is nearer to its translation than to those of the other `pairs`.

    `model` is an alignment, or a model with an `other` in its space. More pairs make it harder.
    """
    alignment = _alignment_of(model, other)
    found = read_pairs(
        pairs,
        source_column=source_column,
        target_column=target_column,
        language=alignment.source.tokenizer.language,
        encoding=encoding,
    )
    return match(alignment.source, alignment.target, found)


def _alignment_of(model: Alignment | ModelSource, other: ModelSource | None) -> Alignment:
    is_file = isinstance(model, str | os.PathLike) and os.path.isfile(model)
    if other is None and not is_file and not isinstance(model, WordVectors):
        return as_alignment(model)
    if other is None or isinstance(model, Alignment):
        raise SkipgramError("give either an alignment, or a model and the `other` in its space")
    return Alignment(as_model(model, contexts=False), as_model(other, contexts=False))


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
