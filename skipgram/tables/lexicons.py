"""The one reading of a lexicon: words or phrases, each with its translations."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.text import TextFile
from skipgram.tables.cells import text_start
from skipgram.tables.columns import WORDS, ColumnName, Role, choose
from skipgram.tables.sides import TARGET, FilePath, LeftOut, Pair, given_pairs, source_names
from skipgram.tables.table import Table
from skipgram.tables.toolbox import is_toolbox, toolbox_entries

Lexicon = FilePath | Mapping[str, str | Iterable[str]] | Iterable[Sequence[str]]

_WORD = r"(head ?)?words?|lexeme|lemma|entry|term|phrase"
_TRANSLATION = [rf"(\w+ )?{name}" for name in ("translations?", "gloss(es)?", "meanings?")]


def as_lexicon(
    lexicon: Lexicon | None,
    *,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
) -> list[Pair]:
    """The distinct (word, translation) pairs of a table, a Toolbox or LIFT file, or a collection.

    An entry that lacks one of its sides is left out, and counted in a warning.

    >>> as_lexicon({"ja": "eat", "ntša": ["dog", "hound"]})
    [('ja', 'eat'), ('ntša', 'dog'), ('ntša', 'hound')]
    """
    if lexicon is None:
        return []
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
    return list(entries)


def facing(
    entries: list[Pair], pairs: Sequence[Pair], tokens: Callable[[str], Sequence[str]]
) -> list[Pair]:
    """The entries, turned round if they plainly run from the pairs' target to their source."""
    if not entries:
        return []

    def vocabularies(rows: Sequence[Pair]) -> list[set[str]]:
        return [set(tokens(" ".join(side))) for side in zip(*rows)]

    (left, right), (source, target) = vocabularies(entries), vocabularies(pairs)
    forward = len(left & source) + len(right & target)
    backward = len(left & target) + len(right & source)
    if backward > 3 * forward + 1:
        warnings.warn(
            "the lexicon runs from target to source, so it is read in reverse", stacklevel=3
        )
        return [(second, first) for first, second in entries]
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
        from skipgram.tables.lift import lift_entries  # XML is slow to import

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
