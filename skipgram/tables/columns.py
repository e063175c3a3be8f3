"""Find a table's header, and the columns that were asked for or the one that holds the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.languages.profiles import PROFILES
from skipgram.tables.cells import SAMPLE, Line, Row, find_delimiter, split_rows, take_sample
from skipgram.tables.json_lines import is_json_lines, json_rows

MOST_TITLES = 20

_USUAL_NAMES = {
    *"id text sentence content body tweet title label date url word words".split(),  # noqa: SIM905
    *("source", "target", "src", "tgt", "translation", "tig"),
    *(name for profile in PROFILES for name in (profile.code, *profile.names.split())),
}


def select_columns(
    lines: Iterable[Line], name: str, columns: Sequence[str | int] | None
) -> Iterator[Row]:
    """The cells of `columns` in each data row. With None, those of the only column of text."""
    lines = dropwhile(lambda line: re.match(r"\s*$|# |sep=.$", line[1]), lines)
    sample = take_sample(lines)
    if not sample:
        return
    lines = chain(sample, lines)
    if is_json_lines(sample[0][1], name):
        header: list[str] = []
        rows = json_rows(lines, name, header)
        body = list(islice(rows, SAMPLE))
        widest = None
    else:
        names = {_key(column) for column in columns or () if not str(column).isdecimal()}
        delimiter, width = _layout(sample, names)
        rows = split_rows(lines, delimiter, width)
        header, body = _behead(list(islice(rows, SAMPLE)), width, names)
        widest = max(len(header), width) if header or delimiter != "\t" else None
    if not body:
        return
    header = header or [""] * max(len(cells) for _, cells in body)
    if columns is None:
        places = [_text_column(header, body, name)]
    else:
        places = [_place(column, header, name) for column in columns]
    for number, cells in chain(body, rows):
        if widest and any(cells[widest:]):
            raise SkipgramError(
                f"{name}, line {number}: {len(cells)} cells where the table has {widest}; "
                f"put quotes round a cell that holds {delimiter!r}, or save it as plain .txt"
            )
        if len(cells) > 1 or len(header) == 1 or not cells[0].startswith("# "):
            yield number, [cells[place] if place < len(cells) else "" for place in places]


def _layout(sample: list[Line], names: set[str]) -> tuple[str, int]:
    delimiter, width = find_delimiter(sample)
    first = _key(sample[0][1].strip('" '))
    if delimiter and (first in names or first in _USUAL_NAMES):
        # Either a title, or the header of one column whose sentences all have commas.
        header, _ = _behead(list(split_rows(sample, delimiter, width))[1:], width, names)
        delimiter = delimiter if header else None
    return (delimiter, width) if delimiter else ("\0", 1)


def _behead(rows: list[Row], width: int, names: set[str]) -> tuple[list[str], list[Row]]:
    """The header, if there is one, and the rows below it."""
    for index, (_, cells) in enumerate(rows[:MOST_TITLES]):
        if names and names <= set(map(_key, cells)) and (len(cells) > 1 or width == 1):
            return cells, rows[index + 1 :]
    for index, (_, cells) in enumerate(rows[:MOST_TITLES]):
        filled = sum(map(bool, cells))
        below = rows[index + 1 :]
        if below and sum(map(bool, below[0][1])) > filled and _is_header(below[0][1], below[1:]):
            continue  # a title, or the upper half of a header of two rows
        if (filled > 1 or width == 1) and _is_header(cells, below):
            return cells, below
        if filled > 1 and len(cells) >= width:
            break
        if width == 1:
            return [], rows
    return [], list(dropwhile(lambda row: len(row[1]) == 1 < width, rows))


def _is_header(cells: list[str], below: list[Row]) -> bool:
    """Whether the cells are short names, and either usual ones or unlike what is below them."""
    if not all(re.fullmatch(r"|#|(?!\d)[^.!?።។]{1,40}(?<!\.)|\w+(\.\w+)*\.?", c) for c in cells):
        return False
    if any(cell.isdecimal() or len(cell.split()) > 3 for cell in cells):
        return False
    if 2 * sum(_key(cell) in _USUAL_NAMES for cell in cells) > sum(map(bool, cells)):
        return True
    for place, cell in enumerate(cells):
        values = _values(below, place)
        unlike = [
            not re.search(r"[^\W\d]", value)
            or (cell.isascii() and max(value) >= "\u0370" and not re.search("[a-z]", value))
            or (re.fullmatch(r"[a-z_\d]+", cell) is not None and len(value.split()) > 2)
            for value in values
        ]
        if cell and 2 * sum(unlike) > len(values):
            return True
    return False


def _place(column: str | int, header: list[str], name: str) -> int:
    if isinstance(column, str):
        places = [place for place, cell in enumerate(header) if cell == column]
        places = places or [
            place for place, cell in enumerate(header) if _key(cell) == _key(column)
        ]
        if len(places) > 1:
            listed = _listed(header, places)
            raise SkipgramError(f"{name} has columns of one name, {listed}; give the number")
        if places:
            return places[0]
    if re.fullmatch(r"\d{1,9}", str(column)) and 1 <= int(column) <= len(header):
        return int(column) - 1
    listed = _listed(header, range(len(header)))
    raise SkipgramError(f"{name} has no column {column!r}; choose from {listed}")


def _text_column(header: list[str], body: list[Row], name: str) -> int:
    """The only column of phrases or, failing that, the only one with letters in it."""
    places: Sequence[int] = range(len(header))
    # Two words, or a long run in a script that may have no spaces; then any letter.
    for pattern in (r"[^\W\d][^\w\s]*[\s፡]\W*[^\W\d]|[^\0-\u036f]{12}", r"[^\W\d]"):
        found = []
        for place in places:
            values = _values(body, place)
            if 3 * sum(bool(re.search(pattern, value[:1000])) for value in values) > len(values):
                found.append(place)
        if found:
            places = found
            break
    if len(places) != 1:
        listed = _listed(header, places)
        raise SkipgramError(f"{name}: choose the column of text with `column`, from {listed}")
    return places[0]


def _values(rows: list[Row], place: int) -> list[str]:
    return [cells[place] for _, cells in rows if place < len(cells) and cells[place]]


def _listed(header: list[str], places: Sequence[int]) -> str:
    names = [f"{p + 1} ({header[p][:40]!r})" if header[p] else f"{p + 1}" for p in places[:30]]
    return ", ".join(names) or "none"


def _key(name: str | int) -> str:
    return " ".join(normalize("NFC", str(name)).casefold().split())
