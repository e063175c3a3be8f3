"""Lexicon induction: is a word's translation among its best candidates?"""

from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.lexicon import read_lexicon
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.neighbors import WordVectors


class LexiconScore(NamedTuple):
    """Shares of the covered source words, or None where there are none."""

    top1: float | None
    top5: float | None
    top10: float | None
    copying: float | None  # the baseline: the word is its own translation
    coverage: float
    covered: int
    total: int


def evaluate_lexicon(
    model: Alignment | WordVectors,
    path: FilePath,
    *,
    other: WordVectors | None = None,
    subwords: bool = False,
) -> LexiconScore:
    if not isinstance(model, Alignment):
        if other is None:
            raise SkipgramError("a lexicon scores two languages; give a second model")
        model = Alignment(model, other)
    answers: dict[str, set[int | None]] = {}
    for word, translation in read_lexicon(path):
        answers.setdefault(word, set()).add(model.target.row(translation))
    covered = {w: r - {None} for w, r in answers.items() if w in model.source and r - {None}}
    hits = [[model.target.row(t) in r for t, _ in model.candidates(w)] for w, r in covered.items()]
    size = len(covered) or 1
    one, five, ten = (sum(any(row[:k]) for row in hits) / size for k in (1, 5, 10))
    copying = sum(model.target.row(w) in r for w, r in covered.items()) / size
    return LexiconScore(
        one, five, ten, copying, len(covered) / len(answers), len(covered), len(answers)
    )
