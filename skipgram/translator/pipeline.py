"""The translator: a known line, a word that can be looked up, or else one of the methods."""

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from skipgram.errors import SkipgramError, check_choice, whole_number
from skipgram.io.atomic import FilePath
from skipgram.io.folders import ALIGNMENT, TRANSLATOR
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator import storage
from skipgram.translator.gloss import Gloss, Translation
from skipgram.translator.glosser import Glosser
from skipgram.translator.known import KnownPairs
from skipgram.translator.lexicon.model import LearnedLexicon, LexiconTables
from skipgram.translator.lexicon.names import Names
from skipgram.translator.network.decoding import NeuralTranslator
from skipgram.translator.network.units import Units

METHODS = ("lexicon", "network", "combined")
WIDEST_BEAM = 100
# chrF is blind to much of the order of words, and on 200 pairs it is uncertain by about 1. So the
# combined method starts ahead, if its network has learned from SEASONED target words.
COMBINED_LEAD, SEASONED = 1, 400


class Translator:
    """Translates lines of text. `scores` has each method's chrF on pairs set aside in training."""

    def __init__(
        self,
        glosser: Glosser,
        network: NeuralTranslator | None = None,
        pairs: Sequence[Pair] = (),
        scores: Mapping[str, float] = MappingProxyType({}),
    ) -> None:
        self.glosser, self.network, self.pairs, self.scores = glosser, network, pairs, dict(scores)
        self._known = KnownPairs(pairs, glosser.model.tokenizer)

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
        """The translation of each line. `mark` puts (?) after each wild guess.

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
        """The training pair whose source is most like the line, if any is like it at all."""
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
        fields = storage.FORMAT.read(trained)
        with storage.FORMAT.reporting_damage(trained):
            return _from_fields(fields)
    if not os.path.exists(aligned):
        raise SkipgramError(
            f"{folder} is not a translator; name a folder that train-translator or align wrote"
        )
    from skipgram.bilingual import load_alignment  # only this kind needs word vectors
    from skipgram.translator.aligned import AlignedWords

    alignment = load_alignment(folder)
    return Translator(Glosser(AlignedWords(alignment), alignment.lexicon))


def save_translator(folder: FilePath, translator: Translator) -> None:
    """Everything goes in one file, so that its parts cannot come from different runs."""
    lexicon, network = translator.lexicon, translator.network
    fields = {
        "scores": translator.scores,
        "tokenizer": lexicon.tokenizer.settings(),
        "dictionary": translator.entries,
        "pairs": translator.pairs,
        "lexicon": {**lexicon.tables._asdict(), "names": lexicon.tables.names._asdict()},
    }
    if network:
        fields["units"] = network.units._asdict()
        fields["weights"] = storage.pack_matrices(network.weights)
    storage.FORMAT.write(os.path.join(folder, TRANSLATOR), fields)


def _from_fields(fields: Mapping[str, Any]) -> Translator:
    tables = LexiconTables(**{**fields["lexicon"], "names": Names(**fields["lexicon"]["names"])})
    lexicon = LearnedLexicon(tables, Tokenizer.from_settings(fields["tokenizer"]))
    network: NeuralTranslator | None = None
    if "weights" in fields and fields["version"] == 1:
        from skipgram.translator.released.network import released_network

        network = released_network(fields)
    elif "weights" in fields:
        weights = storage.unpack_matrices(fields["weights"])
        network = NeuralTranslator(Units(**fields["units"]), weights)
    pairs = [(source, target) for source, target in fields.get("pairs", ())]
    return Translator(Glosser(lexicon, fields["dictionary"]), network, pairs, fields["scores"])
