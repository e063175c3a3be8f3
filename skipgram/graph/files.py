"""Read an edge list or a UniMorph table."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.graph.edges import Graph, Group
from skipgram.io.atomic import FilePath
from skipgram.tables.cells import SAMPLE, Row, cell_at, quoted_row
from skipgram.tables.rows import read_rows

GraphSource = Graph | FilePath | Iterable[Sequence[str | float]]  # (word, word[, weight]) edges

_HEAVIEST = 1e12
_WORD_HEADING = re.compile(
    r"(?i)((word|node|term|lexeme|form|source|src|target|tgt|dst|from|to|lemma|head|tail|base"
    r"|compound|part|related|synonym|inflected|inflection|first|second)[ _-]?){1,2}[12ab]?|w[12]"
)
_WEIGHT_HEADING = re.compile(r"(?i)(edge[ _-]?)?(weight|score|strength|similarity)( ?\(.*\))?")
_FEATURES = re.compile(r"(.*[;|])?(N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|ADP|NUM)([;.|(].*)?")


class _Columns(NamedTuple):
    first: int
    second: int
    weight: int | None
    width: int  # no row has more


def read_graph(path: FilePath, *, encoding: str = "utf-8") -> Graph:
    """Read rows of `word word [weight]`, or UniMorph's rows of `lemma form features`.

    In a UniMorph table every two forms of a lemma have an edge, and the lemma is one of them.
    """
    rows = dropwhile(lambda row: len(row[1]) < 2, read_rows(path, encoding=encoding))  # titles
    sample = list(islice(rows, SAMPLE))
    header = sample[0][1] if sample and _is_header(sample[0][1]) else []
    cells = [cells for _, cells in sample if cells != header]
    body = (row for row in chain(sample, rows) if row[1] != header)
    columns = _columns(header, cells)
    if _is_unimorph([row[columns.second + 1 :] for row in cells]):
        groups = _families(body, columns, path)
    else:
        groups = list(_pairs(body, columns, path))
    # A word list has numbers in one of its two columns.
    if not any(all(_number(word) is None for word in group.words) for group in groups):
        raise SkipgramError(
            f"{path} has no edges; each row needs two words, with a tab between "
            "(`skipgram graph` makes edges from a word list)"
        )
    return Graph(groups, os.fspath(path), [os.path.abspath(path)])


def as_graph(graph: GraphSource) -> Graph:
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str | os.PathLike):
        return read_graph(graph)
    rows = ([edge] if isinstance(edge, str) else list(map(str, edge)) for edge in graph)
    edges = _pairs(enumerate(rows, 1), _Columns(0, 1, 2, 3), "the graph")
    return Graph(list(edges), "the graph", [])


def _is_header(cells: Sequence[str]) -> bool:
    if any(_number(cell) is not None or _FEATURES.fullmatch(cell) for cell in cells[2:]):
        return False
    weighted = len(cells) > 2 and any(map(_WEIGHT_HEADING.fullmatch, cells))
    return weighted or len(list(filter(_WORD_HEADING.fullmatch, cells))) >= 2


def _columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> _Columns:
    """A header may name further columns, which are left out. Without one, the third is a weight."""
    numbered = all(len(row) > 2 and row[0].isdecimal() and _number(row[2]) is None for row in rows)
    start = int(numbered)
    if len(header) < start + 3:
        return _Columns(start, start + 1, start + 2, start + 3)
    weight = next((n for n, name in enumerate(header) if _WEIGHT_HEADING.fullmatch(name)), None)
    named = [n for n, name in enumerate(header) if _WORD_HEADING.fullmatch(name)]
    others = [n for n in range(start, len(header)) if n != weight]
    first, second, *_ = named if len(named) >= 2 else others
    return _Columns(first, second, weight, len(header))


def _is_unimorph(rests: Sequence[Sequence[str]]) -> bool:
    """Whether the words are followed by features, such as V;PST, on most rows."""
    tags = [cells[0] for cells in rests if cells and _FEATURES.fullmatch(cells[0])]
    return 2 * len(tags) >= len(rests) and any(";" in tag for tag in tags)


def _families(rows: Iterable[Row], columns: _Columns, path: FilePath) -> list[Group]:
    forms: dict[str, list[str]] = {}
    for line, cells in rows:
        lemma, form = _words(line, cells, columns, path)
        forms.setdefault(normalize("NFC", lemma), [lemma]).append(form)
    return [Group(words) for words in forms.values()]


def _pairs(rows: Iterable[Row], columns: _Columns, path: FilePath) -> Iterator[Group]:
    for line, cells in rows:
        words = _words(line, cells, columns, path)
        if len(cells) > columns.width:
            raise SkipgramError(
                f"{path}, line {line}: {quoted_row(cells)} is more than two words and a weight; "
                "put tabs between the columns, or name them all in a header"
            )
        cell = cell_at(cells, columns.weight)
        weight = _number(cell) if cell else 1.0
        if weight is None or not 0 <= weight <= _HEAVIEST:
            raise SkipgramError(
                f"{path}, line {line}: {cell[:40]!r} is not a weight; give a number from 0 to "
                f"{_HEAVIEST:g}, or start the file with a header such as `word1 word2 note`"
            )
        if weight:
            yield Group(words, weight)


def _words(line: int, cells: Sequence[str], columns: _Columns, path: FilePath) -> tuple[str, str]:
    words = cell_at(cells, columns.first), cell_at(cells, columns.second)
    if not all(words):
        raise SkipgramError(
            f"{path}, line {line}: expected two words, not {quoted_row(cells)}; "
            "complete the row or remove it"
        )
    return words


def _number(cell: str) -> float | None:
    try:
        return float(normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return None
