"""A graph of words, from an edge list, a UniMorph table, or the compounds of a word list."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile
from skipgram.languages.scripts import shape
from skipgram.languages.unspaced import LONGEST_WORD, syllables
from skipgram.tables.cells import Row, cell_at, quoted_row
from skipgram.tables.columns import Column, as_number
from skipgram.tables.table import WORDS, ColumnName, Content, Role, Table, choose
from skipgram.tokenize import Tokenizer

_HEAVIEST = 1e12
_FEATURES = re.compile(r"(.*[;|])?(N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|ADP|NUM)([;.|(].*)?")
_NODE = "(word|node|term|lexeme|form|id|w)"
_FIRST = [f"(source|src|from|first)( {_NODE})?|{_NODE} (1|a)", "lemma|head|base|compound"]
_SECOND = [
    f"(target|tgt|dst|to|second)( {_NODE})?|{_NODE} (2|b)",
    f"(inflected|related)( {_NODE})?|form|inflection|tail|part|synonym",
]
_WEIGHT = ["(edge )?weight( .*)?", "(edge )?(score|strength|similarity)( .*)?"]
# A node may be a number, in a model whose words are ids.
_NODES = Content(
    "words",
    lambda column: bool(column.values) and not (column.is_aside() or _has_features(column)),
    [Column.has_letters, *WORDS.preferences],
)
_WEIGHTS = Content(
    "weights",
    lambda column: column.has_numbers() and not (column.heading or column.is_row_number()),
)

_JOINERS = "- \u200b"
# The fewest letters in a part, by the script's sign in `shape`. Shorter words turn up inside
# others by chance.
_SHORTEST = {"k": 2, "g": 3, "a": 4}


class Group(NamedTuple):
    """Words of which every two have an edge: a pair, or the forms of a lemma."""

    words: Sequence[str]
    weight: float = 1.0


class Graph(NamedTuple):
    """Kept as groups, since a lemma's edges grow as the square of its forms."""

    groups: Sequence[Group]
    name: str = "the graph"  # for messages
    inputs: Sequence[str] = ()  # the file it came from, which saving must not overwrite


GraphSource = Graph | FilePath | Iterable[Sequence[str | float]]  # (word, word[, weight]) edges


def read_graph(
    path: FilePath,
    *,
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    weight_column: ColumnName | None = None,
    encoding: str = "utf-8",
) -> Graph:
    """Read rows of `word word [weight]`, or UniMorph's rows of `lemma form features`.

    In a UniMorph table every two forms of a lemma have an edge, and the lemma is one of them.
    """
    given = [first_column, second_column, weight_column]
    table = Table(TextFile(path, encoding), "words", given)
    is_unimorph = any(map(_has_features, table.columns[2:]))
    if not table.sample or len(table.columns) < 2 or (given == [None] * 3 and _is_list(table)):
        rows: Iterable[Row] = ()
    elif table.header or table.delimiter is None or given != [None] * 3:
        rows = _chosen_rows(table, given)
    else:
        rows = _plain_rows(table)
    groups = _lemmas(rows, table.name) if is_unimorph else list(_edges(rows, table.name))
    if not groups:
        raise SkipgramError(
            f"{table.name} has no edges; each row needs two words, with a tab between "
            "(`skipgram graph` makes edges from a word list)"
        )
    return Graph(groups, os.fspath(path), [os.path.abspath(path)])


def as_graph(graph: GraphSource) -> Graph:
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str | os.PathLike):
        return read_graph(graph)
    rows = ([edge] if isinstance(edge, str) else list(map(str, edge)) for edge in graph)
    return Graph(list(_edges(enumerate(rows, 1), "the graph")), "the graph", [])


def _chosen_rows(table: Table, given: Sequence[ColumnName | None]) -> Iterator[Row]:
    first, second, weight = given
    roles = [
        Role("first_column", first, _FIRST, _NODES),
        Role("second_column", second, _SECOND, _NODES),
        Role("weight_column", weight, _WEIGHT, _WEIGHTS, required=False),
    ]
    return table.select(choose(table, roles))


def _plain_rows(table: Table) -> Iterator[Row]:
    """With no header, the order is that of every edge list: word, word, weight."""
    first, _, *others = table.columns
    is_numbered = bool(others) and first.is_row_number() and others[0].has_letters()
    for line, cells in table.rows(ragged=True):
        if cell_at(cells, 2).startswith("{"):  # NetworkX writes an edge's attributes as a dict
            cells = [*cells[:2], *re.findall(r"'weight': ([^\s,}]+)", " ".join(cells))]
        elif is_numbered:
            cells = cells[1:]
        yield line, cells


def _is_list(table: Table) -> bool:
    """Whether it has words and their counts, where edges have two words or two ids."""
    filled = [column for column in table.columns if column.values]
    return len(filled) == 2 and {(c.has_letters(), c.has_numbers()) for c in filled} == {
        (True, False),
        (False, True),
    }


def _has_features(column: Column) -> bool:
    """Whether most rows have features there, such as V;PST."""
    tags = list(filter(_FEATURES.fullmatch, column.values))
    return 2 * len(tags) >= column.rows and any(";" in tag for tag in tags)


def _lemmas(rows: Iterable[Row], name: str) -> list[Group]:
    forms: dict[str, list[str]] = {}
    for line, cells in rows:
        lemma, form = _words(line, cells, name)
        forms.setdefault(normalize("NFC", lemma), [lemma]).append(form)
    return [Group(words) for words in forms.values()]


def _edges(rows: Iterable[Row], name: str) -> Iterator[Group]:
    for line, cells in rows:
        words = _words(line, cells, name)
        if any(cells[3:]):
            raise SkipgramError(
                f"{name}, line {line}: {quoted_row(cells)} is more than two words and a weight; "
                "put tabs between the columns, or choose with `first_column` and `second_column`"
            )
        cell = cell_at(cells, 2)
        weight = as_number(cell) if cell else 1.0
        if weight is None or not 0 <= weight <= _HEAVIEST:
            raise SkipgramError(
                f"{name}, line {line}: {cell[:40]!r} is not a weight; give a number from 0 to "
                f"{_HEAVIEST:g}, or choose with `first_column` and `second_column`"
            )
        if weight:
            yield Group(words, weight)


def _words(line: int, cells: Sequence[str], name: str) -> tuple[str, str]:
    words = cell_at(cells, 0), cell_at(cells, 1)
    if not all(words):
        raise SkipgramError(
            f"{name}, line {line}: expected two words, not {quoted_row(cells)}; "
            "complete the row or remove it"
        )
    return words


def compound_edges(
    counts: Mapping[str, int], *, language: str | None = None
) -> list[tuple[str, str]]:
    """(compound, part) for each listed word that is two other listed words put together.

    Of several cuts, the one whose parts have the highest geometric mean count wins. A word that is
    commoner than that stays whole (Koehn and Knight, 2003).

    >>> compound_edges({"rain": 9, "coat": 5, "raincoat": 2, "for": 50, "forrain": 1})
    [('raincoat', 'rain'), ('raincoat', 'coat')]
    """
    fold = Tokenizer(language).fold
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for word, count in Counter(counts).most_common():
        totals[key := fold(word)] += count
        spellings.setdefault(key, word)
    edges = []
    for key, word in spellings.items():
        cuts = [(sqrt(totals[left] * totals[right]), left, right) for left, right in _cuts(key)]
        mean, *parts = max(cuts, default=(-1.0, "", ""))
        if mean >= totals[key]:
            edges += [(word, spellings[part]) for part in dict.fromkeys(parts)]
    return edges


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    if len(word) > LONGEST_WORD:
        return
    left = ""
    for syllable in syllables(word)[:-1] if "k" in shape(word) else word[:-1]:
        left += syllable
        parts = left.rstrip(_JOINERS), word[len(left) :].lstrip(_JOINERS)
        if all(map(_is_long_enough, parts)):
            yield parts


def _is_long_enough(part: str) -> bool:
    signs = shape(part)
    # In a script without spaces, a vowel is a mark.
    return len(signs if "k" in signs else signs.replace("m", "")) >= _SHORTEST.get(signs[:1], 99)
