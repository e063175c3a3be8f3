"""Write rows so that text stays text when a spreadsheet opens them, and read such text back."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, Kind, check_output, write_atomically, writing
from skipgram.files.text import suffix_of

# A spreadsheet would run it as a formula, or turn it into a date, a time or a shorter number.
# To our own readers, # would start a comment. Apostrophes may come first, so that every text
# has a written form of its own.
_NOT_SAFE = re.compile(r"'*(\s*[-=+@#＝＋－＠]|\d[-\d/:.,%eE ]*$)")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})")  # it is shown as it was written


def table_line(cells: Iterable[object], delimiter: str = "\t") -> str:
    """One row, with its line end. An apostrophe marks text that would be taken for something else.

    >>> table_line(["=1+1", "007", "'yan", 'a "b", c', -0.5, None], ",")
    '\\'=1+1,\\'007,\\'yan,"a ""b"", c",-0.5,\\n'
    """
    return delimiter.join(_cell(cell, delimiter) for cell in cells) + "\n"


def as_written(cell: str) -> str:
    """The text that `table_line` was given, without the apostrophe that it added."""
    return cell[1:] if cell[:1] == "'" and _needs_mark(cell[1:]) else cell


def _cell(value: object, delimiter: str) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = "'" + value if _needs_mark(value) else value
    # A spreadsheet may cut at semicolons whatever the file is called, and so start a formula.
    if delimiter in text or re.search(r'["\t\r\n]|[;,]\s*[-=+@]', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _needs_mark(text: str) -> bool:
    return bool(_NOT_SAFE.match(text)) and not _PLAIN_NUMBER.fullmatch(text)


# JOINED
# Write a table that a spreadsheet opens rightly, and that replaces only one of its own kind.


def table_kind(name: str, headings: Sequence[str]) -> Kind:
    """The tables whose header starts with these headings."""
    start = "[\t,]".join(map(re.escape, headings)) + r"([\t,\r\n]|\Z)"
    return Kind(name, re.compile(start.encode()).match)


def check_table(path: FilePath, inputs: Iterable[FilePath], kind: Kind) -> None:
    """`check_output`, and that the name does not promise another format."""
    if (suffix := suffix_of(path)) in (".xlsx", ".xls", ".ods", ".json", ".jsonl"):
        raise SkipgramError(f"{path}: a table is not written as {suffix}; end it with .csv or .tsv")
    check_output(path, inputs, kind=kind)


def write_table(
    path: FilePath, header: Sequence[str], rows: Iterable[Iterable[object]], kind: Kind
) -> None:
    """With commas if it is named .csv, and else with tabs."""
    delimiter = "," if suffix_of(path) == ".csv" else "\t"
    with write_atomically(path, kind) as draft, writing(path, draft) as file:
        file.write("\ufeff".encode())  # without it, Excel garbles every script but Latin
        for row in chain([header], rows):
            file.write(table_line(row, delimiter).encode())
