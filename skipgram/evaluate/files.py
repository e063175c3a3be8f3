"""Read test files, with the titles, headers and extra columns that they come with."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.tables.cells import cell_at, quoted_row
from skipgram.tables.rows import read_rows

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_NO_RATING = re.compile(r"\W*|nan|-?inf\w*|n/?a|none|null|#.+|.*\d[.,]\d+", re.IGNORECASE)
_HEADER = re.compile(r"(\D{1,20})1 \1[2] \1[3] \1[4]")  # as in: word1 word2 word3 word4


class Question(NamedTuple):
    section: str
    words: Sequence[str]  # a, b, c and the answer


def read_rated_pairs(path: FilePath, encoding: str = "utf-8") -> list[tuple[str, str, float]]:
    """Two words, after a row number if there is one, and the first number that follows them."""
    rows = list(read_rows(path, encoding=encoding))
    start, columns = next(
        ((start, columns) for start, (_, cells) in enumerate(rows) if (columns := _layout(cells))),
        (0, None),
    )
    if columns is None:
        raise SkipgramError(f"{path} has no rated pairs; a row needs two words, then a number")
    if start and _lacks_only_a_rating(rows[start - 1][1], columns):
        start -= 1
    headings = [cells for _, cells in rows[:start]]
    pairs = []
    for line, cells in rows[start:]:
        if cells in headings:
            continue
        first, second, rating = _chosen(cells, columns)
        if not (first and second) or (value := _number(rating)) is None:
            raise SkipgramError(
                f"{path}, line {line}: expected two words and a rating, not {quoted_row(cells)}; "
                "complete the row or remove it"
            )
        # "7,5" without quotes in a comma-separated file arrives as two cells, 7 and 5.
        ending = cells[columns[-1] :]
        named = any(len(heading) >= len(cells) for heading in headings)
        if len(ending) == 2 and all(map(str.isdecimal, ending)) and not named:
            raise SkipgramError(
                f"{path}, line {line}: is the rating {ending[0]} or {'.'.join(ending)}? "
                "Write decimals with a point, or add a header that names every column"
            )
        pairs.append((first, second, value))
    return pairs


def read_questions(path: FilePath, encoding: str = "utf-8") -> list[Question]:
    """Lines of four words, each in the section that the last `: name` line opened."""
    questions: list[Question] = []
    section = ""
    for line, cells in read_rows(path, encoding=encoding):
        words = cells[0].split() if len(cells) == 1 else cells
        if cells[0].startswith(":"):
            section = " ".join(cells)[1:].strip()
        elif len(words) == 4 and all(words):
            if questions or not _HEADER.fullmatch(" ".join(words)):
                questions.append(Question(section, words))
        elif section or questions:
            raise SkipgramError(
                f"{path}, line {line}: expected four words, not {quoted_row(cells)}; "
                "complete the line or remove it"
            )
    if not questions:
        raise SkipgramError(f"{path} has no analogies; each line needs four words, `a b c d`")
    return questions


def _layout(cells: Sequence[str]) -> tuple[int, int, int] | None:
    """The columns of the two words and of the rating, or None for a title or a header."""
    filled = [column for column, cell in enumerate(cells) if cell]
    numeric = [column for column in filled if _number(cells[column]) is not None]
    if len(filled) > 3 and filled[0] in numeric and filled[2] not in numeric:
        del filled[0]  # a row number
    ratings = [column for column in filled[2:] if column in numeric]
    return (filled[0], filled[1], ratings[0]) if ratings else None


def _lacks_only_a_rating(cells: Sequence[str], columns: Sequence[int]) -> bool:
    """Whether the row above the first rated pair is a faulty pair, and no header."""
    first, second, rating = _chosen(cells, columns)
    return first.isalpha() and second.isalpha() and bool(_NO_RATING.fullmatch(rating))


def _chosen(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [cell_at(cells, column) for column in columns]


def _number(cell: str) -> float | None:
    cell = normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
