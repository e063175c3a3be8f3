"""Write a table that a spreadsheet opens rightly, and that replaces only one of its own kind."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from skipgram.errors import SkipgramError
from skipgram.files.text import suffix_of
from skipgram.io.atomic import write_atomically
from skipgram.io.guard import FilePath, Kind, check_output
from skipgram.io.streams import writing
from skipgram.tables.writing import table_line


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
