"""Reshape a teacher's space so that sums of its vectors tell sentences apart.

A few strong directions dominate most vectors, and every long sentence points along them. So keep
the leading principal axes, and shrink the strong ones.
"""

import os
import re
from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, islice
from math import hypot
from random import Random
from typing import Any, NamedTuple

from skipgram import io
from skipgram.card import CREDIT
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.linalg import (
    CompactMatrix,
    DotProducts,
    Matrix,
    Rows,
    Vector,
    centred,
    dot,
    dot_products,
    eigh,
    identity,
    matmul,
    orthonormaliser,
    total,
    transpose,
    unit,
)
from skipgram.linalg.search import Cosines, directions_as_bytes
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, Reporter
from skipgram.teaching.untranslated import (
    FULL_LENGTH,
    shortened,
    smooth_inverse_frequency,
    train_quietly,
)
from skipgram.tokenize import Tokenizer
from skipgram.workers import Workers

_WHITENING = 0.3  # at 0.5 all axes are equal, which suits sentences; at 0 they suit words
_FLOOR = 0.05  # of the mean variance, so that an axis with none is not blown up
_ROUNDS = 2  # of subspace iteration
_CHUNK = 2_000  # words in a worker's task
_MARK = 0.7  # the length of a guessed word's random part, where that of the guess is 1


class Entry(NamedTuple):
    direction: "array[int]"  # in bytes: the teacher's, or a guess, or zeros
    weight: float
    mark: str = ""  # seeds a random part, by which a name or a number differs from all others


def whitened_axes(sample: Matrix, count: int, random: Random) -> Rows:
    """Up to `count` principal axes of the sample, each divided by variance**_WHITENING."""
    rows = centred(sample)
    along, width = DotProducts(rows), len(rows[0])
    if width <= count:
        basis = identity(width)
    else:  # subspace iteration, which spares finding all the eigenvectors
        basis = [[random.gauss(0, 1) for _ in range(width)] for _ in range(count)]
        mixed = DotProducts(transpose(rows))
        for _ in range(_ROUNDS):
            basis = _orthonormal(mixed.with_rows(along.with_rows(basis)))
    images = along.with_rows(basis)
    variances, axes = eigh(dot_products(images, images))
    usual = sum(variances) / len(variances) or 1.0
    scales = [(max(variance / usual, 0) + _FLOOR) ** -_WHITENING for variance in variances]
    return matmul([[scale * x for x in axis] for scale, axis in zip(scales, axes)], basis)


def _orthonormal(rows: Matrix) -> Rows:
    transform, _ = orthonormaliser(dot_products(rows, rows, precise=True))
    return matmul(transpose(transform), rows, precise=True)


def whitened(
    entries: Sequence[Entry], middle: Vector, axes: Matrix, workers: Workers
) -> CompactMatrix:
    """Each entry's direction from `middle`, along the axes, at the length of its weight."""
    tasks = [(entries[n : n + _CHUNK], middle, axes) for n in range(0, len(entries), _CHUNK)]
    return CompactMatrix.of(chain.from_iterable(workers.map(_whitened, tasks)))


def _whitened(entries: Sequence[Entry], middle: Vector, axes: Matrix) -> CompactMatrix:
    cosines = Cosines(array("b", b"".join(entry.direction for entry in entries)), len(middle))
    scales = [cosines.step * hypot(*axis) for axis in axes]
    origin = [dot(axis, middle) for axis in axes]

    def mapped(entry: Entry, steps: Sequence[int]) -> list[float]:
        image = [x * scale - o for x, scale, o in zip(steps, scales, origin)]
        if entry.mark:
            noise = unit([byte - 127.5 for byte in Random(entry.mark).randbytes(len(axes))])
            guess = unit(image) if any(entry.direction) else [0.0] * len(axes)
            image = [x + _MARK * y for x, y in zip(guess, noise)]
        return shortened(image, FULL_LENGTH * entry.weight / (hypot(*image) or 1.0))

    columns = (cosines.with_vector(axis, range(len(entries))) for axis in axes)
    return CompactMatrix.of(map(mapped, entries, zip(*columns)))


# JOINED
# The teacher: vectors for the language of the translations, made ready to be learned from.

COMMONEST = 40_000  # words of a teacher are kept, besides those that the translations use
_LEAST_KNOWN = 0.5  # of the translations' running words
_HALF_WEIGHT = 1e-3
_SAMPLE = 3_000  # words, whose spread gives the axes


class Teacher:
    """`rows` has each folded word, commonest first, and the row of its commonest spelling."""

    def __init__(self, model: WordVectors, name: str | None, words: FilePath | None) -> None:
        """One trained on the translations has no `name`. `words` cuts them, if unspaced."""
        self.model, self.name = model, name
        own = model.tokenizer  # which will do unless it tells words apart by case
        is_fit = model.record.tokenizer and not own.keep_case
        self.tokenizer = tokenizer = own if is_fit else Tokenizer(own.language, words=words)
        self.rows: dict[str, int] = {}
        for row in model.record.rows_by_frequency():
            word = model.words[row]
            is_word = is_fit or word.isalpha() or tokenizer.tokens(word) == [word.lower()]
            if is_word and any(model.vectors[row]):
                self.rows.setdefault(tokenizer.fold(word), row)

    @classmethod
    def loaded(
        cls, teacher: ModelSource, targets: Sequence[str], words: FilePath | None, report: Reporter
    ) -> "Teacher":
        """Of a file, only the rows that will be used are parsed."""
        if not isinstance(teacher, str | os.PathLike):
            return cls(as_model(teacher), "the given teacher", words)
        report(Progress(f"reading {teacher}"))
        used = set(Tokenizer(words=words).tokens("\n".join(targets)))
        record = io.read(teacher, limit=COMMONEST, also=lambda w: w.lower() in used, contexts=False)
        return cls(WordVectors(record), os.path.basename(teacher), words)

    @classmethod
    def trained_on(
        cls,
        targets: Sequence[str],
        words: FilePath | None,
        seed: int,
        workers: int,
        report: Reporter,
    ) -> "Teacher":
        report(Progress("with no teacher given, training one on the translations"))
        model = train_quietly(
            targets, words=words, min_count=2, seed=seed, workers=workers, progress=report
        )
        if model is None:
            raise SkipgramError(
                "the translations are too few to train a teacher on; give more, or a `teacher`"
            )
        return cls(model, None, words)

    def check(self, sources: Collection[str], targets: Counter[str]) -> None:
        """Refuse a teacher for the wrong side, or for some other language."""
        common, used = set(islice(self.rows, COMMONEST)), +targets
        ours, theirs = (len(common.intersection(side)) / len(side) for side in (sources, used))
        if ours > 2 * theirs + 0.05:
            raise SkipgramError(
                f"{self.name} knows {ours:.0%} of the distinct words of the source side, but only "
                f"{theirs:.0%} of the translations'; give a teacher for the other language, "
                "or swap the sides with `source_column` and `target_column`"
            )
        if (share := self.share_known(targets)) < _LEAST_KNOWN:
            lacking = [word for word, _ in used.most_common() if word not in self.rows]
            raise SkipgramError(
                f"{self.name} knows only {share:.0%} of the translations' words, and lacks "
                f"{', '.join(lacking[:3]):.60}; give vectors for their language, "
                "or leave out `teacher` to train some"
            )

    def share_known(self, counts: Counter[str]) -> float:
        return sum(count for word, count in counts.items() if word in self.rows) / counts.total()

    def describe(self, counts: Counter[str]) -> dict[str, Any]:
        """For a taught model to record, since it inherits the teacher's terms."""
        corpus = self.model.record.corpus
        return {
            "name": self.name,
            "trained_on_the_translations": self.name is None,
            "dimensions": self.model.dim,
            "share_of_words_known": round(self.share_known(counts), 3),
            **{key: corpus[key] for key in CREDIT if key in corpus},
        }

    def sample(self, counts: Counter[str]) -> list[Vector]:
        """The directions of the words that the translations use most, and then of its commonest."""
        used = (word for word, _ in counts.most_common() if word in self.rows)
        words = islice(dict.fromkeys(chain(used, self.rows)), _SAMPLE)
        return [unit(self.model.vectors[self.rows[word]]) for word in words]

    def entries(self, counts: Counter[str], seed: int) -> dict[str, Entry]:
        """Its commonest words, and all those of the translations, whether it has them or not."""
        weights, entries = _weights(counts), {}
        for rank, (word, row) in enumerate(self.rows.items()):
            if rank < COMMONEST or word in counts:
                direction = directions_as_bytes([self.model.vectors[row]])
                entries[word] = Entry(direction, weights.get(word, 1.0))
        for word, _ in counts.most_common():
            if word not in self.rows:
                direction = directions_as_bytes([self._guess(word)])
                entries[word] = Entry(direction, weights[word], mark=f"{seed} {word}")
        return entries

    def middle(self, counts: Counter[str]) -> Vector:
        """The mean direction of the translations. From there, unrelated ones have a cosine of 0."""
        weights = _weights(counts)
        masses = {word: counts[word] * weights[word] for word in counts if word in self.rows}
        whole, vectors = sum(masses.values()), [self.model.vectors[self.rows[w]] for w in masses]
        shares = [mass / whole / hypot(*vector) for mass, vector in zip(masses.values(), vectors)]
        table = CompactMatrix.of(vectors)
        return [dot(shares, table.column(index)) for index in range(table.width)]

    def _guess(self, word: str) -> Vector:
        """For a word that it lacks: its parts, as in "covid-19", or else its subwords."""
        parts = [part for part in re.split(r"\W", word) if len(part) > 1 and part in self.rows]
        if parts:
            return total(unit(self.model.vectors[self.rows[part]]) for part in parts)
        return self.model.get(word) or [0.0] * self.model.dim


def _weights(counts: Counter[str]) -> dict[str, float]:
    tokens = counts.total()
    return {word: smooth_inverse_frequency(n, tokens, _HALF_WEIGHT) for word, n in counts.items()}
