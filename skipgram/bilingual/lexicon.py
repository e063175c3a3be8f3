"""Read a lexicon: a word or phrase and its translation on each row."""

import re
import warnings
from collections import Counter
from itertools import dropwhile
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.languages.profiles import PROFILES
from skipgram.tables.cells import Row
from skipgram.tables.rows import read_lines, read_rows

_HEADINGS = {
    *("source", "src", "word", "headword", "term", "phrase", "entry", "lemma", "language"),
    *("target", "tgt", "trg", "translation", "meaning", "gloss", "english", "eng", "en", "tig"),
    *(name for profile in PROFILES for name in (profile.code, *profile.names.split())),
}


def read_lexicon(path: FilePath, *, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The distinct (source, target) pairs, in the file's order. A word may have several rows.

    Titles, a header, row numbers and further columns are left out. So is a row that lacks one of
    its sides, with a warning.
    """
    rows = list(dropwhile(lambda row: len(row[1]) < 2, read_rows(path, encoding=encoding)))
    _check_widths(rows, path, encoding)
    numbered = 2 * sum(len(cells) > 2 and cells[0].isdecimal() for _, cells in rows) > len(rows)
    pairs: dict[tuple[str, str], None] = {}
    incomplete = []
    for line, cells in rows:
        source, target, *_ = (
            " ".join(normalize("NFC", cell).split()) for cell in [*cells[numbered:], "", ""]
        )
        if not (source and target):
            incomplete.append(line)
        elif pairs or not (_is_heading(source) and _is_heading(target)):
            pairs[source, target] = None
    if not pairs:
        raise SkipgramError(
            f"{path} has no pairs; each row needs a word, a tab and the word's translation"
        )
    if incomplete:
        others = f" and {len(incomplete) - 1} more" if incomplete[1:] else ""
        warnings.warn(
            f"{path}, line {incomplete[0]}{others}: left out; "
            "a row needs a word and its translation, in two columns",
            stacklevel=2,
        )
    return list(pairs)


def _is_heading(cell: str) -> bool:
    words = re.findall(r"[^\W\d_]+", cell.lower())
    return bool(words) and _HEADINGS.issuperset(words)


def _check_widths(rows: list[Row], path: FilePath, encoding: str) -> None:
    """Refuse a row whose phrase may have been cut in two by a space or a comma of its own."""
    wide = {line: cells for line, cells in rows if len(cells) > 2}
    if not wide:
        return
    usual = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    columns = max(usual, len(rows[0][1]) if all(map(_is_heading, rows[0][1][:2])) else 0)
    for line, text in read_lines(path, encoding=encoding):
        if (cells := wide.get(line)) and "\t" not in text:
            scored = len(cells) == 3 and re.fullmatch(r"\d*\.?\d+", cells[2])
            if len(cells) > columns or (cells == text.split() and not scored):
                raise SkipgramError(
                    f"{path}, line {line}: cannot tell where the translation starts in "
                    f"{text[:60]!r}; put a tab between the two sides of every row"
                )
