"""What all the formats share: converting numbers, checking a model, and choosing its rows.

Trained vectors are rounded, so millions of numbers take only some thousands of values. Looking one
up is over twice as fast as converting it again.
"""

import re
import struct
import sys
import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import hypot, isfinite, sqrt
from operator import ge
from typing import TypeVar

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.languages.memo import Memo
from skipgram.linalg import CompactMatrix, Vector
from skipgram.vectors.record import Record

Number = TypeVar("Number", int, float)

_MEMO_SIZE = 2**16  # with more distinct values than this, looking up no longer pays
_STRETCH = 2**16  # numbers that are checked at a time
_FEW_GARBLED = 10  # more than this, and than 1 word in 20, means another encoding
_SURROGATE = re.compile("[\ud800-\udfff]")


def spell_rows(
    rows: Iterable[Vector], separator: str, digits: int | None, *, exact: bool = False
) -> Iterator[str]:
    """Each row as text, exactly or as a 4-byte float needs, and first rounded to any `digits`.

    >>> [*spell_rows([[0.25, 1 / 3]], " ", None), *spell_rows([[2.0, 1 / 3, -1e-9]], ",", 3)]
    ['0.25 0.333333333', '2,0.333,0']
    """
    pattern = "%r" if exact else "%.9g"

    def spelled(row: Vector) -> str:
        numbers = [(round(x, digits) if digits else x) + 0.0 for x in row]  # -0.0 + 0.0 is 0.0
        text = (pattern + separator) * len(row) % tuple(numbers)
        return text.replace(".0" + separator, separator).removesuffix(separator)

    memo: Memo[float, str] = Memo(lambda number: spelled([number]))
    for row in rows:
        yield separator.join(map(memo.__getitem__, row)) if len(memo) < _MEMO_SIZE else spelled(row)


class NumberReader:
    """Gathers numbers written as text into `values`.

    >>> reader = NumberReader()
    >>> reader.add([b"0.5", b"-1e-3"])
    >>> reader.values
    array('d', [0.5, -0.001])
    """

    def __init__(self) -> None:
        self.values = array("d")
        self._memo: Memo[bytes, bytes] = Memo(lambda field: struct.pack("d", float(field)))

    def add(self, fields: Sequence[bytes]) -> None:
        """Append every field or, raising ValueError, none."""
        if len(self._memo) < _MEMO_SIZE:
            self.values.frombytes(b"".join(map(self._memo.__getitem__, fields)))
        else:
            self.values.frombytes(struct.pack(f"{len(fields)}d", *map(float, fields)))


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return b"_" not in field  # Python alone reads 1_0 as ten


def count_final_numbers(line: bytes) -> int:
    """How many numbers end a line, after a word that may itself look like one.

    >>> count_final_numbers(b"New York 0.5 1"), count_final_numbers(b"1991 0.5 1")
    (2, 2)
    """
    return sum(1 for _ in takewhile(is_number, line.split()[:0:-1]))


def swap_if_big_endian(values: "array[Number]") -> "array[Number]":
    """Files hold little-endian numbers. This converts to or from them, in place."""
    if sys.byteorder == "big":
        values.byteswap()
    return values


def find_non_finite(values: "array[float]") -> int | None:
    """The index of the first NaN or infinity.

    >>> find_non_finite(array("f", [1, 3e38, float("-inf")]))
    2
    """
    size = values.itemsize
    for start in range(0, len(values), _STRETCH):
        stretch = values[start : start + _STRETCH]
        # The byte with the sign also holds the top of the exponent: all ones, in what we look for.
        tops = stretch.tobytes()[size - 1 if sys.byteorder == "little" else 0 :: size]
        if b"\x7f" in tops or b"\xff" in tops:
            for index, value in enumerate(stretch, start):
                if not isfinite(value):
                    return index
    return None


def decoded(words: Sequence[bytes]) -> list[str]:
    """A word that is not UTF-8, as when word2vec.c has cut one inside a letter, gets escapes."""
    texts = [word.decode(errors="backslashreplace") for word in words]
    if garbled := [
        text for text, word in zip(texts, words) if "\\" in text and text.encode() != word
    ]:
        found = f"{len(garbled):,} of {len(words):,} words are not UTF-8, such as {garbled[0]:.50}"
        if len(garbled) > max(_FEW_GARBLED, len(words) / 20):
            raise SkipgramError(f"{found}; save the file again as UTF-8")
        warnings.warn(f"{found}; they are kept with escapes for their bytes", stacklevel=5)
    return texts


def quoted(text: object) -> str:
    """Something from a user's file, made fit for a message of one line."""
    shown = repr(text.decode(errors="replace") if isinstance(text, bytes) else text)
    return shown if len(shown) <= 50 else f"{shown[:47]}..."


def from_rows(words: Iterable[str], rows: Iterable[Vector]) -> Record:
    """A checked record of a caller's own words and vectors."""
    words, rows = list(words), list(rows)
    for number, (word, row) in enumerate(zip(words, rows), 1):
        if not isinstance(word, str):
            raise SkipgramError(f"word {number} is {quoted(word)}; give strings")
        if not hasattr(row, "__len__") or not 0 < len(row) == len(rows[0]):
            raise SkipgramError(f"the vector of {quoted(word)} must be a row as long as the first")
    try:
        record = Record(list(map(str, words)), CompactMatrix.of(rows))
    except TypeError:
        raise SkipgramError("the vectors must be rows of numbers") from None
    check(record)
    return without_repeats(record, "the words")


def check(record: Record) -> None:
    """Refuse a model that is empty, or that holds NaN, an infinity or a word that is not text."""
    if not record.words:
        raise SkipgramError("the model has no words")
    if _SURROGATE.search("".join(record.words)):
        word = next(filter(_SURROGATE.search, record.words))
        raise SkipgramError(f"the word {quoted(word)} is not valid Unicode; correct or remove it")
    for name, matrix in (("vector", record.vectors), ("context vector", record.contexts)):
        if matrix is None:
            continue
        if len(matrix) != len(record.words):
            raise SkipgramError(f"there are {len(record.words)} words but {len(matrix)} {name}s")
        if (index := find_non_finite(matrix.values)) is not None:
            row = index // matrix.width
            fault = "NaN" if matrix.values[index] != matrix.values[index] else "an infinity (inf)"
            raise SkipgramError(
                f"the {name} of word {row + 1}, {quoted(record.words[row])}, holds {fault}; "
                "remove the word or train again"
            )


def is_weighted(record: Record) -> bool:
    """Whether a vector's length is its word's weight in a text, as in a taught model."""
    return record.settings.get("sentence_vector") == "sum"


def weighted(record: Record) -> Record:
    return record._replace(settings={**record.settings, "sentence_vector": "sum"})


def warn_if_coarse(record: Record, digits: int) -> None:
    """Warn of a rounding that blurs the vectors."""
    sample = record.vectors.values[:100_000]
    if 0 < hypot(*sample) < 3 * 10**-digits * sqrt(len(sample)):  # so errors are 10% or more
        warnings.warn(f"`digits={digits}` is coarse for these vectors; use more", stacklevel=5)


def without_repeats(record: Record, path: FilePath) -> Record:
    """Keep the first row of each word."""
    words = record.words
    if len(set(words)) == len(words):
        return record
    first_rows: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first_rows.setdefault(word, row) != row]
    others = f" (duplicates in all: {len(repeats)})" if len(repeats) > 1 else ""
    warnings.warn(
        f"{path}: the duplicate of {quoted(repeats[0])} is skipped and the first kept{others}",
        stacklevel=3,
    )
    return select(record, list(first_rows.values()))


def is_falling(counts: Sequence[int]) -> bool:
    return all(map(ge, counts, counts[1:]))


def by_frequency(record: Record) -> Record:
    """Put the commonest words first, where counts say which they are."""
    counts = record.counts
    if not counts or is_falling(counts):
        return record
    return select(record, record.rows_by_frequency())


def commonest(record: Record, limit: int, path: FilePath) -> Record:
    """Keep the `limit` commonest words. With no counts, the first are taken for the commonest."""
    words = list(record.words)
    record = record._replace(parts=record.parts and record.parts.first(limit))
    if len(words) <= limit:
        return record
    if not record.counts and len(words) > 20 and words == sorted(words):
        warnings.warn(
            f"{path} is in alphabetical order and has no counts, "
            f"so its first {limit} words are not its commonest",
            stacklevel=3,
        )
    return select(record, record.rows_by_frequency()[:limit])


def select(record: Record, rows: Sequence[int]) -> Record:
    def pick(matrix: CompactMatrix) -> CompactMatrix:
        values = matrix.values[:0]
        for row in rows:
            values += matrix[row]
        return CompactMatrix(values, matrix.width)

    return record._replace(
        words=[record.words[row] for row in rows],
        vectors=pick(record.vectors),
        contexts=pick(record.contexts) if record.contexts else None,
        counts=[record.counts[row] for row in rows] if record.counts else None,
    )
