"""The Embedding Projector's pair of files: tab-separated vectors, and a label for each row."""

import os
import re
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, Kind, start_of
from skipgram.io.records import is_number, quoted, spell_rows
from skipgram.io.streams import reading
from skipgram.vectors.record import Record

# There is no quoting, and the Projector drops a blank line, which shifts every later label.
_UNFIT = re.compile(r"[\t\r\n]|\A[\s\ufeff]*\Z")


def kinds(vectors: FilePath, labels: FilePath) -> list[Kind]:
    """Either file alone could be anyone's table, so each is recognised by the other."""

    def is_half_of_a_pair(_: bytes) -> bool:
        if not (os.path.isfile(vectors) and os.path.isfile(labels)):
            return False
        rows = start_of(vectors).split(b"\n", 20)[:-1]
        numeric = all(is_number(cell) for row in rows for cell in row.split(b"\t"))
        return numeric and b"\t" not in start_of(labels) and _lines(vectors) == _lines(labels)

    return [Kind("one of the Projector's two files", is_half_of_a_pair)] * 2


def _lines(path: FilePath) -> int:
    with reading(path) as file:
        return sum(1 for _ in file)


def write(record: Record, file: BinaryIO, digits: int | None) -> None:
    for word in filter(_UNFIT.search, record.words):
        raise SkipgramError(
            f"the Projector cannot show the word {quoted(word)}, which is blank or has a tab or "
            "line break in it; save as .json instead"
        )
    for numbers in spell_rows(record.vectors, "\t", digits):
        file.write(f"{numbers}\n".encode())


def write_labels(record: Record, file: BinaryIO) -> None:
    """A single column, which must have no header."""
    file.write("".join(f"{word}\n" for word in record.words).encode())
