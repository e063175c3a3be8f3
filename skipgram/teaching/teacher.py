"""The teacher: vectors for the language of the translations, in a space that depends on them alone.

    vector(word) = weight(word) * the direction of (its direction - the mean) x axes

A few strong directions dominate any teacher's vectors, and every long sentence points along them.
So the axes are the leading principal ones, with the strong ones shrunk. The mean and the axes are
those of running text, in which a word's share follows from its rank by Zipf's law.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from math import hypot, sqrt
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple

from skipgram import io
from skipgram.bilingual.space import shared_part
from skipgram.card import CREDIT
from skipgram.corpus.datasets import download
from skipgram.errors import SkipgramError
from skipgram.files.saving import ALIGNMENT, cache_folder, models_in
from skipgram.linalg import (
    CompactMatrix,
    FixedMatrix,
    Matrix,
    Rows,
    Vector,
    dot,
    dot_products,
    eigh,
    identity,
    matmul,
    orthonormaliser,
    transpose,
)
from skipgram.neighbors import ModelSource, WordVectors, as_model, load
from skipgram.parallel.corpus import ParallelCorpus
from skipgram.progress import Progress, Reporter
from skipgram.teaching.student import STEP, SUBWORDS, USUAL_SIZE, Ngrams, shortened
from skipgram.teaching.token_table import read_token_table
from skipgram.tokenize import Tokenizer
from skipgram.vectors.parts import Parts
from skipgram.vectors.record import Record
from skipgram.workers import Workers, worker_count

COMMONEST = 40_000  # words of a teacher are kept; its n-grams stand in for the others

_RECIPE = 1  # part of a space's name. Raise it with any change that moves a teacher's vectors.
_HALF_WEIGHT = 0.02  # a word with this share of the text counts half as much as a rare one
_LENGTHS = (0.25, 1.5)  # a teacher's own lengths are weights too, within these bounds
_WHITENING = 0.4  # at 0.5 all axes are equal, which suits sentences; at 0 they suit words
_FLOOR = 0.05  # of the mean variance, so that an axis with none is not blown up
_SAMPLE = 4_000  # words, whose spread gives the axes
_ROUNDS = 3  # of subspace iteration
_CHUNK = 2_000  # words in a worker's task
_MOST_NGRAMS = 30_000
_UNSEEN_GAIN = 6.0  # ridge regression shrinks its guesses
_DRAWN = 0.5  # the length of an unseen word's drawn direction, where that of a number is 1
_LEAST_KNOWN = 0.5  # of the translations' running words


class _Named(NamedTuple):
    """A teacher on Hugging Face, pinned to a revision and to the size and hash of each file."""

    language: str
    repository: str
    revision: str
    files: dict[str, tuple[int, str]]
    credit: dict[str, str]


NAMED = {
    "english": _Named(
        "en",
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "vocab.txt": (
                231_508,
                "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
            ),
            "model.safetensors": (
                90_868_376,
                "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            ),
        },
        {"source": "Sentence Transformers, from Microsoft's MiniLM", "license": "Apache 2.0"},
    )
}


def open_teacher(
    teacher: ModelSource, dim: int, workers: int | None, report: Reporter
) -> WordVectors:
    """A teacher by name, path or model, ready to teach. Its corpus's `teacher` describes it.

    One that was itself taught keeps its space. Any other is prepared, once if it has a file.
    """
    if not isinstance(teacher, str | os.PathLike):
        return prepared(as_model(teacher).record, "the given teacher", dim, workers, report)
    path = Path(teacher)
    named = NAMED.get(teacher.lower()) if isinstance(teacher, str) else None
    if named and not path.exists():
        name, terms = named.repository, "{source} ({license})".format_map(named.credit)
        report(Progress(f"teacher: {name}, by {terms}"))
        return _cached(
            (named.revision, dim),
            lambda: prepared(_downloaded(named, report), name, dim, workers, report),
        )
    if not path.exists():
        raise SkipgramError(
            f"there is no teacher {teacher}; give a model's path, or the name {' or '.join(NAMED)}"
        )
    name = path.resolve().name
    if (path / ALIGNMENT).exists():
        path = Path(models_in(path)[0])

    def read() -> WordVectors:
        report(Progress(f"reading {path}"))
        if path.is_dir():
            return prepared(read_token_table(path), name, dim, workers, report)
        record = io.read(path, limit=COMMONEST, contexts=False)
        return prepared(record, name, dim, workers, report)

    files = sorted(path.glob("*.*")) + sorted(path.glob("*/*.*")) if path.is_dir() else [path]
    states = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return _cached((states, dim), read)


def _cached(key: object, prepare: Callable[[], WordVectors]) -> WordVectors:
    path = Path(cache_folder(), "teachers", f"{_digest(key)}.json")
    with suppress(SkipgramError, OSError):
        return load(path)
    teacher = prepare()
    if "alignment" not in teacher.record.settings:  # a taught one had no need of preparing
        with suppress(SkipgramError, OSError):  # it can be prepared again
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            teacher.save(path)
    return teacher


def _downloaded(named: _Named, report: Reporter) -> Record:
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    folder = Path("teachers", named.repository.rpartition("/")[2])
    for name, (size, sha256) in named.files.items():
        url = f"{hub}/{named.repository}/resolve/{named.revision}/{name}"
        path = download(url, folder / name, sha256, most_bytes=size, progress=report)
    record = read_token_table(path.parent)
    return record._replace(tokenizer=Tokenizer(named.language).settings(), corpus=named.credit)


def prepared(
    record: Record, name: str | None, dim: int, workers: int | None, report: Reporter
) -> WordVectors:
    """The model as a teacher, with at most `dim` axes. One trained on the spot has no `name`."""
    facts = {
        "name": name,
        "trained_on_the_translations": name is None,
        "dimensions": record.vectors.width,
        **{key: record.corpus[key] for key in CREDIT if key in record.corpus},
    }
    if "space" in record.settings:
        return shared_part(WordVectors(_inheriting(record, facts)))
    report(Progress("preparing the teacher", 0, 3))
    tokenizer, rows = _distinct_words(record)
    words, vectors = list(rows), CompactMatrix.of(record.vectors[row] for row in rows.values())
    shares = [1 / (rank + 2.7) / 10 for rank in range(len(words))]
    lengths = [hypot(*vector) for vector in vectors]
    usual, (least, most) = median(lengths), _LENGTHS
    weights = [
        _HALF_WEIGHT / (_HALF_WEIGHT + share) * max(least, min(length / usual, most))
        for share, length in zip(shares, lengths)
    ]
    with Workers(worker_count(workers, useful=len(words) // _CHUNK)) as team:
        masses = [
            share * weight / length for share, weight, length in zip(shares, weights, lengths)
        ]
        whole = dot(masses, lengths)
        mean = [dot(masses, vectors.column(index)) / whole for index in range(vectors.width)]
        spreads = [sqrt(share) * weight for share, weight in zip(shares[:_SAMPLE], weights)]
        sample = FixedMatrix.of(list(map(_from_mean, vectors, [mean] * _SAMPLE, spreads)))
        grams = team.map(FixedMatrix.gram, zip(sample.for_dense_product().dealt(2)))
        axes = whitened_axes([list(map(sum, zip(*both))) for both in zip(*grams)], dim)
        report(Progress("preparing the teacher", 1, 3))
        chunks = (slice(first, first + _CHUNK) for first in range(0, len(words), _CHUNK))
        tasks = [(vectors[chunk], mean, axes, weights[chunk]) for chunk in chunks]
        whitened = CompactMatrix.of(chain.from_iterable(team.map(_whitened, tasks)))
        report(Progress("preparing the teacher", 2, 3))
        ngrams = Ngrams(words, _MOST_NGRAMS)
        letters = dict(zip(ngrams.names, ngrams.fitted_to(words, whitened, _UNSEEN_GAIN, team)))
    report(Progress("preparing the teacher", 3, 3))
    space = _digest((words, hashlib.sha256(vectors.values).hexdigest(), len(axes)))
    return WordVectors(
        Record(
            words,
            whitened,
            tokenizer=tokenizer.settings(),
            subwords=SUBWORDS,
            parts=Parts(STEP, letters, {}, len(axes), _DRAWN * USUAL_SIZE, USUAL_SIZE),
            architecture="A teacher's vectors, whitened",
            settings={"sentence_vector": "sum", "space": space, "taught_dimensions": len(axes)},
            corpus={"teacher": facts},
        )
    )


def _inheriting(record: Record, facts: dict[str, Any]) -> Record:
    """A taught teacher passes on the terms of its own teacher with those of its pairs."""
    earlier = record.corpus.get("teacher", {})
    for key in ("source", "license"):
        if key in earlier:
            facts[key] = "; ".join(filter(None, [facts.get(key), earlier[key]]))
    return record._replace(corpus={"teacher": facts})


def _distinct_words(record: Record) -> tuple[Tokenizer, dict[str, int]]:
    """The commonest words as a tokenizer folds them, each with the row of its usual spelling."""
    own = WordVectors(record).tokenizer  # which will do unless it tells words apart by case
    is_fit = record.tokenizer and not own.keep_case
    tokenizer = own if is_fit else Tokenizer(own.language)
    rows: dict[str, int] = {}
    for row in record.rows_by_frequency():
        word = record.words[row]
        is_word = (
            (record.counts and is_fit) or word.isalpha() or tokenizer.tokens(word) == [word.lower()]
        )
        if is_word and any(record.vectors[row]):
            rows.setdefault(tokenizer.fold(word), row)
    if len(rows) < 2:
        raise SkipgramError("the teacher has no words; give vectors for the translations' language")
    return tokenizer, dict(islice(rows.items(), COMMONEST))


def whitened_axes(covariance: Matrix, count: int) -> Rows:
    """Up to `count` principal axes, each divided by variance ** _WHITENING.

    >>> [[round(x, 2) for x in axis] for axis in whitened_axes([[1, 0], [0, 7]], 2)]
    [[0.0, 0.79], [1.62, 0.0]]
    """
    width = len(covariance)
    if width <= count:
        basis = identity(width)
    else:  # subspace iteration, which spares finding all the eigenvectors
        random = Random(0)
        basis = [[random.random() - 0.5 for _ in range(width)] for _ in range(count)]
        for _ in range(_ROUNDS):
            basis = matmul(basis, covariance, precise=True)
            transform, _ = orthonormaliser(dot_products(basis, basis, precise=True))
            basis = matmul(transpose(transform), basis, precise=True)
    images = matmul(basis, covariance, precise=True)
    variances, turns = eigh(dot_products(images, basis, precise=True))
    usual, axes = sum(variances) / len(variances) or 1.0, []
    for variance, axis in zip(variances, matmul(turns, basis, precise=True)):
        # An eigenvector's sign is left to chance, but every machine must find the same space.
        sign = 1 if max(axis, key=abs) > 0 else -1
        scale = sign * (max(variance / usual, 0) + _FLOOR) ** -_WHITENING
        axes.append([scale * x + 0.0 for x in axis])
    return axes


def _from_mean(vector: Vector, mean: Vector, scale: float = 1.0) -> list[float]:
    shrink = 1 / hypot(*vector)
    return [(x * shrink - middle) * scale for x, middle in zip(vector, mean)]


def _whitened(vectors: Matrix, mean: Vector, axes: Matrix, weights: Vector) -> CompactMatrix:
    images = dot_products([_from_mean(vector, mean) for vector in vectors], axes)
    full = USUAL_SIZE * sqrt(len(axes))
    return CompactMatrix.of(
        shortened(image, full * weight / (hypot(*image) or 1.0))
        for image, weight in zip(images, weights)
    )


def check_teacher(teacher: WordVectors, corpus: ParallelCorpus) -> None:
    """Refuse a teacher for the wrong side, or for some other language."""
    name, known = teacher.record.corpus["teacher"]["name"], set(teacher.folded_words)
    ours, theirs = (
        len(known.intersection(side.keys)) / len(side.keys)
        for side in (corpus.source, corpus.target)
    )
    if ours > 2 * theirs + 0.05:
        raise SkipgramError(
            f"{name} knows {ours:.0%} of the distinct words of the source side, but only "
            f"{theirs:.0%} of the translations'; give a teacher for the other language, "
            "or swap the sides with `source_column` and `target_column`"
        )
    if (share := share_known(teacher, corpus)) < _LEAST_KNOWN:
        lacking = [word for word in corpus.target.keys if word not in known]
        raise SkipgramError(
            f"{name} knows only {share:.0%} of the translations' words, and lacks "
            f"{', '.join(lacking[:3]):.60}; give vectors for their language, "
            "or leave out `teacher` to train some"
        )


def share_known(teacher: WordVectors, corpus: ParallelCorpus) -> float:
    """Of the translations' running words."""
    known, counts = set(teacher.folded_words), corpus.target.counts
    return sum(count for word, count in zip(corpus.target.keys, counts) if word in known) / sum(
        counts
    )


def _digest(key: object) -> str:
    return hashlib.sha256(ascii((_RECIPE, key)).encode()).hexdigest()[:16]
