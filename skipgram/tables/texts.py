"""The running text of a table. None of it is lost without a count or a message."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile
from skipgram.tables import json_records
from skipgram.tables.cells import BARS, Row, cell_at, first_lines, split_rows
from skipgram.tables.column import Column, is_phrase
from skipgram.tables.columns import ColumnName, find, listed, narrowed
from skipgram.tables.delimiters import find_delimiter, is_punctuation
from skipgram.tables.header import find_header, has_usual_names
from skipgram.tables.names import plain_name
from skipgram.tables.table import Table
from skipgram.tables.writing import as_written

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *json_records.SUFFIXES)

_TEXT_NAME = re.compile(
    r"(.* )?(text|sentence|content|body|tweet|message|review|article|paragraph)s?|comments?"
)
_SHORTEST_SENTENCE = 3  # words; a stray cell with fewer is a name or a label


class NoTextError(SkipgramError):
    """A table that has no column of text."""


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
    if top.header and has_usual_names(top.header) and 2 * even > len(top.data):
        return True
    if even < max(3, 0.9 * len(top.data)) or not any(" " in "".join(row) for _, row in rows):
        return False
    if delimiter in ("\t", BARS):
        return any(cells[0] for _, cells in top.data)  # else the tabs indent paragraphs
    return not is_punctuation(sample, delimiter, width)


def text_rows(
    file: TextFile, columns: Sequence[ColumnName] | None = None, dropped: Counter[str] | None = None
) -> "TextRows":
    """The line and the text cells of each row: of `columns`, or of the only column of text."""
    table = Table(file, "prose", columns or ())
    return TextRows(table, columns or (), Counter() if dropped is None else dropped)


def text_columns(table: Table, free: Sequence[Column]) -> list[Column]:
    """The column that holds the text, or several if no row has text in more than one of them."""
    named = [column for column in free if _is_named_text(column.heading)]
    others = [c for c in free if c not in named and c.has_words() and not c.is_aside()]
    if named:
        rivals = [column for column in others if _is_running_text(column)]
        found = sorted([column for column in named if not _has_no_words(column)] + rivals) or named
    else:
        found = narrowed(others, [_is_running_text, Column.has_phrases], 1)
        found = found or [column for column in free if _is_running_text(column)]
    if not found:
        raise NoTextError(
            f"{table.name} has no column of text; choose with `column` from {listed(free)}"
        )
    for line, cells in table.sample:
        if any(
            cell_at(cells, a.place) and cell_at(cells, b.place) for a, b in combinations(found, 2)
        ):
            raise SkipgramError(
                f"{table.name}, line {line}: columns {listed(found)} each hold text; "
                "choose with `column`, once for each that is to be read"
            )
    return found


class TextRows:
    """The rows of a table that have text. The rest are counted in `dropped`."""

    def __init__(self, table: Table, given: Sequence[ColumnName], dropped: Counter[str]) -> None:
        self._table, self._dropped, self._is_given = table, dropped, bool(given)
        if not table.sample:
            chosen = []
        elif given:
            chosen = [find(table, column) for column in given]
        else:
            chosen = text_columns(table, table.columns)
        self._places = list(dict.fromkeys(column.place for column in chosen))
        self.description = table.form
        if len(table.columns) > 1:
            self.description += f", column{'s' * (len(chosen) > 1)} {listed(chosen)}"

    def __iter__(self) -> Iterator[Row]:
        table = self._table
        if table.titles:
            self._dropped["titles above a table"] += len(table.titles)
        # Columns that held phrases from the start, or are named as asides, were left out knowingly.
        settled = {*self._places}
        settled |= {c.place for c in table.columns if c.has_phrases() or _is_left_by_name(c)}
        for line, cells in table.rows():
            texts = [cell_at(cells, place) for place in self._places]
            if len(cells) == 1 and table.delimiter and not self._is_given and is_phrase(cells[0]):
                texts = cells  # prose below a table
            elif not self._is_given:
                for place, cell in enumerate(cells):
                    if place not in settled and is_phrase(cell):
                        texts += self._stray_text(line, place, cell, texts)
            if any(texts):
                yield line, [as_written(text) for text in texts if text]
            else:
                self._dropped["rows with no text"] += 1

    def _stray_text(self, line: int, place: int, cell: str, texts: list[str]) -> list[str]:
        """A phrase in a column that had none at first: the text under a new name, or a doubt."""
        table = self._table
        column = Column(place, cell_at(table.header, place), [], 0, 0)
        if _is_named_text(column.heading) and not any(texts):
            return [cell]
        was_empty = place >= len(table.columns) or not table.columns[place].values
        is_sentence = len(cell.split()) >= _SHORTEST_SENTENCE or " " not in cell
        outweighs = was_empty or len(cell) > sum(map(len, texts))
        if not column.is_aside() and outweighs and (is_sentence or not any(texts)):
            raise SkipgramError(
                f"{table.name}, line {line}: column {column} holds text too, {cell[:40]!r}; "
                "mend the row, or choose with `column`, once for each that is to be read"
            )
        return []


def _is_named_text(heading: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(plain_name(heading))) and not re.match(
        "(?i)label|user|author", heading
    )


def _is_left_by_name(column: Column) -> bool:
    return column.is_aside() and column.name not in ("id", "index") and column.has_words()


def _is_running_text(column: Column) -> bool:
    return column.has_phrases() and not column.is_category() and column.name != "source"


def _has_no_words(column: Column) -> bool:
    return bool(column.values) and not column.has_words()
