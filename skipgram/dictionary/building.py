"""Build a dictionary from whatever the user has: sentence pairs, a translator or an alignment."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import cast

from skipgram.bilingual.alignment import Alignment, load_alignment
from skipgram.dictionary.entries import RIVAL_CONFIDENCE, Dictionary, Entry
from skipgram.dictionary.senses import find_senses
from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.files.saving import ALIGNMENT, TRANSLATOR, FilePath
from skipgram.io.records import select
from skipgram.io.streams import kind_of, reading
from skipgram.neighbors import Ranking, WordVectors
from skipgram.parallel.corpus import ParallelCorpus, Reading, align_words
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.pairs import PairSource, paths_in
from skipgram.tables.table import ColumnName
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon import LearnedLexicon
from skipgram.translator.pipeline import Translator, load_translator
from skipgram.workers import Workers, worker_count

_MIN_COUNT = 5  # by default, for an alignment: a rarer word has a poor vector, and takes a search
_MOST_TARGETS = 15_000  # rarer words are seldom the answer, and would slow every search
_FUNCTION_RATE = 0.2  # that a translator's rate must have, for a function word to be shown
_WITH_RIVALS = (
    0.25  # the commonest share of its words; a rarer one's rivals are just its neighbours
)
_BATCH = 250  # words for each process between reports


def build_dictionary(
    pairs: PairSource | Translator | Alignment | None = None,
    *,
    dataset: str | None = None,
    commercial: bool = False,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    language: str | None = None,
    letters: str | None = None,
    words: FilePath | None = None,
    encoding: str = "utf-8",
    min_count: int | None = None,
    min_confidence: float = 0.0,
    topn: int = 3,
    limit: int | None = None,
    progress: ProgressOption = None,
) -> Dictionary:
    """Up to `topn` translations of each word or phrase that is seen `min_count` times.

    `pairs` is paths or (source, target) tuples, which add to those of a `dataset`; or else a
    translator, an alignment or the folder of either. The commonest word comes first, and `limit`
    keeps only so many words. By default `min_count` is 1, or 5 for an alignment.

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
    reading = Reading(source_column, target_column, language, letters, words, encoding)
    if pairs is None and dataset is None:
        raise SkipgramError("give sentence pairs, a folder that holds models, or `dataset`")
    entries: Iterable[Entry]
    if learned := _as_learned(pairs):
        for name, value in {**reading._asdict(), "dataset": dataset}.items():
            if value is not None and name != "encoding":
                raise SkipgramError(f"`{name}` is for sentence pairs, not a folder; leave it out")
        entries = _learned_entries(learned, min_count, topn, limit, report)
    else:
        given = cast("PairSource | None", pairs)
        with Workers(1):  # which pauses the search for cycles, an eighth of the time
            corpus = ParallelCorpus.read(
                given, reading, dataset=dataset, commercial=commercial, progress=report
            )
            entries = list(find_senses(align_words(corpus, report), min_count or 1))
        entries = _after_given(corpus.lexicon, entries, corpus.source.tokenizer)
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


def _as_learned(source: object) -> Translator | Alignment | None:
    """What `source` is or names, unless that is sentence pairs."""
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    if isinstance(source, Translator | Alignment):
        return source
    if isinstance(source, WordVectors) or _is_model_file(source):
        raise SkipgramError(
            "one model has no translations; give sentence pairs, or a folder that align, teach or "
            "train-translator wrote"
        )
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):
        return None
    if os.path.exists(os.path.join(source, TRANSLATOR)):
        return load_translator(source)
    if os.path.exists(os.path.join(source, ALIGNMENT)):
        return load_alignment(source)
    raise SkipgramError(
        f"{source} is not a folder that align, teach or train-translator wrote; "
        "name one of those, files of sentence pairs, or a folder for each language"
    )


def _is_model_file(source: object) -> bool:
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(source)):
        return False
    with reading(source) as file:
        return bool(kind_of("json").recognises(file.peek()))


def _learned_entries(
    learned: Translator | Alignment,
    min_count: int | None,
    topn: int,
    limit: int | None,
    progress: Reporter,
) -> Iterator[Entry]:
    entries: Iterable[Entry]
    if isinstance(learned, Alignment):
        entries = _nearest_entries(learned, min_count, topn, limit, progress)
        return _after_given(learned.lexicon, entries, learned.source.tokenizer)
    lexicon = learned.lexicon
    if learned.pairs:
        corpus = ParallelCorpus.of(learned.pairs, lexicon.tokenizer)
        entries = find_senses(align_words(corpus, progress), min_count or 1)
    elif min_count not in (None, 1):
        raise SkipgramError("this translator keeps no counts; use `limit` in place of `min_count`")
    else:
        entries = _from_rates(lexicon)
    return _after_given(learned.entries, entries, lexicon.tokenizer)


def _from_rates(lexicon: LearnedLexicon) -> Iterator[Entry]:
    """For a translator that did not keep its pairs. The confidence is the translation's rate."""
    words = lexicon.tables.words
    for place, word in enumerate(words):
        gloss, confidence = lexicon.recall(word), 1.0
        found = [
            (translation, rate)
            for n, (translation, rate) in enumerate(gloss.candidates if gloss else ())
            if translation not in lexicon.filler or (not n and rate > _FUNCTION_RATE)
        ]
        for translation, rate in found if place < _WITH_RIVALS * len(words) else found[:1]:
            confidence = min(confidence, rate)
            yield Entry(word, translation, confidence)


def _after_given(
    given: Sequence[tuple[str, str]], entries: Iterable[Entry], tokenizer: Tokenizer
) -> Iterator[Entry]:
    """A given translation leads its word's entries, with a confidence of 1."""
    waiting = defaultdict(list)
    for word, translation in given:
        waiting[tokenizer.fold(word)].append(Entry(word, translation, 1.0))
    for word, group in groupby(entries, key=lambda entry: entry.word):
        found = list(group)
        examples = {entry.translation.casefold(): entry[-2:] for entry in found}
        for _, translation, *_ in waiting.pop(tokenizer.fold(word), ()):
            example = examples.get(translation.casefold(), ())
            yield Entry(word, translation, 1.0, found[0].uses, *example)
        yield from found
    for own in waiting.values():
        yield from (entry._replace(word=own[0].word) for entry in own)


def _nearest_entries(
    alignment: Alignment, min_count: int | None, topn: int, limit: int | None, progress: Reporter
) -> Iterator[Entry]:
    """Those that two aligned models suggest. A confidence is a candidate's chance among all."""
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=1)
    record, least = alignment.source.record, min_count or _MIN_COUNT
    counts = {
        record.words[row]: record.counts[row] if record.counts else None
        for row in record.rows_by_frequency()
        if any(map(str.isalpha, record.words[row]))
    }
    words = [word for word, count in counts.items() if count is None or count >= least][:limit]
    if len(words) < len(counts):
        progress(Progress(f"taking the {len(words):,} commonest of {len(counts):,} words"))
    size = worker_count(useful=len(words) // (2 * _BATCH))
    found: dict[str, Ranking] = {}
    with Workers(size) as workers:
        copies = workers.keep("alignment", _with_common_targets, [[alignment]] * size)
        for done in range(0, len(words), size * _BATCH):
            progress(Progress("translating words", done, len(words)))
            batch = words[done : done + size * _BATCH]
            tasks = [(copy, batch[n::size], topn) for n, copy in enumerate(copies)]
            for rankings in workers.map(_candidates, tasks):
                found.update(rankings)
    progress(Progress("translating words", len(words), len(words)))
    return (Entry(word, *hit, counts[word]) for word in words for hit in found[word])


def _candidates(alignment: Alignment, words: Sequence[str], topn: int) -> dict[str, Ranking]:
    return {word: alignment.candidates(word, topn) for word in words}


def _with_common_targets(alignment: Alignment) -> Alignment:
    record = alignment.target.record
    if len(record.words) <= _MOST_TARGETS:
        return alignment
    common = select(record, record.rows_by_frequency()[:_MOST_TARGETS])
    learned = alignment.lexicon, alignment.letters, alignment.weights
    return Alignment(alignment.source, WordVectors(common), *learned)
