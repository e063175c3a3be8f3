"""The two sides of a table of translations, whether of sentences or of words."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from skipgram.errors import SkipgramError
from skipgram.tables.table import Table

Pair = tuple[str, str]
FilePath = str | os.PathLike[str]

TARGET = r"(target|tgt|trg)s?( .*)?"


def source_names(table: Table) -> list[str]:
    """Among several columns of words and no "target", "source" may say where a row was found."""
    has_target = any(re.fullmatch(TARGET, column.name) for column in table.columns)
    if has_target or sum(column.has_words() for column in table.columns) == 2:
        return ["(source|src)( .*)?"]
    return ["src( .*)?|source (text|sentence|word)"]


def given_pairs(items: Iterable[object], name: str) -> Iterator[tuple[int, Sequence[str]]]:
    """The numbered pairs of a collection. None and NaN, a table's empty cells, are empty."""
    for number, item in enumerate(items, 1):
        cells = (
            item if isinstance(item, Iterable) and not isinstance(item, str | dict | set) else ()
        )
        sides = ["" if cell is None or cell != cell else cell for cell in cells]
        if len(sides) != 2 or not all(isinstance(side, str) for side in sides):
            raise SkipgramError(
                f"{name}, number {number}: give two strings, a text and its translation, "
                f"not {item!r:.60}"
            )
        yield number, sides


class LeftOut:
    """The rows of one input that cannot be used, by their fault."""

    def __init__(self, name: str, unit: str = "line") -> None:
        self._name, self._unit = name, unit
        self._faults: dict[str, list[int]] = {}

    def add(self, number: int, fault: str) -> None:
        self._faults.setdefault(fault, []).append(number)

    def report(self, *, of_all: str = "") -> None:
        """Warn of each fault. If no row was usable, `of_all` says what is lacking, in an error."""
        for fault, (first, *others) in self._faults.items():
            place = f"{self._name}, {self._unit} {first}"
            place += f" and {len(others):,} more" if others else ""
            if of_all:
                raise SkipgramError(f"{place}: {of_all}, as {fault}")
            warnings.warn(f"{place}: left out, as {fault}", stacklevel=4)
