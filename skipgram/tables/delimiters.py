"""Find what stands between a table's cells, and tell a table from prose that has commas."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile

from skipgram.tables.cells import BARS, Holds, Line, split_rows
from skipgram.tables.column import columns_of
from skipgram.tables.header import answers_to, find_header, is_lone_heading

WHOLE_LINE = "\0"  # the delimiter of a table that has one column
PUNCTUATION = (";", ",", "|")  # delimiters that prose has too


def choose_delimiter(sample: Sequence[Line], holds: Holds, given: Sequence[str]) -> tuple[str, int]:
    """The delimiter of a table that starts with these lines, and its usual row's width."""
    if holds == "words":
        sample = [line for line in sample if not line[1].startswith(":")]  # analogies' sections
    delimiter, width = find_delimiter(sample)
    if holds == "words":
        if delimiter is None or (delimiter == "," and _commas_are_decimal(sample)):
            return " ", _usual([len(cells) for _, cells in split_rows(sample, " ")] or [1])[0]
        return delimiter, width
    if delimiter is None:
        return WHOLE_LINE, 1
    if delimiter in PUNCTUATION:
        names = [name for name in given if not name.isdecimal()]
        rows = list(split_rows(sample, delimiter, width))
        if not find_header(rows, width, names, of_words=False).header:
            first = sample[0][1].strip('" ')
            is_headed = is_lone_heading(first) or any(answers_to(first, name) for name in names)
            may_be_prose = holds == "prose" and set(given) <= {"1"}
            if is_headed or (may_be_prose and is_punctuation(sample, delimiter, width)):
                return WHOLE_LINE, 1
    return delimiter, width


def find_delimiter(sample: Sequence[Line]) -> tuple[str | None, int]:
    """The delimiter that cuts these lines most evenly, if any does, and the usual row's width."""
    best: tuple[float, str | None, int] = (0, None, 1)
    for delimiter in ("\t", BARS, *PUNCTUATION):
        if not (first := next((line for _, line in sample if delimiter in line), "")):
            continue
        widths = [
            len(cells) for _, cells in split_rows(sample, delimiter, first.count(delimiter) + 1)
        ]
        body = list(dropwhile((1).__eq__, widths))  # titles may come first
        cut = [width for width in body if width > 1]
        is_rare_in_prose = delimiter not in PUNCTUATION
        needed = 0.5 if is_rare_in_prose else 0.75
        if cut and len(cut) >= needed * len(body) and len(widths) - len(body) <= 2 * len(cut):
            width, rows = _usual(cut)
            evenness = (rows + len(cut) * is_rare_in_prose) / len(widths)
            if evenness > best[0]:
                best = evenness, delimiter, width
    return best[1:]


def is_punctuation(sample: Sequence[Line], delimiter: str, width: int) -> bool:
    """Whether the delimiters of lines with no header are the punctuation of sentences.

    A program puts as many on every line, with no space beside them, or starts each with an id.
    """
    rows = list(dropwhile(lambda row: len(row[1]) == 1, split_rows(sample, delimiter, width)))
    if not columns_of([""], rows)[0].has_words():
        return False
    lines = [line for _, line in sample if delimiter in line]
    quoted = [line for line in lines if line.endswith('"') and f'{delimiter}"' in line]
    if 2 * len(quoted) > len(lines):
        return False
    tight = sum(bool(re.search(rf"\S{re.escape(delimiter)}\S", line)) for line in lines)
    even = sum(len(cells) >= width for _, cells in rows)
    return min(tight / len(lines), even / len(rows)) < 0.9


def _usual(widths: Sequence[int]) -> tuple[int, int]:
    """The commonest width, and how many rows have it."""
    return max(Counter(widths).items(), key=lambda item: item[::-1])


def _commas_are_decimal(sample: Sequence[Line]) -> bool:
    return all(re.fullmatch(r"[^,]* [-+]?\d+(,\d+)? *|[^,]*", line) for _, line in sample)
