"""Sentences with their translations: read, cut into words, folded, numbered and split.

>>> corpus = ParallelCorpus.read([("Ntša e ja.", "The dog eats."), ("Katse e ja.", "A cat eats.")])
>>> corpus.source.keys, corpus.source.counts, corpus.source.lines
(['e', 'ja', 'katse', 'ntša'], [2, 2, 1, 1], [[3, 0, 1], [2, 0, 1]])

Each text is tokenised once. A corpus is never changed: a part of it is a new one, which shares the
tokens and numbers its words afresh when asked.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from random import Random
from typing import NamedTuple

from skipgram.corpus.training_text import CREDIT_LINE
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.languages.scripts import is_unspaced, strip_diacritics
from skipgram.languages.spelling import tidy
from skipgram.languages.stems import strip_affixes
from skipgram.progress import Progress, Reporter, silent
from skipgram.tables.lexicons import facing
from skipgram.tables.pairs import Pair, Pairs, PairSource, paths_in, read_pairs
from skipgram.tables.table import ColumnName, LeftOut
from skipgram.tokenize import Tokenizer

Sentences = list[list[str]]  # those of one text, each as its words

MOST_WORDS = 250  # in one side of a pair; aligning takes the product of the two lengths
ENTRY_WEIGHT = 3.0  # a lexicon's entry counts as so many pairs
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 500
# A word with no marks is a slip for the marked one if it is this rare, in all and beside that one.
_MOST_STRAYS, _STRAY_SHARE = 4, 0.05
_PLAIN_CASE = 0.2  # a word is no name if this share of its uses are in lower case


class Reading(NamedTuple):
    """How to read the pairs. `language` and `letters` are the source's."""

    source_column: ColumnName | None = None
    target_column: ColumnName | None = None
    language: str | None = None
    letters: str = ""
    words: FilePath | None = None
    encoding: str = "utf-8"


class Place(NamedTuple):
    file: str  # "" for pairs that were given as tuples
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.file else f"pair {self.line}"


ENTRY = Place("the lexicon", 0)


class Side:
    """One language's texts. A word's number is its place in `keys`, commonest first.

    `sentences` has the words of each text as they were typed.
    """

    def __init__(
        self, texts: Sequence[str], tokenizer: Tokenizer, sentences: list[Sentences] | None = None
    ) -> None:
        self.texts, self.tokenizer = texts, tokenizer
        self.sentences = _cut(texts, tokenizer) if sentences is None else sentences

    def __add__(self, other: "Side") -> "Side":
        return Side([*self.texts, *other.texts], self.tokenizer, self.sentences + other.sentences)

    def select(self, rows: Sequence[int]) -> "Side":
        texts, sentences = self.texts, self.sentences
        return Side([texts[n] for n in rows], self.tokenizer, [sentences[n] for n in rows])

    @cached_property
    def typed(self) -> list[list[str]]:
        """The words of each text, with no regard to sentences."""
        return [own[0] if len(own) == 1 else [*chain(*own)] for own in self.sentences]

    @cached_property
    def spellings(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.typed))

    @cached_property
    def keys(self) -> list[str]:
        """The folded words."""
        counts: Counter[str] = Counter()
        for spelling, key in self._key_of.items():
            counts[key] += self.spellings[spelling]
        return sorted(sorted(counts), key=counts.__getitem__, reverse=True)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of the word that each spelling stands for."""
        of_key = {key: number for number, key in enumerate(self.keys)}
        return {spelling: of_key[key] for spelling, key in self._key_of.items()}

    @cached_property
    def lines(self) -> list[list[int]]:
        """Each text as the numbers of its words."""
        number = self.numbers.__getitem__
        return [list(map(number, words)) for words in self.typed]

    @cached_property
    def counts(self) -> list[int]:
        counts = [0] * len(self.keys)
        for spelling, count in self.spellings.items():
            counts[self.numbers[spelling]] += count
        return counts

    @cached_property
    def words(self) -> list[str]:
        """Each word as a model shows it: its commonest spelling, in the tokenizer's case."""
        return list(map(self.tokenizer.rules.spell, self._commonest))

    @cached_property
    def written(self) -> list[str]:
        """Each word as a dictionary shows it, with a capital only if it is a name."""
        forms = usual_forms(list(chain.from_iterable(self.sentences)), rare=0)
        usual = (forms[tidy(spelling)] for spelling in self._commonest)
        return [
            form.lower() if self.spellings[form.lower()] >= _PLAIN_CASE * count else form
            for form, count in zip(usual, self.counts)
        ]

    @cached_property
    def stems(self) -> list[int]:
        """For each word, the word that is left when the learned affixes are taken off."""
        shorter = strip_affixes(Counter(dict(zip(self.keys, self.counts))), set(self.keys))
        number = {key: number for number, key in enumerate(self.keys)}

        def stem(key: str) -> int:
            while key in shorter:
                key = shorter[key]
            return number[key]

        return list(map(stem, self.keys))

    @cached_property
    def _key_of(self) -> dict[str, str]:
        return word_keys(self.spellings, self.tokenizer)

    @cached_property
    def _commonest(self) -> list[str]:
        spellings = [""] * len(self.keys)
        for spelling, _ in reversed(self.spellings.most_common()):
            spellings[self.numbers[spelling]] = spelling
        return spellings


@dataclass(frozen=True, repr=False, eq=False)
class ParallelCorpus:
    """Pairs of texts, each with the place that it came from, and how many pairs it counts as."""

    source: Side
    target: Side
    places: Sequence[Place]
    weights: Sequence[float]
    headings: Sequence[str] = ("", "")  # what the input calls the two sides
    files: Sequence[str] = ()
    credit: Mapping[str, str] = field(default_factory=dict)  # a data set's name and terms
    lexicon: Sequence[Pair] = ()  # a data set's own, which `with_lexicon` adds

    @classmethod
    def read(
        cls,
        pairs: PairSource | None,
        reading: Reading = Reading(),  # noqa: B008
        *,
        dataset: str | None = None,
        commercial: bool = False,
        target_tokenizer: Tokenizer | None = None,
        progress: Reporter = silent,
    ) -> "ParallelCorpus":
        """The pairs of a `dataset`, and then the user's own: paths, or (source, target) tuples.

        With neither, the corpus is empty, and can still take a lexicon.
        """
        credit: dict[str, str] = {}
        if dataset is not None:
            from skipgram.corpus.datasets import fetch  # only this path uses the network

            fetched = fetch(dataset, tests=False, progress=progress)
            pairs, credit = [path for own in fetched.pairs for path in own], fetched.metadata
            reading = reading._replace(language=reading.language or fetched.language)
            progress(Progress(CREDIT_LINE.format_map(credit)))
        found = Pairs()
        if pairs is not None:
            found = read_pairs(
                pairs,
                source_column=reading.source_column,
                target_column=reading.target_column,
                language=reading.language,
                encoding=reading.encoding,
                progress=progress,
            )
        places = [Place("", n) for n in range(1, len(found) + 1)]
        sources, targets = [source for source, _ in found], [target for _, target in found]
        tokenizer = Tokenizer(reading.language, words=reading.words)
        if target_tokenizer is None:
            letters = "".join(targets[:100])
            unspaced = sum(map(is_unspaced, letters)) > len(letters) / 3
            target_tokenizer = Tokenizer(words=reading.words if unspaced else None)
        source, target = Side(sources, tokenizer), Side(targets, target_tokenizer)
        files = paths_in(pairs)
        corpus = cls(source, target, places, [1.0] * len(found), found.headings, files, credit)
        return corpus._usable()

    def __len__(self) -> int:
        return len(self.places)

    def __repr__(self) -> str:
        return f"<ParallelCorpus: {len(self):,} pairs>"

    @property
    def pairs(self) -> list[Pair]:
        return list(zip(self.source.texts, self.target.texts))

    @property
    def sentence_pairs(self) -> int:
        """How many of the pairs are not a lexicon's entries. They come first."""
        return len(self) - self.places.count(ENTRY)

    def select(self, rows: Sequence[int]) -> "ParallelCorpus":
        return replace(
            self,
            source=self.source.select(rows),
            target=self.target.select(rows),
            places=[self.places[n] for n in rows],
            weights=[self.weights[n] for n in rows],
        )

    def split(self, count: int | None, seed: int) -> tuple["ParallelCorpus", "ParallelCorpus"]:
        """The distinct pairs to learn from, and some to test on, which share no text with them.

        By default a twentieth are held out, and at most 500.
        """
        first_rows: dict[Pair, int] = {}
        for row, pair in enumerate(self.pairs):
            first_rows.setdefault(pair, row)
        if count is None:
            count = min(int(_HELD_OUT_SHARE * len(first_rows)), _MOST_HELD_OUT)
        elif count and count >= len(first_rows):
            raise SkipgramError(
                f"`held_out` leaves none of the {len(first_rows):,} pairs; lower it"
            )
        uses = Counter(map(str.casefold, chain.from_iterable(first_rows)))
        single = [n for pair, n in first_rows.items() if all(uses[x.casefold()] == 1 for x in pair)]
        held = Random(seed).sample(single, min(count, len(single)))
        return self.select(sorted({*first_rows.values()}.difference(held))), self.select(held)

    def with_lexicon(self, entries: Iterable[Pair] = ()) -> "ParallelCorpus":
        """With these entries, and the data set's, as further pairs. They become its `lexicon`.

        Entries that plainly run from the target to the source are turned round.
        """
        own = list(entries)
        own = facing(own, self.pairs, self.source.tokenizer.tokens) if self else own
        lexicon = [*own, *self.lexicon]
        words = Side([word for word, _ in lexicon], self.source.tokenizer)
        translations = Side([translation for _, translation in lexicon], self.target.tokenizer)
        rows = [n for n, pair in enumerate(zip(words.typed, translations.typed)) if _fits(*pair)]
        return replace(
            self,
            source=self.source + words.select(rows),
            target=self.target + translations.select(rows),
            places=[*self.places, *[ENTRY] * len(rows)],
            weights=[*self.weights, *[ENTRY_WEIGHT] * len(rows)],
            lexicon=lexicon,
        )

    def _usable(self) -> "ParallelCorpus":
        rows, left_out = [], LeftOut("the pairs", "number")
        for row, pair in enumerate(zip(self.source.typed, self.target.typed)):
            if _fits(*pair):
                rows.append(row)
            else:
                fault = f"a side is over {MOST_WORDS} words" if all(pair) else "a side has no words"
                left_out.add(self.places[row].line, fault)
        left_out.report(of_all="" if rows else "no pair is usable")
        return self.select(rows)


def word_keys(spellings: Mapping[str, int], tokenizer: Tokenizer) -> dict[str, str]:
    """The folded word that each counted spelling stands for. A stray one gets its marks back.

    >>> word_keys({"náà": 532, "Naa": 1, "ọkọ̀": 40, "ọkọ": 9}, Tokenizer())
    {'náà': 'náà', 'Naa': 'náà', 'ọkọ̀': 'ọkọ̀', 'ọkọ': 'ọkọ'}
    """
    keys = {spelling: tokenizer.fold(spelling) for spelling in spellings}
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[keys[spelling]] += count
    usual = {strip_diacritics(key): key for key, _ in reversed(counts.most_common())}
    meant = {
        bare: marked
        for bare, marked in usual.items()
        if counts[bare] <= min(_MOST_STRAYS, _STRAY_SHARE * counts[marked])
    }
    return {spelling: meant.get(key, key) for spelling, key in keys.items()}


def usual_forms(sentences: Sequence[Sequence[str]], rare: int = 2) -> dict[str, str]:
    """For each tidied word, how it is written when it does not open a sentence."""
    openers = Counter(sentence[0] for sentence in sentences)
    inside = Counter(chain.from_iterable(sentence[1:] for sentence in sentences))
    # Of the words that only open sentences, the rare ones are mostly names, and the others not.
    forms = {
        tidy(word): word.lower() if count > rare and is_capitalised(word) else word
        for word, count in openers.items()
    }
    return forms | {tidy(word): word for word, _ in reversed(inside.most_common())}


def is_capitalised(word: str) -> bool:
    """Whether it is written as a name is: "Adam", but neither "NASA" nor "I"."""
    return word[:1].isupper() and not word.isupper()


def _fits(source: Sequence[str], target: Sequence[str]) -> bool:
    return 0 < len(source) <= MOST_WORDS and 0 < len(target) <= MOST_WORDS


def _cut(texts: Sequence[str], tokenizer: Tokenizer) -> list[Sentences]:
    """The words keep their case, unless that would hide a phrase. Equal ones are one object."""
    if not (tokenizer.phrases or tokenizer.tokenized):
        tokenizer = Tokenizer.from_settings({**tokenizer.settings(), "keep_case": True})
    shared = {}.setdefault  # type: ignore[var-annotated]
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        cut = [[[*map(shared, own, own)] for own in tokenizer.sentences(text)] for text in texts]
    if warned:  # cut them as one text, which warns once and gives the whole count
        list(tokenizer.sentences("\n".join(texts)))
    return cut
