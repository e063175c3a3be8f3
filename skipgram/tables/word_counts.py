"""Read a list of words with their counts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile
from skipgram.tables.cells import cell_at
from skipgram.tables.column import Column, as_number
from skipgram.tables.columns import WORDS, ColumnName, Content, Role, choose
from skipgram.tables.sides import FilePath
from skipgram.tables.table import Table

# Commas, points or spaces between groups of three digits; counts are whole numbers.
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+")
_COUNT_NAMES = [r"(word |raw )?(counts?|freq|frequency|occurrences)|n"]


def read_word_counts(
    path: FilePath, columns: Mapping[str, ColumnName | None] | None = None, encoding: str = "utf-8"
) -> Counter[str]:
    """Rows of a word and its count, in either order. A word with no count is counted once.

    `columns` has the values of `word_column` and `count_column`, where the user has those options.
    """
    given = [(columns or {}).get(option) for option in ("word_column", "count_column")]
    table = Table(TextFile(path, encoding), "words", given)
    counts: Counter[str] = Counter()
    if not table.sample:
        return counts
    words, numbers = _places(table, given, has_options=columns is not None)
    for line, cells in table.rows(ragged=table.delimiter == " "):
        word, cell = cell_at(cells, words), cell_at(cells, numbers)
        if table.delimiter == " " and len(cells) > len(table.columns):  # a phrase
            cell = next(filter(str.isdecimal, (cells[-1], cells[0])), "")
            word = " ".join(part for part in cells if part != cell)
        count = _count(cell) if cell else 1
        if count is None:
            raise SkipgramError(
                f"{table.name}, line {line}: {cell[:40]!r} is not a count; "
                "give a word and a number on each line"
            )
        if word.lstrip("'’")[:1].isalpha():  # lists have numbers and punctuation too
            counts[word] += count
    return counts


def _places(
    table: Table, given: Sequence[ColumnName | None], *, has_options: bool
) -> list[int | None]:
    roles = [
        Role("word_column", given[0], ["words?|headword|token", "form|term|lemma"], WORDS),
        Role("count_column", given[1], _COUNT_NAMES, _COUNTS, required=False),
    ]
    try:
        return [column and column.place for column in choose(table, roles)]
    except SkipgramError as error:
        if has_options:
            raise
        cause = str(error).rpartition("; ")[0]
        raise SkipgramError(f"{cause}; give just a word and its count on each line") from None


def _count(cell: str) -> int | None:
    if not cell.isdigit() and _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    value = as_number(cell)
    return max(1, round(value)) if value is not None and value >= 0 else None


def _holds_counts(column: Column) -> bool:
    counts = [value for value in column.values if _count(value) is not None]
    return 2 * len(counts) >= len(column.values) > 0 and not column.is_aside()


_COUNTS = Content("counts", _holds_counts, [lambda column: not column.is_row_number()])
