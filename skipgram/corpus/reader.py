"""One pass over a corpus, sentence by sentence."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import IO, Any
from unicodedata import normalize

from skipgram.corpus.sources import sort_out
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, as_blocks, cut_between_words, numbered_lines
from skipgram.io.atomic import FilePath
from skipgram.languages.shapes import UNSPACED
from skipgram.tables.texts import SUFFIXES, is_table, text_rows
from skipgram.tokenize import LONGEST_SENTENCE, Tokenizer

Source = FilePath | IO[Any] | Iterable[FilePath] | Iterable[Sequence[str]]

_NO_SPACES = (
    "no spaces between its words; give a word list with `words` (`skipgram fetch khmer` gets one "
    "for Khmer) or a model with `sentencepiece`"
)


class Corpus:
    """The sentences of files, folders, standard input ("-"), strings or lists of tokens.

    >>> corpus = Corpus(["Dumela, @thato. O kae?", ["Already", "cut"]])
    >>> list(corpus), dict(corpus.dropped)
    ([['dumela'], ['o', 'kae'], ['Already', 'cut']], {'@mentions': 1})
    """

    def __init__(
        self,
        source: Source,
        *,
        language: str | None = None,
        column: str | int | None = None,
        encoding: str = "utf-8",
        words: FilePath | None = None,
        sentencepiece: FilePath | None = None,
        tokenizer: Tokenizer | None = None,
        max_rows: int | None = None,
    ) -> None:
        self.tokenizer = tokenizer or Tokenizer(language, words=words, sentencepiece=sentencepiece)
        self.dropped: Counter[str] = Counter()
        self._column, self._max_rows = column, max_rows
        self._items_read = 0
        files, self._items = sort_out(source)
        self._files = [TextFile(file, encoding) for file in files]
        self.paths = [file.name for file in self._files if os.path.isfile(file.name)]
        self._size = sum(map(os.path.getsize, self.paths))
        self._has_table = any(file.suffix in SUFFIXES for file in self._files)

    @property
    def fraction_read(self) -> float | None:
        """From 0 to 1, or None if the length is unknown."""
        if self._size and len(self.paths) == len(self._files):
            return min(1.0, sum(file.bytes_read for file in self._files) / self._size)
        if isinstance(self._items, Sequence) and self._items:
            return self._items_read / len(self._items)
        return None

    def __iter__(self) -> Iterator[list[str]]:
        self.dropped.clear()
        if self._files:
            yield from self._tokenize(self.blocks())
        items = islice(self._count_items(), self._max_rows)
        for is_text, group in groupby(items, lambda item: isinstance(item, str)):
            if is_text:
                yield from self._tokenize(as_blocks(group))
            else:
                for tokens in map(self._given_tokens, group):
                    for start in range(0, len(tokens), LONGEST_SENTENCE):
                        yield tokens[start : start + LONGEST_SENTENCE]

    def blocks(self) -> Iterator[str]:
        """The text of the files, before it is tokenised."""
        if self._max_rows is not None:
            rows = chain.from_iterable(self._text(file, by_row=True) for file in self._files)
            return as_blocks(islice(rows, self._max_rows))
        return chain.from_iterable(self._text(file, by_row=False) for file in self._files)

    def _text(self, file: TextFile, *, by_row: bool) -> Iterator[str]:
        if is_table(file) or (self._column is not None and not self._has_table):
            columns = None if self._column is None else [self._column]
            cells = (cell for _, row in text_rows(file, columns) for cell in row)
            return cells if by_row else as_blocks(cells)
        lines = numbered_lines(file, file.name)
        return (line for _, line in lines if line.strip()) if by_row else cut_between_words(file)

    def _tokenize(self, blocks: Iterable[str]) -> Iterator[list[str]]:
        if not self.tokenizer.rules.cuts_unspaced_text:
            blocks = self._refuse_unspaced(blocks)
        return self.tokenizer.stream(blocks, self.dropped)

    def _refuse_unspaced(self, blocks: Iterable[str]) -> Iterator[str]:
        """Stop rather than take whole phrases for words. A few among other text only warn."""
        phrase = f"[{UNSPACED}]{{16,}}"  # few words are so long
        seen = unspaced = 0
        for block in blocks:
            sample = block[:4000] if seen else block
            seen += len(sample)
            unspaced += 0 if sample.isascii() else sum(map(len, re.findall(phrase, sample)))
            if unspaced > 0.4 * seen:
                raise SkipgramError(f"{self._name()}: the text has {_NO_SPACES}")
            yield block
        if unspaced > 0.02 * seen:
            share = f"about {unspaced / seen:.0%} of the text"
            warnings.warn(f"{self._name()}: {share} has {_NO_SPACES}", stacklevel=2)

    def _name(self) -> str:
        started = [file for file in self._files if file.bytes_read] or self._files
        return started[-1].name if started else "the corpus"

    def _count_items(self) -> Iterator[Any]:
        for self._items_read, item in enumerate(self._items, 1):  # noqa: B020
            yield item

    def _given_tokens(self, item: Any) -> list[str]:
        try:
            if not isinstance(item, Mapping | bytes):
                return [normalize("NFC", token) for token in item if token != ""]
        except TypeError:
            pass
        raise SkipgramError(
            f"item {self._items_read} of the corpus is {item!r:.60}; give strings, or lists of them"
        )
