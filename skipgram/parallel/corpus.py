"""Sentences with their translations, for all that learns from them: read, split and aligned.

>>> corpus = ParallelCorpus.read([("ntša e ja", "dog eats"), ("ntša e a tla", "dog comes")] * 2)
>>> learned, held_out = corpus.split(0, seed=1)
>>> aligned = align_words(learned.with_lexicon([("katse", "cat")]))
>>> aligned.corpus, aligned.corpus.source.keys
(<ParallelCorpus: 3 pairs>, ['e', 'ntša', 'a', 'ja', 'katse', 'tla'])

A corpus is never changed. Each of these steps makes a new one, with its words numbered afresh.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.languages.unspaced import needs_cutting
from skipgram.parallel.alignment import MOST_WORDS, Links, link_words, tally_links
from skipgram.parallel.side import Side
from skipgram.parallel.side import is_capitalised as is_capitalised
from skipgram.parallel.side import usual_forms as usual_forms
from skipgram.parallel.side import word_keys as word_keys
from skipgram.progress import Reporter, silent
from skipgram.tables.lexicons import facing
from skipgram.tables.pairs import Pair, Pairs, PairSource, paths_in, read_pairs
from skipgram.tables.table import ColumnName
from skipgram.tokenize import Tokenizer

if TYPE_CHECKING:
    from skipgram.corpus.datasets import Dataset

ENTRY_WEIGHT = 3.0  # a lexicon's entry counts as so many pairs
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 500


class Reading(NamedTuple):
    """How to read the pairs. `language` and `letters` are the source's."""

    source_column: ColumnName | None = None
    target_column: ColumnName | None = None
    language: str | None = None
    letters: str | None = None
    words: FilePath | None = None
    encoding: str = "utf-8"


class Place(NamedTuple):
    file: str  # "" for pairs that were given as tuples
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.file else f"pair {self.line}"


ENTRY = Place("the lexicon", 0)


@dataclass(frozen=True, repr=False, eq=False)
class ParallelCorpus:
    """Pairs of texts, each with the place that it came from, and how many pairs it counts as."""

    source: Side
    target: Side
    places: Sequence[Place]
    weights: Sequence[float]
    headings: Sequence[str] = ("", "")  # what the input calls the two sides
    files: Sequence[str] = ()
    credit: Mapping[str, Any] = field(default_factory=dict)  # a data set's name and terms
    lexicon: Sequence[Pair] = ()  # a data set's own, which `with_lexicon` adds

    @classmethod
    def read(
        cls,
        pairs: PairSource | None,
        reading: Reading = Reading(),  # noqa: B008
        *,
        dataset: "str | Dataset | None" = None,
        commercial: bool = False,
        target_tokenizer: Tokenizer | None = None,
        progress: Reporter = silent,
    ) -> "ParallelCorpus":
        """The pairs of a `dataset`, and then the user's own: paths, or (source, target) tuples.

        With neither, the corpus is empty, and can still take a lexicon.
        """
        found, credit, lexicon = Pairs(), {}, []
        if dataset is not None:
            fetched = (
                _fetched(dataset, commercial, progress) if isinstance(dataset, str) else dataset
            )
            credit, lexicon = {**fetched.metadata, "sources": fetched.sources}, fetched.lexicon
            language, words = reading.language or fetched.language, reading.words or fetched.words
            reading = reading._replace(language=language, words=words)
            found += chain.from_iterable(fetched.pairs)
            found.places = [(credit["dataset_name"], n) for n in range(1, len(found) + 1)]
            found.headings = fetched.language, "en"
        elif commercial:
            raise SkipgramError("`commercial` chooses among a data set's sources; give `dataset`")
        if pairs is not None:
            own = _read(pairs, reading, progress)
            found += own
            found.places = [*found.places, *own.places]
            found.headings = found.headings if dataset else own.headings
        source, target = _sides(found, lexicon, reading, target_tokenizer)
        places, files = [Place(*place) for place in found.places], paths_in(pairs, reading.words)
        weights = [1.0] * len(found)
        return cls(
            source, target, places, weights, found.headings, files, credit, lexicon
        )._usable()

    @classmethod
    def of(cls, pairs: Sequence[Pair], tokenizer: Tokenizer) -> "ParallelCorpus":
        """Pairs that were read before, with the tokenizer that their source had."""
        sources, targets = zip(*pairs)
        sides = Side(sources, tokenizer), Side(targets, Tokenizer().suited_to(targets))
        return cls(
            *sides, [Place("", n + 1) for n in range(len(pairs))], [1] * len(pairs)
        )._usable()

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
        rows, faults = [], dict[str, list[Place]]()
        for row, pair in enumerate(zip(self.source.typed, self.target.typed)):
            if _fits(*pair):
                rows.append(row)
            else:
                fault = f"a side is over {MOST_WORDS} words" if all(pair) else "a side has no words"
                faults.setdefault(fault, []).append(self.places[row])
        for fault, (first, *others) in faults.items():
            where = f"{first} and {len(others):,} more" if others else str(first)
            if not rows:
                raise SkipgramError(f"{where}: no pair is usable, as {fault}")
            warnings.warn(f"{where}: left out, as {fault}", stacklevel=4)
        return self.select(rows)


class Aligned(NamedTuple):
    """The pairs that are worth learning from, and the links of each."""

    corpus: ParallelCorpus
    links: list[Links]

    def strengths(self) -> list[Mapping[int, float]]:
        """For each source word, the weighted sum of its links to each target word."""
        source, target = self.corpus.source, self.corpus.target
        tally = tally_links(source.lines, target.lines, self.links, self.corpus.weights)
        return [dict(tally[word]) for word in range(len(source.keys))]


def align_words(corpus: ParallelCorpus, progress: Reporter = silent) -> Aligned:
    sides = corpus.source.stem_lines, corpus.target.stem_lines
    return Aligned(corpus, link_words(*sides, corpus.weights, progress=progress))


def _fetched(name: str, commercial: bool, progress: Reporter) -> "Dataset":
    from skipgram.corpus.datasets import fetch, find_entry  # only this path uses the network

    if not find_entry(name).english:
        raise SkipgramError(f"the data set {name!r} has no translations; name a LANGUAGE-english")
    return fetch(name, commercial=commercial, tests=False, progress=progress)


def _read(pairs: PairSource, reading: Reading, progress: Reporter) -> Pairs:
    return read_pairs(
        pairs,
        source_column=reading.source_column,
        target_column=reading.target_column,
        language=reading.language,
        encoding=reading.encoding,
        progress=progress,
    )


def _sides(
    pairs: Pairs, lexicon: Sequence[Pair], reading: Reading, theirs: Tokenizer | None
) -> tuple[Side, Side]:
    """The lexicon only helps to choose the tokenizers."""
    sources, targets = ([pair[side] for pair in chain(pairs, lexicon)] for side in (0, 1))
    ours = Tokenizer(reading.language, letters=reading.letters, words=reading.words)
    ours = ours.suited_to(sources)
    if theirs is None:
        words = reading.words if needs_cutting(targets[:100]) else None
        theirs = Tokenizer(words=words).suited_to(targets)
    name = (pairs.places[-1][0] if pairs else "") or "the pairs"
    ours.check(sources, f"{name}, source side")
    theirs.check(targets, f"{name}, target side")
    return Side(sources[: len(pairs)], ours), Side(targets[: len(pairs)], theirs)


def _fits(source: Sequence[str], target: Sequence[str]) -> bool:
    return 0 < len(source) <= MOST_WORDS and 0 < len(target) <= MOST_WORDS
