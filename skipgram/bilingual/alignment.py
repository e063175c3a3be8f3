"""Two models in one space, the best translations of a word, and the folder that keeps them.

The folder has the two models and a file of all else. The three share a stamp, which tells that
they belong together.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from math import isfinite, log
from typing import NamedTuple
from zlib import crc32

from skipgram import io
from skipgram.bilingual.matching import PairScore
from skipgram.bilingual.ranking import CSLS, Clues, Spelling, chances
from skipgram.bilingual.space import in_one_space
from skipgram.bilingual.vecmap import NEIGHBOURS, WORDS
from skipgram.errors import SkipgramError
from skipgram.files.saving import (
    ALIGNMENT,
    SOURCE,
    TARGET,
    TRANSLATOR,
    DocumentFormat,
    FilePath,
    check_outputs,
    recover,
    replacing,
)
from skipgram.io.streams import kind_of
from skipgram.languages.letters import Letters
from skipgram.linalg import Search, dot, unit
from skipgram.neighbors import Ranking, WordVectors, load
from skipgram.vectors.lookup import checked_topn
from skipgram.vectors.space import check_dimensions

Entries = Sequence[tuple[str, str]]

FORMAT = DocumentFormat(version=2, cure="run align or teach again", first_key="stamp")
_KINDS = {ALIGNMENT: FORMAT.kind, SOURCE: kind_of("json"), TARGET: kind_of("json")}
_BY_CONTEXT, _BY_SPELLING = 30, 20  # candidates that each puts forward


class LexiconScore(NamedTuple):
    """Precisions, as shares of the covered source words, or None where there are none."""

    top1: float | None
    top5: float | None
    top10: float | None
    different: float | None  # top1 among the words that are not their own translation
    csls: float | None  # top1 by the vectors alone
    copying: float | None  # the baseline: each word as its own translation
    coverage: float
    covered: int
    total: int


class Alignment:
    """What `align` and `teach` return. Made of two bare models in one space, it ranks by CSLS."""

    def __init__(
        self,
        source: WordVectors,
        target: WordVectors,
        lexicon: Entries = (),
        letters: Letters | None = None,
        weights: Clues = CSLS,
    ) -> None:
        if all("space" in model.record.settings for model in (source, target)):
            source, target = in_one_space([source, target])
        check_dimensions(source, target)
        stamp = f"{crc32(target.vectors.values, crc32(source.vectors.values)):08x}"
        earlier = [model.record.settings.get("alignment", stamp) for model in (source, target)]
        self.origins = [other for other in earlier if other != stamp]  # folders not to overwrite
        self.source, self.target = _stamped(source, stamp), _stamped(target, stamp)
        self.lexicon = list(lexicon)
        self.letters, self.weights = letters, weights
        self.method: str | None = None
        self.held_out: LexiconScore | None = None  # on a part of the lexicon, before it was used
        self.matched: PairScore | None = None  # sentence pairs that `teach` never saw...
        self.test: str | None = None  # ...and their name, unless it held them out itself
        self.warning: str | None = None  # why the alignment is not to be trusted
        self.inputs: Sequence[str] = ()  # files that saving must not overwrite
        self._crowding: dict[int, float] = {}

    def __repr__(self) -> str:
        return f"<Alignment: {len(self.source):,} and {len(self.target):,} words>"

    def candidates(self, word: str, topn: int = 10) -> Ranking:
        """The likeliest translations, each with its chance among all that were considered."""
        topn = checked_topn(topn)
        found = self.clues(word, max(topn, _BY_CONTEXT))
        return [(self.target.words[row], share) for row, share in rank(found, self.weights)[:topn]]

    def clues(self, word: str, nearest: int = _BY_CONTEXT) -> dict[int, Clues]:
        """The target rows that are worth considering for `word`, and what speaks for each."""
        direction = unit(self.source.get(word) or ())
        if not any(direction):
            return {}
        cosines = dict(self.target.search.nearest(direction, nearest))
        likeness = kinship = [0.0] * len(cosines)
        if spelling := self._spelling:
            key = self.source.tokenizer.fold(word)
            for row in spelling.shortlist(key, _BY_SPELLING):
                cosines[row] = dot(direction, unit(self.target.vectors[row]))
            likeness, kinship = (
                spelling.likeness(key, [*cosines]),
                spelling.kinship(key, [*cosines]),
            )
        ours, theirs = self._frequencies
        own = min(ours) if (place := self.source.row(word)) is None else ours[place]
        return {
            row: Clues(cosine, self._crowd(row), alike, kin, theirs[row], abs(theirs[row] - own))
            for (row, cosine), alike, kin in zip(cosines.items(), likeness, kinship)
        }

    def save(self, folder: FilePath) -> None:
        """Write source.json, target.json and alignment.json, making the folder if need be."""
        records = self.source.record, self.target.record
        check_folder(folder, [*self.inputs, *records[0].inputs, *records[1].inputs])
        _check_origins(folder, self.origins)
        letters = self.letters
        fields = {
            "method": self.method,
            "warning": self.warning,
            "held_out": self.held_out and self.held_out._asdict(),
            "matched": self.matched and self.matched._asdict(),
            "test": self.test,
            "weights": self.weights._asdict(),
            "letters": letters and {"edits": letters.edits, "alphabet": letters.alphabet},
            "lexicon": self.lexicon,
        }
        os.makedirs(folder, exist_ok=True)
        with replacing([os.path.join(folder, name) for name in _KINDS]) as (details, *drafts):
            details.write(FORMAT.encode({"stamp": records[0].settings["alignment"], **fields}))
            for record, draft in zip(records, drafts):
                io.dump(record, draft)

    def _crowd(self, row: int) -> float:
        if row not in self._crowding:
            hits = self._common_sources.nearest(self.target.vectors[row], NEIGHBOURS)
            self._crowding[row] = sum(cosine for _, cosine in hits) / len(hits)
        return self._crowding[row]

    @cached_property
    def _common_sources(self) -> Search:
        return Search([self.source.vectors[row] for row in commonest(self.source)[:WORDS]])

    @cached_property
    def _frequencies(self) -> tuple[list[float], list[float]]:
        return _log_shares(self.source), _log_shares(self.target)

    @cached_property
    def _spelling(self) -> Spelling | None:
        if self.letters is None:
            return None
        entries = single_words(self.lexicon, self.source, self.target)
        return Spelling(self.target.folded_words, self.letters, entries)


def load_alignment(folder: FilePath) -> Alignment:
    """Open a folder that `align` or `teach` wrote."""
    recover(folder)
    details, *paths = (os.path.join(folder, name) for name in _KINDS)
    for name in _KINDS:
        if not os.path.isfile(os.path.join(folder, name)):
            raise SkipgramError(f"{folder} has no {name}; name a folder that align or teach wrote")
    fields = FORMAT.read(details)
    source, target = models = list(map(load, paths))
    with FORMAT.reporting_damage(details):
        for path, model in zip(paths, models):
            if model.record.settings.get("alignment") != fields["stamp"]:
                raise SkipgramError(f"{path} does not belong with {details}; {FORMAT.cure}")
        lexicon = [(word.strip(), translation.strip()) for word, translation in fields["lexicon"]]
        letters = None if fields["letters"] is None else Letters(**fields["letters"])
        weights = Clues(**fields["weights"])
        if not isfinite(sum(weights)):
            raise ValueError
        alignment = Alignment(source, target, lexicon, letters, weights)
        alignment.test = fields.get("test")
        alignment.method, alignment.warning = fields["method"], fields["warning"]
        alignment.held_out = fields["held_out"] and LexiconScore(**fields["held_out"])
        alignment.matched = PairScore(**fields["matched"]) if fields.get("matched") else None
    return alignment


def as_alignment(alignment: Alignment | FilePath) -> Alignment:
    """Whatever takes an alignment takes its folder too."""
    if isinstance(alignment, str | os.PathLike):
        return load_alignment(alignment)
    if not isinstance(alignment, Alignment):
        raise SkipgramError(f"give an alignment or its folder, not {type(alignment).__name__}")
    return alignment


def check_folder(folder: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse, before any long work, a folder that cannot be written without loss."""
    recover(folder)
    present = [name for name in (TRANSLATOR, *_KINDS) if os.path.exists(os.path.join(folder, name))]
    if present and present[0] != ALIGNMENT:
        raise SkipgramError(
            f"{folder} holds a {present[0]} that is no part of an alignment; choose another folder"
        )
    check_outputs(folder, _KINDS, inputs)


def _check_origins(folder: FilePath, origins: Collection[str]) -> None:
    """Refuse the folder whose models, loaded into memory, went into a new alignment."""
    present = None
    with suppress(OSError, SkipgramError):
        present = FORMAT.read(os.path.join(folder, ALIGNMENT)).get("stamp")
    if present in list(origins):
        raise SkipgramError(f"{folder} holds an input of this alignment; choose another folder")


def _stamped(model: WordVectors, stamp: str) -> WordVectors:
    record = model.record
    if record.settings.get("alignment") == stamp:
        return model
    return WordVectors(record._replace(settings={**record.settings, "alignment": stamp}))


def rank(candidates: dict[int, Clues], weights: Clues) -> list[tuple[int, float]]:
    shares = chances(list(candidates.values()), weights) if candidates else []
    return sorted(zip(candidates, shares), key=lambda hit: -hit[1])


def single_words(lexicon: Entries, source: WordVectors, target: WordVectors) -> Entries:
    """The distinct entries that are not phrases, folded."""
    folded = (
        (source.tokenizer.fold(word), target.tokenizer.fold(translation))
        for word, translation in lexicon
        if (" " not in word or word in source) and (" " not in translation or translation in target)
    )
    return list(dict.fromkeys(folded))


def commonest(model: WordVectors) -> list[int]:
    """The rows, most frequent first."""
    return sorted(range(len(model)), key=_log_shares(model).__getitem__, reverse=True)


def _log_shares(model: WordVectors) -> list[float]:
    """A file without counts lists its words by frequency, so Zipf's law stands in for them."""
    counts = model.record.counts or [10**9 // rank for rank in range(1, len(model) + 1)]
    total = sum(counts) or 1
    return [log(max(count, 1) / total) for count in counts]
