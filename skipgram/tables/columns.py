"""The one place that decides which column is which.

1. A column that the user names wins.
2. Then a header whose names say what the columns are.
3. Then the only reading that fits. If several do, the user is asked.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.tables.column import Column
from skipgram.tables.header import answers_to
from skipgram.tables.names import names_of_language
from skipgram.tables.table import Table

ColumnName = str | int  # a heading, or a number from 1
Test = Callable[[Column], bool]


class Content(NamedTuple):
    """What a column must hold to play a role, and what speaks for it when several do."""

    noun: str  # for a message
    fits: Test
    preferences: Sequence[Test] = ()  # the weightiest first


class Role(NamedTuple):
    """A column that a reader needs."""

    option: str  # the argument that names it
    given: ColumnName | None  # that argument's value
    names: Sequence[str]  # patterns for its heading as `plain_name` gives it, the surest first
    content: Content
    required: bool = True


def choose(table: Table, roles: Sequence[Role]) -> list[Column | None]:
    """A column for each role. Roles that hold the same content take their columns in order."""
    chosen = [None if role.given is None else find(table, role.given) for role in roles]
    _check_distinct(table, roles, chosen)

    def free() -> list[Column]:
        return [column for column in table.columns if column not in chosen]

    for index, role in enumerate(roles):
        chosen[index] = chosen[index] or _headed(free(), role.names)

    unsettled = [index for index, column in enumerate(chosen) if column is None]
    for _, group in groupby(unsettled, lambda index: roles[index].content):
        alike = list(group)
        reading = _only_reading(table, free(), [roles[index] for index in alike])
        for index, column in zip(alike, reading):
            chosen[index] = column
    return chosen


def find(table: Table, given: ColumnName) -> Column:
    """The column that the user names: by its heading, its number, or its language."""
    text = str(given).strip()
    ways: list[Test] = [
        lambda column: isinstance(given, str) and column.heading == text != "",
        lambda column: str(column.place + 1) == text,
        lambda column: answers_to(column.heading, text),
        lambda column: is_in_language(column, text),
    ]
    for matches in ways:
        found = list(filter(matches, table.columns))
        if len(found) > 1:
            raise SkipgramError(
                f"{table.name} has columns of one name, {listed(found)}; give the number"
            )
        if found:
            return found[0]
    raise SkipgramError(
        f"{table.name} has no column {given!r}; choose from {listed(table.columns)}"
    )


def is_in_language(column: Column, language: str) -> bool:
    """Whether the heading is that language's name or code, as in `tir_Ethi` or `translation.ti`."""
    names = names_of_language(language)
    return not column.is_aside() and not names.isdisjoint(column.name.split())


def narrowed(columns: list[Column], preferences: Iterable[Test], needed: int) -> list[Column]:
    """The columns that pass each test in turn. A test that would leave too few is passed over."""
    for prefers in preferences:
        if len(preferred := list(filter(prefers, columns))) >= needed:
            columns = preferred
    return columns


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:30])) or "none"


def _headed(columns: list[Column], names: Sequence[str]) -> Column | None:
    for pattern in names:
        if found := [column for column in columns if re.fullmatch(pattern, column.name)]:
            found = narrowed(found, [lambda column: not column.is_aside()], 1)
            return found[0] if len(found) == 1 else None
    return None


def _only_reading(table: Table, free: list[Column], roles: list[Role]) -> list[Column]:
    content = roles[0].content
    fitting = narrowed(list(filter(content.fits, free)), content.preferences, len(roles))
    if len(fitting) == len(roles) or not (fitting or roles[0].required):
        return fitting
    options = " and ".join(dict.fromkeys(f"`{role.option}`" for role in roles))
    if len(fitting) > len(roles):
        raise SkipgramError(
            f"{table.name}: columns {listed(fitting)} could each hold {content.noun}; "
            f"choose with {options}"
        )
    raise SkipgramError(
        f"{table.name} has no {'second ' * (len(fitting) == 1)}column of {content.noun}; "
        f"put tabs between the columns, or choose with {options} from {listed(table.columns)}"
    )


def _check_distinct(table: Table, roles: Sequence[Role], chosen: Sequence[Column | None]) -> None:
    for column in filter(None, chosen):
        options = [f"`{role.option}`" for role, own in zip(roles, chosen) if own == column]
        if len(options) > 1:
            raise SkipgramError(
                f"{table.name}: {' and '.join(options)} name the same column, {column}; "
                f"choose from {listed(table.columns)}"
            )


def _is_no_note(column: Column) -> bool:
    """A cell beside a few rows, with no heading, is a note."""
    return bool(column.heading) or not column.is_sparse()


def _is_varied(column: Column) -> bool:
    """One of a numbered set, as `English1` is, holds words however often they repeat."""
    return column.name[-1:].isdigit() or not column.is_category()


WORDS = Content(
    "words",
    lambda column: column.has_letters() and not column.is_aside(),
    [Column.has_words, lambda column: not column.has_numbers(), _is_no_note, _is_varied],
)
SENTENCES = Content(
    "sentences",
    lambda column: column.has_words() and not column.is_aside(),
    [_is_no_note, _is_varied, Column.has_phrases],
)
