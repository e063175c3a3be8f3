"""The layout of a table, judged from its first lines: its delimiter, its titles and its header.

The delimiter is the one that cuts the lines most evenly, unless it is only their punctuation. The
header is the first full row, if it has the user's names, usual ones, or ones unlike the data.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, takewhile
from string import digits
from typing import NamedTuple

from skipgram.files.text import TextFile
from skipgram.languages.names import find_language
from skipgram.tables.cells import (
    BARS,
    JSON_SUFFIXES,
    Holds,
    Line,
    Row,
    first_lines,
    is_json,
    split_rows,
)
from skipgram.tables.columns import (
    as_number,
    is_known,
    is_words,
    language_key,
    plain_name,
    values_at,
)

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", *JSON_SUFFIXES)
WHOLE_LINE = "\0"  # the delimiter of a table that has one column
PUNCTUATION = (";", ",", "|")  # delimiters that prose has too
MOST_TITLES = 20

# A few words that end no sentence, or a JSON key such as translation.ti.
_NAME = re.compile(r"#|(?!\d)[^.!?።។]{1,40}|\w+(\.\w+)*\.?")
_MISSING = re.compile(r"(?i)\W*|nan|-?inf\w*|n/?a|none|null|#.+")  # a value, though no number
# It starts with two words, ends with a stop, and has no delimiter but a comma before a space.
_PROSE = re.compile(r"[^\W\d]+ [^\W\d][^\t|;,]*(?:, [^\t|;,]*)*[.!?።] *")
_ENGLISH = ("en", "eng", "english")
_LONE_HEADING = re.compile(r"(text|sentence|content|body|tweet|word|headword|source|target)s?")


class Top(NamedTuple):
    """The first rows of a table, sorted out."""

    titles: list[Row]
    header: list[str]  # empty if there is none
    data: list[Row]


def is_table(file: TextFile) -> bool:
    """By its name or, since tables are saved as .txt and piped too, by its first lines."""
    if file.suffix in SUFFIXES or is_json(file):
        return True
    sample = first_lines(file)
    if sample and all(_PROSE.fullmatch(line) for _, line in sample):  # found quickly
        return False
    delimiter, width = _find_delimiter(sample)
    if delimiter is None:
        return False
    rows = list(split_rows(sample, delimiter, width))
    if delimiter in PUNCTUATION and _is_punctuation(sample, rows, delimiter, width):
        # Then only a header of usual names will do, unlike "We speak French, Spanish, Russian".
        names = next((cells for _, cells in rows if len(cells) > 1), [])
        if not all(_NAME.fullmatch(name) and is_known(name) for name in filter(None, names)):
            return False
    top = find_header(rows, width, (), of_words=False)
    even = sum(len(cells) == width and any(cells[1:]) for _, cells in top.data)
    if 2 * sum(map(is_known, top.header)) > len(top.header) and 2 * even > len(top.data):
        return True
    if even < max(3, 0.9 * len(top.data)) or not any(" " in "".join(row) for _, row in rows):
        return False
    return delimiter in PUNCTUATION or any(cells[0] for _, cells in top.data)  # or tabs indent


def choose_delimiter(sample: Sequence[Line], holds: Holds, given: Sequence[str]) -> tuple[str, int]:
    """The delimiter of a table that starts with these lines, and its usual row's width."""
    if holds == "words":
        sample = [line for line in sample if not line[1].startswith(":")]  # analogies' sections
    delimiter, width = _find_delimiter(sample)
    if holds == "words":
        if delimiter not in ("\t", BARS) and (sign := _glossary_sign(sample)):
            return sign, 2
        if delimiter is None or (delimiter == "," and _commas_are_decimal(sample)):
            return " ", _usual([len(cells) for _, cells in split_rows(sample, " ")] or [1])[0]
        return delimiter, width
    if delimiter is None:
        return WHOLE_LINE, 1
    if delimiter in PUNCTUATION:
        names = [name for name in given if not name.isdecimal()]
        rows = list(split_rows(sample, delimiter, width))
        if not find_header(rows, width, names, of_words=False).header:
            first = sample[0][1].strip('" ')
            is_headed = _is_lone_heading(first) or any(answers_to(first, name) for name in names)
            may_be_prose = holds == "prose" and set(given) <= {"1"}
            if is_headed or (may_be_prose and _is_punctuation(sample, rows, delimiter, width)):
                return WHOLE_LINE, 1
    return delimiter, width


def find_header(
    rows: list[Row],
    width: int,
    named: Sequence[str],
    languages: Sequence[str] = (),
    *,
    of_words: bool,
) -> Top:
    """The row with the names that the user gave, or else the first full row if it is a header."""
    for index, (_, cells) in enumerate(rows[:MOST_TITLES]):
        has_names = all(any(answers_to(cell, name) for cell in cells) for name in named)
        if named and has_names and (len(cells) > 1 or width == 1):
            return Top(rows[:index], cells, rows[index + 1 :])

    def heads(index: int) -> bool:
        cells, *below = (cells for _, cells in rows[index:])
        if _is_in_series(cells, below):
            return False
        if width == 1:
            return _is_lone_heading(cells[0]) or (not of_words and _is_unlike(cells, below, False))
        if _filled(cells) < 2:  # beside empty columns, or the row numbers that pandas writes
            is_numbered = len(cells) == 2 and values_at(below[:1], 0) == ["0"]
            return not cells[0] and (is_numbered or _is_lone_heading("".join(cells)))
        # "Swedish" beside its Tigrinya is a pair like any other.
        are_names = _are_names(cells) and all(cell.isascii() or is_known(cell) for cell in cells)
        names_text = not of_words and are_names and any(map(_is_lone_heading, cells))
        return (
            names_text
            or _has_usual_names(cells)
            or _are_languages(cells, [*named, *languages])
            or (len(cells) >= width and _is_unlike(cells, below, of_words))
        )

    for index, (line, cells) in enumerate(rows[:MOST_TITLES]):
        if of_words and cells[0].startswith(":"):  # it opens a section of analogies
            return Top(rows[:index], [], rows[index:])
        if index + 1 < len(rows):
            next_line, next_cells = rows[index + 1]
            stands_apart = next_line > line + 1 and width > 1
            is_surer = not cells[0] and _has_usual_names(cells) and not _has_usual_names(next_cells)
            could_be_title = stands_apart or _filled(next_cells) > _filled(cells)
            if could_be_title and not is_surer and heads(index + 1):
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


def under_one_header(rows: Iterable[Row], header: list[str], *, exact: bool) -> Iterator[Row]:
    """Follow a header that comes again, as where two exports are joined.

    Later rows are put in the order of `header`, which gains any new names unless `exact`.
    """
    spellings = {form for name in header for form in (name, name.lower(), name.title()) if name}
    places: list[int] = []  # in `header`, of each cell; empty while the order is the first one
    for line, cells in rows:
        if not spellings.isdisjoint(cells) and _is_header_again(cells, header, exact):
            places = [_place_in(header, cell) for cell in cells] if cells != header else []
        elif places and cells:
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


def _is_lone_heading(cell: str) -> bool:
    """Whether it heads a single column. Few names do, as any word may start a list."""
    return bool(_LONE_HEADING.fullmatch(plain_name(cell))) or _is_language(cell)


def _has_usual_names(cells: Sequence[str]) -> bool:
    """Whether most are usual headings, or one is English and the rest could be languages too."""
    names = [cell for cell in cells if cell and as_number(cell) is None]
    numbers = [cell for cell in cells if as_number(cell) is not None]
    raters = [str(number + 1) for number in range(max(len(numbers), 2))]
    is_copy = len(names) == 2 and plain_name(names[0]) == plain_name(names[1])  # of a loanword
    if (numbers and numbers != raters) or (is_copy and not _LONE_HEADING.match(names[0].lower())):
        return False
    are_codes = all(len(name) <= 3 for name in names)  # else `eng` is a word, as in Setswana
    english = _ENGLISH if are_codes else ("english",)
    if any(plain_name(name) in english for name in names) and _are_names(names):
        return True
    return 2 * sum(map(is_known, names)) > len(names)


def _is_unlike(cells: list[str], below: list[list[str]], of_words: bool) -> bool:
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


def _is_in_series(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the row is like w1, w2 above w3, w4: made-up words, and no headings."""
    stem = cells[0].rstrip(digits)
    alike = [value.rstrip(digits) == stem for value in values_at(below, 0) if value != cells[0]]
    return "" != stem != cells[0] and 2 * sum(alike) > len(alike)


def _are_names(cells: Sequence[str]) -> bool:
    return all(
        _NAME.fullmatch(cell) and len(cell.split()) <= 3 and as_number(cell) is None
        for cell in filter(None, cells)
    )


def _are_languages(cells: Sequence[str], named: Sequence[str]) -> bool:
    """Whether all are languages, and one was named: `tn` and `zu` may be words, but for that."""
    wanted = set(map(language_key, named))
    keys = [
        language_key(cell)
        for cell in cells
        if cell and (find_language(cell) or plain_name(cell) in wanted)
    ]
    return len(keys) == _filled(cells) and not wanted.isdisjoint(keys)


def _is_language(cell: str) -> bool:
    """Codes and names in lower case, such as `am` and `pedi`, are words as often as not."""
    name = plain_name(cell)
    is_proper = len(name) > 3 and not cell.islower()
    return name in _ENGLISH or (is_proper and find_language(name) is not None)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _find_delimiter(sample: Sequence[Line]) -> tuple[str | None, int]:
    """The delimiter that cuts these lines most evenly, if any does, and the usual row's width."""
    best: tuple[float, str | None, int] = (0, None, 1)
    text = "\n".join(line for _, line in sample)
    candidates = [delimiter for delimiter in ("\t", BARS, *PUNCTUATION) if delimiter in text]
    for delimiter in candidates:
        first = next(line for _, line in sample if delimiter in line)
        widths = [
            len(cells) for _, cells in split_rows(sample, delimiter, first.count(delimiter) + 1)
        ]
        body = list(dropwhile((1).__eq__, widths))  # titles may come first
        cut = [width for width in body if width > 1]
        is_rare_in_prose = delimiter not in PUNCTUATION
        needed = 0.5 if is_rare_in_prose else 0.75
        if cut and len(cut) >= needed * len(body) and len(widths) - len(body) <= 2 * len(cut):
            width, rows = _usual(cut)
            evenness = (rows + len(cut) * is_rare_in_prose) / len(widths)
            # Usual headings that fit the rows settle it, though every row may have a tab in a cell.
            is_even = rows >= 0.9 * len(widths) and width == widths[0]
            if candidates[1:] and is_even and "\t" not in sample[0][1]:
                evenness += _has_usual_names(sample[0][1].split(delimiter))
            if evenness > best[0]:
                best = evenness, delimiter, width
    return best[1:]


def _is_punctuation(sample: Sequence[Line], rows: list[Row], delimiter: str, width: int) -> bool:
    """Whether the delimiters of lines with no header are the punctuation of sentences.

    A program puts as many on every line, with no space beside them, or starts each with an id.
    """
    rows = list(dropwhile(lambda row: len(row[1]) == 1, rows))
    firsts = [cells[0] for _, cells in rows if cells[0]]
    if 3 * sum(map(is_words, firsts)) <= len(firsts):
        return False
    lines = [line for _, line in sample if delimiter in line]
    quoted = [line for line in lines if line.endswith('"') and f'{delimiter}"' in line]
    if 2 * len(quoted) > len(lines):
        return False
    between_cells = rf"(?!\d,\d)\S{re.escape(delimiter)}\S"  # and not within 20,000
    tight = sum(bool(re.search(between_cells, line)) for line in lines)
    even = sum(len(cells) >= width for _, cells in rows)
    return min(tight / len(lines), even / len(rows)) < 0.9


def _usual(widths: Sequence[int]) -> tuple[int, int]:
    """The commonest width, and how many rows have it."""
    return max(Counter(widths).items(), key=lambda item: item[::-1])


def _glossary_sign(sample: Sequence[Line]) -> str | None:
    """What stands between a word and its meaning in a list typed as `kgomo = cow, ox`."""
    for sign in (" = ", " - ", " – ", ": "):
        entries = sum(
            bool(re.fullmatch(rf"[^\d,;:]{{1,60}}{sign}[^\d:]+", line)) for _, line in sample
        )
        if entries > 0.75 * len(sample):
            return sign
    return None


def _commas_are_decimal(sample: Sequence[Line]) -> bool:
    return all(re.fullmatch(r"[^,]* [-+]?\d+(,\d+)? *|[^,]*", line) for _, line in sample)
