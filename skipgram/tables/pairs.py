"""The one reader of sentence pairs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.text import TextFile, files_in, numbered_lines
from skipgram.languages.shapes import is_unspaced
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import BARS, SAMPLE
from skipgram.tables.columns import SENTENCES, ColumnName, Role, choose, is_in_language
from skipgram.tables.names import names_of_language
from skipgram.tables.sides import TARGET, FilePath, LeftOut, Pair, given_pairs, source_names
from skipgram.tables.table import Table
from skipgram.tables.texts import is_table

__all__ = ["Pair", "PairSource", "paths_in", "read_pairs"]

PairSource = FilePath | Iterable[FilePath] | Iterable[Sequence[str]]
Tokens = Callable[[str], Sequence[str]]

_CHARACTERS_A_WORD = 10  # so that `most_words` bounds text with few spaces too
_FORMS = "give a sentence, a tab and its translation on each line, or a file for each language"


class _Sides(NamedTuple):
    """What the user said of the two sides."""

    source: ColumnName | None
    target: ColumnName | None
    language: str | None  # of the source


class _Input(NamedTuple):
    name: str
    how: str  # it was read
    rows: Iterable[tuple[int, Sequence[str]]]
    headings: Sequence[str] = ("", "")
    unit: str = "line"


def read_pairs(
    source: PairSource,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    tokens: Tokens | None = None,
    most_words: int | None = None,
    progress: ProgressOption = None,
) -> list[Pair]:
    """The (source, target) pairs of tables, TMX files, line-aligned files, or a collection.

    `language` is the source's, and picks the column or file of that name. A pair is left out, and
    counted in a warning, if `tokens` finds no word in a side or more than `most_words`.
    """
    report, sides = as_reporter(progress), _Sides(source_column, target_column, language)
    pairs: list[Pair] = []
    for each in _inputs(source, sides, encoding):
        markup: Counter[str] = Counter()
        usable = _usable(each, tokens, most_words, markup)
        _check_sides(usable, each.name, tokens)
        pairs += usable
        dropped = "".join(f"; left out {kind}: {count:,}" for kind, count in markup.items())
        if each.how or dropped:
            report(Progress(f"{each.name}: {len(usable):,} pairs{each.how}{dropped}"))
    return pairs


def paths_in(*arguments: object) -> list[str]:
    """The files that these arguments name, whether each is a path, some paths, or data."""
    items = (item for a in arguments for item in (a if isinstance(a, list | tuple) else [a]))
    return [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]


def _inputs(source: PairSource, sides: _Sides, encoding: str) -> Iterator[_Input]:
    if hasattr(source, "columns") or not isinstance(source, Iterable | os.PathLike):
        raise SkipgramError(
            f"the pairs are {type(source).__name__}; give paths, or (source, target) tuples "
            "such as zip(sources, targets)"
        )
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    paths = paths_in(items)
    if not paths or len(paths) < len(items):
        yield _Input("the pairs", "", given_pairs(items, "the pairs"), unit="number")
        return
    plain: list[TextFile] = []
    order: Sequence[str] = ()  # the languages of the first table that names them
    for file in (file for path in paths for file in files_in(path, encoding)):
        if file.suffix == ".tmx" or "<tmx" in file.peek()[:500]:
            found = _from_tmx(file, sides)
        elif _has_columns(file):
            found = _from_table(file, sides)
        elif plain:
            found = _from_aligned(plain.pop(), file, sides)
        else:
            plain.append(file)
            continue
        if all(found.headings) and order and sides == (None, None, sides.language):
            found = _in_order(found, order)
        order = order or (found.headings if all(found.headings) else ())
        yield found
    if plain:
        raise SkipgramError(f"{plain[0].name} has no pairs; {_FORMS}")


def _has_columns(file: TextFile) -> bool:
    if is_table(file):
        return True
    lines = [line.strip() for line in file.peek().split("\n", SAMPLE)[:SAMPLE] if line.strip()]
    return 2 * sum("\t" in line or BARS in line for line in lines) > len(lines)


def _from_table(file: TextFile, sides: _Sides) -> _Input:
    table = Table(file, "sentences", sides[:2])
    if not table.sample:
        return _Input(file.name, "", ())
    source = sides.source
    if source is None and sides.language:
        found = [column for column in table.columns if is_in_language(column, sides.language)]
        if len(found) == 1 and sides.target is None:
            source = found[0].place + 1
    target_names = [TARGET, r"(\w+ )?translat(ion|ed)( text)?"]
    columns = choose(
        table,
        [
            Role("source_column", source, source_names(table), SENTENCES),
            Role("target_column", sides.target, target_names, SENTENCES),
        ],
    )
    how = f" from {table.form}, column {columns[0]} to {columns[1]}"
    how += f"; left out titles: {len(table.titles)}" if table.titles else ""
    headings = [column.heading if column else "" for column in columns]
    return _Input(file.name, how, table.select(columns), headings)


def _from_tmx(file: TextFile, sides: _Sides) -> _Input:
    from skipgram.tables.tmx import read_tmx  # XML is slow to import

    languages, rows = read_tmx(file, *sides)
    return _Input(file.name, " from TMX, {} to {}".format(*languages), rows, languages)


def _from_aligned(first: TextFile, second: TextFile, sides: _Sides) -> _Input:
    """The first file is the source, unless the user names the other's extension or number."""

    def is_called(file: TextFile, number: int, given: ColumnName | None) -> bool:
        names = names_of_language(str(given)) | {str(given)}
        return given is not None and (file.suffix[1:] in names or str(given) == str(number))

    source = sides.language if sides.source is None else sides.source
    if is_called(second, 2, source) or is_called(first, 1, sides.target):
        first, second = second, first
    sources, targets = (_lines(file) for file in (first, second))
    if len(sources) != len(targets):
        raise SkipgramError(
            f"{first.name} has {len(sources):,} lines and {second.name} has {len(targets):,}; "
            "aligned files need a line for each sentence, in the same order"
        )
    rows = [(line, pair) for line, pair in enumerate(zip(sources, targets), 1) if any(pair)]
    languages = [file.suffix[1:] for file in (first, second)]
    return _Input(f"{first.name} and {second.name}", " from aligned lines", rows, languages)


def _lines(file: TextFile) -> list[str]:
    lines = [line.strip() for _, line in numbered_lines(file, file.name)]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _in_order(found: _Input, order: Sequence[str]) -> _Input:
    """Turn an input round if it has the languages of the first one, but the other way."""
    source, target = (names_of_language(heading) for heading in found.headings)
    first, second = (names_of_language(heading) for heading in order)
    if source != target and (source == second or target == first) and source != first:
        rows = ((line, cells[::-1]) for line, cells in found.rows)
        return found._replace(rows=rows, how=f"{found.how}, turned round to match the first input")
    return found


def _usable(
    found: _Input, tokens: Tokens | None, most_words: int | None, markup: Counter[str]
) -> list[Pair]:
    usable: list[Pair] = []
    left_out = LeftOut(found.name, found.unit)
    for number, cells in found.rows:
        source, target = (" ".join(plain_text(cell, markup).split()) for cell in cells)
        shorter, longer = sorted(len((tokens or str.split)(side)) for side in (source, target))
        if not shorter:
            left_out.add(number, "a side has no words")
        elif most_words and (
            longer > most_words or max(len(source), len(target)) > most_words * _CHARACTERS_A_WORD
        ):
            size = f"{most_words} words or {most_words * _CHARACTERS_A_WORD:,} characters"
            left_out.add(number, f"a side is over {size}; cut it into sentences")
        else:
            usable.append((source, target))
    left_out.report(of_all="" if usable else "no pair is usable")
    return usable


def _check_sides(pairs: Sequence[Pair], name: str, tokens: Tokens | None) -> None:
    cure = "choose with `source_column` and `target_column`"
    if not pairs:
        raise SkipgramError(f"{name}: no pairs; {_FORMS}")
    if all(source == target for source, target in pairs):
        raise SkipgramError(f"{name}: the two sides are the same; {cure}")
    for side, texts in zip(("source", "target"), zip(*pairs[:SAMPLE])):
        words = (tokens or str.split)(" ".join(texts))
        if sum(not any(map(str.isalpha, word)) for word in words) > 0.9 * len(words):
            raise SkipgramError(f"{name}: the {side} side holds numbers, not sentences; {cure}")
        phrases = [word for word in words if len(word) > 15 and is_unspaced(word[0])]
        if tokens and sum(map(len, phrases)) > 0.4 * sum(map(len, words)):
            raise SkipgramError(
                f"{name}: the {side} side has no spaces between its words; "
                "give a list of words with `words`"
            )
