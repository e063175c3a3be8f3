"""word2vec's binary format: the line `count dim`, then each word, a space and 4-byte floats."""

import re
import struct
from array import array
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.records import Choice, decoded, find_non_finite, quoted, swap_if_big_endian
from skipgram.io.streams import BLOCK
from skipgram.io.word2vec import (
    MAX_WORD_BYTES,
    check_count,
    check_fit,
    read_header,
    write_header,
    wrong_count,
)
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record

_LONGEST_PHRASE = 200

_WORD = re.compile(rb"(?:\r?\n)*([^ \n\0]{0,%d}) (?=([^\x00-\x20]{1,64} )?)" % MAX_WORD_BYTES)
_MORE_OF_WORD = re.compile(rb"[^\x00-\x20]{1,64} ")
# The last byte of a float that is neither zero nor between about 1e-9 and 1e10 in size.
_UNLIKELY = re.compile(rb"[^\x00\x30-\x4f\x80\xb0-\xcf]")


def read(file: BufferedReader, choice: Choice | None) -> Record:
    count, dim, _ = read_header(file)
    words: list[bytes] = []
    values, found = array("f"), 0
    for word, vector in islice(_rows(file, 4 * dim, count), choice and choice.ends_at(count)):
        if not choice or choice.takes(found, word):
            words.append(word)
            values.frombytes(vector)
        found += 1
    check_count(count, found, choice)
    return Record(decoded(words), CompactMatrix(swap_if_big_endian(values), dim))


def write(record: Record, file: BinaryIO, digits: int | None) -> None:
    check_fit(record)
    matrix = record.vectors
    if digits:
        singles = array("f", (round(value, digits) for value in matrix.values))
    else:
        singles = array("f", matrix.values)
    if (index := find_non_finite(singles)) is not None:
        word = quoted(record.words[index // matrix.width])
        raise SkipgramError(f"the vector of {word} is too large for 4-byte floats; save as .json")
    write_header(record, file)
    rows = struct.iter_unpack(f"{4 * matrix.width}s", swap_if_big_endian(singles))
    for word, (vector,) in zip(record.words, rows):
        file.write(b"%b %b\n" % (word.encode(), vector))


def _rows(file: BinaryIO, size: int, promised: int) -> Iterator[tuple[bytes, bytes]]:
    """Each word, and the `size` bytes of its vector. A line feed may follow a row, or not."""
    data, start, found = b"", 0, 0
    while True:
        block = file.read(BLOCK)
        data, start = data[start:] + block, 0
        # Until the file ends, stop where the longest possible row still fits.
        stop = len(data) - (size + 2 * MAX_WORD_BYTES if block else 0)
        while start < stop:
            word = _WORD.match(data, start)
            if not word or word.end() + size > len(data):
                if not block and data[start:].isspace() and not word:
                    return
                raise SkipgramError(
                    f"row {found + 1} is cut short or damaged: {wrong_count(promised, found)}"
                    if found != promised
                    else f"stray bytes follow the {promised} words that the header promises; "
                    "copy the file again"
                )
            end = _end_of_phrase(data, word.end(), size) if word[2] else word.end()
            yield data[word.start(1) : end - 1], data[end : end + size]
            start, found = end + size, found + 1
        if not block:
            return


def _end_of_phrase(data: bytes, first_end: int, size: int) -> int:
    """Where the vector starts, when the first space may be inside the word, as in `New York`.

    Nothing in the format says. But letters, or floats read out of step, make unlikely numbers.
    """
    if data[first_end + size : first_end + size + 1] == b"\n":
        return first_end
    end = first_end
    while _UNLIKELY.search(data[end + 3 : end + size : 4]):
        more = _MORE_OF_WORD.match(data, end)
        if not more or more.end() > min(len(data) - size, first_end + _LONGEST_PHRASE):
            return first_end
        end = more.end()
    return end
