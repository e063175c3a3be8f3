"""A dictionary's rows, and its file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skipgram.files.saving import FilePath
from skipgram.tables.writing import check_table, table_kind, write_table

# With the third heading, so that a lexicon which somebody typed is not taken for one of these.
KIND = table_kind("a dictionary", ["word", "translation", "confidence"])
RIVAL_CONFIDENCE = 0.05  # that any translation but a word's first needs


class Entry(NamedTuple):
    word: str
    translation: str
    confidence: float  # from 0 to 1
    uses: int | None = None  # of the word in the text, if that is known
    example: str = ""
    example_translation: str = ""


class Dictionary(Mapping[str, list[str]]):
    """Each word's translations, best first, so it can be given as a `lexicon`.

    >>> dictionary = Dictionary([Entry("ntša", "dog", 0.8), Entry("ntša", "hound", 0.1)])
    >>> dictionary, dictionary["ntša"], dictionary.entries[0].confidence
    (<Dictionary: 1 words, 2 entries>, ['dog', 'hound'], 0.8)
    """

    def __init__(self, entries: Iterable[Entry], inputs: Sequence[str] = ()) -> None:
        self.entries = list(entries)
        self._inputs = inputs  # files that saving must not overwrite
        self._translations: dict[str, list[str]] = {}
        for entry in self.entries:
            self._translations.setdefault(entry.word, []).append(entry.translation)

    def __getitem__(self, word: str) -> list[str]:
        return self._translations[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._translations)

    def __len__(self) -> int:
        return len(self._translations)

    def __repr__(self) -> str:
        return f"<Dictionary: {len(self):,} words, {len(self.entries):,} entries>"

    def table(self) -> tuple[list[str], list[Sequence[object]]]:
        """The header and the rows. There are columns for examples only if there are any."""
        header = ["word", "translation", "confidence", "count"]
        if any(entry.example for entry in self.entries):
            header += ["example", "example_translation"]
        return header, [entry[: len(header)] for entry in self.entries]

    def save(self, path: FilePath) -> None:
        """Write a table for a spreadsheet, with commas if it is named .csv and else with tabs."""
        check_table(path, self._inputs, KIND)
        write_table(path, *self.table(), KIND)
