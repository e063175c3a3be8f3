"""What `teach` is given: which pairs, text and lexicon, and who deserves credit for them."""

import os
from typing import Any, NamedTuple

from skipgram.corpus import Corpus, Source
from skipgram.corpus.inputs import Columns
from skipgram.corpus.training_text import CREDIT_LINE, SAMPLE_CREDIT, sample_path
from skipgram.errors import SkipgramError
from skipgram.io.guard import FilePath
from skipgram.languages.shapes import is_unspaced
from skipgram.progress import Progress, Reporter
from skipgram.tables.columns import ColumnName
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.names import LANGUAGES, plain_name
from skipgram.tables.pairs import Pair, PairSource, paths_in, read_pairs
from skipgram.tokenize import Tokenizer

MOST_WORDS = 500  # in a side of a pair, since each is compared with each of the other side's
_SAMPLED = 100  # translations show whether their script has spaces


class Material(NamedTuple):
    pairs: list[Pair]
    lexicon: list[Pair]
    text: Corpus | None  # not yet read
    tokenizer: Tokenizer  # of the source language
    target_words: FilePath | None  # the list that cuts the translations, if they are unspaced
    names: list[str | None]  # of the two languages, as the input gives them
    credit: dict[str, str]
    pair_files: list[str]

    @property
    def files(self) -> list[str]:
        return [*self.pair_files, *(self.text.paths if self.text else ())]

    def describe(self) -> dict[str, Any]:
        """For the model to record, once the text has been read."""
        return {
            **self.credit,
            "files": list(map(os.path.basename, self.files)),
            "lexicon_entries": len(self.lexicon),
            "dropped": dict(self.text.dropped) if self.text else {},
        }


def sample_pairs() -> list[FilePath]:
    """The Tigrinya sample and its English side, line for line."""
    return [sample_path(), sample_path().with_name("english-sample.txt")]


def read_material(
    pairs: PairSource | None,
    text: Source | Corpus | None,
    lexicon: Lexicon | None,
    *,
    dataset: str | None,
    language: str | None,
    source_column: ColumnName | None,
    target_column: ColumnName | None,
    column: Columns,
    word_column: ColumnName | None,
    translation_column: ColumnName | None,
    encoding: str,
    words: FilePath | None,
    progress: Reporter,
) -> Material:
    credit: dict[str, str] = {}
    if dataset is not None:
        if pairs is not None:
            raise SkipgramError("give sentence pairs or `dataset`, not both")
        pairs, own_language, credit = _fetched(dataset, progress)
        language = language or own_language
    elif pairs is None:
        if text is not None or lexicon is not None:  # which would be mixed with Tigrinya
            raise SkipgramError(
                "`text` and `lexicon` only add to sentence pairs; name the pairs first"
            )
        pairs, language, credit = sample_pairs(), language or "ti", SAMPLE_CREDIT
    if credit:
        progress(Progress(CREDIT_LINE.format_map(credit)))
    if isinstance(text, Corpus):
        language = language or text.tokenizer.language
        column = column or text.options.get("column")
        encoding = text.options.get("encoding", encoding)
    tokenizer = Tokenizer(language, words=words)
    corpus = None
    if text is not None:
        corpus = Corpus(text, tokenizer=tokenizer, column=column, encoding=encoding)
    found = read_pairs(
        pairs, source_column=source_column, target_column=target_column, language=language,
        encoding=encoding, tokens=tokenizer.tokens, most_words=MOST_WORDS, progress=progress,
    )  # fmt: skip
    entries = as_lexicon(
        lexicon, word_column=word_column, translation_column=translation_column, encoding=encoding
    )
    headings = ("Tigrinya", "English") if credit and not dataset else found.headings
    names = [heading if plain_name(heading) in LANGUAGES - {""} else None for heading in headings]
    entries = facing(entries, found, tokenizer.tokens)
    letters = "".join(target for _, target in found[:_SAMPLED])
    target_words = words if sum(map(is_unspaced, letters)) > len(letters) / 3 else None
    return Material(found, entries, corpus, tokenizer, target_words, names, credit, paths_in(pairs))


def _fetched(dataset: str, progress: Reporter) -> tuple[list[FilePath], str, dict[str, str]]:
    from skipgram.corpus.catalogue import CATALOGUE
    from skipgram.corpus.datasets import fetch, find_entry  # only this path uses the network

    if not find_entry(dataset).english:
        choices = " or ".join(name for name, entry in CATALOGUE.items() if entry.english)
        raise SkipgramError(f"the data set {dataset!r} has no translations; choose {choices}")
    found = fetch(dataset, tests=False, progress=progress)
    return [path for files in found.pairs for path in files], found.language, found.metadata
