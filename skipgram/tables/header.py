"""Tell a table's titles and header from its data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from string import digits
from typing import NamedTuple

from skipgram.tables.cells import Row
from skipgram.tables.column import as_number, values_at
from skipgram.tables.names import LANGUAGES, is_known, plain_name

MOST_TITLES = 20

# A few words that end no sentence, or a JSON key such as translation.ti.
_NAME = re.compile(r"#|(?!\d)[^.!?።។]{1,40}|\w+(\.\w+)*\.?")
_MISSING = re.compile(r"(?i)\W*|nan|-?inf\w*|n/?a|none|null|#.+")  # a value, though no number
_ENGLISH = ("en", "eng", "english")
_LONE_HEADING = re.compile(r"(text|sentence|content|body|tweet|word|headword|source|target)s?")


class Top(NamedTuple):
    """The first rows of a table, sorted out."""

    titles: list[Row]
    header: list[str]  # empty if there is none
    data: list[Row]


def find_header(rows: list[Row], width: int, named: Sequence[str], *, of_words: bool) -> Top:
    """The row with the names that the user gave, or else the first full row if it is a header."""
    for index, (_, cells) in enumerate(rows[:MOST_TITLES]):
        has_names = all(any(answers_to(cell, name) for cell in cells) for name in named)
        if named and has_names and (len(cells) > 1 or width == 1):
            return Top(rows[:index], cells, rows[index + 1 :])

    def heads(index: int) -> bool:
        cells, below = rows[index][1], rows[index + 1 :]
        if _is_in_series(cells, below):
            return False
        if width == 1:
            return is_lone_heading(cells[0]) or (not of_words and _is_unlike(cells, below, False))
        if _filled(cells) < 2:  # beside empty columns, or the row numbers that pandas writes
            is_numbered = len(cells) == 2 and values_at(below[:1], 0) == ["0"]
            return not cells[0] and (is_numbered or is_lone_heading("".join(cells)))
        names_text = not of_words and _are_names(cells) and any(map(is_lone_heading, cells))
        return (
            names_text
            or has_usual_names(cells)
            or (len(cells) >= width and _is_unlike(cells, below, of_words))
        )

    for index, (line, cells) in enumerate(rows[:MOST_TITLES]):
        if of_words and cells[0].startswith(":"):  # it opens a section of analogies
            return Top(rows[:index], [], rows[index:])
        if index + 1 < len(rows):
            next_line, next_cells = rows[index + 1]
            stands_apart = next_line > line + 1 and width > 1
            if (stands_apart or _filled(next_cells) > _filled(cells)) and heads(index + 1):
                continue  # a title, or the upper half of a header of two rows
        if heads(index):
            return Top(rows[:index], cells, rows[index + 1 :])
        if width == 1 or (_filled(cells) > 1 and len(cells) >= width):
            break
    titles = list(takewhile(lambda row: not any(row[1][1:]) and width > 1, rows[:MOST_TITLES]))
    return Top(titles, [], rows[len(titles) :])


def answers_to(heading: str, given: str) -> bool:
    """Whether the user means this heading. Case is free, and `ti` will do for `translation.ti`."""
    name = plain_name(given).replace(" ", "")
    forms = (heading, heading.rpartition(".")[2] or heading)
    return bool(name) and any(plain_name(form).replace(" ", "") == name for form in forms)


def is_lone_heading(cell: str) -> bool:
    """Whether it heads a single column. Few names do, as any word may start a list."""
    return bool(_LONE_HEADING.fullmatch(plain_name(cell))) or _is_language(cell)


def has_usual_names(cells: Sequence[str]) -> bool:
    """Whether most are usual headings, or one is English and the rest could be languages too."""
    names = [cell for cell in cells if cell and as_number(cell) is None]
    numbers = [cell for cell in cells if as_number(cell) is not None]
    raters = [str(number + 1) for number in range(max(len(numbers), 2))]
    if numbers and numbers != raters:
        return False
    are_codes = all(len(name) <= 3 for name in names)  # else `eng` is a word, as in Setswana
    english = _ENGLISH if are_codes else ("english",)
    if any(plain_name(name) in english for name in names) and _are_names(names):
        return True
    return 2 * sum(map(is_known, names)) > len(names)


def under_one_header(rows: Iterable[Row], header: list[str], *, exact: bool) -> Iterator[Row]:
    """Follow a header that comes again, as where two exports are joined.

    Later rows are put in the order of `header`, which gains any new names unless `exact`.
    """
    spellings = {form for name in header for form in (name, name.lower(), name.title()) if name}
    places: list[int] = []  # in `header`, of each cell; empty while the order is the first one
    for line, cells in rows:
        if not spellings.isdisjoint(cells) and _is_header_again(cells, header, exact):
            places = [_place_in(header, cell) for cell in cells] if cells != header else []
        elif places:
            moved = [""] * len(header)
            for place, cell in zip(places, cells):
                moved[place] = moved[place] or cell
            yield line, moved + cells[len(places) :]
        else:
            yield line, cells


def _is_header_again(cells: list[str], header: list[str], exact: bool) -> bool:
    names, first = ({plain_name(cell) for cell in row if cell} for row in (cells, header))
    if names == first or exact:
        return names == first
    return len(names & first) > 1 or (len(names) > 1 and all(map(is_known, names)))


def _place_in(header: list[str], heading: str) -> int:
    names = list(map(plain_name, header))
    if plain_name(heading) in names:
        return names.index(plain_name(heading))
    header.append(heading)
    return len(names)


def _is_unlike(cells: list[str], below: list[Row], of_words: bool) -> bool:
    """Whether the cells are short names, and one is unlike most of what stands below it."""
    if not _are_names(cells):
        return False
    # A program's keys, above sentences. A word above its longer gloss would look the same.
    are_keys = not of_words and all(
        re.fullmatch(r"([a-z_\d#][A-Za-z_\d]*)?", cell) for cell in cells
    )

    def differs(name: str, value: str) -> bool:
        is_number = not re.search(r"[^\W\d]", value)
        other_script = name.isascii() and max(value) >= "\u0370" and not re.search("[a-z]", value)
        is_sentence = are_keys and len(value.split()) > 2
        return is_number or other_script or is_sentence

    columns = [(cell, values_at(below, place)) for place, cell in enumerate(cells)]
    return not any(values.count(name) > 1 + len(values) // 10 for name, values in columns) and any(
        sum(differs(name, value) for value in values) > 0.7 * len(values)
        for name, values in columns
        if not _MISSING.fullmatch(name)
    )


def _is_in_series(cells: list[str], below: list[Row]) -> bool:
    """Whether the row is like w1, w2 above w3, w4: made-up words, and no headings."""
    stem = cells[0].rstrip(digits)
    alike = [value.rstrip(digits) == stem for value in values_at(below, 0) if value != cells[0]]
    return "" != stem != cells[0] and 2 * sum(alike) > len(alike)


def _are_names(cells: Sequence[str]) -> bool:
    return all(
        _NAME.fullmatch(cell) and len(cell.split()) <= 3 and as_number(cell) is None
        for cell in filter(None, cells)
    )


def _is_language(cell: str) -> bool:
    """Codes and names in lower case, such as `am` and `pedi`, are words as often as not."""
    name = plain_name(cell)
    is_proper = len(name) > 3 and not cell.islower()
    return name in _ENGLISH or (name in LANGUAGES and is_proper)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
