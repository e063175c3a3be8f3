"""word2vec's text format: the line `count dim`, then a line for each word with its numbers.

GloVe's format and the binary one are built from the parts here.
"""

import re
from collections.abc import Iterator, Sequence
from io import BufferedReader
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.detect import HEADER
from skipgram.io.floats import NumberReader, count_final_numbers, is_number, spell_rows
from skipgram.io.records import quoted
from skipgram.io.streams import BLOCK
from skipgram.linalg import CompactMatrix
from skipgram.record import Record

MAX_DIM = 2**15

_SEPARATOR = re.compile("[ \t\r\n\0]")


def read(file: BufferedReader, limit: int | None) -> Record:
    count, dim, lines = read_header(file)
    return read_rows(file, dim, limit, count=count, first_line=lines + 1)


def write(record: Record, file: BinaryIO, digits: int | None) -> None:
    write_header(record, file)
    write_rows(record, file, digits)


def read_header(file: BufferedReader) -> tuple[int, int, int]:
    """The promised count of words, their dimension, and the lines read to learn them."""
    header = HEADER.match(file.peek())
    assert header, "the format was told by its header"
    lines = file.read(header.end()).count(b"\n")
    count, dim = map(int, header.groups())
    if not 1 <= dim <= MAX_DIM:
        raise SkipgramError(
            f"the header promises {count} words of {dim} numbers, "
            f"but a vector may have from 1 to {MAX_DIM}; correct the header"
        )
    return count, dim, lines


def write_header(record: Record, file: BinaryIO) -> None:
    file.write(b"%d %d\n" % (len(record.words), record.vectors.width))


def wrong_count(promised: int, found: int) -> SkipgramError:
    cure = "copy it again if it was cut short, or " if found < promised else ""
    return SkipgramError(
        f"the header promises {promised} words but the file holds {found}; {cure}correct the header"
    )


def read_rows(
    file: BinaryIO, dim: int, limit: int | None, *, count: int | None = None, first_line: int = 1
) -> Record:
    """Read lines of a word and `dim` numbers. `count` is what a header has promised."""
    if count is not None and limit is not None and limit >= count:
        limit = None  # the whole file is wanted, so hold it to its promise
    words: list[str] = []
    numbers = NumberReader()
    for line_number, line in _lines(file, first_line):
        try:
            word, fields = _split(line, dim)
            numbers.add(fields)
        except ValueError:
            if count is not None and len(words) < count and not line.endswith(b"\n"):
                cut = f"it ends inside a row, and {wrong_count(count, len(words))}"
                raise SkipgramError(f"line {line_number}: {cut}") from None
            raise SkipgramError(f"line {line_number}: {_fault(line, dim)}") from None
        words.append(decode_word(word, "line", line_number))
        if len(words) == limit:
            break
    if count is not None and len(words) not in (count, limit):
        raise wrong_count(count, len(words))
    return Record(words, CompactMatrix(numbers.values, dim))


def write_rows(record: Record, file: BinaryIO, digits: int | None) -> None:
    check_words(record.words)
    for word, numbers in zip(record.words, spell_rows(record.vectors, " ", digits)):
        file.write(f"{word} {numbers}\n".encode())


def check_words(words: Sequence[str]) -> None:
    """Refuse a word that other readers would take for two, or for none."""
    for word in words:
        if not word or _SEPARATOR.search(word):
            raise SkipgramError(
                f"this format cannot hold the word {quoted(word)}, which is empty or has a space, "
                "tab, line break or NUL in it; save as .json instead"
            )


def decode_word(word: bytes, unit: str, place: int) -> str:
    try:
        return word.decode()
    except UnicodeDecodeError as error:
        # word2vec.c cuts a long word at about a hundred bytes, even inside a letter.
        if len(word) >= 48 and error.reason == "unexpected end of data":
            return word.decode(errors="replace")
        raise SkipgramError(
            f"{unit} {place}: the word {quoted(word)} is not UTF-8; "
            "the file is damaged, or must be saved again as UTF-8"
        ) from None


def _lines(file: BinaryIO, first_line: int) -> Iterator[tuple[int, bytes]]:
    for line_number, line in enumerate(iter(lambda: file.readline(BLOCK), b""), first_line):
        if len(line) == BLOCK:
            raise SkipgramError(f"line {line_number} is over 1 MiB long; a line is for one word")
        if not line.isspace():
            yield line_number, line


def _split(line: bytes, dim: int) -> tuple[bytes, list[bytes]]:
    """A row's word and its numbers, counted from the right because a word may hold spaces."""
    fields = line.rsplit(None, dim)
    if len(fields) < dim:
        raise ValueError
    word_end = len(fields.pop(0)) if len(fields) > dim else 0
    numbers_start = line.index(fields[0], word_end)
    if numbers_start == 0 or line.find(b"_", numbers_start) >= 0:
        raise ValueError
    word = line[: numbers_start - 1]
    word = word.strip(b" \t") or word
    *before, last = word.split() or [b""]
    if before and is_number(last) and not last.isalpha():
        # `Apollo 11` is a name only if 11 is written unlike the numbers that follow it.
        is_name = last.isdigit() and int(last[:9]) and all(b"." in field for field in fields)
        if not is_name:
            raise ValueError
    return word, fields


def _fault(line: bytes, dim: int) -> str:
    """What is wrong with a row that could not be read."""
    fields, found = line.split(), count_final_numbers(line)
    if found < min(dim, len(fields) - 1):
        stray = fields[-found - 1]
        if len(fields) > dim or any(map(is_number, fields[1 : -found or None])):
            return f"{quoted(stray)} is not a number; write numbers like -0.25, between spaces"
    return f"ragged row: {quoted(fields[0])} has {found} numbers, not {dim}; correct or remove it"
