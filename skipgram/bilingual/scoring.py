"""Is the translation of a word, or of a sentence, among its best candidates?"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment, Entries, LexiconScore, load_alignment, rank
from skipgram.bilingual.matching import PairScore, match
from skipgram.bilingual.ranking import CSLS, Clues
from skipgram.bilingual.space import Models, as_models
from skipgram.errors import SkipgramError
from skipgram.linalg.intervals import share
from skipgram.progress import ProgressOption
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.tables.pairs import PairSource, read_pairs
from skipgram.tables.table import ColumnName
from skipgram.vectors.relatedness import spelling_matches


class Question(NamedTuple):
    word: str
    candidates: dict[int, Clues]
    right: set[int]  # the target rows that translate the word
    is_copy: bool  # the word is one of its own translations

    def marks(self, weights: Clues) -> list[bool]:
        """For each candidate, best first, whether it is right."""
        return [row in self.right for row, _ in rank(self.candidates, weights)]


def evaluate_lexicon(
    model: Models,
    lexicon: Lexicon,
    *,
    other: Models | None = None,
    subwords: bool = False,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> LexiconScore:
    """Score an alignment, or a model and an `other` in its space, on a file or a list of pairs.

    A source word is covered if it and one of its translations are in the vocabularies; any of
    them is then right. With `subwords`, an unseen source word is covered too.
    """
    alignment = _alignment_of(model, other)
    entries = as_lexicon(
        lexicon,
        word_column=word_column,
        translation_column=translation_column,
        encoding=encoding,
        languages=(alignment.source.tokenizer.language, alignment.target.tokenizer.language),
        progress=progress,
    )
    if not entries:
        raise SkipgramError("the lexicon has no pairs; give some words and their translations")
    questions = ask(alignment, entries, subwords=subwords)
    total = len({alignment.source.tokenizer.fold(word) for word, _ in entries})
    return score(questions, [alignment.weights] * len(questions), total)


def evaluate_pairs(
    model: Models,
    pairs: PairSource,
    *,
    other: Models | None = None,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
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
        progress=progress,
    )
    matched = match(alignment.source, alignment.target, found)
    return matched._replace(spelling=spelling_matches(found))


def _alignment_of(model: Models, other: Models | None) -> Alignment:
    """A folder alone is opened whole, since it knows how spellings correspond too."""
    if other is not None:
        source, target = as_models(model, other, most=2)
        return Alignment(source, target)
    if isinstance(model, Alignment):
        return model
    if isinstance(model, str | os.PathLike) and not os.path.isfile(model):
        return load_alignment(model)
    raise SkipgramError("give either an alignment, or a model and the `other` in its space")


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
        Question(word, alignment.clues(word), rows, target.row(word) in rows)
        for word, rows in answers.values()
    ]


def score(questions: Sequence[Question], weights: Sequence[Clues], total: int) -> LexiconScore:
    """The precisions when each question is answered with the weights at its place."""
    marks = {question.word: question.marks(own) for question, own in zip(questions, weights)}
    top1, top5, top10 = (share({word: any(marks[word][:k]) for word in marks}) for k in (1, 5, 10))
    return LexiconScore(
        top1,
        top5,
        top10,
        different=share({q.word: any(marks[q.word][:1]) for q in questions if not q.is_copy}),
        csls=share({q.word: any(q.marks(CSLS)[:1]) for q in questions}),
        copying=share({q.word: q.is_copy for q in questions}),
        coverage=len(questions) / total,
        covered=len(questions),
        total=total,
    )
