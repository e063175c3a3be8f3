"""The translator: the dictionary, then compounds, then the better of lexicon and network."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType

from skipgram.errors import SkipgramError, whole_number
from skipgram.io.atomic import FilePath
from skipgram.io.folders import ALIGNMENT, TRANSLATOR
from skipgram.tokenize import Tokenizer
from skipgram.translator import storage
from skipgram.translator.gloss import Translation
from skipgram.translator.glosser import Glosser
from skipgram.translator.lexicon.model import LearnedLexicon, LexiconTables
from skipgram.translator.lexicon.names import Names
from skipgram.translator.network.decoding import BEAM, NeuralTranslator
from skipgram.translator.network.units import Units

METHODS = ("lexicon", "network")
WIDEST_BEAM = 100


class Translator:
    """Translates lines of text. `scores` has each method's chrF on pairs set aside in training."""

    def __init__(
        self,
        glosser: Glosser,
        load_network: Callable[[], NeuralTranslator] | None = None,
        scores: Mapping[str, float] = MappingProxyType({}),
    ) -> None:
        self._glosser, self._load_network, self.scores = glosser, load_network, dict(scores)

    @property
    def method(self) -> str:
        """The method that sentences get unless another is asked for."""
        return max(METHODS, key=lambda method: self.scores.get(method, 0))

    def translate(self, text: str, *, method: str | None = None, beam: int = BEAM) -> str:
        """The translation of each line. `method` forces the "lexicon" or the "network" alone."""
        lines = text.split("\n")
        return "\n".join(self.explain(line, method=method, beam=beam).text for line in lines)

    def explain(self, line: str, *, method: str | None = None, beam: int = BEAM) -> Translation:
        """The translation, with the step and the candidates behind each of its words."""
        if method not in (None, *METHODS):
            raise SkipgramError(f"there is no method {method!r}; choose lexicon or network")
        beam = whole_number("beam", beam, 1, WIDEST_BEAM)
        if method == "network":
            return self._network(line, beam)
        glossed = self._glosser(line)
        steps = [gloss.step for gloss in glossed.glosses]
        looked_up = steps in (["dictionary"], ["learned"], ["compound"])
        has_letters = any(map(str.isalpha, line))
        if (method or self.method) == "network" and has_letters and not looked_up:
            return self._network(line, beam)
        return glossed

    @cached_property
    def _network(self) -> NeuralTranslator:
        if self._load_network is None:
            raise SkipgramError(
                "this translator has no network; train one with train-translator, "
                "or leave out `method='network'`"
            )
        return self._load_network()


def load_translator(folder: FilePath) -> Translator:
    """Open a folder that `train-translator` or `align` wrote."""
    trained, aligned = (os.path.join(folder, n) for n in (TRANSLATOR, ALIGNMENT))
    if os.path.exists(trained) and os.path.exists(aligned):
        raise SkipgramError(
            f"{folder} holds both a translator and an alignment; "
            f"move {TRANSLATOR} to a folder of its own"
        )
    if os.path.exists(trained):
        return _load_trained(trained)
    if not os.path.exists(aligned):
        raise SkipgramError(
            f"{folder} is not a translator; name a folder that train-translator or align wrote"
        )
    from skipgram.bilingual import load_alignment  # only this kind needs word vectors
    from skipgram.translator.aligned import AlignedWords

    alignment = load_alignment(folder)
    return Translator(Glosser(AlignedWords(alignment), alignment.lexicon))


def save_translator(
    folder: FilePath,
    lexicon: LearnedLexicon,
    dictionary: Sequence[tuple[str, str]],
    network: NeuralTranslator | None = None,
    scores: Mapping[str, float] = MappingProxyType({}),
) -> None:
    """Everything goes in one file, so that its parts cannot come from different runs."""
    fields = {
        "scores": dict(scores),
        "tokenizer": lexicon.tokenizer.settings(),
        "dictionary": dictionary,
        "lexicon": {**lexicon.tables._asdict(), "names": lexicon.tables.names._asdict()},
    }
    if network:
        units = network.units
        fields["units"] = {"source": units.source, "letters": units.letters, "merges": units.merges}
        fields["weights"] = storage.pack_matrices(network.weights)
    storage.FORMAT.write(os.path.join(folder, TRANSLATOR), fields)


def _load_trained(path: str) -> Translator:
    fields = storage.FORMAT.read(path)

    def load_network() -> NeuralTranslator:
        with storage.FORMAT.reporting_damage(path):
            units = Units(tokenizer, **fields["units"])
            return NeuralTranslator(units, storage.unpack_matrices(fields["weights"]))

    with storage.FORMAT.reporting_damage(path):
        tokenizer = Tokenizer.from_settings(fields["tokenizer"])
        tables = {**fields["lexicon"], "names": Names(**fields["lexicon"]["names"])}
        glosser = Glosser(LearnedLexicon(LexiconTables(**tables), tokenizer), fields["dictionary"])
        return Translator(glosser, load_network if "weights" in fields else None, fields["scores"])
