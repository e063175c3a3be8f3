"""Cut lines into cells. Unlike `csv`, it never lets a stray quote swallow the rows that follow."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from skipgram.files.text import TextFile

Line = tuple[int, str]
Row = tuple[int, list[str]]
# A table of words may be cut at spaces, and has comments. A line of prose may be a whole row.
Holds = Literal["words", "sentences", "prose"]

SAMPLE = 200  # the lines or rows from which a table's layout is judged
MOST_LINES_IN_A_CELL = 200_000
MOST_COLUMNS = 1000  # of a workbook, or keys in JSON
BARS = "|||"  # between a sentence and its translation, as aligners take them
_OPENED = r' *"([^"]*(?:""[^"]*)*)'


def text_start(file: TextFile) -> str:
    """The start of a file, by which to tell its form. A workbook has no such text."""
    return "" if file.suffix == ".xlsx" else file.peek()


def first_lines(file: TextFile) -> list[Line]:
    """The lines of `text_start` that are not blank, up to a sample's worth."""
    lines = enumerate(text_start(file).split("\n", SAMPLE)[:SAMPLE], 1)
    return [(number, line) for number, line in lines if line.strip()]


def take_sample(lines: Iterator[Line]) -> list[Line]:
    """The first lines, and any more that it takes to close a quote."""
    sample = list(islice(lines, SAMPLE))
    if sum(line.count('"') for _, line in sample) % 2:
        sample += _Lookahead(lines).up_to_quote()
    return sample


def split_rows(lines: Iterable[Line], delimiter: str, width: int = 0) -> Iterator[Row]:
    """The stripped cells of each row that has any text. A quoted cell may run over lines.

    A quote is an ordinary character unless it opens a cell and its partner closes the cell.

    >>> lines = ['"a, ""b""', 'c",d', '"e" f,"g']
    >>> list(split_rows(enumerate(lines, 1), ","))
    [(1, ['a, "b"\\nc', 'd']), (3, ['"e" f', '"g'])]
    """
    source = _Lookahead(lines)
    quoted = re.compile(rf'{_OPENED}"(?: *(?={re.escape(delimiter)}|\Z))')
    for number, line in source:
        cells = line.split(delimiter)
        if '"' in line and delimiter != BARS:
            # In a line that has all its tabs, a quoted tab is really two stray quotes.
            whole = delimiter == "\t" and len(cells) == (width or max(len(cells), 2))
            cells = list(_quoted_cells(line, source, delimiter, quoted, whole))
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, list(filter(None, cells)) if delimiter == " " else cells


def cell_at(cells: Sequence[str], column: int | None) -> str:
    """A cell that the row is too short to have is empty."""
    return cells[column] if column is not None and column < len(cells) else ""


def quoted_row(cells: Sequence[str]) -> str:
    """The start of a row, for a message."""
    return repr(" ".join(cells)[:60])


def _quoted_cells(
    text: str, source: "_Lookahead", delimiter: str, quoted: re.Pattern[str], whole: bool
) -> Iterator[str]:
    start = 0
    while start <= len(text):
        match, further = quoted.match(text, start), []
        if not match and delimiter != " " and re.compile(_OPENED).fullmatch(text, start):
            further = source.up_to_quote()
            match = quoted.match("\n".join([text[start:], *(line for _, line in further)]))
        if match and not (whole and delimiter in match[1]):
            yield match[1].replace('""', '"')
            text, end = match.string, match.end()
        else:
            source.put_back(further)
            end = text.find(delimiter, start)
            end = len(text) if end < 0 else end
            yield text[start:end]
        start = end + len(delimiter)


class _Lookahead:
    """Lines that can be read ahead and put back."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = iter(lines)
        self._returned: deque[Line] = deque()

    def __iter__(self) -> "_Lookahead":
        return self

    def __next__(self) -> Line:
        return self._returned.popleft() if self._returned else next(self._lines)

    def up_to_quote(self) -> list[Line]:
        taken = []
        for line in self:
            taken.append(line)
            if '"' in line[1].replace('""', "") or len(taken) == MOST_LINES_IN_A_CELL:
                break
        return taken

    def put_back(self, lines: list[Line]) -> None:
        self._returned.extendleft(reversed(lines))
