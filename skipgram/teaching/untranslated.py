"""What the source language's own text adds, where much of it has no translation.

Vectors are trained on the text alone, and go in further dimensions. Those are private to the
language: the teacher's words have zeros there, and they are cut off before two languages meet.
So the cosine of two source words mixes what was taught with what was trained, and leans on the
training for a word that the pairs say little of.
"""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from math import hypot, sqrt
from typing import Any, cast

from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import WordVectors
from skipgram.parallel.side import Side
from skipgram.progress import Progress, Reporter
from skipgram.teaching.student import USUAL_SIZE, Ngrams, shortened
from skipgram.train import fit
from skipgram.vectors.parts import Parts
from skipgram.workers import Workers

_FEW_WORDS = 10_000  # in a vocabulary any larger, a word outside the pairs must be seen twice
_WEIGHT = 0.2  # of the trained part beside a word of full weight, were all the text translated
_LEAST_WEIGHT = 0.3  # below this, the part does not repay its time and room
_HALF_WEIGHT = 1e-3  # a word with this share of the text counts half as much as a rare one


class Text:
    """All the source language's text. Its words are the pairs', and then those of the `others`."""

    def __init__(self, paired: Side, others: Iterable[list[str]]) -> None:
        """The `others` may repeat the `paired` sentences, so each distinct one counts once."""
        self._paired, self._others = paired, list(others)
        self.keys, self.words = [*paired.keys], [*paired.words]
        self.counts, self.translated = [*paired.counts], sum(paired.counts)
        if self._others:
            self._add_others()
        self.ngrams = Ngrams(self.keys)

    def sentences(self) -> list[Sequence[str]]:
        """Folded: the `others` as `train` would see them, then the paired ones that they lack."""
        present = set(self._folded)
        return [*self._folded, *(words for words in self._folded_pairs if words not in present)]

    def _add_others(self) -> None:
        paired, spellings = self._paired, Counter(chain.from_iterable(self._others))
        key_of = {spelling: paired.tokenizer.fold(spelling) for spelling in spellings}
        self._folded = [tuple(map(key_of.__getitem__, words)) for words in self._others]
        self._folded_pairs = [
            tuple(paired.keys[paired.numbers[word]] for word in words)
            for words in chain.from_iterable(paired.sentences)
        ]
        counts = Counter(chain.from_iterable({*self._folded} - {*self._folded_pairs}))
        self.counts = [count + counts.pop(key, 0) for key, count in zip(self.keys, self.counts)]
        least = 1 if len(self.keys) + len(counts) <= _FEW_WORDS else 2
        usual = {key_of[spelling]: spelling for spelling, _ in reversed(spellings.most_common())}
        for key in sorted(key for key, count in counts.items() if count >= least):
            self.keys.append(key)
            self.words.append(usual[key])
            self.counts.append(counts[key])


def with_private_dimensions(
    source: WordVectors, target: WordVectors, text: Text, seed: int, workers: int, report: Reporter
) -> tuple[WordVectors, WordVectors]:
    """The two models with further dimensions, if enough of the text is untranslated."""
    if (weight := _WEIGHT * sqrt(sum(text.counts) / text.translated)) < _LEAST_WEIGHT:
        return source, target
    trained = train_quietly(text.sentences(), seed=seed, workers=workers, progress=report)
    if trained is None:
        report(Progress("the text is too slight to train on, so only the pairs teach"))
        return source, target
    ours, parts = source.record, cast(Parts, source.record.parts)
    own = _weighted_rows(text, trained, weight * USUAL_SIZE * sqrt(source.dim))
    with Workers(1) as alone:  # so few columns are one task
        rows = map(str.__add__, parts.ngrams.values(), text.ngrams.fitted_to(own, 1.0, alone))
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
    half = _HALF_WEIGHT * sum(text.counts) + 1

    def row(key: str, count: int) -> list[float]:
        vector = trained.get(key) or [0.0] * trained.dim
        return shortened(vector, length * half / (half + count) / (hypot(*vector) or 1.0))

    return CompactMatrix.of(map(row, text.keys, text.counts))


def _beside(left: CompactMatrix, right: Iterable["array[float]"]) -> CompactMatrix:
    return CompactMatrix.of(ours + theirs for ours, theirs in zip(left, right))
