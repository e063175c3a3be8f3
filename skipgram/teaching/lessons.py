"""What the student learns from: pairs and untranslated sentences, as numbered words."""

import os
import warnings
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from skipgram.corpus import Corpus, Source
from skipgram.corpus.inputs import Columns
from skipgram.corpus.training_text import CREDIT_LINE, SAMPLE_CREDIT, sample_path
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.languages.scripts import is_unspaced
from skipgram.progress import Progress, Reporter
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.names import LANGUAGES, plain_name
from skipgram.tables.pairs import Pair, PairSource, paths_in, read_pairs
from skipgram.tables.table import ColumnName
from skipgram.teaching.student import NumberedPair
from skipgram.tokenize import Tokenizer
from skipgram.vocab import Sentences, build_vocabulary, number_spellings

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 500
_FEW_WORDS = 10_000  # in a vocabulary any larger, a word outside the pairs must be seen twice
_LEXICON_WEIGHT = 3  # an entry counts as so many pairs
_FEWEST_COPIES = 10  # in the pairs, to show that the source language copies words


def hold_out(pairs: Sequence[Pair], count: int | None, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The distinct pairs to learn from, and some to test on, which share no sentence with them."""
    distinct = list(dict.fromkeys(pairs))
    if count is None:
        count = min(int(_HELD_OUT_SHARE * len(distinct)), _MOST_HELD_OUT)
    elif count >= len(distinct):
        raise SkipgramError(f"`held_out` leaves none of the {len(distinct):,} pairs; lower it")
    uses = Counter(map(str.casefold, chain.from_iterable(distinct)))
    single = [pair for pair in distinct if all(uses[text.casefold()] == 1 for text in pair)]
    held = Random(seed).sample(single, min(count, len(single)))
    unseen = set(held)
    return [pair for pair in distinct if pair not in unseen], held


class SourceSide:
    """All the source language's text. Its words are numbered commonest first, as in any model."""

    def __init__(
        self, paired: Sequence[str], others: Iterable[list[str]], tokenizer: Tokenizer
    ) -> None:
        """The `others` may repeat the `paired` texts, so each distinct sentence counts once."""
        cut = _sentences_of_each(paired, tokenizer)
        numbered, spellings = number_spellings(chain(chain.from_iterable(cut), others))
        distinct = Sentences({words.tobytes(): words for words in numbered}.values())
        every = build_vocabulary(distinct, spellings, min_count=1, fold=tokenizer.fold)
        self._every_key, self._text = every.keys, numbered.renumbered(every.ids)
        self._paired_sentences = sum(map(len, cut))  # which come first in that
        in_order = iter(self._text)
        texts = [[word for _ in sentences for word in next(in_order)] for sentences in cut]

        # Every word of the pairs is kept, and those of the others that are common enough.
        needed = set(chain.from_iterable(texts))
        least = 1 if len(every.words) <= _FEW_WORDS else 2
        kept = [word for word, count in enumerate(every.counts) if count >= least or word in needed]
        place = {word: row for row, word in enumerate(kept)}
        self.words = [every.words[word] for word in kept]
        self.keys = [every.keys[word] for word in kept]
        self.counts = [every.counts[word] for word in kept]
        self.paired = [[place[word] for word in words] for words in texts]
        once = distinct.renumbered(every.ids)
        self.sentences = [[place[word] for word in words if word in place] for words in once]
        self.tokens = len(distinct.tokens)

    def text(self) -> list[list[str]]:
        """The `others` as `train` would see them, then the paired sentences that they lack."""
        folded = [[self._every_key[word] for word in words] for words in self._text]
        paired, others = folded[: self._paired_sentences], folded[self._paired_sentences :]
        present = set(map(tuple, others))
        return others + [words for words in paired if tuple(words) not in present]


def _sentences_of_each(texts: Sequence[str], tokenizer: Tokenizer) -> list[list[list[str]]]:
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        cut = [list(tokenizer.sentences(text)) for text in texts]
    if warned:  # cut them as one text, which warns once and gives the whole count
        list(tokenizer.sentences("\n".join(texts)))
    return cut


class Lessons:
    """Numbered pairs. The texts are `learned` sentences, `entries` of a lexicon, and held-out ones.

    A target word's number is its place in `counts`, where one that is only held out has 0.
    """

    def __init__(
        self,
        side: SourceSide,
        targets: Sequence[str],
        tokenizer: Tokenizer,
        learned: int,
        entries: int,
    ) -> None:
        self._keys = side.keys
        numbered, spellings = number_spellings(map(tokenizer.tokens, targets))
        keys = list(map(tokenizer.fold, spellings))
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        translations = map(list, numbered.renumbered([self._numbers[key] for key in keys]))
        pairs = list(zip(side.paired, translations))[: learned + entries]
        sentences = [pair for pair in pairs[:learned] if all(pair)]
        lexicon = [pair for pair in pairs[learned:] if all(pair)]
        if not sentences:
            raise SkipgramError("no pair has words on both sides; give sentences and translations")
        self.pairs: list[NumberedPair] = [*sentences, *lexicon * _LEXICON_WEIGHT]
        ours, theirs = (Counter(chain.from_iterable(texts)) for texts in zip(*self.pairs))
        self.translated = [ours[word] for word in range(len(side.keys))]  # how often each was
        self.counts = Counter({key: theirs[number] for key, number in self._numbers.items()})

    def source_words(self) -> list[str]:
        return [key for key, times in zip(self._keys, self.translated) if times]

    def twins(self) -> dict[int, int]:
        """The source words that the target side spells alike, such as names and numbers."""
        numbers = self._numbers
        return {word: numbers[key] for word, key in enumerate(self._keys) if key in numbers}

    def add_copies(self, known: Container[str]) -> None:
        """Let an untranslated word that is `known` in the target language stand for itself.

        Only if the pairs bear that out: most such words that they have once, they copy.
        """
        keys, twins = self._keys, self.twins()
        copied = [
            twins.get(word, -1) in target
            for source, target in self.pairs
            for word in source
            if self.translated[word] == 1 and keys[word] in known
        ]
        if sum(copied) < max(len(copied) / 2, _FEWEST_COPIES):
            return
        for word, key in enumerate(keys):
            if not self.translated[word] and key in known:
                self.pairs.append(([word], [self._numbers.setdefault(key, len(self._numbers))]))
                self.counts[key] += 1


# JOINED
# What `teach` is given: which pairs, text and lexicon, and who deserves credit for them.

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
    from skipgram.corpus.datasets import (
        CATALOGUE,
        fetch,
        find_entry,  # only this path uses the network
    )

    if not find_entry(dataset).english:
        choices = " or ".join(name for name, entry in CATALOGUE.items() if entry.english)
        raise SkipgramError(f"the data set {dataset!r} has no translations; choose {choices}")
    found = fetch(dataset, tests=False, progress=progress)
    return [path for files in found.pairs for path in files], found.language, found.metadata
