"""Numbers to and from text and bytes, quickly.

Trained vectors are rounded, so millions of numbers take only some thousands of values. Looking one
up is over twice as fast as converting it again.
"""

import struct
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import isfinite
from typing import TypeVar

from skipgram.languages.memo import Memo
from skipgram.linalg import Vector

Number = TypeVar("Number", int, float)

_MEMO_SIZE = 2**16  # with more distinct values than this, looking up no longer pays
_STRETCH = 2**16


def spell_rows(
    rows: Iterable[Vector], separator: str, digits: int | None, *, exact: bool = False
) -> Iterator[str]:
    """Each row as text: with `digits` decimals, or else exactly, or else as a 4-byte float needs.

    >>> [*spell_rows([[0.25, 1 / 3]], " ", None), *spell_rows([[0.25, 1 / 3]], ",", 3)]
    ['0.25 0.333333333', '0.250,0.333']
    """
    pattern = f"%.{digits}f" if digits else "%r" if exact else "%.9g"
    memo: Memo[float, str] = Memo(pattern.__mod__)
    for row in rows:
        if len(memo) < _MEMO_SIZE:
            yield separator.join(map(memo.__getitem__, row))
        else:
            yield separator.join([pattern] * len(row)) % tuple(row)


class NumberReader:
    """Gathers numbers written as text into `values`.

    >>> reader = NumberReader()
    >>> reader.add([b"0.5", b"-1e-3"])
    >>> reader.values
    array('d', [0.5, -0.001])
    """

    def __init__(self) -> None:
        self.values = array("d")
        self._memo: Memo[bytes, bytes] = Memo(lambda field: struct.pack("d", float(field)))

    def add(self, fields: Sequence[bytes]) -> None:
        """Append every field or, raising ValueError, none."""
        if len(self._memo) < _MEMO_SIZE:
            self.values.frombytes(b"".join(map(self._memo.__getitem__, fields)))
        else:
            self.values.frombytes(struct.pack(f"{len(fields)}d", *map(float, fields)))


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return b"_" not in field  # Python alone reads 1_0 as ten


def count_final_numbers(line: bytes) -> int:
    """How many numbers end a line, after a word that may itself look like one.

    >>> count_final_numbers(b"New York 0.5 1"), count_final_numbers(b"1991 0.5 1")
    (2, 2)
    """
    return sum(1 for _ in takewhile(is_number, line.split()[:0:-1]))


def swap_if_big_endian(values: "array[Number]") -> "array[Number]":
    """Files hold little-endian numbers. This converts to or from them, in place."""
    if sys.byteorder == "big":
        values.byteswap()
    return values


def find_non_finite(values: "array[float]") -> int | None:
    """The index of the first NaN or infinity.

    >>> find_non_finite(array("f", [1, 3e38, float("-inf")]))
    2
    """
    size = values.itemsize
    for start in range(0, len(values), _STRETCH):
        stretch = values[start : start + _STRETCH]
        # The byte with the sign also holds the top of the exponent: all ones, in what we look for.
        tops = stretch.tobytes()[size - 1 if sys.byteorder == "little" else 0 :: size]
        if b"\x7f" in tops or b"\xff" in tops:
            for index, value in enumerate(stretch, start):
                if not isfinite(value):
                    return index
    return None
