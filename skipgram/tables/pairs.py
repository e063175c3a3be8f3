"""The one reader of sentence pairs: from tables, TMX, two files with a line for each, or tuples.

All the inputs are made to face one way, as far as their headings and names show their languages.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile, files_in, is_note, numbered_lines
from skipgram.languages.names import find_language
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import BARS, SAMPLE, first_lines, text_start
from skipgram.tables.columns import in_language, language_key, plain_name
from skipgram.tables.header import is_table
from skipgram.tables.table import (
    SENTENCES,
    ColumnName,
    Pair,
    Role,
    Table,
    TwoSided,
    given_pairs,
    two_sides,
)

__all__ = ["NotAligned", "Pair", "PairSource", "Pairs", "paths_in", "read_pairs"]

PairSource = FilePath | Iterable[FilePath] | Iterable[Sequence[str]]

_FORMS = "give a sentence, a tab and its translation on each line, or a file for each language"
_TARGET_NAMES = [r"(\w+ )?translat(ion|ed)( text)?"]
_PAIRED = ["source", "target", "score"]  # the header of what `pair` writes
_PACKING = re.compile(r"(?i)(\.txt)?(\.gz|\.bz2|\.xz)?$")
_BESIDE_PAIRS = (".ids", ".xml", ".scores")  # what OPUS packs with two aligned files


class NotAligned(SkipgramError):
    """Two files that do not have a line for each other's sentences."""


class _Sides(NamedTuple):
    """What the user said of the two sides."""

    source: ColumnName | None
    target: ColumnName | None
    language: str | None  # of the source


class Pairs(list[Pair]):
    """Sentence pairs, and where they came from."""

    def __init__(self) -> None:
        self.headings: Sequence[str] = ("", "")  # the sides' languages, or other names
        self.places: list[tuple[str, int]] = []  # each pair's file and line, or "" and its number


def read_pairs(
    source: PairSource,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> Pairs:
    """The (source, target) pairs of tables, TMX files, line-aligned files, or a collection.

    `language` is the source's, and picks the column or file of that name. A pair that lacks a
    side is left out, and counted in a warning.
    """
    report, sides = as_reporter(progress), _Sides(source_column, target_column, language)
    pairs = Pairs()
    for each in _inputs(source, sides, encoding):
        markup: Counter[str] = Counter()
        rows = each.usable(markup)
        usable = [pair for _, pair in rows]
        _check_sides(usable, each.name)
        pairs += usable
        pairs.places += [(each.name if each.how else "", line) for line, _ in rows]
        pairs.headings = pairs.headings if all(pairs.headings) else tuple(each.languages)
        if each.how or markup:
            dropped = "".join(f"; left out {kind}: {count:,}" for kind, count in markup.items())
            how = each.how or "a collection"
            report(Progress(f"read {each.name} as {how}: {len(usable):,} pairs{dropped}"))
    if language and not find_language(language_key(pairs.headings[0])):
        pairs.headings = (language, pairs.headings[1])
    return pairs


def paths_in(*arguments: object) -> list[str]:
    """The files that these arguments name, whether each is a path, some paths, or data."""
    items = (item for a in arguments for item in (a if isinstance(a, list | tuple) else [a]))
    return [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]


def _inputs(source: PairSource, sides: _Sides, encoding: str) -> Iterable[TwoSided]:
    if hasattr(source, "columns") or not isinstance(source, Iterable | os.PathLike):
        raise SkipgramError(
            f"the pairs are {type(source).__name__}; give paths, or (source, target) tuples "
            "such as zip(sources, targets)"
        )
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    paths = paths_in(items)
    if paths and len(paths) == len(items):
        return _facing_one_way(paths, sides, encoding)
    return [TwoSided("the pairs", "", given_pairs(items, "the pairs"))]


def _check_sides(pairs: Sequence[Pair], name: str) -> None:
    cure = "choose with `source_column` and `target_column`"
    if not pairs:
        raise SkipgramError(f"{name}: no pairs; {_FORMS}")
    if all(source == target for source, target in pairs):
        raise SkipgramError(f"{name}: the two sides are the same; {cure}")
    for side, texts in zip(("source", "target"), zip(*pairs[:SAMPLE])):
        words = " ".join(texts).split()
        if sum(not any(map(str.isalpha, word)) for word in words) > 0.9 * len(words):
            raise SkipgramError(f"{name}: the {side} side holds numbers, not sentences; {cure}")


def _facing_one_way(paths: Sequence[str], sides: _Sides, encoding: str) -> Iterator[TwoSided]:
    """Each input, with the same language as its source if their headings show that."""
    order: Sequence[str] = ()
    if sides.language and language_key(sides.language) != "eng":
        order = (sides.language, "en")
    for found in _as_they_are(paths, sides, encoding):
        if order and sides.source is None and sides.target is None:
            found = found.facing(order)
        order = order or (found.languages if all(found.languages) else ())
        yield found


def _as_they_are(paths: Sequence[str], sides: _Sides, encoding: str) -> Iterator[TwoSided]:
    files = [file for path in paths for file in _files(path, encoding)]
    plain: list[TextFile] = []
    for file in files:
        if _is_tmx(file):
            from skipgram.tables.tmx import read_tmx  # XML is slow to import

            yield read_tmx(file, *sides)
        elif _has_columns(file):
            yield _from_table(file, sides)
        else:
            plain.append(file)
    # `*.tn *.en` lists a file far from its translation.
    stems = [_stem(file) for file in plain]
    if all(stems.count(stem) == 2 for stem in stems):
        plain.sort(key=lambda file: stems.index(_stem(file)))
    if len(plain) % 2:
        raise SkipgramError(f"{plain[-1].name} has no pairs; {_FORMS}")
    for first, second in zip(plain[::2], plain[1::2]):
        yield _from_aligned(first, second, sides, alone=len(plain) == len(files))


def _files(path: str, encoding: str) -> list[TextFile]:
    files = files_in(path, encoding)
    notes = [f for f in files if is_note(f.name) or (f.suffix in _BESIDE_PAIRS and not _is_tmx(f))]
    return [file for file in files if file not in notes] or files


def _is_tmx(file: TextFile) -> bool:
    return file.suffix == ".tmx" or "<tmx" in text_start(file)[:500]


def _has_columns(file: TextFile) -> bool:
    lines = [line.strip() for _, line in first_lines(file)]
    return 2 * sum("\t" in line or BARS in line for line in lines) > len(lines) or is_table(file)


def _from_table(file: TextFile, sides: _Sides) -> TwoSided:
    table = Table(file, "sentences", [sides.source, sides.target], [sides.language])
    roles = [
        Role("source_column", sides.source, (), SENTENCES),
        Role("target_column", sides.target, _TARGET_NAMES, SENTENCES),
    ]
    found = two_sides(table, roles, (sides.language, None))
    if table.header[:3] != _PAIRED:
        return found
    rows = list(found.rows)  # a sentence with no partner is no fault there
    paired = [row for row in rows if all(row[1])]
    how = f", less {len(rows) - len(paired):,} with no partner" if len(paired) < len(rows) else ""
    return found._replace(how=found.how + how, rows=paired)


def _from_aligned(first: TextFile, second: TextFile, sides: _Sides, *, alone: bool) -> TwoSided:
    """The first file is the source, unless the user gives the other's number or language."""

    def place(given: ColumnName | None) -> int | None:
        if given is None:
            return None
        for number, file in enumerate((first, second), 1):
            if str(given) == str(number) or in_language([_ending(file)], str(given)):
                return number
        if alone:  # else the name is meant for a table beside them
            raise SkipgramError(
                f"neither {first.name} nor {second.name} is called {given!r}; give 1 or 2"
            )
        return None

    if place(sides.source) == 2 or place(sides.target) == 1:
        first, second = second, first
    sources, targets = (
        [line.strip() for _, line in numbered_lines(file, file.name)] for file in (first, second)
    )
    shorter = min(len(sources), len(targets))
    if any(sources[shorter:] + targets[shorter:]):
        raise NotAligned(
            f"{first.name} has {len(sources):,} lines and {second.name} has {len(targets):,}; "
            "aligned files need a line for each sentence, in the same order"
        )
    rows = [(line, pair) for line, pair in enumerate(zip(sources, targets), 1) if any(pair)]
    languages = [_ending(first), _ending(second)]
    return TwoSided(f"{first.name} and {second.name}", "aligned lines", rows, languages)


def _stem(file: TextFile) -> str:
    return os.path.splitext(_PACKING.sub("", file.name))[0]


def _ending(file: TextFile) -> str:
    """The last word of its name, which is its language in train.tn and in news_tsn.txt."""
    return plain_name(_PACKING.sub("", file.name)[-100:]).rpartition(" ")[2]
