"""A word on each line with its tags, as taggers and data sets of named entities have it."""

import re
from collections import Counter
from collections.abc import Iterator

from skipgram.corpus.formats import Passage, stanzas
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile

_TAG = r"[A-Z][A-Z\d$_+:.|*-]{0,15}(?:(?<=\d)[a-z])?|[BIES]-\S+|[^\w\s]{1,2}"
# Comments, the marks between documents, and a header.
_NO_WORD = re.compile(
    r"# .* |# \S+$(?<![A-Z#])|-DOCSTART-|</?[a-z]+(>$| \w+=)"
    r"|(?i:(word|token|form)\s+(tag|pos|label|ner)\b)"
)
_PHRASE = r" |[^\0-~]{25}"
_STOP = r"[.!?።፧។।؟。]|፡፡"


def is_tagged(start: str) -> bool:
    r"""Whether rows of one width have a column of tags, and are grouped into sentences.

    >>> is_tagged("Juma B-PER\nanalala O\n. O\n\n"), is_tagged("kgomo N\nja V\nntša N\n")
    (True, False)
    """
    lines = start.split("\n")[:-1]
    rows = [_cells(line) for line in lines[:80] if line.strip() and not _NO_WORD.match(line)]
    widths = Counter(map(len, rows))
    width, usual = widths.most_common(1)[0] if rows else (0, 0)
    if width < 2 or usual < max(3, 0.9 * len(rows)):
        return False
    place = _word_place(rows)
    words, *others = list(zip(*(row for row in rows if len(row) == width)))[place:]
    phrases = sum(bool(re.search(_PHRASE, "\t".join(row))) for row in rows)
    if 10 * phrases > len(rows) or all(map(str.isdecimal, words)):
        return False
    breaks = len(re.findall(r"\S *\n\s*\n", "\n".join(lines[:80]) + "\n"))
    has_sentences = 0 < 2 * breaks <= len(rows) or any(re.fullmatch(_STOP, w) for w in words)
    return has_sentences and any(_are_tags(column, words, "\t" in start) for column in others)


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    place = None
    for first, lines in stanzas(file):
        rows = {n: _cells(line) for n, line in enumerate(lines, first) if not _NO_WORD.match(line)}
        if rows and place is None:
            place, width = _word_place(list(rows.values())), max(map(len, rows.values()))
        words = []
        for number, cells in rows.items():
            if len(cells) > width + 2:  # a word may have a space or two in it
                raise SkipgramError(
                    f"{file.name}, line {number}: this is not a word with its tags, as the lines "
                    "above are; put other text in a file of its own"
                )
            words += cells[place:][:1]
        if all(re.match(r"[a-z]{2,3}:.", word) for word in words):  # as WikiANN marks the language
            words = [word.partition(":")[2] for word in words]
        yield first, " ".join(words)


def _cells(line: str) -> list[str]:
    return line.strip().split("\t" if "\t" in line else None)


def _word_place(rows: list[list[str]]) -> int:
    """The word comes first, or else after its number."""
    return int(all(len(row) > 2 and row[0].isdecimal() for row in rows))


def _are_tags(column: tuple[str, ...], words: tuple[str, ...], has_tabs: bool) -> bool:
    """Capitals or, between tabs, any few short names. Text in capitals is not tagged."""
    if sum(bool(re.fullmatch(_TAG, cell)) for cell in column) >= 0.9 * len(column):
        return not "".join(words).isupper() and any(map(str.isupper, column))
    is_short = all(re.fullmatch(r"[!-~]{1,12}", cell) for cell in column)
    return has_tabs and is_short and 2 * len(set(column)) <= len(set(words))
