"""The spectral solver's last steps: normalise the vectors, and blend in those of related spellings.

The rows come and go dealt into parts, for the workers to share.
"""

from math import hypot, pow

from skipgram.linalg import (
    UNIT_DIGITS,
    CompactMatrix,
    FixedMatrix,
    SparseMatrix,
    Vector,
    rounded,
    total,
    unit,
)
from skipgram.linalg.workers import Resident, Workers
from skipgram.vectors.subwords import Subwords, is_geez, ngram_weight
from skipgram.vocab import Vocabulary

_STEPS = 1024  # n-gram weights are whole numbers of 1 / _STEPS
_PULL, _GEEZ_PULL = 0.6, 1.7  # a Ge'ez word has many forms, so each alone is seldom seen
_DOUBT = 2.0  # n-grams whose sum is this long pull at half strength


def normalise(parts: list[Resident], workers: Workers) -> list[CompactMatrix]:
    """Rows of length 1, centred, and of length 1 again."""
    directions = workers.keep("directions", _directions, zip(parts))
    words = sum(workers.map(len, zip(directions)))
    middle = [value / words for value in total(workers.map(_column_sums, zip(directions)))]
    return workers.map(_centred, [(part, middle) for part in directions])


def _directions(part: FixedMatrix) -> CompactMatrix:
    return CompactMatrix.of(map(unit, part))


def _column_sums(part: CompactMatrix) -> Vector:
    return [sum(part.column(j)) for j in range(part.width)]


def _centred(part: CompactMatrix, middle: Vector) -> CompactMatrix:
    # A word that was never seen beside another has a row of zeros, and keeps it.
    rows = ([x - m for x, m in zip(row, middle)] if any(row) else row for row in part)
    return CompactMatrix.of(rounded(unit(row), UNIT_DIGITS) for row in rows)


def blend_subwords(
    vocabulary: Vocabulary, parts: list[CompactMatrix], workers: Workers
) -> list[CompactMatrix]:
    """Lean each unit vector towards the sum of its n-grams, less its own share in them."""
    keys = vocabulary.keys
    holders = [rows for rows in Subwords().holders(keys).values() if len(rows) > 1]
    if not holders:
        return parts
    weights = [round(_STEPS * ngram_weight(len(rows))) for rows in holders]
    vectors = FixedMatrix.gathered(workers.map(FixedMatrix.of, [(part, 2) for part in parts]))
    ngrams_of: list[list[int]] = [[] for _ in keys]
    for ngram, rows in enumerate(holders):
        for row in rows:
            ngrams_of[row].append(ngram)
    ngrams = SparseMatrix([(weight, rows)] for weight, rows in zip(weights, holders)) @ vectors
    ngrams = ngrams.with_room_for(max(map(len, ngrams_of)))  # once, rather than for each part
    own_shares = [sum(map(weights.__getitem__, own)) for own in ngrams_of]
    pulls = list(map(_pull, keys, vocabulary.counts))
    count = len(parts)
    tasks = [
        (parts[n], ngrams, ngrams_of[n::count], own_shares[n::count], pulls[n::count])
        for n in range(count)
    ]
    return workers.map(_blend, tasks)


def _pull(key: str, count: int) -> float:
    """The more often a word was seen, the less it needs its relatives."""
    return (_GEEZ_PULL if is_geez(key) else _PULL) * pow(10 / count, 0.3)


def _blend(
    vectors: CompactMatrix,
    ngram_vectors: FixedMatrix,
    ngrams_of: list[list[int]],
    own_shares: list[int],
    pulls: list[float],
) -> CompactMatrix:
    def blended(vector: Vector, ngrams: Vector, own_share: int, pull: float) -> list[float]:
        others = [x - own_share * own for x, own in zip(ngrams, vector)]
        scale = pull / (hypot(*others) + _DOUBT * _STEPS)
        return rounded(unit([own + scale * x for own, x in zip(vector, others)]), UNIT_DIGITS)

    sums = SparseMatrix([(1, own)] for own in ngrams_of) @ ngram_vectors
    return CompactMatrix.of(map(blended, vectors, sums, own_shares, pulls))
