"""Adding up the same vectors in many combinations, as the words of many texts are."""

import struct
import sys
from math import hypot

from skipgram.linalg.lanes import _ROUNDER, Lanes, step_for
from skipgram.linalg.rows import Vector

_STEPS = 2**36  # in the largest value. That keeps 11 digits, and room for 2**27 terms in a sum


class Summands:
    """Packs vectors as integers that plain `sum` adds. No value may be far above `largest`.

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

    def scaled(self, packed: int, weight: float) -> int:
        return self.pack(self._lanes.unpack(packed), weight * self._step)

    def direction(self, packed: int) -> list[float]:
        """A sum of packed vectors, at length 1. Zeros stay as they are."""
        steps = self._lanes.unpack(packed).tolist()
        scale = 1 / (hypot(*steps) or 1.0)
        return [value * scale for value in steps]

    def _bits(self, values: list[float]) -> int:
        return int.from_bytes(struct.pack(self._layout, *values), sys.byteorder)
