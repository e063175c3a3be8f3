"""Files that hold only words and their vectors: word2vec's, and those made after them.

    text        the line `count dim`, then a line for each word with its numbers
    binary      the same first line, then each word, a space, and 4-byte floats
    GloVe       the text without its first line, so the rows must show the dimension
    Projector   the numbers in one file, between tabs, and the words in another

Where a vector's length is its word's weight, we write `dim` with a zero before it, as in
`9000 0256`. Other programs read the same number, and we know to sum such vectors as they are.
"""

import os
import re
import struct
from array import array
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from typing import BinaryIO, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, Kind, start_of
from skipgram.io.records import (
    NumberReader,
    count_final_numbers,
    decoded,
    find_non_finite,
    is_number,
    is_weighted,
    quoted,
    spell_rows,
    swap_if_big_endian,
    weighted,
)
from skipgram.io.streams import BLOCK, HEADER, reading
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record

MAX_DIM = 2**15

_MAX_WORD_BYTES = 2**16
_LONGEST_PHRASE = 200  # bytes of a binary file's word that has spaces in it
_SAMPLE_ROWS = 9  # which show a GloVe file's dimension

_SEPARATOR = re.compile("[ \t\r\n\0]")
_WORD = re.compile(rb"(?:\r?\n)*([^ \n\0]{0,%d}) (?=([^\x00-\x20]{1,64} )?)" % _MAX_WORD_BYTES)
_MORE_OF_WORD = re.compile(rb"[^\x00-\x20]{1,64} ")
# The last byte of a float that is neither zero nor between about 1e-9 and 1e10 in size.
_UNLIKELY = re.compile(rb"[^\x00\x30-\x4f\x80\xb0-\xcf]")
# The Projector has no quoting, and drops a blank line, which shifts every later label.
_UNFIT_LABEL = re.compile(r"[\t\r\n]|\A[\s\ufeff]*\Z")


class _Header(NamedTuple):
    words: int
    dim: int
    lines: int  # that it takes, with any blank ones before it
    is_weighted: bool

    def check(self, record: Record, limit: int | None) -> Record:
        """The record as this header describes it, if it has as many words as were promised."""
        if len(record.words) not in (self.words, _stop(limit, self.words)):
            raise _wrong_count(self.words, len(record.words))
        return weighted(record) if self.is_weighted else record


def read_text(file: BufferedReader, limit: int | None) -> Record:
    header = _read_header(file)
    record = _read_lines(file, header.dim, limit, header.words, header.lines + 1)
    return header.check(record, limit)


def read_binary(file: BufferedReader, limit: int | None) -> Record:
    header = _read_header(file)
    count, dim = header.words, header.dim
    words: list[bytes] = []
    values = array("f")
    for word, vector in islice(_binary_rows(file, 4 * dim, count), _stop(limit, count)):
        words.append(word)
        values.frombytes(vector)
    record = Record(decoded(words), CompactMatrix(swap_if_big_endian(values), dim))
    return header.check(record, limit)


def read_glove(file: BufferedReader, limit: int | None) -> Record:
    lines = file.peek().lstrip().split(b"\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    rows = [line for line in lines if line.strip()]
    [(dim, _)] = Counter(map(count_final_numbers, rows)).most_common(1)
    if not dim:
        raise SkipgramError(
            f"it starts with {quoted(rows[0][:200])}, not with a word and numbers like -0.25; "
            "give a model in JSON, word2vec, GloVe or fastText format"
        )
    words = [row.split()[0] for row in rows]
    if all(map(is_number, words)) and not all(map(bytes.isdigit, words)):
        raise SkipgramError("its rows have numbers but no words; start each row with its word")
    return _read_lines(file, dim, limit, None, 1)


def write_text(record: Record, file: BinaryIO, digits: int | None) -> None:
    _write_header(record, file)
    write_glove(record, file, digits)


def write_binary(record: Record, file: BinaryIO, digits: int | None) -> None:
    _check_fit(record)
    matrix = record.vectors
    if digits:
        singles = array("f", (round(value, digits) for value in matrix.values))
    else:
        singles = array("f", matrix.values)
    if (index := find_non_finite(singles)) is not None:
        word = quoted(record.words[index // matrix.width])
        raise SkipgramError(f"the vector of {word} is too large for 4-byte floats; save as .json")
    _write_header(record, file)
    rows = struct.iter_unpack(f"{4 * matrix.width}s", swap_if_big_endian(singles))
    for word, (vector,) in zip(record.words, rows):
        file.write(b"%b %b\n" % (word.encode(), vector))


def write_glove(record: Record, file: BinaryIO, digits: int | None) -> None:
    _check_fit(record)
    for word, numbers in zip(record.words, spell_rows(record.vectors, " ", digits)):
        line = f"{word} {numbers}\n".encode()
        if len(line) >= BLOCK:
            raise SkipgramError(f"the row of {quoted(word)} is over 1 MiB; save as .json instead")
        file.write(line)


def write_projector(record: Record, file: BinaryIO, digits: int | None) -> None:
    for word in filter(_UNFIT_LABEL.search, record.words):
        raise SkipgramError(
            f"the Projector cannot show the word {quoted(word)}, which is blank or has a tab or "
            "line break in it; save as .json instead"
        )
    for numbers in spell_rows(record.vectors, "\t", digits):
        file.write(f"{numbers}\n".encode())


def write_labels(record: Record, file: BinaryIO) -> None:
    """The Projector's words: a single column, which must have no header."""
    file.write("".join(f"{word}\n" for word in record.words).encode())


def projector_kinds(vectors: FilePath, labels: FilePath) -> list[Kind]:
    """Either file alone could be anyone's table, so each is recognised by the other."""

    def lines(path: FilePath) -> int:
        with reading(path) as file:
            return sum(1 for _ in file)

    def is_half_of_a_pair(_: bytes) -> bool:
        if not (os.path.isfile(vectors) and os.path.isfile(labels)):
            return False
        rows = start_of(vectors).split(b"\n", 20)[:-1]
        numeric = all(is_number(cell) for row in rows for cell in row.split(b"\t"))
        return numeric and b"\t" not in start_of(labels) and lines(vectors) == lines(labels)

    return [Kind("one of the Projector's two files", is_half_of_a_pair)] * 2


def _read_header(file: BufferedReader) -> _Header:
    header = HEADER.match(file.peek())
    assert header, "the format was told by its header"
    lines = file.read(header.end()).count(b"\n")
    count, dim = map(int, header.groups())
    if not 1 <= dim <= MAX_DIM:
        raise SkipgramError(
            f"the header promises {count} words of {dim} numbers, "
            f"but a vector may have from 1 to {MAX_DIM}; correct the header"
        )
    return _Header(count, dim, lines, is_weighted=header[2] == b"0%d" % dim)


def _write_header(record: Record, file: BinaryIO) -> None:
    mark = b"0" if is_weighted(record) else b""
    file.write(b"%d %b%d\n" % (len(record.words), mark, record.vectors.width))


def _stop(limit: int | None, count: int | None) -> int | None:
    """After how many rows to stop. A file that is read to its end is held to its `count`."""
    return None if limit and count is not None and limit >= count else limit


def _wrong_count(promised: int, found: int) -> SkipgramError:
    cure = "copy it again if it was cut short, or " if found < promised else ""
    return SkipgramError(
        f"the header promises {promised} words but the file holds {found}; {cure}correct the header"
    )


def _check_fit(record: Record) -> None:
    """Refuse what could not be read back, and a word that others would take for two or for none."""
    words = record.words
    if record.vectors.width > MAX_DIM:
        raise SkipgramError(
            f"this format holds up to {MAX_DIM:,} dimensions; save as .json instead"
        )
    longest = max(words, key=len)
    if (
        len(longest) > _MAX_WORD_BYTES // 4
        and max(len(w.encode()) for w in words) > _MAX_WORD_BYTES
    ):
        raise SkipgramError(
            f"this format cannot hold a word of over {_MAX_WORD_BYTES:,} bytes, such as "
            f"{quoted(longest)}; save as .json instead"
        )
    if all(words) and not _SEPARATOR.search("".join(words)):
        return
    for word in words:
        if not word or _SEPARATOR.search(word):
            raise SkipgramError(
                f"this format cannot hold the word {quoted(word)}, which is empty or has a space, "
                "tab, line break or NUL in it; save as .json instead"
            )


def _read_lines(
    file: BinaryIO, dim: int, limit: int | None, count: int | None, first_line: int
) -> Record:
    """Lines of a word and `dim` numbers. `count` is what a header has promised."""
    words: list[bytes] = []
    numbers = NumberReader()
    for line_number, line in islice(_lines(file, first_line), _stop(limit, count)):
        try:
            word, fields = _split_row(line, dim)
            numbers.add(fields)
        except ValueError:
            fault = _describe_fault(line, dim)
            if count is not None and len(words) < count and not line.endswith(b"\n"):
                fault = f"the last row is incomplete, so {_wrong_count(count, len(words))}"
            elif count and not words:  # the header may be the one at fault
                fault += f" (the header says {count} x {dim})"
            raise SkipgramError(f"line {line_number}: {fault}") from None
        words.append(word)
    return Record(decoded(words), CompactMatrix(numbers.values, dim))


def _lines(file: BinaryIO, first_line: int) -> Iterator[tuple[int, bytes]]:
    for line_number, line in enumerate(iter(lambda: file.readline(BLOCK), b""), first_line):
        if len(line) == BLOCK:
            raise SkipgramError(f"line {line_number} is over 1 MiB long; a line is for one word")
        if not line.isspace():
            yield line_number, line


def _split_row(line: bytes, dim: int) -> tuple[bytes, list[bytes]]:
    r"""The word, and the `dim` fields that end the line. ValueError if the row is ragged.

    >>> _split_row(b"New York 0.5 1.5 \r\n", 2)
    (b'New York', [b'0.5', b'1.5'])
    """
    fields = line.rsplit(None, dim)
    if len(fields) < dim:
        raise ValueError
    word_end = len(fields.pop(0)) if len(fields) > dim else 0
    numbers_start = line.index(fields[0], word_end)
    if numbers_start == 0 or line.find(b"_", numbers_start) >= 0:
        raise ValueError
    word = line[: numbers_start - 1]
    word = word.strip(b" \t") or word
    if (pieces := word.split()[1:]) and _are_spare_numbers(pieces, fields):
        raise ValueError
    if not line[-1:].isspace() and _last_is_cut(fields):
        raise ValueError
    return word, fields


def _describe_fault(line: bytes, dim: int) -> str:
    """What is wrong with a row that could not be read."""
    word, *fields = line.split()
    found = count_final_numbers(line)
    if found == dim and not line[-1:].isspace() and _last_is_cut(fields[-dim:]):
        return "the last number looks cut short; copy the file again, or end it with a line feed"
    if found == dim:
        return "it seems to hold several rows; end each with a line feed"
    before = fields[: len(fields) - found]
    if found < dim and before and (len(fields) >= dim or any(map(is_number, before))):
        return f"{quoted(before[-1])} is not a number; write numbers like -0.25, between spaces"
    return f"ragged row: {quoted(word)} has {found} numbers, not {dim}; correct or remove it"


def _are_spare_numbers(pieces: list[bytes], fields: list[bytes]) -> bool:
    """Whether what follows a word's first space is not the rest of a phrase."""
    numbers = [piece for piece in pieces if is_number(piece) and not piece.isalpha()]
    if len(numbers) >= max(len(fields) - 1, 2):
        return True
    if numbers[-1:] != pieces[-1:]:
        return False
    # `Apollo 11` is a name only if 11 is written unlike the numbers that follow it.
    is_whole = pieces[-1].isdigit() and pieces[-1] != b"0"
    return not (is_whole and all(b"." in field for field in fields))


def _last_is_cut(fields: list[bytes]) -> bool:
    """Whether the number that ends a file has fewer decimals than all its long fellows."""
    *others, last = (len(field.partition(b".")[2]) for field in fields)
    return len(others) >= 3 and min(others) >= 4 and last < min(others)


def _binary_rows(file: BinaryIO, size: int, promised: int) -> Iterator[tuple[bytes, bytes]]:
    """Each word, and the `size` bytes of its vector. A line feed may follow a row, or not."""
    data, start, found = b"", 0, 0
    while True:
        block = file.read(BLOCK)
        data, start = data[start:] + block, 0
        # Until the file ends, stop where the longest possible row still fits.
        stop = len(data) - (size + 2 * _MAX_WORD_BYTES if block else 0)
        while start < stop:
            word = _WORD.match(data, start)
            if not word or word.end() + size > len(data):
                if not block and data[start:].isspace() and not word:
                    return
                raise SkipgramError(
                    f"row {found + 1} is cut short or damaged: {_wrong_count(promised, found)}"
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
