"""Matrices as sequences of rows, and what plain floats do well enough."""

import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from math import hypot
from operator import mul
from typing import overload

Vector = Sequence[float]
Matrix = Sequence[Vector]
Rows = list[list[float]]


class CompactMatrix(Sequence["array[float]"]):
    """A matrix kept row after row in one array of 4-byte or 8-byte floats. Rows are copies.

    >>> CompactMatrix.of([[1, 2], [3, 4]])[1]
    array('d', [3.0, 4.0])
    """

    def __init__(self, values: "array[float]", width: int) -> None:
        self.values = values
        self.width = width

    @classmethod
    def of(cls, rows: Iterable[Vector]) -> "CompactMatrix":
        values, width = array("d"), 1
        for row in rows:
            values += array("d", row)
            width = len(row)
        return cls(values, width)

    @classmethod
    def gathered(cls, parts: Sequence["CompactMatrix"]) -> "CompactMatrix":
        """The matrix whose rows were dealt out in turn, like cards, to these parts."""
        turns = chain.from_iterable(zip_longest(*parts))
        return cls(array("d", b"".join(filter(None, turns))), parts[0].width)

    def __len__(self) -> int:
        return len(self.values) // self.width

    @overload
    def __getitem__(self, index: int) -> "array[float]": ...
    @overload
    def __getitem__(self, index: slice) -> list["array[float]"]: ...
    def __getitem__(self, index: int | slice) -> "array[float] | list[array[float]]":
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        start = range(0, len(self.values), self.width)[index]
        return self.values[start : start + self.width]

    def __iter__(self) -> Iterator["array[float]"]:
        values, width = self.values, self.width
        return (values[start : start + width] for start in range(0, len(values), width))

    def column(self, index: int) -> "array[float]":
        return self.values[index :: self.width]


def as_tuples(rows: Iterable[Vector]) -> Iterator[tuple[float, ...]]:
    """The rows as tuples, which `hypot` and `dist` take fastest."""
    if isinstance(rows, CompactMatrix):
        return struct.iter_unpack(f"{rows.width}{rows.values.typecode}", rows.values)
    return map(tuple, rows)


def dot(x: Vector, y: Vector) -> float:
    product: float = sum(map(mul, x, y))
    return product


def unit(vector: Vector) -> list[float]:
    """The vector scaled to length 1. A vector of zeros stays as it is."""
    length = hypot(*vector) or 1.0
    return [value / length for value in vector]


def total(rows: Iterable[Vector]) -> list[float]:
    return [sum(column) for column in zip(*rows)]


def mean(rows: Matrix) -> list[float]:
    return [value / len(rows) for value in total(rows)]


def centred(rows: Matrix) -> Rows:
    middle = mean(rows)
    return [[value - shift for value, shift in zip(row, middle)] for row in rows]


def recentred(direction: Vector, middle: Vector) -> list[float]:
    """A unit vector as seen from `middle`, at length 1 again. A vector of zeros stays as it is."""
    return unit([x - m for x, m in zip(direction, middle)] if any(direction) else direction)


def normalised(rows: Iterable[Vector]) -> Rows:
    """Rows of length 1, centred, and of length 1 again (Artetxe et al., 2018)."""
    directions = list(map(unit, rows))
    middle = mean(directions)
    return [recentred(direction, middle) for direction in directions]


def transpose(rows: Iterable[Vector]) -> Rows:
    return list(map(list, zip(*rows)))


def identity(size: int) -> Rows:
    return [[float(i == j) for j in range(size)] for i in range(size)]
