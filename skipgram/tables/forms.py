"""Tell a table from prose that has commas, and find what stands between its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile

from skipgram.files.text import TextFile
from skipgram.tables import json_records
from skipgram.tables.cells import BARS, Holds, Line, first_lines, split_rows
from skipgram.tables.column import is_words
from skipgram.tables.header import answers_to, find_header, is_lone_heading
from skipgram.tables.names import is_known

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *json_records.SUFFIXES)
WHOLE_LINE = "\0"  # the delimiter of a table that has one column
PUNCTUATION = (";", ",", "|")  # delimiters that prose has too


def is_table(file: TextFile) -> bool:
    """By its name or, since tables are saved as .txt and piped too, by its first lines."""
    if file.suffix in SUFFIXES or json_records.is_json(file):
        return True
    sample = first_lines(file)
    if _is_plainly_prose("\n".join(line for _, line in sample)):
        return False
    delimiter, width = _find_delimiter(sample)
    if delimiter is None:
        return False
    rows = list(split_rows(sample, delimiter, width))
    if delimiter in PUNCTUATION and _is_punctuation(sample, delimiter, width):
        # Then only a header of usual names will do, unlike "We speak French, Spanish, Russian".
        names = next((cells for _, cells in rows if len(cells) > 1), [])
        if not all(map(is_known, filter(None, names))):
            return False
    top = find_header(rows, width, (), of_words=False)
    even = sum(len(cells) == width and any(cells[1:]) for _, cells in top.data)
    if 2 * sum(map(is_known, top.header)) > len(top.header) and 2 * even > len(top.data):
        return True
    if even < max(3, 0.9 * len(top.data)) or not any(" " in "".join(row) for _, row in rows):
        return False
    return delimiter in PUNCTUATION or any(cells[0] for _, cells in top.data)  # or tabs indent


def choose_delimiter(sample: Sequence[Line], holds: Holds, given: Sequence[str]) -> tuple[str, int]:
    """The delimiter of a table that starts with these lines, and its usual row's width."""
    if holds == "words":
        sample = [line for line in sample if not line[1].startswith(":")]  # analogies' sections
    delimiter, width = _find_delimiter(sample)
    if holds == "words":
        if delimiter not in ("\t", BARS) and (sign := _glossary_sign(sample)):
            return sign, 2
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
            if is_headed or (may_be_prose and _is_punctuation(sample, delimiter, width)):
                return WHOLE_LINE, 1
    return delimiter, width


def _find_delimiter(sample: Sequence[Line]) -> tuple[str | None, int]:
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


def _is_plainly_prose(start: str) -> bool:
    """A quick answer for most text: commas have spaces after them, and the first ends a clause."""
    if "\t" in start or "|" in start or re.search(r"[,;](?!\s)", start):
        return False
    before, *rest = re.split("[,;]", start, maxsplit=1)
    return not rest or before.rpartition("\n")[2].count(" ") > 4


def _is_punctuation(sample: Sequence[Line], delimiter: str, width: int) -> bool:
    """Whether the delimiters of lines with no header are the punctuation of sentences.

    A program puts as many on every line, with no space beside them, or starts each with an id.
    """
    rows = list(dropwhile(lambda row: len(row[1]) == 1, split_rows(sample, delimiter, width)))
    firsts = [cells[0] for _, cells in rows if cells[0]]
    if 3 * sum(map(is_words, firsts)) <= len(firsts):
        return False
    lines = [line for _, line in sample if delimiter in line]
    quoted = [line for line in lines if line.endswith('"') and f'{delimiter}"' in line]
    if 2 * len(quoted) > len(lines):
        return False
    between_cells = rf"(?!\d,\d)\S{re.escape(delimiter)}\S"  # and not within 20,000
    tight = sum(bool(re.search(between_cells, line)) for line in lines)
    even = sum(len(cells) >= width for _, cells in rows)
    return min(tight / len(lines), even / len(rows)) < 0.9


def _usual(widths: Sequence[int]) -> tuple[int, int]:
    """The commonest width, and how many rows have it."""
    return max(Counter(widths).items(), key=lambda item: item[::-1])


def _glossary_sign(sample: Sequence[Line]) -> str | None:
    """What stands between a word and its meaning in a list typed as `kgomo = cow, ox`."""
    for sign in (" = ", " - ", " – ", ": "):
        entries = sum(
            bool(re.fullmatch(rf"[^\d,;:]{{1,60}}{sign}[^\d:]+", line)) for _, line in sample
        )
        if entries > 0.75 * len(sample):
            return sign
    return None


def _commas_are_decimal(sample: Sequence[Line]) -> bool:
    return all(re.fullmatch(r"[^,]* [-+]?\d+(,\d+)? *|[^,]*", line) for _, line in sample)
