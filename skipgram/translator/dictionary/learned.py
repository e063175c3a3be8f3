"""The entries that a translator or an alignment has learned, after those that its user gave."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from skipgram.bilingual.alignment import Alignment, load_alignment
from skipgram.errors import SkipgramError
from skipgram.io.folders import ALIGNMENT, TRANSLATOR
from skipgram.progress import Reporter
from skipgram.tokenize import Tokenizer
from skipgram.translator.dictionary.entries import Entry
from skipgram.translator.dictionary.senses import find_senses
from skipgram.translator.dictionary.vectors import nearest_entries
from skipgram.translator.lexicon.model import LearnedLexicon
from skipgram.translator.pipeline import Translator, load_translator


def as_learned(source: object) -> Translator | Alignment | None:
    """What `source` is or names, unless that is sentence pairs."""
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    if isinstance(source, Translator | Alignment):
        return source
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):
        return None
    if os.path.exists(os.path.join(source, TRANSLATOR)):
        return load_translator(source)
    if os.path.exists(os.path.join(source, ALIGNMENT)):
        return load_alignment(source)
    raise SkipgramError(
        f"{source} is not a folder that align, teach or train-translator wrote; "
        "name one of those, or the files of sentence pairs"
    )


def learned_entries(
    learned: Translator | Alignment,
    min_count: int | None,
    topn: int,
    limit: int | None,
    progress: Reporter,
) -> Iterator[Entry]:
    entries: Iterable[Entry]
    if isinstance(learned, Alignment):
        entries = nearest_entries(learned, min_count, topn, limit, progress)
        return _after_given(learned.lexicon, entries, learned.source.tokenizer)
    lexicon = learned.lexicon
    if learned.pairs:
        entries = find_senses(learned.pairs, lexicon.tokenizer, min_count or 1, progress)
    elif min_count not in (None, 1):
        raise SkipgramError("this translator keeps no counts; use `limit` in place of `min_count`")
    else:
        entries = _from_rates(lexicon)
    return _after_given(learned.entries, entries, lexicon.tokenizer)


def _from_rates(lexicon: LearnedLexicon) -> Iterator[Entry]:
    """For a translator that did not keep its pairs. The confidence is the translation's rate."""
    for word in lexicon.tables.words:
        gloss, confidence = lexicon.recall(word), 1.0
        for place, (translation, rate) in enumerate(gloss.candidates if gloss else ()):
            if not place or translation not in lexicon.filler:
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
