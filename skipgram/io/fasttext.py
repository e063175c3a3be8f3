"""fastText's .bin, read only: a dictionary, then a row for each word and each n-gram bucket.

The rows often take gigabytes, so they are mapped into memory, and only those in use are read. The
map is closed after each use, since Windows neither replaces nor deletes a file that is mapped.
"""

import mmap
import os
import struct
import warnings
from array import array
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from io import BufferedReader
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.io.records import decoded, find_non_finite, quoted, swap_if_big_endian
from skipgram.io.streams import FASTTEXT_MAGIC
from skipgram.io.word2vec import MAX_DIM
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

_MAX_NGRAM = 64
_MOST_NUMBERS_A_WORD = 5 * 10**7  # in the rows of its n-grams
_SLOW_SIZE = 10**8  # numbers in the words' vectors

_HEADER = struct.Struct("<14id3i2q")
_EARLY_HEADER = struct.Struct("<12id3iq")  # with no magic number, version or pruning
_ENTRY = struct.Struct("<qb")  # after the word: its count, and whether it is a label
_SHAPE = struct.Struct("<2q")  # of a matrix: rows and columns
_ARCHITECTURES = {1: "fastText CBOW", 2: "fastText skip-gram", 3: "fastText classifier"}

# fastText hashes C chars, which are signed.
_SIGN_EXTENDED = [byte if byte < 0x80 else byte | 0xFFFFFF00 for byte in range(256)]

_Data = mmap.mmap | bytes
_Opener = Callable[[], AbstractContextManager[_Data]]


class _Header(NamedTuple):
    magic: int
    version: int
    dim: int
    window: int
    epochs: int
    min_count: int
    negatives: int
    word_ngrams: int
    loss: int
    model: int
    buckets: int
    shortest: int
    longest: int
    update_rate: int
    sampling: float
    entries: int
    words: int
    labels: int
    tokens: int
    pruned: int


def read(file: BufferedReader, limit: int | None) -> Record:
    opener = _opener(file)
    with opener() as data:
        return _read(data, opener, limit)


def _read(data: _Data, opener: _Opener, limit: int | None) -> Record:
    try:
        header, start = _read_header(data)
        spellings, counts, end = _read_dictionary(data, header, start)
        matrix = _InputMatrix(opener, header, _find_rows(data, header, end))
    except struct.error:
        raise _damaged(f"it ends too early, at byte {len(data)}") from None
    rows = range(header.words)[:limit]
    if len(rows) * header.dim > _SLOW_SIZE:
        advice = "takes a minute or more; a limit on the words, or the .vec file, is quicker"
        warnings.warn(f"building {len(rows):,} fastText vectors {advice}", stacklevel=3)
    words, values = decoded(spellings[: len(rows)]), array("f")
    for row in rows:
        values.fromlist(matrix.mean(data, [row, *matrix.ngram_rows(spellings[row])]))
    has_ngrams = header.longest > 0
    return Record(
        words,
        CompactMatrix(values, header.dim),
        counts=counts[: len(rows)],
        subwords=Subwords() if has_ngrams else None,  # for copies, which will not have the buckets
        architecture=_ARCHITECTURES.get(header.model, "fastText"),
        settings={key: getattr(header, key) for key in ("dim", "window", "epochs", "min_count")},
        corpus={"tokens": header.tokens},
        unseen=matrix.unseen if has_ngrams else None,
    )


def _ngram_hashes(word: bytes, shortest: int, longest: int) -> Iterator[int]:
    """The 32-bit FNV-1a hash of each run of letters in `<word>`, repeats included.

    >>> list(_ngram_hashes("команда".encode(), 7, 7))[1]
    1725507386
    """
    letters: list[list[int]] = []
    for byte in b"<%b>" % word:
        if byte & 0xC0 != 0x80:  # not the continuation of a UTF-8 letter
            letters.append([])
        letters[-1].append(_SIGN_EXTENDED[byte])
    for start in range(len(letters) - shortest + 1):
        # A bracket is no n-gram by itself.
        least = shortest if 0 < start < len(letters) - 1 else max(shortest, 2)
        state = 2166136261
        for size, letter in enumerate(letters[start : start + longest], 1):
            for byte in letter:
                state = (state ^ byte) * 16777619 & 0xFFFFFFFF
            if size >= least:
                yield state


class _InputMatrix:
    """The input matrix: a row for each word, then one for each bucket of n-grams."""

    def __init__(self, opener: _Opener, header: _Header, start: int) -> None:
        self._opener = opener
        self._header = header
        self._start = start

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        size = 4 * self._header.dim * (self._header.words + self._header.buckets)
        with self._opener() as data:
            rows = data[self._start : self._start + size]
        return _InputMatrix, (partial(nullcontext, rows), self._header, 0)

    def ngram_rows(self, word: bytes) -> list[int]:
        header = self._header
        if word == b"</s>" or not header.longest:
            return []
        if len(word) * (header.longest - header.shortest + 1) * header.dim > _MOST_NUMBERS_A_WORD:
            raise SkipgramError(f"{quoted(word)}, of {len(word)} bytes, is too long to be a word")
        hashes = _ngram_hashes(word, header.shortest, header.longest)
        return [header.words + value % header.buckets for value in hashes]

    def mean(self, data: _Data, rows: list[int]) -> list[float]:
        size, share = 4 * self._header.dim, 1 / len(rows)
        starts = [self._start + size * row for row in rows]
        vectors = [swap_if_big_endian(array("f", data[at : at + size])) for at in starts]
        return [total * share for total in map(sum, zip(*vectors))]

    def unseen(self, word: str) -> list[float] | None:
        if not (rows := self.ngram_rows(word.encode(errors="replace"))):
            return None
        with self._opener() as data:
            vector = array("f", self.mean(data, rows))
        if find_non_finite(vector) is not None:
            raise _damaged(f"the n-grams of {quoted(word)} hold NaN or an infinity")
        return vector.tolist()


def _opener(file: BufferedReader) -> _Opener:
    if file.seekable():
        return partial(_mapped, os.path.realpath(file.name), os.stat(file.name))
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as unpacked:  # which has no name, and goes with its map
        shutil.copyfileobj(file, unpacked)
        unpacked.flush()
        data = mmap.mmap(unpacked.fileno(), 0, access=mmap.ACCESS_READ)
    return lambda: nullcontext(data)


@contextmanager
def _mapped(path: str, as_read: os.stat_result) -> Iterator[_Data]:
    now = os.stat(path) if os.path.exists(path) else None
    if not now or (now.st_size, now.st_mtime_ns) != (as_read.st_size, as_read.st_mtime_ns):
        raise SkipgramError(f"{path} has gone or changed, and unseen words need it; load it again")
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data


def _read_header(data: _Data) -> tuple[_Header, int]:
    """The header, and where it ends."""
    if data[:4] == FASTTEXT_MAGIC:
        header, end = _Header(*_HEADER.unpack_from(data)), _HEADER.size
        if header.version not in (11, 12):
            raise SkipgramError(
                f"fastText format version {header.version} is unknown; use the .vec"
            )
    else:
        header, end = _Header._make((0, 0, *_EARLY_HEADER.unpack_from(data), 0)), _EARLY_HEADER.size
    if not (
        1 <= header.dim <= MAX_DIM
        and 0 <= header.words <= header.entries == header.words + header.labels
        and 0 <= header.shortest <= _MAX_NGRAM
        and 0 <= header.longest <= _MAX_NGRAM
        and header.buckets >= 0
    ):
        raise _damaged("its header holds impossible sizes")
    is_old_classifier = header.version <= 11 and header.model == 3
    return header._replace(longest=0) if is_old_classifier or not header.buckets else header, end


def _read_dictionary(
    data: _Data, header: _Header, start: int
) -> tuple[list[bytes], list[int], int]:
    """The words and labels, their counts, and where they end."""
    spellings, counts = [], []
    for found in range(header.entries):
        end = data.find(b"\0", start)
        is_whole = start <= end < len(data) - _ENTRY.size
        count, is_label = _ENTRY.unpack_from(data, end + 1) if is_whole else (-1, 0)
        if count < 0 or is_label != (found >= header.words):
            raise _damaged(f"its header promises {header.entries} words but it holds {found}")
        spellings.append(data[start:end])
        counts.append(count)
        start = end + 1 + _ENTRY.size
    return spellings, counts, min(start + 8 * max(header.pruned, 0), len(data))


def _find_rows(data: _Data, header: _Header, start: int) -> int:
    """Where the input matrix's numbers start, once both matrices are seen to be whole."""
    flag = 1 if header.version else 0  # a byte before each matrix, which says if it is quantised
    rows, columns = _SHAPE.unpack_from(data, start + flag)
    if flag and data[start]:
        raise SkipgramError("this fastText model is quantised (.ftz); use its .bin or .vec")
    if (rows, columns) != (header.words + header.buckets, header.dim):
        promised = f"{header.words + header.buckets} x {header.dim}"
        raise _damaged(f"its header promises a matrix of {promised} but it has {rows} x {columns}")
    start += flag + _SHAPE.size
    second = _skip_rows(data, start, rows, header.dim) + flag
    _skip_rows(data, second + _SHAPE.size, _SHAPE.unpack_from(data, second)[0], header.dim)
    return start


def _skip_rows(data: _Data, start: int, rows: int, dim: int) -> int:
    if (found := (len(data) - start) // (4 * dim)) < rows:
        raise _damaged(f"a matrix promises {rows} rows but holds {found}")
    return start + 4 * dim * rows


def _damaged(fault: str) -> SkipgramError:
    return SkipgramError(f"the fastText model is cut short or damaged: {fault}; copy it again")
