"""Read test files, with the titles, headers and extra columns that they come with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skipgram.corpus.tables import read_rows
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_HEADER = re.compile(r"(\D{1,20})1 \1[2] \1[3] \1[4]")  # as in: word1 word2 word3 word4


class Question(NamedTuple):
    section: str
    words: Sequence[str]  # a, b, c and the answer


def read_rated_pairs(path: FilePath) -> list[tuple[str, str, float]]:
    """Two words, after a row number if there is one, and the first number that follows them."""
    pairs: list[tuple[str, str, float]] = []
    headings, layout = [], None
    for line, cells in read_rows(path):
        layout = layout or _layout(cells)
        if layout is None or cells in headings:
            headings.append(cells)
            continue
        first, rating = layout
        value = _number(cells[rating]) if rating < len(cells) else None
        if value is None or not all(cells[first : first + 2]):
            raise SkipgramError(
                f"{path}, line {line}: expected two words and a rating, not {_quoted(cells)}; "
                "complete the row or remove it"
            )
        # "7,5" without quotes in a comma-separated file arrives as two cells, 7 and 5.
        ending = cells[rating:]
        named = any(len(heading) >= len(cells) for heading in headings)
        if len(ending) == 2 and all(map(str.isdecimal, ending)) and not named:
            raise SkipgramError(
                f"{path}, line {line}: is the rating {ending[0]} or {'.'.join(ending)}? "
                "Write decimals with a point, or add a header that names every column"
            )
        pairs.append((cells[first], cells[first + 1], value))
    if not pairs:
        raise SkipgramError(f"{path} has no rated pairs; each row needs two words and a number")
    return pairs


def read_questions(path: FilePath) -> list[Question]:
    """Lines of four words, each in the section that the last `: name` line opened."""
    questions: list[Question] = []
    section = ""
    for line, cells in read_rows(path):
        words = cells[0].split() if len(cells) == 1 else cells
        if cells[0].startswith(":"):
            section = " ".join(cells)[1:].strip()
        elif len(words) == 4 and all(words):
            if questions or not _HEADER.fullmatch(" ".join(words)):
                questions.append(Question(section, words))
        elif section or questions:
            raise SkipgramError(
                f"{path}, line {line}: expected four words, not {_quoted(cells)}; "
                "complete the line or remove it"
            )
    if not questions:
        raise SkipgramError(f"{path} has no analogies; each line needs four words, `a b c d`")
    return questions


def _layout(cells: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the first word and of the rating, or None for a title or a header."""
    numeric = [_number(cell) is not None for cell in cells]
    numbered = len(cells) > 3 and (numeric[0] or not cells[0]) and not numeric[2]
    first = int(numbered)
    if not all(cells[first : first + 2]) or True not in numeric[first + 2 :]:
        return None
    return first, numeric.index(True, first + 2)


def _number(cell: str) -> float | None:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _quoted(cells: Sequence[str]) -> str:
    return repr(" ".join(cells)[:60])
