"""A lexicon in the Standard Format of SIL's Toolbox: a backslash and a marker start each field."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.markup import elements, plain_text
from skipgram.files.text import TextFile, numbered_lines
from skipgram.progress import ProgressOption
from skipgram.tables.cells import Row, cell_at, text_start
from skipgram.tables.header import Column, as_number
from skipgram.tables.names import names_of_language
from skipgram.tables.table import (
    TARGET,
    WORDS,
    ColumnName,
    Content,
    FilePath,
    LeftOut,
    Pair,
    Role,
    Table,
    choose,
    given_pairs,
    source_names,
)

# The gloss and the definition: in English, or else in the national language. FLEx writes g_en.
_ENGLISH, _NATIONAL = ["ge", "g_en", "g_Eng", "de", "d_en", "d_Eng"], ["gn", "dn"]


def is_toolbox(file: TextFile) -> bool:
    return file.suffix == ".sfm" or bool(re.search(r"(?m)^\s{0,9}\\(lx|_sh)\b", text_start(file)))


def toolbox_entries(
    file: TextFile, word: str | int | None, translation: str | int | None
) -> Iterator[Row]:
    """A row for each gloss of each headword and subentry. One with none takes its definitions."""
    fields = _fields(file)
    markers = list(dict.fromkeys(marker for _, marker, _ in fields))
    heads = ["lx", "se"] if word is None else [str(word).lstrip("\\")]
    meanings = _NATIONAL if {*_NATIONAL} & {*markers} and not {*_ENGLISH} & {*markers} else _ENGLISH
    meanings = meanings if translation is None else [str(translation).lstrip("\\")]
    for option, needed in (("word_column", heads), ("translation_column", meanings)):
        if not {*needed} & {*markers}:
            raise SkipgramError(
                f"{file.name} has no \\{needed[0]} fields; "
                f"choose with `{option}` from {', '.join(markers[:30])}"
            )
    entries: list[tuple[int, dict[str, list[str]]]] = []
    for line, marker, text in fields:
        if marker in ("lx", "se") or (marker in heads and "lx" not in markers):
            entries.append((line, {}))
        if entries and text:
            entries[-1][1].setdefault(marker, []).append(text)
    for line, entry in entries:
        words, texts = (
            next((entry[marker] for marker in wanted if marker in entry), [""])
            for wanted in (heads, meanings)
        )
        # Semicolons part the glosses of a field, and _ holds the words of one together.
        glosses = [gloss for text in texts for gloss in text.split(";") if gloss.strip()]
        yield from ((line, [words[0], gloss.replace("_", " ")]) for gloss in glosses or [""])


def _fields(file: TextFile) -> list[tuple[int, str, str]]:
    """The line, marker and text of each field. A field runs on until the next marker."""
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in numbered_lines(file, file.name):
        if field := re.match(r"\s*\\(\S+)(.*)", line):
            fields.append((number, field[1], [field[2]]))
        elif fields:
            fields[-1][2].append(line)
    return [(number, marker, " ".join(lines).strip()) for number, marker, lines in fields]


# JOINED
# A lexicon in LIFT, the XML that FieldWorks and WeSay export.

Texts = dict[str, list[str]]  # by the code of their language


class _Entry(NamedTuple):
    line: int
    forms: Texts
    senses: list[Texts]


def lift_entries(
    file: TextFile, word: str | int | None, translation: str | int | None
) -> Iterator[Row]:
    """A row for each gloss of each sense. A sense with none takes its definition."""
    entries = [
        _entry(line, element)
        for line, element in elements(file, "entry")
        if not element.get("dateDeleted")
    ]
    spelled = (code for entry in entries for code in entry.forms)
    glossed = (code for entry in entries for sense in entry.senses for code in sense)
    source = _language(spelled, word, "word_column", file.name)
    target = _language(glossed, translation, "translation_column", file.name)
    for line, forms, senses in entries:
        texts = (text for sense in senses for text in sense.get(target, ()))
        glosses = [gloss for text in texts for gloss in text.split(";") if gloss.strip()]
        yield from ((line, [forms.get(source, [""])[0], gloss]) for gloss in glosses or [""])


def _entry(line: int, entry: Element) -> _Entry:
    # A citation form is the whole word, where the lexical unit may be a bare stem.
    forms = _texts(entry, "lexical-unit/form") | _texts(entry, "citation/form")
    senses = [*entry.iter("sense"), *entry.iter("subsense")]
    return _Entry(line, forms, [_texts(s, "definition/form") | _texts(s, "gloss") for s in senses])


def _texts(element: Element, path: str) -> Texts:
    texts: Texts = {}
    for form in element.findall(path):
        if text := "".join(part for text in form.findall("text") for part in text.itertext()):
            texts.setdefault(form.get("lang", ""), []).append(text)
    return texts


def _language(codes: Iterable[str], given: str | int | None, option: str, name: str) -> str:
    """The code that was asked for, or else the only one that is no transcription or recording."""
    known = list(dict.fromkeys(codes))
    if given is None:
        found = [code for code in known if "-fonipa" not in code and "-audio" not in code] or known
    else:
        names = names_of_language(str(given))
        found = [c for c in known if c == given] or [c for c in known if c in names]
    if known and len(found) != 1:
        listed = ", ".join(known[:30])
        raise SkipgramError(f"{name} has text in {listed}; choose one with `{option}`")
    return found[0] if found else ""


# JOINED
# The one reading of a lexicon: words or phrases, each with its translations.

Lexicon = FilePath | Mapping[str, str | Iterable[str]] | Iterable[Sequence[str]]

_WORD = r"(head ?)?words?|lexeme|lemma|entry|term|phrase"
_TRANSLATION = [rf"(\w+ )?{name}" for name in ("translations?", "gloss(es)?", "meanings?")]


class Entries(list[Pair]):
    def __init__(self, entries: Iterable[Pair] = ()) -> None:
        super().__init__(entries)
        self.guesses: dict[Pair, float] = {}
        self.corrected: set[Pair] = set()


def as_lexicon(
    lexicon: Lexicon | None,
    *,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
    languages: Sequence[str | None] = (None, None),
    progress: ProgressOption = None,
) -> Entries:
    """The distinct (word, translation) pairs of a table, a Toolbox or LIFT file, or a collection.

    An entry that lacks one of its sides is left out, and counted in a warning.

    >>> as_lexicon({"ja": "eat", "ntša": ["dog", "hound"]})
    [('ja', 'eat'), ('ntša', 'dog'), ('ntša', 'hound')]
    """
    if lexicon is None:
        return Entries()
    is_file = isinstance(lexicon, str | os.PathLike)
    if isinstance(lexicon, str | os.PathLike):
        file = TextFile(lexicon, encoding)
        rows, left_out = _rows(file, word_column, translation_column), LeftOut(file.name)
    else:
        rows, left_out = (
            given_pairs(_items(lexicon), "the lexicon"),
            LeftOut("the lexicon", "number"),
        )
    entries: dict[Pair, None] = {}
    for number, cells in rows:
        word, translation = (" ".join(normalize("NFC", plain_text(c)).split()) for c in cells)
        if word and translation:
            entries[word, translation] = None
        else:
            left_out.add(number, "an entry needs a word and its translation")
    left_out.report(of_all="" if entries else "no pairs")
    if is_file and not entries:
        raise SkipgramError(
            f"{lexicon} has no pairs; each row needs a word, a tab and the word's translation"
        )
    return Entries(entries)


def facing(
    entries: Entries, pairs: Sequence[Pair], tokens: Callable[[str], Sequence[str]]
) -> Entries:
    """The entries, turned round if they plainly run from the pairs' target to their source."""
    if not entries:
        return Entries()

    def vocabularies(rows: Sequence[Pair]) -> list[set[str]]:
        return [set(tokens(" ".join(side))) for side in zip(*rows)]

    (left, right), (source, target) = vocabularies(entries), vocabularies(pairs)
    forward = len(left & source) + len(right & target)
    backward = len(left & target) + len(right & source)
    if backward > 3 * forward + 1:
        warnings.warn(
            "the lexicon runs from target to source, so it is read in reverse", stacklevel=3
        )
        return Entries((second, first) for first, second in entries)
    return entries


def _items(lexicon: object) -> Iterator[object]:
    if hasattr(lexicon, "columns") or not isinstance(lexicon, Iterable):
        raise SkipgramError(
            f"the lexicon is {type(lexicon).__name__}; give a path, a dict, "
            "or (word, translation) tuples"
        )
    if not hasattr(lexicon, "items"):
        yield from lexicon
        return
    for word, value in lexicon.items():
        if isinstance(value, str) or not isinstance(value, Iterable):
            value = [value]
        translations = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        yield from ((word, translation) for translation in translations)


def _rows(
    file: TextFile, word: ColumnName | None, translation: ColumnName | None
) -> Iterable[tuple[int, Sequence[str]]]:
    if file.suffix == ".lift" or "<lift" in text_start(file)[:500]:
        return lift_entries(file, word, translation)
    if is_toolbox(file):
        return toolbox_entries(file, word, translation)
    table = Table(file, "words", [word, translation])
    if not table.sample or len(table.columns) < 2:
        return ()
    roles = [
        Role("word_column", word, [*source_names(table), _WORD], WORDS),
        Role("translation_column", translation, [TARGET, *_TRANSLATION, "definition"], WORDS),
    ]
    return table.select(choose(table, roles))


# JOINED
# Read a list of words with their counts.

# Commas, points or spaces between groups of three digits; counts are whole numbers.
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+")
_COUNT_NAMES = [r"(word |raw )?(counts?|freq|frequency|occurrences)|n"]


def read_word_counts(
    path: FilePath, columns: Mapping[str, ColumnName | None] | None = None, encoding: str = "utf-8"
) -> Counter[str]:
    """Rows of a word and its count, in either order. A word with no count is counted once.

    `columns` has the values of `word_column` and `count_column`, where the user has those options.
    """
    given = [(columns or {}).get(option) for option in ("word_column", "count_column")]
    table = Table(TextFile(path, encoding), "words", given)
    counts: Counter[str] = Counter()
    if not table.sample:
        return counts
    words, numbers = _places(table, given, has_options=columns is not None)
    for line, cells in table.rows(ragged=table.delimiter == " "):
        word, cell = cell_at(cells, words), cell_at(cells, numbers)
        if table.delimiter == " " and len(cells) > len(table.columns):  # a phrase
            cell = next(filter(str.isdecimal, (cells[-1], cells[0])), "")
            word = " ".join(part for part in cells if part != cell)
        count = _count(cell) if cell else 1
        if count is None:
            raise SkipgramError(
                f"{table.name}, line {line}: {cell[:40]!r} is not a count; "
                "give a word and a number on each line"
            )
        if word.lstrip("'’")[:1].isalpha():  # lists have numbers and punctuation too
            counts[word] += count
    return counts


def _places(
    table: Table, given: Sequence[ColumnName | None], *, has_options: bool
) -> list[int | None]:
    roles = [
        Role("word_column", given[0], ["words?|headword|token", "form|term|lemma"], WORDS),
        Role("count_column", given[1], _COUNT_NAMES, _COUNTS, required=False),
    ]
    try:
        return [column and column.place for column in choose(table, roles)]
    except SkipgramError as error:
        if has_options:
            raise
        cause = str(error).rpartition("; ")[0]
        raise SkipgramError(f"{cause}; give just a word and its count on each line") from None


def _count(cell: str) -> int | None:
    if not cell.isdigit() and _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    value = as_number(cell)
    return max(1, round(value)) if value is not None and value >= 0 else None


def _holds_counts(column: Column) -> bool:
    counts = [value for value in column.values if _count(value) is not None]
    return 2 * len(counts) >= len(column.values) > 0 and not column.is_aside()


_COUNTS = Content("counts", _holds_counts, [lambda column: not column.is_row_number()])
