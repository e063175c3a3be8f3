"""The one reader for users' tables: similarity files, lexicons, edge lists, sentence pairs."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from skipgram.files.text import TextFile, numbered_lines
from skipgram.tables.cells import Line, Row, find_delimiter, split_rows, take_sample
from skipgram.tables.columns import select_columns

__all__ = ["read_columns", "read_lines", "read_rows"]


def read_lines(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> Iterator[Line]:
    """Every line with its number, blank ones too, without its end. "-" is standard input."""
    file = TextFile(path, encoding)
    return numbered_lines(file, file.name)


def read_rows(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> Iterator[Row]:
    """The number and cells of each row, cut at tabs, commas, semicolons or else spaces.

    Blank rows, `#` comments and empty cells at the end of a row are left out. Titles and headers
    are rows like any other.
    """
    lines = (line for line in read_lines(path, encoding=encoding) if _is_data(line[1]))
    sample = take_sample(lines)
    # A line that starts with a colon names a section, as in a file of analogies.
    delimiter, width = find_delimiter([line for line in sample if not line[1].startswith(":")])
    if delimiter is None or (delimiter == "," and _commas_are_decimal(sample)):
        delimiter = " "
    rows = split_rows(chain(sample, lines), delimiter, width)
    for number, cells in rows:
        while not cells[-1]:
            cells.pop()
        yield number, list(filter(None, cells)) if delimiter == " " else cells


def read_columns(
    path: str | os.PathLike[str], columns: Sequence[str | int], *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """The number and the chosen cells of each data row of a CSV, TSV or JSON Lines file.

    A column is a name or a number from 1. Titles and the header are left out, and a missing cell
    is "".
    """
    file = TextFile(path, encoding)
    return select_columns(numbered_lines(file, file.name), file.name, columns)


def _is_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", '"# ', "sep="))


def _commas_are_decimal(sample: Iterable[Line]) -> bool:
    return all(re.fullmatch(r"[^,]* [-+]?\d+(,\d+)? *|[^,]*", line) for _, line in sample)
