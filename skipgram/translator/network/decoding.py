"""Turn the network's predictions into text, a piece at a time."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from skipgram.linalg import Vector
from skipgram.translator.gloss import Gloss, Translation
from skipgram.translator.network.model import Network, Weights, surprise
from skipgram.translator.network.units import END, Bags, Units
from skipgram.translator.text import Word, sentences_of, split_line

BEAM = 4
LONGEST_INPUT = 40  # words; a longer line is translated a sentence at a time


class _Draft(NamedTuple):
    cost: float
    pieces: tuple[int, ...]
    state: Vector


def search(network: Network, source: Bags, beam: int) -> list[int]:
    """The pieces with the best mean log chance that beam search finds. A beam of 1 is greedy."""
    encoded, attention = network.encode(source)
    drafts = [_Draft(0.0, (END,), encoded[-1].state)]
    finished: list[_Draft] = []
    for _ in range(4 * len(source) + 20):
        grown = []
        for cost, pieces, before in drafts:
            state = network.decoder.step(network.embed(pieces[-1]), before).state
            chances = network.predict(state, attention).chances
            for piece in nlargest(beam, range(len(chances)), key=chances.__getitem__):
                grown.append(_Draft(cost + surprise(chances[piece]), (*pieces, piece), state))
        kept = sorted(grown)[: beam - len(finished)]
        finished += [draft for draft in kept if draft.pieces[-1] == END]
        drafts = [draft for draft in kept if draft.pieces[-1] != END]
        if not drafts:
            break
    best = min(finished or drafts, key=lambda draft: draft.cost / (len(draft.pieces) - 1))
    return [piece for piece in best.pieces if piece != END]


class NeuralTranslator:
    """A trained network with its units."""

    def __init__(self, units: Units, weights: Weights) -> None:
        self.units, self.weights = units, weights
        self._network = Network(weights)

    def __call__(self, line: str, beam: int = BEAM) -> Translation:
        opening, words = split_line(self.units.tokenizer, line)
        if not words:
            return Translation(line, [])
        glosses = []
        for part in _parts(words):
            source = opening + "".join(word.text + word.gap for word in part)
            pieces = search(self._network, self.units.encode_source(source), beam)
            glosses.append(Gloss(source.strip(), "network", [self.units.decode_target(pieces)]))
            opening = ""
        return Translation(" ".join(gloss.words[0] for gloss in glosses), glosses)


def _parts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    for sentence in sentences_of(words) if len(words) > LONGEST_INPUT else [words]:
        for start in range(0, len(sentence), LONGEST_INPUT):
            yield sentence[start : start + LONGEST_INPUT]
