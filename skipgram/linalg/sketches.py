"""Rough cosines from one exclusive-or and a count of bits.

Each number of a unit vector becomes a byte with up to eight bits set, like a thermometer. The bits
in which two such sketches differ add up to the taxicab distance d between the vectors. Where the
numbers are spread normally, that goes with the straight distance, so the cosine is 1 - (d / d0)**2,
with d0 the distance between unrelated vectors.
"""

import sys
from math import hypot, sqrt

from skipgram.linalg.lanes import step_for, to_steps
from skipgram.linalg.rows import Vector

_LEVELS_A_DEVIATION = 2  # so the nine levels span two standard deviations each way
_UNRELATED = 2.19  # the mean gap between the levels of two independent normal numbers
_THERMOMETER = bytes(2 ** min(max((byte ^ 128) - 128 + 4, 0), 8) - 1 for byte in range(256))
_LOWEST_BYTE = 0 if sys.byteorder == "little" else 3


def sketch(vector: Vector) -> int:
    """For vectors of up to 4,000 numbers, whose levels always fit in a byte."""
    levels = to_steps(vector, step_for(hypot(*vector), _LEVELS_A_DEVIATION * sqrt(len(vector))))
    return int.from_bytes(levels.tobytes()[_LOWEST_BYTE::4].translate(_THERMOMETER), "little")


def cosines_by_distance(width: int) -> list[float]:
    """The cosine between vectors with sketches x and y is at place (x ^ y).bit_count().

    >>> cosines_by_distance(2)[(sketch([3, 4]) ^ sketch([6, 8])).bit_count()]
    1.0
    """
    return [max(1 - (bits / (_UNRELATED * width)) ** 2, -1) for bits in range(8 * width + 1)]
