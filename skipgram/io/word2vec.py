"""word2vec's text format: the line `count dim`, then a line for each word with its numbers.

GloVe's format and the binary one are built from the parts here.
"""

import re
from collections.abc import Iterator, Sequence
from io import BufferedReader
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.detect import HEADER
from skipgram.io.floats import NumberReader, spell_rows
from skipgram.io.records import quoted
from skipgram.io.streams import BLOCK
from skipgram.io.text_row import describe_fault, split_row
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record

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
            word, fields = split_row(line, dim)
            numbers.add(fields)
        except ValueError:
            if count is not None and len(words) < count and not line.endswith(b"\n"):
                fault = f"the last row is incomplete, so {wrong_count(count, len(words))}"
            elif count and not words:  # the header may be the one at fault
                fault = f"{describe_fault(line, dim)} (the header says {count} x {dim})"
            else:
                fault = describe_fault(line, dim)
            raise SkipgramError(f"line {line_number}: {fault}") from None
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
    if all(words) and not _SEPARATOR.search("".join(words)):
        return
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
