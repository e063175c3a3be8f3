"""A user's table, in whatever form it was saved, and the one place that says which column is which.

1. A column that the user names wins.
2. Then a header whose names say what the columns are.
3. Then the only reading that fits. If several do, the user is asked.
"""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise, tee
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.text import TextFile, numbered_lines
from skipgram.languages.names import find_language, language_of_heading
from skipgram.tables.cells import (
    BARS,
    SAMPLE,
    Holds,
    Line,
    Row,
    as_written,
    cell_at,
    is_json,
    json_rows,
    split_rows,
    take_sample,
)
from skipgram.tables.columns import (
    Column,
    columns_of,
    in_language,
    is_aside,
    is_known,
    language_key,
    plain_name,
)
from skipgram.tables.header import (
    PUNCTUATION,
    WHOLE_LINE,
    Top,
    answers_to,
    choose_delimiter,
    find_header,
    under_one_header,
)

ColumnName = str | int  # a heading, or a number from 1
Test = Callable[[Column], bool]
Pair = tuple[str, str]

_TARGET = r"(target|tgt|trg)s?( .*)?"
_PREAMBLE = re.compile(r"# |sep=.$")
_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL)!)")  # where a spreadsheet lost a cell
# "#" may also head the row numbers.
_COMMENT = re.compile(rf'\s*$|(?!{_ERROR.pattern})\s*(#(?![\t,;]\w)|"# |% )|sep=.$')


class Table:
    """Its first rows are read at once, to judge the columns by. The rows can be read once."""

    def __init__(
        self,
        file: TextFile,
        holds: Holds,
        given: Iterable[object] = (),
        languages: Iterable[str | None] = (),
    ) -> None:
        """The columns that the user named, and any `languages`, show where the header is."""
        self.name, self.holds = file.name, holds
        self.delimiter: str | None = None  # None in JSON and in workbooks
        self.comments = 0  # lines left out so far
        self.titles: list[Row] = []
        self.header: list[str] = []
        named = [str(column) for column in given if column is not None]
        if is_json(file):
            self.form = "JSON"
            self.sample, self._rows = _first_rows(json_rows(file, self.header, holds))
            self._width = max((len(cells) for _, cells in self.sample), default=0)
        else:
            self._read_grid(file, named, list(filter(None, languages)))
        unnamed = [""] * (self._width - len(self.header))
        self.columns = columns_of(self.header + unnamed, [cells for _, cells in self.sample])
        if self.form == "JSON" and len(self.sample) == SAMPLE:
            for key in named:
                if not (key.isdecimal() or _called(self, key)):
                    self._rows = self._awaiting(Column(len(self.header), key, [], 0, 0))

    def rows(self, *, ragged: bool = False, keep_blank: bool = False) -> Iterator[Row]:
        """The data rows. One with too many cells is refused, since its text may be cut in two."""
        # After a tab, what follows the words of a row is a note.
        ragged = ragged or self.delimiter is None or (self.delimiter, self.holds) == ("\t", "words")
        for line, cells in self._rows:
            if len(cells) > self._width and not ragged:
                self._check_width(line, cells)
            if len(cells) == 1 < self._width and cells[0].startswith("# "):
                self.comments += 1
            elif keep_blank or any(cells):
                yield line, cells

    def select(self, columns: Sequence[Column | None]) -> Iterator[Row]:
        """The cells of these columns in each data row. A missing one is empty."""
        places = [column and column.place for column in columns]
        for line, cells in self.rows():
            texts = (as_written(cell_at(cells, place)) for place in places)
            yield line, ["" if _ERROR.fullmatch(text) else text for text in texts]

    def _awaiting(self, column: Column) -> Iterator[Row]:
        """The same rows, with a column for a named key that the first records lack."""
        self.header.append(column.heading)
        self.columns.append(column)

        def checked(rows: Iterator[Row]) -> Iterator[Row]:
            has_come = False
            for line, cells in rows:
                has_come = has_come or bool(cell_at(cells, column.place))
                yield line, cells
            if not has_come:
                keys = ", ".join(key for key in self.header[:30] if key != column.heading)
                raise SkipgramError(
                    f"{self.name} has no column {column.heading!r}; choose from {keys}"
                )

        return checked(self._rows)

    def _read_grid(self, file: TextFile, given: list[str], languages: list[str]) -> None:
        """Find the titles and the header, which stand among the rows."""
        if file.suffix == ".xlsx":
            from skipgram.tables.xlsx import sheet_rows  # XML is slow to import

            self.form, rows, width = "a workbook", sheet_rows(file), 0
        else:
            rows, width = self._cut(file, given)
        first, rows = _first_rows(rows)
        self._width = width or max((len(cells) for _, cells in first), default=0)
        of_words, names = self.holds == "words", [name for name in given if not name.isdecimal()]
        top = find_header(first, self._width, names, languages, of_words=of_words)
        self.titles, self.header = top.titles, top.header
        for above in first[: len(first) - len(top.data)]:
            next(row for row in rows if row is above)  # past it, and any blank rows before it
        if top.header:
            _name_row_numbers(top, self._width)
            rows = under_one_header(rows, top.header, exact=of_words)
            if self.delimiter in (*PUNCTUATION, " "):
                self._width = len(top.header)  # any further cell is a piece of a text
        # Python's `csv` on Windows is apt to put an empty line after every row.
        is_spaced = len(first) > 2 and all(b[0] > a[0] + 1 for a, b in pairwise(first))
        self.sample, self._rows = _first_rows(_less_empty_lines(rows, is_spaced), len(top.data))

    def _cut(self, file: TextFile, given: list[str]) -> tuple[Iterator[Row], int]:
        body = self._lines(file)
        sample = take_sample(body)
        filled = [line for line in sample if line[1].strip()]
        self.delimiter, width = choose_delimiter(filled, self.holds, given)
        self.form = {BARS: "lines cut at |||", WHOLE_LINE: "lines"}.get(self.delimiter, "a table")
        return split_rows(chain(sample, body), self.delimiter, width, keep_blank=True), width

    def _lines(self, file: TextFile) -> Iterator[Line]:
        """Without comments, which a table of words may have anywhere and any other at its top."""
        comment: re.Pattern[str] | None = _COMMENT if self.holds == "words" else _PREAMBLE
        for number, line in numbered_lines(file, file.name):
            # A byte order mark is where another file was joined on, and NULs pad a cell.
            line = line.lstrip("\ufeff").replace("\0", "")
            if comment and comment.match(line):
                self.comments += "#" in line or "%" in line
            else:
                comment = None if line.strip() and comment is _PREAMBLE else comment
                yield number, line

    def _check_width(self, line: int, cells: list[str]) -> None:
        width = max(self._width, len(self.header))
        if any(cells[width:]):
            cure = {
                " ": "put tabs between the columns",
                "\t": "remove the extra tab",
                BARS: f"remove the extra {BARS}",
            }.get(self.delimiter or "", f"put quotes round a cell that holds {self.delimiter!r}")
            raise SkipgramError(
                f"{self.name}, line {line}: {len(cells)} cells where the table has {width}; {cure}"
            )


def _first_rows(rows: Iterator[Row], count: int = SAMPLE) -> tuple[list[Row], Iterator[Row]]:
    """The first rows that are not blank, and all the rows again."""
    ahead, again = tee(rows)
    return list(islice((row for row in ahead if any(row[1])), count)), again


def _less_empty_lines(rows: Iterable[Row], everywhere: bool) -> Iterator[Row]:
    """An empty line is a blank row, but not at the end, nor in a file that is double-spaced."""
    empty: list[Row] = []
    for row in rows:
        if row[1]:
            yield from empty
            yield row
            empty.clear()
        elif not everywhere:
            empty.append(row)


def _name_row_numbers(top: Top, width: int) -> None:
    """R writes no heading at all above its row numbers, so the others stand one place early."""
    numbers = [cells[0] for _, cells in top.data if len(cells) == width == len(top.header) + 1]
    is_numbered = numbers == [str(number + 1) for number in range(len(top.data))]
    if numbers and is_numbered and top.header[0].strip("#") and not is_aside(top.header[0]):
        top.header.insert(0, "")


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
    for column in filter(None, chosen):
        if chosen.count(column) > 1:
            options = " and ".join(
                f"`{r.option}`" for r, own in zip(roles, chosen) if own == column
            )
            raise SkipgramError(
                f"{table.name}: {options} name the same column, {column}; choose two"
            )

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
    found = _called(table, given)
    if len(found) == 1:
        return found[0]
    raise SkipgramError(
        f"{table.name} has columns of one name, {listed(found)}; give the number"
        if found
        else f"{table.name} has no column {given!r}; choose from {listed(table.columns)}"
    )


def _called(table: Table, given: ColumnName) -> list[Column]:
    text, columns = str(given).strip(), table.columns
    return (
        [column for column in columns if isinstance(given, str) and column.heading == text != ""]
        or [column for column in columns if str(column.place + 1) == text]
        or [column for column in columns if answers_to(column.heading, text)]
        or _in_language(table, text)
    )


def narrowed(columns: list[Column], preferences: Iterable[Test], needed: int) -> list[Column]:
    """The columns that pass each test in turn. A test that would leave too few is passed over."""
    for prefers in preferences:
        if len(preferred := list(filter(prefers, columns))) >= needed:
            columns = preferred
    return columns


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:30])) or "none"


def _in_language(table: Table, language: str) -> list[Column]:
    """Those headed by that language's name or code, as `tir_Ethi` and `translation.ti` are."""
    columns = [column for column in table.columns if not column.is_aside()]
    if found := in_language([column.language for column in columns], language):
        return [columns[place] for place in found]
    is_unknown = not find_language(language) and not is_known(language)
    return [c for c in columns if is_unknown and f" {plain_name(language)} " in f" {c.name} "]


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


def _is_no_note(column: Column) -> bool:
    """A cell beside a few rows, with no heading, is a note."""
    return bool(column.heading) or not column.is_sparse()


def _is_varied(column: Column) -> bool:
    """One of a numbered set, as `English1` is, holds words however often they repeat."""
    return column.name[-1:].isdigit() or not column.is_category()


WORDS = Content(
    "words",
    lambda column: column.has_letters() and not column.is_aside(),
    [Column.has_words, _is_no_note, _is_varied],
)
SENTENCES = Content(
    "sentences",
    lambda column: column.has_words() and not column.is_aside(),
    [_is_no_note, _is_varied, Column.has_phrases],
)


class TwoSided(NamedTuple):
    """The rows of one input of translations, whether of sentences or of words."""

    name: str
    how: str  # it was read; empty for a collection
    rows: Iterable[tuple[int, Sequence[str]]]
    languages: Sequence[str] = ("", "")  # or whatever else its two sides are called

    def facing(self, wanted: Sequence[str | None]) -> "TwoSided":
        """Turned round if its languages are these, the other way round."""
        source, target, first, second = (language_key(n or "") for n in (*self.languages, *wanted))
        is_against = (source and source == second) or (target and target == first)
        if not is_against or source == target or (source and source == first):
            return self
        rows = ((line, cells[::-1]) for line, cells in self.rows)
        how = f"{self.how}, turned round so that {self.languages[1] or 'the second'} is the source"
        return TwoSided(self.name, how, rows, self.languages[::-1])

    def usable(self, dropped: Counter[str] | None = None) -> list[tuple[int, Pair]]:
        """The rows that have both sides, less their markup. A warning counts the others."""
        rows, left_out = [], LeftOut(self.name, "line" if self.how else "number")
        for line, cells in self.rows:
            source, target = (" ".join(plain_text(cell, dropped).split()) for cell in cells)
            if source and target:
                rows.append((line, (source, target)))
            else:
                left_out.add(line, "a side has no words")
        left_out.report(of_all="" if rows else "no pairs")
        return rows


def two_sides(table: Table, roles: Sequence[Role], languages: Sequence[str | None]) -> TwoSided:
    """A source and a target column. One that the user did not name may be known by its language."""
    if not table.sample:
        return TwoSided(table.name, "", ())
    taken = [find(table, role.given) for role in roles if role.given is not None]
    has_target = any(re.fullmatch(_TARGET, column.name) for column in table.columns)
    # Among several columns of words and no "target", "source" may say where a row was found.
    is_side = has_target or sum(column.has_words() for column in table.columns) == 2
    source = "(source|src)( .*)?" if is_side else "src( .*)?|source (text|sentence|word)"
    settled = []
    for role, language, name in zip(roles, languages, (source, _TARGET)):
        found = _in_language(table, language) if language and role.given is None else []
        if len(found) == 1 and found[0] not in taken:
            role = role._replace(given=found[0].place + 1)
            taken += found
        settled.append(role._replace(names=[name, *role.names]))
    columns = choose(table, settled)
    how = f"{table.form}, column {columns[0]} to {columns[1]}"
    how += f", below {len(table.titles)} title line(s)" if table.titles else ""
    headings = [
        "" if language_of_heading(c.heading, doubtful=True) and not c.language else c.heading
        for c in filter(None, columns)
    ]  # so that `to` beside `from` is not taken for Tongan later
    return TwoSided(table.name, how, table.select(columns), headings)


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
