"""A vector of small integers held in one Python integer, a fixed number of bits to each.

The packed form of (v0, v1, v2) is v0 + v1 * 2**bits + v2 * 2**(2 * bits). Adding two packed
vectors adds them, and multiplying by an integer scales one, both inside the interpreter's C
loops. Negative lanes borrow from their neighbours, but harmlessly: the sum is still exact, so
only the final value of each lane has to fit. Whoever multiplies must prove that it does.
"""

import struct
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import hypot, isfinite
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.linalg.rows import Vector

UNIT_DIGITS = 4  # decimals kept of a unit vector: its cosines move by less than 1e-4
BYTE_LENGTH = 127  # a vector this long has a byte for each number

_TYPECODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_LOWEST = 0 if sys.byteorder == "little" else -1  # which byte of a number that is
_SIGNED_BYTES = [value % 256 for value in range(127, -129, -1)]  # from the highest down

# Floats near this number are one apart, and their low bits are those of (float - ROUNDER). So
# one addition rounds to the nearest integer, several times faster than round().
_ROUNDER = 1.5 * 2**52
_STEPS = 2**36  # in the largest of the summands. That keeps 11 digits, and room for 2**27 terms


class Lanes:
    """The layout of packed vectors of `count` signed integers, each `bits` wide.

    >>> lanes = Lanes(3)
    >>> x, y = lanes.pack([1, -2, 3]), lanes.pack([10, 10, -10])
    >>> lanes.unpack(5 * x + y).tolist()
    [15, 0, 5]
    """

    def __init__(self, count: int, bits: int = 32) -> None:
        self.count = count
        self.bits = bits
        self._typecode = _TYPECODES[bits]
        self._size = count * bits // 8
        self.ones = int.from_bytes(array(self._typecode, [1]) * count, sys.byteorder)
        self.signs = self.ones << (bits - 1)
        self.mask = (1 << count * bits) - 1

    def pack(self, integers: Iterable[int]) -> int:
        unsigned = int.from_bytes(array(self._typecode, integers), sys.byteorder)
        return (unsigned ^ self.signs) - self.signs

    def pack_bytes(self, integers: "array[int]") -> int:
        """`pack` for an array of signed bytes, which it widens without looking at each."""
        size, signs = self.bits // 8, self.ones << 7
        widened = bytearray(self._size)
        widened[_LOWEST % size :: size] = integers.tobytes()
        return (int.from_bytes(widened, sys.byteorder) ^ signs) - signs

    def unpack(self, packed: int) -> "array[int]":
        unsigned = (packed + self.signs) ^ self.signs
        return array(self._typecode, unsigned.to_bytes(self._size, sys.byteorder))

    def descending(self, packed: int) -> Iterator[tuple[int, int]]:
        """Each lane's value and place, highest first. The first few cost far less than sorting.

        >>> lanes = Lanes(3, 16)
        >>> list(lanes.descending(lanes.pack([5, -700, 900])))
        [(900, 2), (5, 0), (-700, 1)]
        """
        values, size = self.unpack(packed), self.bits // 8
        top_bytes = values.tobytes()[~_LOWEST % size :: size]
        for top in filter(top_bytes.__contains__, _SIGNED_BYTES):  # bytes are quick to search
            band, place = [], -1
            while (place := top_bytes.find(top, place + 1)) >= 0:
                band.append((values[place], place))
            band.sort(reverse=True)
            yield from band

    def signed(self, wrapped: int) -> int:
        """The packed vector, given an integer that has further lanes above its own."""
        return ((wrapped + self.signs) & self.mask) - self.signs

    def bits_used(self, vectors: Iterable[int]) -> list[int]:
        """For each lane, a small n such that no vector has more than 2**n in size there."""
        changes = 0  # marks each bit that ever differs from the one below it
        for packed in vectors:
            unsigned = (packed + self.signs) ^ self.signs
            changes |= unsigned ^ (unsigned << 1)
        marks = (changes & self.mask).to_bytes(self._size, sys.byteorder)
        lanes = array(self._typecode.upper(), marks)
        return [max(lane.bit_length() - 1, 0) for lane in lanes]

    def divider(self, shift: int) -> Callable[[int], int]:
        """A function that divides every lane by 2**shift, to the nearest integer."""
        before = self.signs + self.ones * ((1 << shift) >> 1)  # so that no lane is negative
        mask, after = self.ones * (2**self.bits - 2**shift), self.signs >> shift
        return lambda packed: (((packed + before) & mask) >> shift) - after

    def shifted(self, vectors: list[int], shifts: Sequence[int]) -> list[int]:
        """The vectors with lane j divided by 2**shifts[j], to the nearest integer."""
        before = self.signs + self.pack([(1 << shift) >> 1 for shift in shifts])
        masks = {
            shift: self.pack([other == shift for other in shifts]) * (2**self.bits - 2**shift)
            for shift in set(shifts)
        }.items()
        after = -sum([(self.signs & mask) >> shift for shift, mask in masks])
        raised = (packed + before for packed in vectors)  # so that no lane is negative
        return [sum([(x & mask) >> shift for shift, mask in masks], after) for x in raised]


def to_steps(values: Iterable[float], step: float) -> "array[int]":
    """Each value as the nearest whole number of steps, which must be below 2**31."""
    scale = 1 / step
    return low_bytes(array("d", [value * scale + _ROUNDER for value in values]), "i")


def low_bytes(numbers: "array[Any]", typecode: str) -> "array[int]":
    """The low end of each number, as an integer of a type that is no wider."""
    parts: array[int] = array(typecode, numbers.tobytes())
    each = numbers.itemsize // parts.itemsize
    return parts[_LOWEST % each :: each]


def rounded(vector: Vector, digits: int, factor: float = 1.0) -> list[float]:
    """Each value of modest size, times `factor`, to so many decimals. Much faster than round()."""
    scale = 10.0**digits
    factor *= scale
    return [(value * factor + _ROUNDER - _ROUNDER) / scale for value in vector]


def step_for(size: float, steps: float) -> float:
    """The step that makes `size` at most `steps` steps long."""
    if not isfinite(size):
        raise SkipgramError("the numbers have grown too large to compute with")
    return max(size / steps, sys.float_info.min)


class Summands:
    """Packs vectors as integers that plain `sum` adds, as the words of many texts must be.

    No value may be far above `largest`.

    >>> summands = Summands(2, largest=10)
    >>> x, y = summands.pack([1, 2]), summands.pack([1, 1], weight=2)
    >>> [round(value, 9) for value in summands.direction(x + y)]
    [0.6, 0.8]
    """

    def __init__(self, width: int, largest: float = 1.0) -> None:
        self._lanes = Lanes(width, 64)
        self._layout = f"{width}d"
        self._step = step_for(largest, _STEPS)
        self._zero = self._bits([_ROUNDER] * width)

    def pack(self, vector: Vector, weight: float = 1.0) -> int:
        """Once `_ROUNDER` is added, a float's own bits are its lane, give or take a constant."""
        scale = weight / self._step
        return self._bits([value * scale + _ROUNDER for value in vector]) - self._zero

    def unpack(self, packed: int, weight: float = 1.0) -> list[float]:
        """A sum of packed vectors, times `weight`."""
        scale = weight * self._step
        return [value * scale for value in self._lanes.unpack(packed)]

    def scaled(self, packed: int, weight: float) -> int:
        return self.pack(self._lanes.unpack(packed), weight * self._step)

    def direction(self, packed: int) -> list[float]:
        """A sum of packed vectors, at length 1. Zeros stay as they are."""
        steps = self._lanes.unpack(packed).tolist()
        scale = 1 / (hypot(*steps) or 1.0)
        return [value * scale for value in steps]

    def as_bytes(self, packed: int, length: float) -> "array[int]":
        """The direction of a sum that has this `length`, BYTE_LENGTH long.

        >>> summands = Summands(2, largest=10)
        >>> summands.as_bytes(summands.pack([3, -4]), length=5).tolist()
        [76, -102]
        """
        factor = round(BYTE_LENGTH * 2**56 * self._step / length) if length else 0
        lanes = self._lanes.unpack(packed * factor + (self._lanes.ones << 55))  # in the top bytes
        return array("b", lanes.tobytes()[~_LOWEST % 8 :: 8])

    def _bits(self, values: list[float]) -> int:
        return int.from_bytes(struct.pack(self._layout, *values), sys.byteorder)
