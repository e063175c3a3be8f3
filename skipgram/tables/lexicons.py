"""The one reader of lexicons and of word lists.

A lexicon is words or phrases, each with its translations. It may be a table, a collection, SIL
Toolbox's Standard Format (a backslash and a marker start each field), or LIFT, the XML that
FieldWorks and WeSay export.
"""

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
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile, numbered_lines
from skipgram.languages.names import find_language
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import Row, cell_at, text_start
from skipgram.tables.columns import (
    Column,
    as_number,
    in_language,
    is_known,
    language_key,
    plain_name,
)
from skipgram.tables.table import (
    WORDS,
    ColumnName,
    Content,
    Pair,
    Role,
    Table,
    TwoSided,
    choose,
    find,
    given_pairs,
    two_sides,
)
from skipgram.tables.writing import GUESSES, still_guessed

Lexicon = FilePath | Mapping[str, str | Iterable[str]] | Iterable[Sequence[str]]
Guesses = dict[Pair, float | None]  # each entry's confidence, or None if a person gave it
Texts = dict[str, list[str]]  # by their marker, or the code of their language

_WORD_NAMES = [r"(head ?)?words?|lexeme|lemma|entry|term|phrase"]
_TRANSLATION_NAMES = [
    *(rf"(\w+ )?{name}" for name in ("translations?", "gloss(es)?", "meanings?")),
    "definition",
]
_COUNT_NAMES = [r"(word |raw )?(counts?|freq|frequency|occurrences)|n"]
# Commas, points or spaces between groups of three digits; counts are whole numbers.
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+")

# The gloss and the definition: in English, or else in the national language. FLEx writes g_en.
_ENGLISH, _NATIONAL = ["ge", "g_en", "g_Eng", "de", "d_en", "d_Eng"], ["gn", "dn"]
# Changes of font within a field: |fv{word}, fv:word and |bword|r. Stars mean "no gloss".
_FONT_CODE = re.compile(r"\|\w{1,4}\{([^{}]*)\}|\|[biu]([^|]*)\|r|\b(?:f[venrsbi]|u[cb]):|^\*+$")


class Entries(list[Pair]):
    """A lexicon's distinct (word, translation) pairs, in its order.

    Where it is a dictionary that this library built, `guesses` has the confidence of each entry
    that no person has touched, and `corrected` has those that one changed or added.
    """

    def __init__(self, entries: Iterable[Pair] = ()) -> None:
        super().__init__(entries)
        self.guesses: dict[Pair, float] = {}
        self.corrected: set[Pair] = set()
        self.is_headed = False  # by the languages asked for, so that it surely runs the right way


class _Asked(NamedTuple):
    """What the user said of the two sides."""

    word: ColumnName | None
    translation: ColumnName | None
    languages: Sequence[str | None]


class _Entry(NamedTuple):
    """Of Toolbox or LIFT."""

    line: int
    forms: Texts
    senses: list[Texts]


def as_lexicon(
    lexicon: Lexicon | None,
    *,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
    languages: Sequence[str | None] = (None, None),
    progress: ProgressOption = None,
) -> Entries:
    """The entries of a table, a Toolbox or LIFT file, or a collection.

    `languages` are those of the words and of their translations, and pick the columns so headed.
    An entry that lacks one of its sides is left out, and counted in a warning.

    >>> as_lexicon({"ja": "eat", "ntša": ["dog", "hound"]})
    [('ja', 'eat'), ('ntša', 'dog'), ('ntša', 'hound')]
    """
    if lexicon is None or isinstance(lexicon, Entries):
        return Entries() if lexicon is None else lexicon
    if not isinstance(lexicon, str | os.PathLike):
        entries = _distinct(
            TwoSided("the lexicon", "", given_pairs(_items(lexicon), "the lexicon"))
        )
        entries.guesses = {_tidy(each[:2]): each[2] for each in getattr(lexicon, "entries", ())}
        return entries
    # "source" and "text" name no language.
    wanted = [name if name and not _is_plain_heading(name) else None for name in languages]
    found, guesses = _read(
        TextFile(lexicon, encoding), _Asked(word_column, translation_column, wanted)
    )
    entries = _distinct(found)
    if not entries:
        raise SkipgramError(
            f"{lexicon} has no pairs; each row needs a word, a tab and the word's translation"
        )
    entries.is_headed = any(in_language([a], b) for a, b in zip(found.languages, wanted) if b)
    summary = f"read {found.name} as {found.how}: {len(entries):,} entries"
    if guesses:
        entries.guesses = {each: guess for each in entries if (guess := guesses[each]) is not None}
        entries.corrected = {each for each in entries if guesses[each] is None}
        summary += f", {len(entries.corrected):,} of them corrected"
    as_reporter(progress)(Progress(summary))
    return entries


def facing(
    entries: Sequence[Pair], pairs: Sequence[Pair], tokens: Callable[[str], Sequence[str]]
) -> Entries:
    """The entries, turned round if their words plainly run from the pairs' target to the source."""
    entries = as_lexicon(entries)
    if not (entries and pairs) or entries.is_headed:
        return entries

    def vocabularies(rows: Sequence[Pair]) -> list[set[str]]:
        return [set(tokens(" ".join(side))) for side in zip(*rows)]

    (left, right), (source, target) = vocabularies(entries), vocabularies(pairs)
    forward = len(left & source) + len(right & target)
    backward = len(left & target) + len(right & source)
    if backward <= 3 * forward + 1:
        return entries
    warnings.warn("the lexicon runs from target to source, so it is read in reverse", stacklevel=3)
    turned = Entries((second, first) for first, second in entries)
    turned.guesses = {(b, a): confidence for (a, b), confidence in entries.guesses.items()}
    turned.corrected = {(b, a) for a, b in entries.corrected}
    return turned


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


def _read(file: TextFile, asked: _Asked) -> tuple[TwoSided, Guesses]:
    """Its entries and, if it is a dictionary's table, the confidence of each."""
    start = text_start(file)
    if file.suffix == ".lift" or "<lift" in start[:500]:
        found = _lift(file, asked)
    elif file.suffix == ".sfm" or re.search(r"(?m)^\s{0,9}\\(lx|_sh)\b", start):
        found = _toolbox(file, asked.word, asked.translation)
    else:
        return _table(file, asked)
    is_free = asked.word is None and asked.translation is None
    return found.facing(asked.languages) if is_free else found, {}


def _distinct(found: TwoSided) -> Entries:
    pairs = ((normalize("NFC", a), normalize("NFC", b)) for _, (a, b) in found.usable())
    return Entries(dict.fromkeys(pairs))


def _tidy(cells: Sequence[str]) -> Pair:
    word, translation = (" ".join(normalize("NFC", plain_text(cell)).split()) for cell in cells)
    return word, translation


def _is_plain_heading(name: str) -> bool:
    return is_known(name) and not find_language(language_key(name))


def _table(file: TextFile, asked: _Asked) -> tuple[TwoSided, Guesses]:
    word, translation, languages = asked
    table = Table(file, "words", [word, translation], languages)
    if len(table.columns) < 2:
        return TwoSided(file.name, "", ()), {}
    roles = [
        Role("word_column", word, _WORD_NAMES, WORDS),
        Role("translation_column", translation, _TRANSLATION_NAMES, WORDS),
    ]
    found = two_sides(table, roles, languages)
    headings = [plain_name(heading) for heading in found.languages]
    confidence = [column for column in table.columns if column.name == GUESSES[2]]
    if sorted(headings) != sorted(GUESSES[:2]) or not confidence:
        return found, {}
    rows = list(table.select([*(find(table, name) for name in GUESSES[:2]), confidence[0]]))
    step = 1 if headings == GUESSES[:2] else -1
    sides = [(line, cells[:2][::step]) for line, cells in rows]
    guesses: Guesses = {}
    for (_, cells), guess in zip(sides, still_guessed([cells for _, cells in rows])):
        if guess is None or _tidy(cells) not in guesses:  # a person's row outranks the same guess
            guesses[_tidy(cells)] = guess
    return found._replace(rows=sides), guesses


def _toolbox(file: TextFile, word: ColumnName | None, translation: ColumnName | None) -> TwoSided:
    """A row for each gloss of each sense. A sense with none takes its definition."""
    fields = _fields(file)
    markers = list(dict.fromkeys(marker for _, marker, _ in fields))
    # A citation form is the whole word, where the lexeme may be a bare stem.
    heads = ["lc", "lx", "se"] if word is None else [str(word).lstrip("\\")]
    meanings = _NATIONAL if {*_NATIONAL} & {*markers} and not {*_ENGLISH} & {*markers} else _ENGLISH
    meanings = meanings if translation is None else [str(translation).lstrip("\\")]
    used = [[f"\\{name}" for name in wanted if name in markers] for wanted in (heads, meanings)]
    needs = ("word_column", "lx" if word is None else heads[0]), ("translation_column", meanings[0])
    for (option, needed), found in zip(needs, used):
        if not found:
            raise SkipgramError(
                f"{file.name} has no \\{needed} fields; "
                f"choose with `{option}` from {', '.join(markers[:30])}"
            )
    entries: list[_Entry] = []
    for line, marker, text in fields:
        if marker in ("lx", "se") or (marker in heads and "lx" not in markers):
            entries.append(_Entry(line, {}, [{}]))
        if entries and marker in ("sn", "ps"):  # a sense's number, or a part of speech
            entries[-1].senses.append({})
        if entries and (text := _FONT_CODE.sub(r"\1\2", text)):
            texts = entries[-1].forms if marker in heads else entries[-1].senses[-1]
            # _ holds the words of one gloss together.
            texts.setdefault(marker, []).append(text.replace("_", " "))
    how = "Toolbox, {} to {}".format(*map(" ".join, used))
    languages = ("", "en" if meanings[0] in _ENGLISH else "")
    return TwoSided(file.name, how, _glossed(entries, heads, meanings), languages)


def _glossed(entries: Iterable[_Entry], heads: list[str], meanings: list[str]) -> Iterator[Row]:
    """Of each kind of text, the first that is there. A semicolon parts two glosses."""

    def first(texts: Texts, keys: list[str]) -> list[str]:
        return next((texts[key] for key in keys if key in texts), [""])

    for line, forms, senses in entries:
        texts = (text for sense in senses for text in first(sense, meanings))
        glosses = [gloss for text in texts for gloss in text.split(";") if gloss.strip()]
        yield from ((line, [first(forms, heads)[0], gloss]) for gloss in glosses or [""])


def _fields(file: TextFile) -> list[tuple[int, str, str]]:
    """The line, marker and text of each field. A field runs on until the next marker."""
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in numbered_lines(file, file.name):
        if field := re.match(r"\s*\\(\S+)(.*)", line):
            fields.append((number, field[1], [field[2]]))
        elif fields:
            fields[-1][2].append(line)
    return [(number, marker, " ".join(lines).strip()) for number, marker, lines in fields]


def _lift(file: TextFile, asked: _Asked) -> TwoSided:
    word, translation, languages = asked
    entries = [_entry(*each) for each in elements(file, "entry") if not each[1].get("dateDeleted")]
    spelled = (code for entry in entries for code in entry.forms)
    glossed = (code for entry in entries for sense in entry.senses for code in sense)
    source = _language(spelled, word, languages, "word_column", file.name)
    others = [each for each in languages if each and not in_language([source], each)]
    target = _language(glossed, translation, others, "translation_column", file.name)
    rows = _glossed(entries, [source], [target])
    return TwoSided(file.name, f"LIFT, {source} to {target}", rows, (source, target))


def _entry(line: int, entry: Element) -> _Entry:
    forms = _texts(entry, "lexical-unit/form") | _texts(entry, "citation/form")
    senses = [*entry.iter("sense"), *entry.iter("subsense")]
    return _Entry(line, forms, [_texts(s, "definition/form") | _texts(s, "gloss") for s in senses])


def _texts(element: Element, path: str) -> Texts:
    texts: Texts = {}
    for form in element.findall(path):
        if text := "".join(part for text in form.findall("text") for part in text.itertext()):
            texts.setdefault(form.get("lang", ""), []).append(text)
    return texts


def _language(
    codes: Iterable[str],
    given: ColumnName | None,
    hints: Sequence[str | None],
    option: str,
    name: str,
) -> str:
    """The code that was asked for, or else the only one that is no transcription or recording."""
    known = list(dict.fromkeys(codes))
    found = [code for code in known if "-fonipa" not in code and "-audio" not in code] or known
    if given is not None:
        found = (
            [str(given)] if given in known else [found[n] for n in in_language(found, str(given))]
        )
    else:
        found = [found[n] for hint in hints if hint for n in in_language(found, hint)] or found
    if known and len(found) != 1:
        listed = ", ".join(known[:30])
        raise SkipgramError(f"{name} has text in {listed}; choose one with `{option}`")
    return found[0] if found else ""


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
    roles = [
        Role("word_column", given[0], ["words?|headword|token", "form|term|lemma"], WORDS),
        Role("count_column", given[1], _COUNT_NAMES, _COUNTS, required=False),
    ]
    try:
        words, numbers = (column and column.place for column in choose(table, roles))
    except SkipgramError as error:
        if columns is not None:
            raise
        cause = str(error).rpartition("; ")[0]  # its cure is an option that this user lacks
        raise SkipgramError(f"{cause}; give just a word and its count on each line") from None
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


def _count(cell: str) -> int | None:
    if not cell.isdigit() and _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    value = as_number(cell)
    return max(1, round(value)) if value is not None and value >= 0 else None


def _holds_counts(column: Column) -> bool:
    counts = [value for value in column.values if _count(value) is not None]
    return 2 * len(counts) >= len(column.values) > 0 and not column.is_aside()


_COUNTS = Content("counts", _holds_counts, [lambda column: not column.is_row_number()])
