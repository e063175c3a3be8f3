"""word2vec's text format: the line `count dim`, then a line for each word with its numbers.

GloVe's format and the binary one are built from the parts here.
"""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.records import Choice, NumberReader, decoded, quoted, spell_rows
from skipgram.io.streams import BLOCK, HEADER
from skipgram.io.text_row import describe_fault, split_row
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record

MAX_DIM = 2**15
MAX_WORD_BYTES = 2**16

_SEPARATOR = re.compile("[ \t\r\n\0]")


def read(file: BufferedReader, choice: Choice | None) -> Record:
    count, dim, lines = read_header(file)
    return read_rows(file, dim, choice, count=count, first_line=lines + 1)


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


def check_count(promised: int, found: int, choice: Choice | None) -> None:
    if found not in (promised, choice and choice.ends_at(promised)):
        raise wrong_count(promised, found)


def read_rows(
    file: BinaryIO,
    dim: int,
    choice: Choice | None,
    *,
    count: int | None = None,
    first_line: int = 1,
) -> Record:
    """Read lines of a word and `dim` numbers. `count` is what a header has promised."""
    words: list[bytes] = []
    numbers, found = NumberReader(), 0
    for line_number, line in islice(_lines(file, first_line), choice and choice.ends_at(count)):
        if not choice or choice.takes(found, line.split(None, 1)[0]):
            try:
                word, fields = split_row(line, dim)
                numbers.add(fields)
            except ValueError:
                fault = describe_fault(line, dim)
                if count is not None and found < count and not line.endswith(b"\n"):
                    fault = f"the last row is incomplete, so {wrong_count(count, found)}"
                elif count and not found:  # the header may be the one at fault
                    fault += f" (the header says {count} x {dim})"
                raise SkipgramError(f"line {line_number}: {fault}") from None
            words.append(word)
        found += 1
    if count is not None:
        check_count(count, found, choice)
    return Record(decoded(words), CompactMatrix(numbers.values, dim))


def write_rows(record: Record, file: BinaryIO, digits: int | None) -> None:
    check_fit(record)
    for word, numbers in zip(record.words, spell_rows(record.vectors, " ", digits)):
        line = f"{word} {numbers}\n".encode()
        if len(line) >= BLOCK:
            raise SkipgramError(f"the row of {quoted(word)} is over 1 MiB; save as .json instead")
        file.write(line)


def check_fit(record: Record) -> None:
    """Refuse what could not be read back, and a word that others would take for two or for none."""
    words = record.words
    if record.vectors.width > MAX_DIM:
        raise SkipgramError(
            f"this format holds up to {MAX_DIM:,} dimensions; save as .json instead"
        )
    longest = max(words, key=len)
    if len(longest) > MAX_WORD_BYTES // 4 and max(len(w.encode()) for w in words) > MAX_WORD_BYTES:
        raise SkipgramError(
            f"this format cannot hold a word of over {MAX_WORD_BYTES:,} bytes, such as "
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


def _lines(file: BinaryIO, first_line: int) -> Iterator[tuple[int, bytes]]:
    for line_number, line in enumerate(iter(lambda: file.readline(BLOCK), b""), first_line):
        if len(line) == BLOCK:
            raise SkipgramError(f"line {line_number} is over 1 MiB long; a line is for one word")
        if not line.isspace():
            yield line_number, line
