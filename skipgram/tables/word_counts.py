"""Read a list of words with their counts."""

import math
import os
import re
from collections import Counter

from skipgram.errors import SkipgramError
from skipgram.tables.rows import read_rows

# Commas, points or spaces between groups of three digits; counts are whole numbers.
_GROUPED = r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+"


def read_word_counts(path: str | os.PathLike[str]) -> Counter[str]:
    """Rows of a word and its count, in either order. A word with no count is counted once."""
    counts: Counter[str] = Counter()
    counted = False
    for number, cells in read_rows(path):
        word = next((cell for cell in cells if cell[:1].isalpha()), None)
        if word is None:
            continue
        place = cells.index(word)
        count = cells[place + 1 : place + 2] or cells[:place][-1:]
        value = _count(count[0]) if count else 1
        if value is None and counted:
            raise SkipgramError(
                f"{path}, line {number}: {count[0][:40]!r} is not a count; "
                "give a word and a number on each line"
            )
        if value is not None:  # else it is a title or the header
            counts[word] += value
            counted = counted or bool(count)
    return counts


def _count(cell: str) -> int | None:
    if not cell.isdigit() and re.fullmatch(_GROUPED, cell):
        cell = re.sub(r"\D", "", cell)
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return max(1, round(value)) if 0 <= value < math.inf else None
