"""Tell a table from plain text."""

from skipgram.files.text import TextFile
from skipgram.tables import json_records
from skipgram.tables.cells import BARS, first_lines, split_rows
from skipgram.tables.delimiters import find_delimiter, is_punctuation
from skipgram.tables.header import find_header
from skipgram.tables.names import is_known

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *json_records.SUFFIXES)


def is_table(file: TextFile) -> bool:
    """By its name or, since tables are saved as .txt and piped too, by its first lines."""
    if file.suffix in SUFFIXES or json_records.is_json(file):
        return True
    sample = first_lines(file)
    delimiter, width = find_delimiter(sample)
    if delimiter is None:
        return False
    rows = list(split_rows(sample, delimiter, width))
    top = find_header(rows, width, (), of_words=False)
    even = sum(len(cells) == width and any(cells[1:]) for _, cells in top.data)
    if 2 * sum(map(is_known, top.header)) > len(top.header) and 2 * even > len(top.data):
        return True
    if even < max(3, 0.9 * len(top.data)) or not any(" " in "".join(row) for _, row in rows):
        return False
    if delimiter in ("\t", BARS):
        return any(cells[0] for _, cells in top.data)  # else the tabs indent paragraphs
    return not is_punctuation(sample, delimiter, width)
