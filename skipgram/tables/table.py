"""A user's table, in whatever form it was saved: its header, its columns and its rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, numbered_lines
from skipgram.tables import json_records
from skipgram.tables.cells import BARS, SAMPLE, Holds, Line, Row, cell_at, split_rows, take_sample
from skipgram.tables.column import Column, columns_of
from skipgram.tables.forms import PUNCTUATION, WHOLE_LINE, choose_delimiter
from skipgram.tables.header import Top, find_header, under_one_header
from skipgram.tables.names import ASIDE, plain_name
from skipgram.tables.writing import as_written

_PREAMBLE = re.compile(r"\s*$|# |sep=.$")
_COMMENT = re.compile(r'\s*$|\s*(#(?![\t,;]\w)|"# |% )|sep=.$')  # but "#" may head the row numbers


class Table:
    """Its first rows are read at once, to judge the columns by. The rows can be read once."""

    def __init__(self, file: TextFile, holds: Holds, given: Iterable[object] = ()) -> None:
        """`given` are the columns that the user named, which show where the header is."""
        self.name, self.holds = file.name, holds
        self.delimiter: str | None = None  # None in JSON and in workbooks
        self.comments = 0  # lines left out so far
        if json_records.is_json(file):
            top, self._rows, self._width = self._records(file)
        else:
            named = [str(column) for column in given if column is not None]
            top, self._rows, self._width = self._grid(file, named)
        self.titles, self.header = top.titles, top.header
        self.sample = list(islice(self._rows, len(top.data)))
        unnamed = [""] * (self._width - len(self.header))
        self.columns = columns_of(self.header + unnamed, self.sample)

    def rows(self, *, ragged: bool = False) -> Iterator[Row]:
        """The data rows. One with too many cells is refused, since its text may be cut in two."""
        # After a tab, what follows the words of a row is a note.
        ragged = ragged or self.delimiter is None or (self.delimiter, self.holds) == ("\t", "words")
        for line, cells in chain(self.sample, self._rows):
            if len(cells) > self._width and not ragged:
                self._check_width(line, cells)
            if len(cells) == 1 < self._width and cells[0].startswith("# "):
                self.comments += 1
            else:
                yield line, cells

    def select(self, columns: Sequence[Column | None]) -> Iterator[Row]:
        """The cells of these columns in each data row. A missing one is empty."""
        places = [column and column.place for column in columns]
        for line, cells in self.rows():
            yield line, [as_written(cell_at(cells, place)) for place in places]

    def _records(self, file: TextFile) -> tuple[Top, Iterator[Row], int]:
        """The top, all the data rows, and the width of a table whose records name their cells."""
        self.form = "JSON"
        keys: list[str] = []
        rows = json_records.json_rows(file, keys, self.holds)
        first = list(islice(rows, SAMPLE))
        return Top([], keys, first), chain(first, rows), _widest(first)

    def _grid(self, file: TextFile, given: list[str]) -> tuple[Top, Iterator[Row], int]:
        """The same, of a table that may have titles and a header among its rows."""
        rows, width = self._sheet(file) if file.suffix == ".xlsx" else self._cut(file, given)
        of_words, names = self.holds == "words", [name for name in given if not name.isdecimal()]
        top = find_header(list(islice(rows, SAMPLE)), width, names, of_words=of_words)
        rows = chain(top.data, rows)
        if top.header:
            _name_row_numbers(top, width)
            rows = under_one_header(rows, top.header, exact=of_words)
            if self.delimiter in (*PUNCTUATION, " "):
                width = len(top.header)  # any further cell is a piece of a text
        return top, rows, width

    def _cut(self, file: TextFile, given: list[str]) -> tuple[Iterator[Row], int]:
        body = self._lines(file)
        sample = take_sample(body)
        self.delimiter, width = choose_delimiter(sample, self.holds, given)
        self.form = {BARS: "lines cut at |||", WHOLE_LINE: "lines"}.get(self.delimiter, "a table")
        return split_rows(chain(sample, body), self.delimiter, width), width

    def _lines(self, file: TextFile) -> Iterator[Line]:
        """Without comments, which a table of words may have anywhere and any other at its top."""
        comment: re.Pattern[str] | None = _COMMENT if self.holds == "words" else _PREAMBLE
        for number, line in numbered_lines(file, file.name):
            # A byte order mark is where another file was joined on, and NULs pad a cell.
            line = line.lstrip("\ufeff").replace("\0", "")
            if comment and comment.match(line):
                self.comments += "#" in line or "%" in line
            else:
                comment = _COMMENT if self.holds == "words" else None
                yield number, line

    def _sheet(self, file: TextFile) -> tuple[Iterator[Row], int]:
        from skipgram.tables.xlsx import sheet_rows  # XML is slow to import

        self.form = "a workbook"
        rows = sheet_rows(file)
        sample = list(islice(rows, SAMPLE))
        return chain(sample, rows), _widest(sample)

    def _check_width(self, line: int, cells: list[str]) -> None:
        width = max(self._width, len(self.header))
        if any(cells[width:]):
            cure = {
                " ": "put tabs between the columns",
                "\t": "remove the extra tab",
                BARS: f"remove the extra {BARS}",
            }.get(self.delimiter or "", f"put quotes round a cell that holds {self.delimiter!r}")
            raise SkipgramError(
                f"{self.name}, line {line}: {len(cells)} cells where the table has {width}; {cure}"
            )


def _widest(rows: Iterable[Row]) -> int:
    return max((len(cells) for _, cells in rows), default=0)


def _name_row_numbers(top: Top, width: int) -> None:
    """R writes no heading at all above its row numbers, so the others stand one place early."""
    numbers = [cells[0] for _, cells in top.data if len(cells) == width == len(top.header) + 1]
    is_numbered = numbers == [str(number + 1) for number in range(len(top.data))]
    if numbers and is_numbered and plain_name(top.header[0]) not in ("", *ASIDE):
        top.header.insert(0, "")
