"""One pass over a corpus: sentence by sentence for training, or as it was written for the rest."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import Any, NamedTuple
from unicodedata import normalize

from skipgram.corpus.inputs import (
    PLAIN_TEXT,
    Columns,
    Contents,
    Inputs,
    Reading,
    Source,
    listed,
    sort_out,
)
from skipgram.corpus.wrapping import Unwrapper
from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.saving import FilePath
from skipgram.files.text import as_blocks, cut_between_words, numbered_lines
from skipgram.tokenize import LONGEST_SENTENCE, Tokenizer


class Corpus:
    """The sentences of files, folders, standard input ("-"), strings or lists of tokens.

    The options are those of `Tokenizer`, or a whole `tokenizer`; and the `column` of a table, or
    several. Lists of tokens count as `tokenized`. What was left out is counted in `dropped`.

    >>> corpus = Corpus(["Dumela, @thato. <b>O kae?</b>", ["Already", "cut"]])
    >>> list(corpus), dict(corpus.dropped)
    ([['dumela'], ['o', 'kae'], ['Already', 'cut']], {'tags': 2, '@mentions': 1})
    """

    def __init__(
        self,
        source: "Source | Corpus",
        *,
        language: str | None = None,
        letters: str | None = None,
        column: Columns = None,
        encoding: str | None = None,
        words: FilePath | None = None,
        sentencepiece: FilePath | None = None,
        keep_case: bool | None = None,
        tokenized: bool | None = None,
        tokenizer: Tokenizer | None = None,
        max_rows: int | None = None,
    ) -> None:
        given = {
            "language": language, "column": column, "encoding": encoding, "words": words,
            "sentencepiece": sentencepiece, "keep_case": keep_case, "tokenized": tokenized,
            "letters": letters, "tokenizer": tokenizer, "max_rows": max_rows,
        }  # fmt: skip
        self.options: dict[str, Any] = {k: v for k, v in given.items() if v is not None}
        self.contents: Contents = (
            source.contents if isinstance(source, Corpus) else sort_out(source)
        )
        if tokenized is None:
            tokenized = self.contents.is_token_lists and not (words or sentencepiece)
        self.tokenizer = tokenizer or Tokenizer(
            language,
            letters=letters,
            words=words,
            sentencepiece=sentencepiece,
            keep_case=bool(keep_case),
            tokenized=tokenized,
        )
        self._inputs = Inputs(self.contents.files, column, encoding or "utf-8")
        self.dropped = self._inputs.dropped
        self.read_as: dict[str, list[str]] = defaultdict(list)  # the files read in each way
        self._max_rows, self._items_read = max_rows, 0

    @property
    def paths(self) -> list[str]:
        return self._inputs.paths

    @property
    def fraction_read(self) -> float | None:
        """From 0 to 1, or None if the length is unknown."""
        items = self.contents.items
        if isinstance(items, Sequence) and items:
            return self._items_read / len(items)
        return self._inputs.fraction_read

    def summary(self) -> list[str]:
        """A line for each way in which files were read."""
        return [f"read {listed(names, 3)} as {way}" for way, names in self.read_as.items()]

    def __iter__(self) -> Iterator[list[str]]:
        self.dropped.clear()
        self.read_as.clear()
        if self._max_rows is None:
            blocks: Iterable[str] = chain.from_iterable(map(self._blocks, self._inputs))
        else:
            blocks = as_blocks(islice(filter(str.strip, self.rows()), self._max_rows))
        yield from self._tokenize(blocks)
        items = islice(self._count_items(), self._max_rows)
        for is_text, group in groupby(items, lambda item: isinstance(item, str)):
            if is_text:
                yield from self._tokenize(as_blocks(map(self._unwrapped, group)))
            else:
                for tokens in map(self._given_tokens, group):
                    for start in range(0, len(tokens), LONGEST_SENTENCE):
                        yield self.tokenizer.join_phrases(tokens[start : start + LONGEST_SENTENCE])
        self.dropped += Counter()  # which forgets the counts of zero

    def rows(self) -> Iterator[str]:
        """Each line, row or paragraph of the files, as it stands."""
        for reading in self._inputs:
            self.read_as[reading.description].append(reading.file.name)
            yield from (text for _, text in reading.passages)

    def _blocks(self, reading: Reading) -> Iterator[str]:
        unwrapper = Unwrapper()
        if reading.description != PLAIN_TEXT:
            yield from as_blocks(self._unwrapped(text) for _, text in reading.passages)
        elif self.tokenizer.tokenized:
            yield from cut_between_words(reading.file)
        else:
            yield from filter(None, unwrapper.stream(cut_between_words(reading.file)))
        joined = ", with wrapped lines joined" if unwrapper.lines_joined else ""
        self.read_as[reading.description + joined].append(reading.file.name)

    def _unwrapped(self, text: str) -> str:
        return text if self.tokenizer.tokenized else _unwrapped(text)

    def _tokenize(self, blocks: Iterable[str]) -> Iterator[list[str]]:
        if not self.tokenizer.tokenized:
            blocks = (plain_text(block, self.dropped) for block in blocks)
        return self.tokenizer.stream(self.tokenizer.rules.checked(blocks, self._name), self.dropped)

    def _name(self) -> str:
        if self._inputs.current:
            return self._inputs.current.name
        return self.paths[0] if len(self.paths) == 1 else "the corpus"

    def _count_items(self) -> Iterator[Any]:
        for self._items_read, item in enumerate(self.contents.items, 1):  # noqa: B020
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


class Document(NamedTuple):
    text: str
    file: str  # "" if it was given as a string
    row: int | None  # its first line, or its number in a list; None for a whole file


def read_documents(
    source: Source,
    *,
    column: Columns = None,
    encoding: str = "utf-8",
    keep_blank: bool = False,
    skip: Iterable[FilePath | None] = (),
) -> Iterator[Document]:
    """Each row of a table, article, message or string, less its markup.

    Any other file is one document if it is in a folder, and one for each line or paragraph if it is
    named. Blank lines and rows are passed over, unless `keep_blank`; every string has its place.
    In a folder, so are the files in `skip`, such as the table that an earlier run wrote there.

    >>> list(read_documents(["Tom &amp; Jerry", ""]))
    [Document(text='Tom & Jerry', file='', row=1), Document(text='', file='', row=2)]
    """
    files, items, _ = sort_out(source, skip)
    inputs = Inputs(files, column, encoding)
    for reading in inputs:
        for row, marked_up in _passages(reading):
            if (text := plain_text(marked_up).strip()) or (keep_blank and reading.has_rows):
                yield Document(text, reading.file.name, row)
    for row, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise SkipgramError(f"document {row} is {item!r:.60}; give strings")
        yield Document(plain_text(item), "", row)
    if (blank := inputs.dropped["rows with no text"]) and not keep_blank:
        warnings.warn(f"left out {blank:,} rows with no text", stacklevel=2)


def read_passages(
    source: Source,
    *,
    column: Columns = None,
    encoding: str = "utf-8",
    skip: Iterable[FilePath | None] = (),
) -> Iterator[Document]:
    """Each paragraph, line or row of every file, with its first line. Wrapped lines are joined."""
    for reading in Inputs(sort_out(source, skip).files, column, encoding):
        name, passages = reading.file.name, reading.passages
        if reading.description == PLAIN_TEXT:
            passages = numbered_lines(Unwrapper(keep_line_numbers=True).stream(reading.file), name)
        for row, marked_up in passages:
            if text := plain_text(_unwrapped(marked_up)).strip():
                yield Document(text, name, row)


def _unwrapped(text: str) -> str:
    """A cell or a string may hold a whole letter or book."""
    return text if text.count("\n") < 2 else "".join(Unwrapper().stream([text]))


def _passages(reading: Reading) -> Iterator[tuple[int | None, str]]:
    if reading.is_collection or not reading.file.among_others:
        yield from reading.passages
    elif reading.description == PLAIN_TEXT:
        yield None, "".join(Unwrapper().stream(reading.file))
    else:
        yield None, "\n".join(text for _, text in reading.passages if text.strip())
