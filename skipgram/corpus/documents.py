"""Text as separate documents, as they were written, for searching and classifying."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

from skipgram.corpus.inputs import PLAIN_TEXT, Columns, Inputs, Reading
from skipgram.corpus.sources import Source, sort_out
from skipgram.corpus.wrapping import Unwrapper
from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text


class Document(NamedTuple):
    text: str
    file: str  # "" if it was given as a string
    row: int | None  # its first line, or its number in a list; None for a whole file


def read_documents(
    source: Source, *, column: Columns = None, encoding: str = "utf-8", keep_blank: bool = False
) -> Iterator[Document]:
    """Each row of a table, article, message or string, less its markup.

    Any other file is one document if it is in a folder, and one for each line or paragraph if it is
    named. Blank lines and rows are passed over, unless `keep_blank`; every string has its place.

    >>> list(read_documents(["Tom &amp; Jerry", ""]))
    [Document(text='Tom & Jerry', file='', row=1), Document(text='', file='', row=2)]
    """
    files, items, _ = sort_out(source)
    inputs = Inputs(files, column, encoding)
    for reading in inputs:
        for row, marked_up in _passages(reading):
            if (text := plain_text(marked_up).strip()) or (keep_blank and reading.has_rows):
                yield Document(text, reading.file.name, row)
    for row, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise SkipgramError(f"document {row} is {item!r:.60}; give strings")
        yield Document(plain_text(item), "", row)
    if (blank := inputs.dropped["rows with no text"]) and not keep_blank:
        warnings.warn(f"left out {blank:,} rows with no text", stacklevel=2)


def _passages(reading: Reading) -> Iterator[tuple[int | None, str]]:
    if reading.is_collection or not reading.file.among_others:
        yield from reading.passages
    elif reading.description == PLAIN_TEXT:
        yield None, "".join(Unwrapper().stream(reading.file))
    else:
        yield None, "\n".join(text for _, text in reading.passages if text.strip())
