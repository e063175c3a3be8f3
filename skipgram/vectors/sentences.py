"""A text's vector: the sum of its words' contributions, scaled to length 1.

A word with the vector v and the share p of the training text contributes

    a / (a + p) * v / |v|

which is smooth inverse frequency (Arora et al., 2017). The setting `sentence_vector` can name
another rule. With "centred", the mean of v / |v| over the training text, by the same weights, is
first taken from it: that is what all texts have in common. With "sum", the contribution is v.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from math import hypot
from numbers import Number
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.linalg import Vector, dot
from skipgram.linalg.lanes import Summands
from skipgram.vectors.lookup import WordTable

Text = str | Iterable[str]  # as it was written, or already cut into words

_HALF_WEIGHT = 1e-3  # the a above: a word with this share counts half as much as a rare one
_NUMBERS_KEPT = 20_000_000  # of the words met so far, ready to be added: some 170 MB


class SentenceEncoder:
    """Gives the vectors of texts, and remembers the contributions of the words that it meets."""

    def __init__(self, table: WordTable) -> None:
        self._table = table
        rule = table.record.settings.get("sentence_vector")
        self._by_length = rule == "sum"
        self._centre = _centre(table) if rule == "centred" else None
        self._half_count = _HALF_WEIGHT * sum(table.record.counts or ())
        # Lengths differ by far less than the sums have room for, so a sample gives their scale.
        sample = table.vectors[:: len(table) // 100 + 1] if self._by_length else []
        self._summands = Summands(table.dim, max([1.0, *(hypot(*row) for row in sample)]))
        self._packed = Memo(self._pack, room=_NUMBERS_KEPT // table.dim)

    def __call__(self, text: Text) -> list[float]:
        """Zeros if no word of the text has a vector."""
        tokenizer = self._table.tokenizer
        words = tokenizer.tokens(text) if isinstance(text, str) else tokenizer.join_phrases([*text])
        return self.of_words(words)

    def of_words(self, words: Iterable[str]) -> list[float]:
        return self._summands.direction(sum(filter(None, map(self._packed.__getitem__, words))))

    def contribution(self, word: str) -> list[float] | None:
        """What `word` adds to the sum whose direction is a text's vector. None if it has none."""
        if (vector := self._table.get(word)) is None:
            return None
        if self._by_length:
            return list(vector)
        terms, scale = self._scaled(word, vector)
        return [scale * value for value in terms]

    def weight(self, word: str, vector: Vector) -> float:
        """How much `word`, which has this vector, counts in a text."""
        if self._by_length:
            return hypot(*vector)
        counts, row = self._table.record.counts, self._table.find(word)
        count = counts[row] if counts and row is not None else 0
        return self._half_count / (self._half_count + count) if count else 1.0

    def _pack(self, word: str) -> int:
        if (vector := self._table.get(word)) is None:
            return 0
        return self._summands.pack(*self._scaled(word, vector))

    def _scaled(self, word: str, vector: Vector) -> tuple[Vector, float]:
        """The contribution, as a vector and a factor."""
        length = hypot(*vector)
        scale = self.weight(word, vector) / (length or 1.0)
        if self._centre:
            return [value - length * middle for value, middle in zip(vector, self._centre)], scale
        return vector, scale


def shares_in_text(counts: Sequence[int]) -> list[float]:
    """How much each word counts over the whole of the training text, as shares that add up to 1.

    >>> [round(share, 2) for share in shares_in_text([9_989, 10, 1, 0])]
    [0.63, 0.31, 0.06, 0.0]
    """
    half_count = _HALF_WEIGHT * sum(counts)
    weights = [count and count / (half_count + count) for count in counts]
    whole = sum(weights) or 1.0
    return [weight / whole for weight in weights]


def _centre(table: WordTable) -> list[float]:
    shares = shares_in_text(table.record.counts or [1] * len(table))
    scales = [share / (hypot(*row) or 1.0) for share, row in zip(shares, table.vectors)]
    return [dot(scales, table.vectors.column(column)) for column in range(table.dim)]


def one_text(table: WordTable, text: Text) -> Text:
    """`text`, unless it is plainly a column of texts, which would pass for a list of words."""
    if isinstance(text, str):
        return text
    if is_missing(text):
        return ""
    words = list(text)
    unknown = [word for word in words if word not in table]
    if all(isinstance(word, str) and len(word.split()) < 2 for word in unknown):
        unspaced = sum(len(table.tokenizer.tokens(word)) > 2 for word in unknown)
        if unspaced <= len(words) / 2:
            return words
    raise SkipgramError("this list holds texts, not words; call sentence_vectors for a row each")


def as_string(text: Text) -> str:
    return text if isinstance(text, str) else " ".join(text)


def is_missing(cell: object) -> bool:
    """None, NaN, or pandas' NA and NaT.

    >>> [is_missing(cell) for cell in (None, float("nan"), 0, "nan")]
    [True, True, False, False]
    """
    unequal_to_itself = isinstance(cell, Number) and cell != cell
    return cell is None or unequal_to_itself or type(cell).__name__ in ("NAType", "NaTType")


def each_text(texts: Iterable[object], name: str = "texts") -> Iterator[Text]:
    """The texts of a list, a column or any iterable, with "" for those that are missing."""
    if hasattr(texts, "columns"):  # a data frame would give the names of its columns
        raise SkipgramError(f"`{name}` is a whole table; give its column of texts")
    if isinstance(texts, str | bytes | os.PathLike | dict) or not isinstance(texts, Iterable):
        raise SkipgramError(f"`{name}` takes a list of texts, not one {type(texts).__name__}")
    for position, text in enumerate(texts):
        if isinstance(text, str):
            yield text
        elif isinstance(text, Iterable) and (words := _as_words(text)) is not None:
            yield words
        elif is_missing(text):
            yield ""
        elif isinstance(text, Number):  # pandas reads a cell such as 1991 as a number
            yield str(text)
        else:
            raise SkipgramError(f"`{name}` holds {text!r:.40} at position {position}; give strings")


def _as_words(items: Iterable[Any]) -> list[str] | None:
    """None for a row of a table, such as (7, "a text") or a dict."""
    words = list(items)
    all_strings = all(issubclass(kind, str) for kind in set(map(type, words)))
    return words if all_strings and not isinstance(items, dict) else None
