"""What the source language's own text adds, where much of it has no translation.

Vectors are trained on the text alone, and go in further dimensions. Those are private to the
language: the teacher's words have zeros there, and they are cut off before two languages meet.
So the cosine of two source words mixes what was taught with what was trained, and leans on the
training for a word that the pairs say little of.
"""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from math import hypot, sqrt
from typing import Any, cast

from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import WordVectors
from skipgram.parallel.corpus import ParallelCorpus
from skipgram.parallel.side import Side
from skipgram.progress import Progress, Reporter
from skipgram.teaching.student import USUAL_SIZE, Ngrams, shortened
from skipgram.train import fit
from skipgram.vectors.parts import Parts
from skipgram.workers import Workers

_FEW_WORDS = 20_000
_WEIGHT = 0.25  # of the trained part beside a word of full weight, were all the text translated
_LEAST_WEIGHT = 0.35  # below this, the part does not repay its time and room
_MOST_WEIGHT = 1.2  # and above this it gains nothing
_UNSEEN_GAIN = 4.0  # as for the taught part
_HALF_WEIGHT = 1e-3  # a word with this share of the text counts half as much as a rare one


class Text:
    """All the source language's text: that of the pairs, and `others`, which may repeat it.

    `counts` has every folded word, and `words` the usual spelling of each that is worth a row.
    """

    def __init__(self, corpus: ParallelCorpus, others: Iterable[list[str]]) -> None:
        self._paired = paired = corpus.source
        self.counts = Counter(dict(zip(paired.keys, paired.counts)))
        self.translated, others = self.counts.total(), list(others)
        spellings = Counter(chain.from_iterable(others))
        key_of = {spelling: paired.tokenizer.fold(spelling) for spelling in spellings}
        self._others = [tuple(map(key_of.__getitem__, words)) for words in others]
        if others:
            self.counts.update(chain.from_iterable({*self._others} - {*self._paired_sentences()}))
        usual = {key_of[spelling]: spelling for spelling, _ in reversed(spellings.most_common())}
        usual.update(zip(paired.keys, paired.words))
        kept = worth_a_row(self.counts, paired, corpus.sentence_pairs)
        self.words = {key: usual[key] for key in kept}

    def sentences(self) -> list[Sequence[str]]:
        """Folded: the `others` as `train` would see them, then the paired ones that they lack."""
        present = set(self._others)
        return [*self._others, *(own for own in self._paired_sentences() if own not in present)]

    def _paired_sentences(self) -> Iterator[tuple[str, ...]]:
        keys, numbers = self._paired.keys, self._paired.numbers
        for words in chain.from_iterable(self._paired.sentences):
            yield tuple(keys[numbers[word]] for word in words)


def worth_a_row(counts: Mapping[str, int], side: Side, first_entry: int) -> list[str]:
    """Commonest first. Among many words, one must be seen twice, or be in the side's lexicon."""
    listed = {side.keys[word] for line in side.lines[first_entry:] for word in line}
    least = 1 if len(counts) <= _FEW_WORDS else 2
    kept = sorted(key for key, count in counts.items() if count >= least or key in listed)
    return sorted(kept, key=counts.__getitem__, reverse=True)


def with_own_text(
    source: WordVectors,
    target: WordVectors,
    text: Text,
    ngrams: Ngrams,
    seed: int,
    workers: int,
    report: Reporter,
) -> tuple[WordVectors, WordVectors]:
    """The two models with further dimensions, if enough of the text is untranslated."""
    if (weight := _WEIGHT * sqrt(text.counts.total() / text.translated)) < _LEAST_WEIGHT:
        return source, target
    trained = train_quietly(text.sentences(), seed=seed, workers=workers, progress=report)
    if trained is None:
        report(Progress("the text is too slight to train on, so only the pairs teach"))
        return source, target
    ours, parts = source.record, cast(Parts, source.record.parts)
    own = _weighted_rows(text, trained, min(weight, _MOST_WEIGHT) * USUAL_SIZE * sqrt(source.dim))
    with Workers(1) as alone:  # so few columns are one task
        rows = map(
            str.__add__,
            parts.ngrams.values(),
            ngrams.fitted_to(text.words, own, _UNSEEN_GAIN, alone),
        )
    ours = ours._replace(
        vectors=_beside(ours.vectors, own),
        parts=parts._replace(ngrams=dict(zip(parts.ngrams, rows))),
        settings={**ours.settings, "seed": seed, "dimensions_from_text_alone": trained.dim},
    )
    padded = _beside(target.vectors, repeat(array("d", [0.0] * trained.dim)))
    return WordVectors(ours), WordVectors(target.record._replace(vectors=padded))


def train_quietly(text: Source, **options: Any) -> WordVectors | None:
    """None for text that teaches nothing alone, such as a list of words."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they would advise on settings that `teach` does not have
        try:
            return fit(text, **options)
        except SkipgramError:
            return None


def _weighted_rows(text: Text, trained: WordVectors, length: float) -> CompactMatrix:
    """The trained vector of each word, as long as `length` times its smooth inverse frequency."""
    half = _HALF_WEIGHT * text.counts.total() + 1

    def row(key: str) -> list[float]:
        count = text.counts[key]
        vector = trained.get(key) or [0.0] * trained.dim
        return shortened(vector, length * half / (half + count) / (hypot(*vector) or 1.0))

    return CompactMatrix.of(map(row, text.words))


def _beside(left: CompactMatrix, right: Iterable["array[float]"]) -> CompactMatrix:
    return CompactMatrix.of(ours + theirs for ours, theirs in zip(left, right))
