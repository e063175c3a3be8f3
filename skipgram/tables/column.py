"""What a column holds, judged from its name and its first cells."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from skipgram.tables.cells import Row
from skipgram.tables.names import ASIDE, plain_name

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_LETTER = re.compile(r"[^\W\d_]")
# Two words, or a long run in a script that may have no spaces.
_PHRASE = re.compile(r"[^\W\d][^\w\s]*[\s፡]\W*[^\W\d]|[^\0-\u036f]{12}|[\u3040-\u9fff]{4}")
# An address, a file, an id such as doc_17, a verse such as MRK 1:1, a time, or Tatoeba's credit.
_CODE = re.compile(
    r"(https?://|www\.)\S+|\S+\.(wav|mp3|flac|jpe?g|png|txt|html?)|[!-~]*\d[!-~]*"
    r"|(\d ?)?[^\W\d]+( [^\W\d]+){0,2}\.? \d+[:.]\d+(-\d+)?|[-\d/.]+,? [\d:.]+ ?[!-~]{0,6}"
    r"|CC-BY .*"
)
_WORD_CLASS = re.compile(
    r"(?i)(n|v|vt|vi|adj|adv|pro?n?|prep|conj|num|det|noun|verb|adjective|adverb|pronoun)\.?"
)
_LONGEST_CATEGORY = 4  # words


class Column(NamedTuple):
    place: int  # from 0
    heading: str
    values: list[str]  # of the first rows, without the empty ones
    rows: int  # how many rows those were
    variety: int  # the most distinct values that any column of words has in them

    def __str__(self) -> str:
        return f"{self.place + 1} ({self.heading[:40]!r})" if self.heading else f"{self.place + 1}"

    @property
    def name(self) -> str:
        return plain_name(self.heading)

    def has_letters(self) -> bool:
        return self._share(_LETTER.search) > 1 / 3

    def has_words(self) -> bool:
        """As against numbers, ids and addresses."""
        return self._share(is_words) > 1 / 3

    def has_phrases(self) -> bool:
        return self._share(is_phrase) > 1 / 3

    def has_numbers(self) -> bool:
        return self._share(lambda value: as_number(value) is not None) >= 1 / 2

    def is_aside(self) -> bool:
        """Whether its name says that it describes the row, as `id`, `topic` and `notes` do."""
        return not ASIDE.isdisjoint(self.name.split()) or self.name in ("s n", "unnamed 0")

    def is_sparse(self) -> bool:
        return 2 * len(self.values) < self.rows

    def is_category(self) -> bool:
        """Whether it holds a few short values over and over, or parts of speech."""
        short = all(len(value.split()) <= _LONGEST_CATEGORY for value in self.values)
        few = 2 * len(set(self.values)) <= min(self.variety, len(self.values))
        return (short and few) or self._share(_WORD_CLASS.fullmatch) > 1 / 2

    def is_row_number(self) -> bool:
        numbers = [int(value) for value in self.values if re.fullmatch(r"\d{1,18}", value)]
        rising = numbers == sorted(set(numbers))
        return self.place == 0 and len(numbers) == len(self.values) and rising

    def _share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / (len(self.values) or 1)


def columns_of(header: Sequence[str], sample: Sequence[Row]) -> list[Column]:
    values = [values_at(sample, place) for place in range(len(header))]
    variety = max((len(set(filter(is_words, column))) for column in values), default=0)
    return [
        Column(place, heading, values[place], len(sample), variety)
        for place, heading in enumerate(header)
    ]


def values_at(rows: Sequence[Row], place: int) -> list[str]:
    """The start of each cell of a column that is not empty."""
    return [cells[place][:300] for _, cells in rows if place < len(cells) and cells[place]]


def is_words(cell: str) -> bool:
    return bool(_LETTER.search(cell)) and not (len(cell) <= 300 and _CODE.fullmatch(cell))


def is_phrase(cell: str) -> bool:
    return bool(_PHRASE.search(cell[:300])) and is_words(cell)


def as_number(cell: str) -> float | None:
    """
    >>> as_number("7,5"), as_number("1e-3"), as_number("nan")
    (7.5, 0.001, None)
    """
    cell = normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
