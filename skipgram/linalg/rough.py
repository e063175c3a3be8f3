"""Cosines to about two decimals, which is enough to tell roughly which rows lie near which."""

from collections.abc import Iterable
from itertools import islice
from math import dist, isqrt, sqrt
from operator import mul, sub

from skipgram.linalg.lanes import Lanes, step_for, to_steps
from skipgram.linalg.rows import Matrix, Vector

_WIDEST_NARROW = 1000  # longer vectors lose too much to the rounding that 16 bits need


class RoughRows:
    """Directions as small integers, each worked out once however often it is compared.

    >>> rows = RoughRows.of([[1, 0], [0, 2], [3, 1]])
    >>> [list(best) for best in rows[[1, 2]].nearest(rows, 2)]
    [[1, 2], [2, 0]]
    """

    def __init__(self, rows: list[list[int]]) -> None:
        self.rows = rows

    @classmethod
    def of(cls, vectors: Matrix, origin: Vector | None = None) -> "RoughRows":
        """The directions in which the vectors lie, as seen from `origin`."""
        width = len(vectors[0])
        length = isqrt(2 ** (_bits(width) - 1) - 1) - sqrt(width) / 2  # so that no lane overflows
        origin = tuple(origin or [0.0] * width)
        steps = (to_steps(map(sub, v, origin), step_for(dist(v, origin), length)) for v in vectors)
        return cls([row.tolist() for row in steps])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: Iterable[int]) -> "RoughRows":
        return RoughRows([self.rows[row] for row in rows])

    def nearest(self, others: "RoughRows", count: int) -> list[dict[int, int]]:
        """For each row, the `count` nearest `others`, best first, each with its dot product."""
        lanes = Lanes(len(others), _bits(len(others.rows[0])))
        columns = list(map(lanes.pack, zip(*others.rows)))
        rankings = (lanes.descending(sum(map(mul, row, columns))) for row in self.rows)
        return [{place: product for product, place in islice(each, count)} for each in rankings]


def _bits(width: int) -> int:
    return 16 if width <= _WIDEST_NARROW else 32
