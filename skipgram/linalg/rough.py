"""Cosines to about two decimals, which is enough to tell roughly which rows lie near which."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import islice
from math import hypot, isqrt, sqrt
from operator import mul

from skipgram.linalg.lanes import Lanes, step_for, to_steps
from skipgram.linalg.rows import Vector

_WIDEST_NARROW = 1000  # longer vectors lose too much to the rounding that 16 bits need


class RoughRows:
    """Directions as small integers, each worked out once however often it is compared.

    >>> rows = RoughRows([[1, 0], [0, 2], [3, 1]])
    >>> [list(best) for best in rows[[1, 2]].nearest(rows, 2)]
    [[1, 2], [2, 0]]
    """

    def __init__(self, vectors: Sequence[Vector]) -> None:
        width = len(vectors[0])
        self._bits = 16 if width <= _WIDEST_NARROW else 32
        length = isqrt(2 ** (self._bits - 1) - 1) - sqrt(width) / 2  # so that no lane overflows
        self._rows = [to_steps(row, step_for(hypot(*row), length)).tolist() for row in vectors]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Iterable[int]) -> "RoughRows":
        part = copy(self)
        part._rows = [self._rows[row] for row in rows]
        return part

    def nearest(self, others: "RoughRows", count: int) -> list[dict[int, int]]:
        """For each row, the `count` nearest `others`, best first, each with its dot product."""
        lanes = Lanes(len(others), self._bits)
        columns = list(map(lanes.pack, zip(*others._rows)))
        rankings = (lanes.descending(sum(map(mul, row, columns))) for row in self._rows)
        return [{place: product for product, place in islice(each, count)} for each in rankings]
