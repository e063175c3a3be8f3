"""Read an edge list or a UniMorph table."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from unicodedata import normalize

from skipgram.corpus.cells import SAMPLE, Row
from skipgram.corpus.tables import read_rows
from skipgram.errors import SkipgramError
from skipgram.graph.edges import Graph, Group
from skipgram.io.atomic import FilePath

_HEAVIEST = 1e12
_WORD_HEADING = re.compile(
    r"(?i)(word|w|node|term|lexeme|form|source|src|target|tgt|dst|from|to|lemma|head|tail|base"
    r"|compound|part|related|synonym|inflect(ed|ion)|first|second|[ab]|[\W\d_])+"
)
_WEIGHT_HEADING = re.compile(r"(?i)weight|score|strength|similarity|count|value")
_FEATURES = re.compile(r"(.*[;|])?(N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|ADP|NUM)([;.|(].*)?")


def read_graph(path: FilePath, *, encoding: str = "utf-8") -> Graph:
    """Read rows of `word word [weight]`, or UniMorph's rows of `lemma form features`.

    In a UniMorph table every two forms of a lemma have an edge, and the lemma is one of them.
    """
    rows = dropwhile(lambda row: len(row[1]) < 2, read_rows(path, encoding=encoding))  # titles
    sample = list(islice(rows, SAMPLE))
    header = sample[0][1] if sample and _is_header(sample) else []
    body = (row for row in chain(sample, rows) if row[1] != header)
    skip = int(_is_numbered(sample[bool(header) :]))
    body = ((line, cells[skip:]) for line, cells in body)
    if _is_unimorph([cells[skip:] for _, cells in sample]):
        groups = _families(body, path)
    else:
        groups = list(_pairs(body, header[skip:], path))
    if not groups:
        raise SkipgramError(f"{path} has no edges; each row needs two words, with a tab between")
    return Graph(groups, os.fspath(path), [os.path.abspath(path)])


def as_graph(graph: Graph | FilePath) -> Graph:
    return graph if isinstance(graph, Graph) else read_graph(graph)


def _is_header(sample: Sequence[Row]) -> bool:
    first = sample[0][1]
    named = [cell for cell in first if _WORD_HEADING.fullmatch(cell) and not cell.isdecimal()]
    if any(_number(cell) is not None for cell in first[2:]):
        return False
    wordy = any(len(cell) > 1 for cell in named)  # `a b` is more likely an edge
    return (len(named) >= 2 and wordy and not _is_unimorph([first])) or any(
        map(_WEIGHT_HEADING.fullmatch, first[2:])
    )


def _is_numbered(sample: Sequence[Row]) -> bool:
    return all(
        len(cells) > 2 and cells[0].isdecimal() and _number(cells[2]) is None for _, cells in sample
    )


def _is_unimorph(sample: Sequence[Sequence[str]]) -> bool:
    tags = [cells[2] for cells in sample if len(cells) > 2 and _FEATURES.fullmatch(cells[2])]
    return 2 * len(tags) >= len(sample) and any(";" in tag for tag in tags)


def _families(rows: Iterable[Row], path: FilePath) -> list[Group]:
    forms: dict[str, list[str]] = {}
    for line, cells in rows:
        lemma, form = _words(line, cells, path)
        forms.setdefault(lemma, [lemma]).append(form)
    return [Group(words) for words in forms.values()]


def _pairs(rows: Iterable[Row], header: Sequence[str], path: FilePath) -> Iterator[Group]:
    """A header may name further columns, which are left out. Without one, the third is a weight."""
    named = [n for n, name in enumerate(header) if n > 1 and _WEIGHT_HEADING.search(name)]
    for line, cells in rows:
        words = _words(line, cells, path)
        if len(cells) > max(3, len(header)):
            raise SkipgramError(
                f"{path}, line {line}: {_quoted(cells)} is more than two words and a weight; "
                "put tabs between the columns, or name them all in a header"
            )
        column = named[0] if named else 2
        cell = cells[column] if column < len(cells) else ""
        weight = _number(cell) if cell and (named or len(header) < 3) else 1.0
        if weight is None or not 0 <= weight <= _HEAVIEST:
            raise SkipgramError(
                f"{path}, line {line}: {cell[:40]!r} is not a weight; give a number from 0 to "
                f"{_HEAVIEST:g}, or name the column in a header to have it left out"
            )
        if weight:
            yield Group(words, weight)


def _words(line: int, cells: Sequence[str], path: FilePath) -> tuple[str, str]:
    if len(cells) < 2 or not (cells[0] and cells[1]):
        raise SkipgramError(
            f"{path}, line {line}: expected two words, not {_quoted(cells)}; "
            "complete the row or remove it"
        )
    return cells[0], cells[1]


def _number(cell: str) -> float | None:
    try:
        return float(normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return None


def _quoted(cells: Sequence[str]) -> str:
    return repr(" ".join(cells)[:60])
