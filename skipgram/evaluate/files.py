"""Read tests: files, with the titles and extra columns that they come with, or lists of tuples."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile
from skipgram.languages.scripts import is_unspaced
from skipgram.tables.cells import Row, cell_at, quoted_row
from skipgram.tables.columns import Column, as_number, is_known
from skipgram.tables.table import SENTENCES, WORDS, ColumnName, Content, Role, Table, choose

Test = FilePath | Iterable[Sequence[str | float]]
RatedPair = tuple[str, str, float]

_BREAKS = ("\n", "\t", "\\n")  # between two sentences in one cell
_SIDE = "(word|term|w|sentence|sent|s|text)"
_MEAN, _SCORE = "(mean|average|avg)", "(score|similarity|sim|relatedness|rating|gold|human)"
_SCORE_NAMES = [
    f"{_MEAN} {_SCORE}|{_SCORE} {_MEAN}",
    f"{_MEAN}|{_SCORE}( score)?|sim ?lex( 999)?",
    "label",
]
_RATINGS = Content(
    "ratings",
    lambda column: column.has_numbers() and not column.is_aside(),
    [lambda column: not column.is_row_number()],
)
# A column of ratings may hold a few words, such as "nan".
_RATED_WORDS = WORDS._replace(preferences=[*WORDS.preferences, lambda c: not c.has_numbers()])
_SECTION_NAMES = ["section|category|relation|type"]
_SECTIONS = Content("sections", lambda column: False)  # only a heading shows one


class Question(NamedTuple):
    section: str
    words: Sequence[str]  # a, b, c and the answer


def read_rated_pairs(
    test: Test,
    encoding: str = "utf-8",
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
) -> list[RatedPair]:
    """Two words and their rating, from each row."""
    if not isinstance(test, str | os.PathLike):
        return _rated(_given_rows(test), "words")
    given = first_column, second_column, score_column
    table = Table(TextFile(test, encoding), "words", given)
    if os.path.isfile(test) and any(map(_holds_sentences, table.columns)):
        return read_rated_sentences(test, encoding, *given)  # among which # starts no comment
    return _rated(_rated_rows(table, _rating_roles(given, _RATED_WORDS)), "words", table.name)


def read_rated_sentences(
    test: Test,
    encoding: str = "utf-8",
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
) -> list[RatedPair]:
    """Two sentences and their rating, from each row. Both may be in one cell, as in SemRel."""
    if not isinstance(test, str | os.PathLike):
        return _rated(_given_rows(test), "sentences")
    given = first_column, second_column, score_column
    table, roles = (
        Table(TextFile(test, encoding), "sentences", given),
        _rating_roles(given, SENTENCES),
    )
    if second_column is None and any(map(_holds_two_sentences, table.columns)):
        both = Role("first_column", first_column, [], Content("sentences", _holds_two_sentences))
        rows = _rated_rows(table, [both, roles[-1]])
        halved = ((line, [*_halves(cell), rating]) for line, (cell, rating) in rows)
        return _rated(halved, "sentences", table.name)
    return _rated(_rated_rows(table, roles), "sentences", table.name)


def are_sentences(pairs: Sequence[RatedPair]) -> bool:
    return _mostly_long([text for pair in pairs for text in pair[:2]])


def read_questions(
    test: Test, encoding: str = "utf-8", column: Sequence[ColumnName] | None = None
) -> list[Question]:
    """Rows of four words, each in the section that the last `: name` line opened."""
    if isinstance(test, str | os.PathLike):
        table = Table(TextFile(test, encoding), "words", column or ())
        name, unit, rows = table.name, "line", _question_rows(table, column)
    else:
        name, unit, rows = "the test", "number", _given_rows(test)
    questions: list[Question] = []
    section = ""
    for number, cells in rows:
        if cell_at(cells, 0).startswith(":"):
            section = " ".join(cells)[1:].strip()
        elif len(cells) == 4 and all(cells):
            questions.append(Question(section, cells))
        elif section or questions or unit != "line":  # else it is a title
            raise SkipgramError(
                f"{name}, {unit} {number}: expected four words, not {quoted_row(cells)}; "
                "complete the line or remove it"
            )
    if not questions:
        raise SkipgramError(f"{name} has no analogies; each line needs four words, `a b c d`")
    return questions


def _given_rows(test: object) -> Iterator[Row]:
    if hasattr(test, "columns") or not isinstance(test, Iterable):
        raise SkipgramError(f"a test is a path or a list of tuples, not {type(test).__name__}")
    for number, row in enumerate(test, 1):
        is_row = isinstance(row, Iterable) and not isinstance(row, str)
        yield number, ["" if cell is None else str(cell) for cell in (row if is_row else [row])]


# Rated pairs


def _rated(rows: Iterable[Row], holds: str, file: str = "") -> list[RatedPair]:
    name, unit = (file, "line") if file else ("the test", "number")
    pairs = []
    for number, cells in rows:
        rating = as_number(cells[-1]) if len(cells) == 3 else None
        if rating is None or not all(cells):
            fault = f"expected two {holds} and a rating, not {quoted_row(cells)}"
            if len(cells) == 3 and all(cells[:2]):
                fault = f"the rating {quoted_row(cells[2:])} is no number"
            raise SkipgramError(f"{name}, {unit} {number}: {fault}; complete the row or remove it")
        pairs.append((cells[0], cells[1], rating))
    if not pairs:
        raise SkipgramError(f"{name} has no rated pairs; a row needs two {holds}, then a number")
    return pairs


def _rating_roles(given: Sequence[ColumnName | None], content: Content) -> list[Role]:
    return [
        Role("first_column", given[0], [f"{_SIDE} (1|a)"], content),
        Role("second_column", given[1], [f"{_SIDE} (2|b)"], content),
        Role("score_column", given[2], _SCORE_NAMES, _RATINGS),
    ]


def _rated_rows(table: Table, roles: Sequence[Role]) -> Iterator[Row]:
    if not table.sample or len(table.columns) < len(roles):
        return iter(())
    if table.delimiter == "," and not table.header and roles[-1].given is None:
        # "7,5" without quotes in a comma-separated file arrives as two cells, 7 and 5.
        for line, cells in table.sample:
            if len(cells) > 3 and all(map(str.isdecimal, cells[-2:])):
                raise SkipgramError(
                    f"{table.name}, line {line}: is the rating {cells[-2]} or "
                    f"{'.'.join(cells[-2:])}? Write decimals with a point, or give `score_column`"
                )
    if not any(map(Column.has_numbers, table.columns)) and not table.header:
        return iter(())
    return table.select(choose(table, roles))


def _holds_sentences(column: Column) -> bool:
    return not column.is_aside() and _mostly_long(column.values)


def _mostly_long(texts: Sequence[str]) -> bool:
    """Longer than a phrase: over three words or, without spaces, over a dozen letters."""
    long = (len(text.split()) > 3 or (len(text) > 12 and is_unspaced(text[6])) for text in texts)
    return 2 * sum(long) > len(texts)


def _holds_two_sentences(column: Column) -> bool:
    return 2 * sum(len(_halves(cell)) == 2 for cell in column.values) > len(column.values)


def _halves(cell: str) -> list[str]:
    """A cell cut in two by the first kind of break that it has just one of, or else whole."""
    cuts = (list(filter(None, map(str.strip, cell.split(mark)))) for mark in _BREAKS)
    return next((parts for parts in cuts if len(parts) == 2), [cell])


# Analogies


def _question_rows(table: Table, given: Sequence[ColumnName] | None) -> Iterator[Row]:
    """Each row's four words. A table's column of sections becomes `: name` rows."""
    places, sections = [], None
    if given or _is_wide(table) or _is_named(table):
        *words, sections = choose(table, _question_roles(given))
        places = [column and column.place for column in words]
    elif len(table.header) == 4:
        yield 1, table.header  # it only looked like one, as England English France French does
    yield from (row for row in table.titles if row[1][0].startswith(":"))
    for line, cells in table.rows(ragged=True):
        filled = list(filter(None, cells))
        if len(filled) == 1 or filled[0].startswith(":"):
            yield line, " ".join(filled).split()
            continue
        if sections:
            yield line, [":", cell_at(cells, sections.place)]
        yield line, [cell_at(cells, place) for place in places] if places else filled


def _question_roles(given: Sequence[ColumnName] | None) -> list[Role]:
    if given and (isinstance(given, str) or len(given) != 4):
        raise SkipgramError("give four of `column`, for the words a, b, c and d")
    names = [f"((word|w) )?({number}|{letter})" for number, letter in enumerate("abcd", 1)]
    words = [Role("column", given[n] if given else None, [names[n]], WORDS) for n in range(4)]
    return [*words, Role("", None, _SECTION_NAMES, _SECTIONS, required=False)]


def _is_wide(table: Table) -> bool:
    return sum(not column.is_sparse() for column in table.columns) > 4


def _is_named(table: Table) -> bool:
    return len(table.header) == 4 and all(map(is_known, table.header))
