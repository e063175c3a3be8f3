"""The Embedding Projector's pair of files: tab-separated vectors, and a label for each row."""

import re
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.floats import spell_rows
from skipgram.io.records import quoted
from skipgram.vectors.record import Record

# There is no quoting, and the Projector drops a blank line, which shifts every later label.
_UNFIT = re.compile(r"[\t\r\n]|\A[\s\ufeff]*\Z")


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
