"""How a taught model gives a vector to a word that it has never seen. It is the first of these:

    1. the sum of its pieces, if punctuation or a number divides it: "covid-19", "obama's"
    2. its row among the teacher's words
    3. for a number, a direction that its digits draw
    4. the sum of its n-grams' rows / sqrt(how many of them have one) + a short drawn direction

The n-grams are what the language's own words say. The rest is the same in every language of one
space, so names and numbers match across them. Diacritics do not count.
"""

import re
import struct
from collections.abc import Mapping
from functools import cache
from itertools import accumulate, chain, repeat
from math import sqrt
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import Vector
from skipgram.linalg.lanes import low_bytes, step_for, to_steps
from skipgram.vectors.subwords import Subwords

# A row is a string with a letter for each number, which is a third of the size of a JSON list.
ZERO, LARGEST = ord("P"), 45  # so the letters run from "#" to "}"
_LETTERS = bytes(ZERO + max(-LARGEST, min((n ^ 128) - 128, LARGEST)) for n in range(256))
_DIGIT, _BETWEEN_PIECES = re.compile(r"\d"), re.compile("[-'.,:/_]|([0-9]+)")
_MULTIPLIER, _MODULUS = 48_271, 2**31 - 1  # Park and Miller's generator, exact in any language


class Parts(NamedTuple):
    """The rows that unseen words are made of, most useful first. A row may end early, in zeros.

    >>> parts = Parts.of({"<ca": [3, 0], "ats": [1, 0]}, {"obama": [0, 45]})
    >>> parts.vector("cats", Subwords(3, 3), 2), parts.vector("obamá", Subwords(3, 3), 2)
    ([2.82842712474619, 0.0], [0.0, 45.0])
    """

    step: float  # what a letter after ZERO stands for
    ngrams: Mapping[str, str]
    borrowed: Mapping[str, str]  # the teacher's words, kept apart so that they are no neighbours
    axes: int = 0  # that a drawn direction has
    word_size: float = 0.0  # each number of that direction is plus or minus this...
    number_size: float = 0.0  # ...or this, for a number

    @classmethod
    def of(cls, ngrams: Mapping[str, Vector], borrowed: Mapping[str, Vector]) -> "Parts":
        largest = max(map(abs, chain(*ngrams.values(), *borrowed.values())), default=0)
        step = step_for(largest or 1.0, LARGEST)
        ngrams_, borrowed_ = (
            {key: as_letters(row, step) for key, row in table.items()}
            for table in (ngrams, borrowed)
        )
        return cls(step, ngrams_, borrowed_)

    def __repr__(self) -> str:
        return f"<Parts: {len(self.ngrams):,} n-grams, {len(self.borrowed):,} borrowed words>"

    def vector(self, key: str, subwords: Subwords, dim: int) -> list[float] | None:
        """For a folded word that is in one piece. None if nothing speaks for it."""
        bare = strip_diacritics(key)
        if bare in self.borrowed:
            return self.numbers(self.borrowed[bare].ljust(dim, chr(ZERO)))
        if bare.isdecimal() and self.number_size:
            return drawn(bare, self.axes, self.number_size) + [0.0] * (dim - self.axes)
        if not (rows := list(filter(None, map(self.ngrams.get, subwords.ngrams(bare))))):
            return None
        shared = drawn(bare, self.axes, self.word_size) + [0.0] * (dim - self.axes)
        scale, zero = self.step / sqrt(len(rows)), ZERO * len(rows)
        return [scale * (x - zero) + y for x, y in zip(_added(rows, dim), shared)]

    def numbers(self, row: str) -> list[float]:
        return [self.step * (letter - ZERO) for letter in row.encode()]

    def first(self, count: int) -> "Parts":
        """With at most so many rows of each kind, for a model that is cut down."""
        ngrams, borrowed = (dict([*rows.items()][:count]) for rows in (self.ngrams, self.borrowed))
        return self._replace(ngrams=ngrams, borrowed=borrowed)

    def narrowed(self, dim: int) -> "Parts":
        return self._replace(ngrams={ngram: row[:dim] for ngram, row in self.ngrams.items()})

    def check(self, dim: int) -> None:
        """Raise ValueError or TypeError for what no release wrote."""
        if not isinstance(self.ngrams, Mapping) or not isinstance(self.borrowed, Mapping):
            raise TypeError
        rows = [*self.ngrams.values(), *self.borrowed.values()]
        sizes = self.step, self.word_size, self.number_size
        if not all(0 <= size < 1e30 for size in sizes) or self.axes not in range(dim + 1):
            raise ValueError
        if type(self.axes) is not int or not "".join(rows).isascii():
            raise ValueError
        if max(map(len, rows), default=0) > dim:
            raise ValueError


def pieces_of(key: str) -> list[str]:
    """Numbers come in ASCII digits, and a lone letter is left out.

    >>> pieces_of("covid-19"), pieces_of("obama's"), pieces_of("ብ२०"), pieces_of("a")
    (['covid', '19'], ['obama'], ['20'], ['a'])
    """
    pieces = _BETWEEN_PIECES.split(_DIGIT.sub(lambda digit: str(int(digit[0])), key))
    return [piece for piece in pieces if piece and (len(piece) > 1 or piece.isdecimal())] or [key]


def as_letters(row: Vector, step: float) -> str:
    """
    >>> as_letters([0, 0.5, -1, 40], step=0.5)
    'PQN}'
    """
    return low_bytes(to_steps(row, step), "b").tobytes().translate(_LETTERS).decode()


def drawn(word: str, axes: int, size: float) -> list[float]:
    """Signs that depend on the spelling alone. Those of two words are nearly at right angles."""
    state = 1
    for letter in word:
        state = (state + ord(letter)) * _MULTIPLIER % _MODULUS
    return [size if state * power % _MODULUS % 2 else -size for power in _powers(axes)]


@cache
def _powers(count: int) -> list[int]:
    return [*accumulate(repeat(_MULTIPLIER, count), lambda a, b: a * b % _MODULUS)]


def _added(rows: list[str], dim: int) -> tuple[int, ...]:
    """The sum of each column's letters. In UTF-16 each has a lane of its own in one integer."""
    packed = sum(
        [int.from_bytes(row.ljust(dim, chr(ZERO)).encode("utf-16-le"), "little") for row in rows]
    )
    return struct.unpack(f"<{dim}H", packed.to_bytes(2 * dim, "little"))
