"""The files that hold sentence pairs: tables, TMX, and two files with a line for each sentence."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.archives import is_note
from skipgram.files.text import TextFile, files_in, numbered_lines
from skipgram.tables.cells import BARS, first_lines, text_start
from skipgram.tables.columns import SENTENCES, ColumnName, Role, choose, find, is_in_language
from skipgram.tables.forms import is_table
from skipgram.tables.names import LANGUAGES, names_of_language, plain_name
from skipgram.tables.sides import TARGET, source_names
from skipgram.tables.table import Table

FORMS = "give a sentence, a tab and its translation on each line, or a file for each language"

_TARGET_NAMES = [TARGET, r"(\w+ )?translat(ion|ed)( text)?"]
_BESIDE_PAIRS = (".ids", ".xml", ".scores")  # what OPUS packs with two aligned files


class Sides(NamedTuple):
    """What the user said of the two sides."""

    source: ColumnName | None
    target: ColumnName | None
    language: str | None  # of the source


class PairFile(NamedTuple):
    name: str
    how: str  # it was read
    rows: Iterable[tuple[int, Sequence[str]]]
    languages: Sequence[str] = ("", "")  # or whatever else its two sides are called


def pair_files(paths: Sequence[str], sides: Sides, encoding: str) -> Iterator[PairFile]:
    """Each input, with the same language as its source if their headings show that."""
    order: Sequence[str] = ()
    if sides.language and "en" not in names_of_language(sides.language):
        order = (sides.language, "en")
    for found in _as_they_are(paths, sides, encoding):
        if sides.source is None and sides.target is None and _runs_against(found.languages, order):
            rows = ((line, cells[::-1]) for line, cells in found.rows)
            how = f"{found.how}, turned round so that {order[0]} is the source"
            found = PairFile(found.name, how, rows, found.languages[::-1])
        order = order or (found.languages if all(found.languages) else ())
        yield found


def _as_they_are(paths: Sequence[str], sides: Sides, encoding: str) -> Iterator[PairFile]:
    files = [file for path in paths for file in _files(path, encoding)]
    plain: list[TextFile] = []
    for file in files:
        if _is_tmx(file):
            yield _from_tmx(file, sides)
        elif _has_columns(file):
            yield _from_table(file, sides)
        else:
            plain.append(file)
    # `*.tn *.en` lists a file far from its translation.
    stems = [_stem(file) for file in plain]
    if all(stems.count(stem) == 2 for stem in stems):
        plain.sort(key=lambda file: stems.index(_stem(file)))
    if len(plain) % 2:
        raise SkipgramError(f"{plain[-1].name} has no pairs; {FORMS}")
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


def _from_table(file: TextFile, sides: Sides) -> PairFile:
    table = Table(file, "sentences", [sides.source, sides.target])
    if not table.sample:
        return PairFile(file.name, "", ())
    source = sides.source
    if source is None and sides.language:
        found = [column for column in table.columns if is_in_language(column, sides.language)]
        if len(found) == 1 and (sides.target is None or find(table, sides.target) != found[0]):
            source = found[0].place + 1
    roles = [
        Role("source_column", source, source_names(table), SENTENCES),
        Role("target_column", sides.target, _TARGET_NAMES, SENTENCES),
    ]
    columns = choose(table, roles)
    how = f"{table.form}, column {columns[0]} to {columns[1]}"
    how += f", below {len(table.titles)} title line(s)" if table.titles else ""
    return PairFile(file.name, how, table.select(columns), [c.heading for c in columns if c])


def _from_tmx(file: TextFile, sides: Sides) -> PairFile:
    from skipgram.tables.tmx import read_tmx  # XML is slow to import

    languages, rows = read_tmx(file, *sides)
    return PairFile(file.name, "TMX, {} to {}".format(*languages), rows, languages)


def _from_aligned(first: TextFile, second: TextFile, sides: Sides, *, alone: bool) -> PairFile:
    """The first file is the source, unless the user gives the other's number or language."""

    def place(given: ColumnName | None) -> int | None:
        if given is None:
            return None
        for number, file in enumerate((first, second), 1):
            if str(given) == str(number) or _ending(file) in names_of_language(str(given)):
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
        raise SkipgramError(
            f"{first.name} has {len(sources):,} lines and {second.name} has {len(targets):,}; "
            "aligned files need a line for each sentence, in the same order"
        )
    rows = [(line, pair) for line, pair in enumerate(zip(sources, targets), 1) if any(pair)]
    languages = [_ending(first), _ending(second)]
    return PairFile(f"{first.name} and {second.name}", "aligned lines", rows, languages)


def _bare_name(file: TextFile) -> str:
    return re.sub(r"(?i)(\.txt)?(\.gz|\.bz2|\.xz)?$", "", file.name)


def _stem(file: TextFile) -> str:
    return os.path.splitext(_bare_name(file))[0]


def _ending(file: TextFile) -> str:
    """The last word of its name, which is its language in train.tn and in news_tsn.txt."""
    return plain_name(_bare_name(file)[-100:]).rpartition(" ")[2]


def _language_in(heading: str) -> set[str]:
    """The names of the language in a heading such as `translation.en` or `sentence_eng_Latn`."""
    known = (word for word in plain_name(heading).split() if word in LANGUAGES)
    return names_of_language(next(known, heading))


def _runs_against(languages: Sequence[str], order: Sequence[str]) -> bool:
    if not (order and all(languages)):
        return False
    source, target, first, second = map(_language_in, [*languages, *order])
    return source not in (target, first) and (source == second or target == first)
