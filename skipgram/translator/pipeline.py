"""The translator and its file. A line is looked up if it can be, or else given to a method.

A folder from `align` or `teach` translates too, word by word.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log, sqrt
from types import MappingProxyType
from typing import Any
from unicodedata import normalize

from skipgram.bilingual.alignment import Alignment, load_alignment
from skipgram.errors import SkipgramError, check_choice, whole_number
from skipgram.files.saving import ALIGNMENT, TRANSLATOR, DocumentFormat, FilePath
from skipgram.languages.ngrams import postings
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.choices import Units
from skipgram.translator.decoding import NeuralTranslator
from skipgram.translator.gloss import CANDIDATES, Gloss, Glosser, Translation, WordModel
from skipgram.translator.lexicon import LearnedLexicon, LexiconTables
from skipgram.translator.network import pack_matrices, unpack_matrices
from skipgram.translator.rates import features
from skipgram.translator.text import as_latin, script_of
from skipgram.vectors.lookup import Spellings

FORMAT = DocumentFormat(version=3, cure="delete it and train again", first_key="scores")

METHODS = ("lexicon", "network", "combined")
WIDEST_BEAM = 100
# chrF is blind to much of the order of words, and on 200 pairs it is uncertain by about 1. So the
# combined method starts ahead, if its network has learned from SEASONED target words.
COMBINED_LEAD, SEASONED = 1, 400


class Translator:
    """Translates lines of text.

    `scores` has each method's chrF on pairs set aside in training, and `credit` has the name and
    the terms of a data set that it learned from.
    """

    def __init__(
        self,
        glosser: Glosser,
        network: NeuralTranslator | None = None,
        pairs: Sequence[Pair] = (),
        scores: Mapping[str, float] = MappingProxyType({}),
        credit: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        self.glosser, self.network, self.pairs, self.scores = glosser, network, pairs, dict(scores)
        self.credit = dict(credit)
        self._known = _KnownPairs(pairs, glosser.model.tokenizer)

    def __repr__(self) -> str:
        return f"<Translator: {self.method}, {len(self.pairs):,} known pairs>"

    @property
    def entries(self) -> Sequence[Pair]:
        """The user's own lexicon."""
        return self.glosser.entries

    @property
    def lexicon(self) -> LearnedLexicon:
        """What was learned from the pairs about words."""
        if not isinstance(self.glosser.model, LearnedLexicon):
            raise SkipgramError("this translator is an alignment's; use the alignment itself")
        return self.glosser.model

    @property
    def methods(self) -> Sequence[str]:
        """Those that this translator has."""
        return ("lexicon", *(self.network.methods if self.network else ()))

    @property
    def method(self) -> str:
        """The method that sentences get unless another is asked for."""
        is_seasoned = self.network and self.network.units.words_counted >= SEASONED
        leads = {"combined": COMBINED_LEAD} if is_seasoned else {}
        return max(self.methods, key=lambda name: self.scores.get(name, 0) + leads.get(name, 0))

    def translate(
        self, text: str, *, method: str | None = None, beam: int | None = None, mark: bool = False
    ) -> str:
        """The translation of each line. `mark` shows wild guesses, omissions and doubtful negation.

        `method` forces "lexicon", "network" or "combined", even on a line that was trained on.
        """
        if not isinstance(text, str):
            raise SkipgramError("`text` must be one string; translate a list line by line")
        results = (self.explain(line, method=method, beam=beam) for line in text.split("\n"))
        return "\n".join(result.marked if mark else result.text for result in results)

    def explain(
        self, line: str, *, method: str | None = None, beam: int | None = None
    ) -> Translation:
        """The translation, with the step and the candidates behind each of its words."""
        beam = None if beam is None else whole_number("beam", beam, 1, WIDEST_BEAM)
        if method is None:
            if settled := self._look_up(line):
                return settled
            method = self.method
        check_choice("method", method, METHODS)
        if method not in self.methods:
            raise SkipgramError(
                f"this translator has no network for the method {method!r}; "
                "train one with train-translator, or leave out `method`"
            )
        if self.network and method != "lexicon":
            return self.network(line, self.glosser, method == "combined", beam or self.network.beam)
        return self.glosser(line)

    def nearest(self, line: str) -> Pair | None:
        """The stored pair whose source is most like the line, if any is like it at all."""
        return self._known.nearest(line)

    def _look_up(self, line: str) -> Translation | None:
        """The translation of a line that needs no method. The user's own entries come first."""
        glossed = self.glosser(line)
        steps = [gloss.step for gloss in glossed.glosses]
        known = self._known.translation(line, exact="dictionary" in steps)
        if known and steps != ["dictionary"]:
            return Translation(known, [Gloss(line.strip(), "known", [known])])
        is_word = steps in (["dictionary"], ["learned"], ["compound"])
        return glossed if is_word or self.method == "lexicon" else None


def load_translator(folder: FilePath) -> Translator:
    """Open a folder that `train-translator`, `align` or `teach` wrote."""
    trained, aligned = (os.path.join(folder, name) for name in (TRANSLATOR, ALIGNMENT))
    if os.path.exists(trained) and os.path.exists(aligned):
        raise SkipgramError(
            f"{folder} holds both a translator and an alignment; "
            f"move {TRANSLATOR} to a folder of its own"
        )
    if os.path.exists(trained):
        fields = FORMAT.read(trained)
        with FORMAT.reporting_damage(trained):
            return _from_fields(fields)
    if not os.path.exists(aligned):
        raise SkipgramError(
            f"{folder} is not a translator; name a folder that train-translator or align wrote"
        )
    alignment = load_alignment(folder)
    return Translator(Glosser(_AlignedWords(alignment), alignment.lexicon))


def save_translator(folder: FilePath, translator: Translator) -> None:
    """Everything goes in one file, so that its parts cannot come from different runs."""
    lexicon, network = translator.lexicon, translator.network
    fields = {
        "scores": translator.scores,
        "credit": translator.credit,
        "tokenizer": lexicon.tokenizer.settings(),
        "dictionary": translator.entries,
        "pairs": translator.pairs,
        "lexicon": lexicon.tables.fields(),
    }
    if network:
        fields["units"] = network.units._asdict()
        fields["weights"] = pack_matrices(network.weights)
    os.makedirs(folder, exist_ok=True)
    FORMAT.write(os.path.join(folder, TRANSLATOR), fields)


def _from_fields(fields: Mapping[str, Any]) -> Translator:
    tables = LexiconTables.from_fields(fields["lexicon"])
    lexicon = LearnedLexicon(tables, Tokenizer.from_settings(fields["tokenizer"]))
    network: NeuralTranslator | None = None
    if "weights" in fields and fields["version"] == 1:
        from skipgram.translator.released import released_network

        network = released_network(fields)
    elif "weights" in fields:
        weights = unpack_matrices(fields["weights"])
        network = NeuralTranslator(Units(**fields["units"]), weights)
    pairs = [(source, target) for source, target in fields.get("pairs", ())]
    glosser = Glosser(lexicon, fields["dictionary"])
    return Translator(glosser, network, pairs, fields["scores"], fields.get("credit", {}))


class _KnownPairs:
    """Stored pairs as a translation memory: the lines that are among them, and the nearest.

    >>> known = _KnownPairs([("Ntša e a ja.", "The dog eats."), ("Dumela!", "Hello!")], Tokenizer())
    >>> known.alike("ntša  e a ja"), known.nearest("Dumelang, borra")
    ([('Ntša e a ja.', 'The dog eats.')], ('Dumela!', 'Hello!'))
    """

    def __init__(self, pairs: Sequence[Pair], tokenizer: Tokenizer) -> None:
        self.pairs, self._tokenizer = pairs, tokenizer

    def translation(self, line: str, *, exact: bool) -> str | None:
        """The commonest one. Unless `exact`, case, variant letters and a full stop may differ."""
        alike = self.alike(line)
        same = [pair for pair in alike if _spaced(pair[0]) == _spaced(line)]
        targets = Counter(target for _, target in (same if same or exact else alike))
        return max(targets, key=targets.__getitem__, default=None)

    def alike(self, line: str) -> list[Pair]:
        numbers = self._by_key.get(self._key(line), []) if self.pairs else []
        return [self.pairs[n] for n in numbers]

    def nearest(self, line: str) -> Pair | None:
        """The pair whose source shares the most with the line, by the cosine of rare features."""
        index, lengths = self._index
        shared: defaultdict[int, float] = defaultdict(float)
        for feature in filter(index.__contains__, self._features(line)):
            weight = self._weight(index[feature])
            for n in index[feature]:
                shared[n] += weight
        return self.pairs[max(shared, key=lambda n: shared[n] / lengths[n])] if shared else None

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        return postings([self._key(source)] for source, _ in self.pairs)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], list[float]]:
        """The pairs that have each feature, and the length of each pair's vector."""
        bags = [self._features(source) for source, _ in self.pairs]
        index = postings(bags)
        weights = {feature: self._weight(numbers) for feature, numbers in index.items()}
        return index, [sqrt(sum(map(weights.__getitem__, bag))) for bag in bags]

    def _weight(self, numbers: list[int]) -> float:
        return log(1 + len(self.pairs) / len(numbers)) ** 2

    def _features(self, line: str) -> list[str]:
        words = map(self._tokenizer.fold, self._tokenizer.tokens(line))
        return list(dict.fromkeys(feature for word in words for feature in features(word)))

    def _key(self, line: str) -> str:
        return self._tokenizer.fold(_spaced(as_latin(line)).rstrip(". "))


def _spaced(line: str) -> str:
    return " ".join(normalize("NFC", line).split())


class _AlignedWords(WordModel):
    """Takes the best aligned word, and keeps the source's word order."""

    def __init__(self, alignment: Alignment) -> None:
        super().__init__(alignment.source.tokenizer, script_of(alignment.target.words[:1000]))
        self._alignment = alignment
        self._spellings = Spellings(self.tokenizer, alignment.source.folded_words, None)

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        row = self._spellings.row_with_any_marks(word)
        if is_name and row is None:
            return None  # the nearest word to an unseen name is some other word
        known = word if row is None else self._alignment.source.folded_words[row]
        candidates = self._alignment.candidates(known, CANDIDATES)
        return Gloss(word, "aligned", [candidates[0][0]], candidates) if candidates else None
