"""Build a dictionary from whatever the user has: sentence pairs, a translator or an alignment."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import cast

from skipgram.bilingual import Alignment
from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.io.guard import FilePath
from skipgram.progress import ProgressOption, as_reporter
from skipgram.tables.columns import ColumnName
from skipgram.tables.pairs import PairSource, paths_in, read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator.dictionary.entries import RIVAL_CONFIDENCE, Dictionary, Entry
from skipgram.translator.dictionary.learned import as_learned, learned_entries
from skipgram.translator.dictionary.senses import find_senses
from skipgram.translator.pipeline import Translator

MOST_WORDS = 250  # in one side of a pair; the work grows with the product of the two lengths


def build_dictionary(
    pairs: PairSource | Translator | Alignment,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    language: str | None = None,
    words: FilePath | None = None,
    encoding: str = "utf-8",
    min_count: int | None = None,
    min_confidence: float = 0.0,
    topn: int = 3,
    limit: int | None = None,
    progress: ProgressOption = None,
) -> Dictionary:
    """Up to `topn` translations of each word or phrase that is seen `min_count` times.

    `pairs` is paths or (source, target) tuples, or else a translator, an alignment or the folder
    of either. The commonest word comes first, and `limit` keeps only so many words. By default
    `min_count` is 1, or 5 for an alignment.

    >>> pairs = [("ntša e ja", "a dog eats"), ("katse e ja", "a cat eats")] * 2
    >>> pairs += [("ntša e robala", "a dog sleeps"), ("katse e robala", "a cat sleeps")]
    >>> build_dictionary(pairs)["katse"]
    ['cat']
    """
    report = as_reporter(progress)
    min_count = None if min_count is None else whole_number("min_count", min_count, 1)
    topn = whole_number("topn", topn, 1, 100)
    min_confidence = real_number("min_confidence", min_confidence, 0, 1)
    limit = None if limit is None else whole_number("limit", limit, 1)
    reading = {"source_column": source_column, "target_column": target_column, "language": language}
    entries: Iterable[Entry]
    if learned := as_learned(pairs):
        for name, value in {**reading, "words": words}.items():
            if value is not None:
                raise SkipgramError(f"`{name}` is for sentence pairs, not a folder; leave it out")
        entries = learned_entries(learned, min_count, topn, limit, report)
    else:
        tokenizer = Tokenizer(language, words=words)
        texts = read_pairs(
            cast("PairSource", pairs),
            source_column=source_column,
            target_column=target_column,
            language=language,
            encoding=encoding,
            tokens=tokenizer.tokens,
            most_words=MOST_WORDS,
            progress=report,
        )
        entries = find_senses(texts, tokenizer, min_count or 1, report)
    chosen = islice(_best(entries, topn, min_confidence), limit)
    dictionary = Dictionary(chain.from_iterable(chosen), paths_in(pairs, words))
    if not dictionary:
        raise SkipgramError(
            "no word has a translation; give more text, or lower `min_count` or `min_confidence`"
        )
    return dictionary


def _best(entries: Iterable[Entry], topn: int, min_confidence: float) -> Iterator[list[Entry]]:
    """Each word's entries that are worth a reader's time. Numbers need no translation."""
    rival_confidence = max(min_confidence, RIVAL_CONFIDENCE)
    for word, own in groupby(entries, key=lambda entry: entry.word):
        kept: dict[str, Entry] = {}
        for entry in own if any(map(str.isalpha, word)) else ():
            if len(kept) == topn or entry.confidence < (
                rival_confidence if kept else min_confidence
            ):
                break
            rounded = entry._replace(confidence=round(entry.confidence, 3))
            kept.setdefault(entry.translation.casefold(), rounded)
        if kept:
            yield list(kept.values())
