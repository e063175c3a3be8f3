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
from itertools import chain, pairwise, starmap
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.languages.names import find_language
from skipgram.languages.unspaced import needs_cutting
from skipgram.parallel.alignment import MOST_WORDS, Links, tally_links
from skipgram.parallel.documents import are_documents, language_of, pair_documents
from skipgram.parallel.pairing import Pairer
from skipgram.parallel.scoring import IN_A_RUN, Judgement, judge, linked
from skipgram.parallel.side import Side, fit, with_lexicon
from skipgram.progress import Progress, Reporter, silent
from skipgram.tables.lexicons import facing
from skipgram.tables.pairs import NotAligned, Pair, Pairs, PairSource, paths_in, read_pairs
from skipgram.tables.table import ColumnName
from skipgram.tokenize import Tokenizer

if TYPE_CHECKING:
    from skipgram.corpus.datasets import Dataset

ENTRY_WEIGHT = 3.0  # a lexicon's entry counts as so many pairs
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 500
_OVERLONG = 150  # words in a side; such a pair teaches little until it is cut into sentences
_HOPELESS = 0.8  # if this share of the pairs are bad, the rest cannot be trusted either
_RELINK = 0.05  # if this share are left out, the rest are linked again without them
_RUNS_NAMED = 5


class Reading(NamedTuple):
    """How to read the pairs. `language` and `letters` are the source's."""

    source_column: ColumnName | None = None
    target_column: ColumnName | None = None
    language: str | None = None
    letters: str | None = None
    words: FilePath | None = None
    encoding: str = "utf-8"

    def tokenizers(self) -> tuple[Tokenizer, Tokenizer]:
        """Of the source and the target."""
        ours = Tokenizer(self.language, letters=self.letters, words=self.words)
        return ours, Tokenizer(words=self.words)

    def in_order(self, paths: Sequence[str]) -> Sequence[str]:
        """Of two documents the first is the source, unless the other's number or language is."""
        ours, theirs = self.source_column or self.language, self.target_column

        def names(given: ColumnName | None, n: int) -> bool:
            language = find_language(str(given))
            return str(given) == str(n + 1) or bool(
                language and language.tag == language_of(paths[n])
            )

        return paths[::-1] if (ours and names(ours, 1)) or (theirs and names(theirs, 0)) else paths


class Place(NamedTuple):
    file: str  # "" for pairs that were given as tuples
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.file else f"pair {self.line}"


@dataclass(frozen=True, repr=False, eq=False)
class ParallelCorpus:
    """Pairs of texts, each with the place that it came from. A lexicon's entries come last."""

    source: Side
    target: Side
    places: Sequence[Place]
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
        if isinstance(dataset, str):
            dataset = _fetched(dataset, commercial, progress)
        if dataset:
            credit, lexicon = {**dataset.metadata, "sources": dataset.sources}, dataset.lexicon
            language, words = reading.language or dataset.language, reading.words or dataset.words
            reading = reading._replace(language=language, words=words)
            found += chain.from_iterable(dataset.pairs)
            found.places = [(dataset.metadata["dataset_name"], n + 1) for n in range(len(found))]
            found.headings = dataset.language, "en"
        elif commercial:
            raise SkipgramError("`commercial` chooses among a data set's sources; give `dataset`")
        if pairs is not None:
            own = _read(pairs, reading, progress)
            found += own
            found.places += own.places
            found.headings = found.headings if dataset else own.headings
        sides = _sides(found, lexicon, reading, target_tokenizer)
        places, files = list(starmap(Place, found.places)), paths_in(pairs, reading.words)
        corpus = cls(*sides, places, found.headings, files, credit, lexicon)
        return corpus._in_sentences(progress)._usable()

    @classmethod
    def of(cls, pairs: Sequence[Pair], tokenizer: Tokenizer) -> "ParallelCorpus":
        """Pairs that were read before, with the tokenizer that their source had."""
        sources, targets = zip(*pairs)
        sides = Side(sources, tokenizer), Side(targets, Tokenizer().suited_to(targets))
        return cls(*sides, [Place("", n + 1) for n in range(len(pairs))])._usable()

    def __len__(self) -> int:
        return len(self.places)

    def __repr__(self) -> str:
        return f"<ParallelCorpus: {len(self):,} pairs>"

    @property
    def pairs(self) -> list[Pair]:
        return list(zip(self.source.texts, self.target.texts))

    @property
    def sentence_pairs(self) -> int:
        """How many of the pairs are not a lexicon's entries."""
        return self.source.size

    @property
    def weights(self) -> list[float]:
        """How many pairs each counts as."""
        return [1.0] * self.source.size + [ENTRY_WEIGHT] * self.source.entries

    def select(self, rows: Sequence[int]) -> "ParallelCorpus":
        source, target = self.source.select(rows), self.target.select(rows)
        return replace(self, source=source, target=target, places=[self.places[n] for n in rows])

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
        source, target = with_lexicon(self.source, self.target, lexicon)
        places = [*self.places, *[Place("the lexicon", 0)] * (len(source.texts) - len(self))]
        return replace(self, source=source, target=target, places=places, lexicon=lexicon)

    def _in_sentences(self, progress: Reporter) -> "ParallelCorpus":
        """With each overlong pair cut into pairs of sentences, which keep its place."""
        sides, lengths = (self.source, self.target), zip(self.source.typed, self.target.typed)
        overlong = [n for n, pair in enumerate(lengths) if max(map(len, pair)) > _OVERLONG]
        if not overlong:
            return self
        cut = ([side.tokenizer.sentence_texts(side.texts[n]) for n in overlong] for side in sides)
        pairer = Pairer(next(cut), next(cut), [side.tokenizer for side in sides])
        paths = dict(zip(overlong, pairer.pair([*zip(pairer.sources, pairer.targets)])))
        groups = [(n, group) for n in overlong for group in paths[n] if all(group.sides)]
        ours, theirs = (
            side.extended(
                [" ".join(own.texts[row] for row in group.sides[k]) for _, group in groups]
            )
            for k, (side, own) in enumerate(zip(sides, pairer.sides))
        )
        origins = [*range(len(self)), *(n for n, _ in groups)]
        rows = sorted((n for n in range(len(origins)) if n not in paths), key=origins.__getitem__)
        alone = sum(map(len, paths.values())) - len(groups)
        made = f"{len(groups):,} pairs, leaving out {alone:,} sentences with no partner"
        progress(Progress(f"cut {len(overlong):,} long pairs into {made}"))
        places = [self.places[n] for n in origins]
        return replace(self, source=ours, target=theirs, places=places).select(rows)

    def _usable(self) -> "ParallelCorpus":
        rows, faults = [], dict[str, list[Place]]()
        for row, pair in enumerate(zip(self.source.typed, self.target.typed)):
            if fit(*pair):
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
    """The pairs that are worth learning from, with their links and scores."""

    corpus: ParallelCorpus
    links: list[Links]
    scores: list[float]  # of the sentence pairs

    def strengths(self) -> list[dict[int, float]]:
        """For each source word, the weighted sum of its links to each target word."""
        source, target = self.corpus.source, self.corpus.target
        tally = tally_links(source.lines, target.lines, self.links, self.corpus.weights)
        return [dict(tally[word]) for word in range(len(source.keys))]


def align_words(corpus: ParallelCorpus, progress: Reporter = silent) -> Aligned:
    """Link the words, and by those links leave out the bad pairs, with a warning."""
    links = linked(corpus.source, corpus.target, corpus.weights, progress)
    scores, faults = judgement = judge(corpus.source, corpus.target, links)
    if not any(faults):
        return Aligned(corpus, links, scores)
    _report(judgement, corpus.places)
    rows = [row for row, fault in enumerate(faults) if not fault]
    scores, rows = [scores[row] for row in rows], [*rows, *range(len(faults), len(corpus))]
    kept = corpus.select(rows)
    if len(corpus) - len(kept) > _RELINK * len(faults):
        return Aligned(kept, linked(kept.source, kept.target, kept.weights, progress), scores)
    return Aligned(kept, [links[row] for row in rows], scores)


def describe_faults(faults: Sequence[str], places: Sequence[Place]) -> str:
    """How many pairs have each fault, and where the first is, or where each run of them starts."""
    counted = []
    for fault, count in Counter(filter(None, faults)).most_common():
        where = f"first at {places[faults.index(fault)]}"
        if fault == IN_A_RUN:
            steps = enumerate(pairwise(["", *faults]))
            starts = [str(places[n]) for n, (last, own) in steps if own == fault != last]
            more = f" and {len(starts) - _RUNS_NAMED:,} more" if len(starts) > _RUNS_NAMED else ""
            where = f"from {'; '.join(starts[:_RUNS_NAMED])}{more}"
        counted.append(f"{count:,} {fault} ({where})")
    return ", ".join(counted)


def _report(judgement: Judgement, places: Sequence[Place]) -> None:
    faults = judgement.faults
    bad = sum(map(bool, faults))
    found = f"{bad:,} of {len(faults):,} pairs: {describe_faults(faults, places)}"
    if bad > _HOPELESS * len(faults):
        raise SkipgramError(
            f"nearly all is wrong, {found}; put each sentence beside its own translation, "
            "or let `skipgram pair` match the two texts"
        )
    warnings.warn(f"left out {found}; `skipgram pair` lists them", stacklevel=4)


def _fetched(name: str, commercial: bool, progress: Reporter) -> "Dataset":
    from skipgram.corpus.datasets import fetch, find_entry  # only this path uses the network

    if not find_entry(name).english:
        raise SkipgramError(f"the data set {name!r} has no translations; name a LANGUAGE-english")
    return fetch(name, commercial=commercial, tests=False, progress=progress)


def _read(pairs: PairSource, reading: Reading, progress: Reporter) -> Pairs:
    """As pairs if they can be, and else as documents."""
    paths: Sequence[str] = paths_in(pairs)
    if not are_documents(paths):
        try:
            return read_pairs(
                pairs,
                source_column=reading.source_column,
                target_column=reading.target_column,
                language=reading.language,
                encoding=reading.encoding,
                progress=progress,
            )
        except NotAligned:
            if len(paths) != 2:
                raise
    found, paths = Pairs(), reading.in_order(paths)
    found.headings = reading.language or language_of(paths[0]), language_of(paths[1])
    rows = pair_documents(paths, reading.tokenizers(), encoding=reading.encoding, progress=progress)
    for source, target, _ in rows:
        if source.text and target.text:
            found.append((source.text, target.text))
            found.places.append((source.file, source.row or 1))
    return found


def _sides(
    pairs: Pairs, lexicon: Sequence[Pair], reading: Reading, theirs: Tokenizer | None
) -> tuple[Side, Side]:
    """The lexicon only helps to choose the tokenizers."""
    sources, targets = [source for source, _ in pairs], [target for _, target in pairs]
    words, translations = [word for word, _ in lexicon], [other for _, other in lexicon]
    ours, listed = reading.tokenizers()
    theirs = theirs or (listed if needs_cutting(targets[:100]) else Tokenizer())
    name = (pairs.places[-1][0] if pairs else "") or "the pairs"
    return (
        Side.suited(sources, ours, f"{name}, source side", words),
        Side.suited(targets, theirs, f"{name}, target side", translations),
    )
