"""A network of format 1 is today's, with no candidates and no weight on any clue.

It reads punctuation as words of its own, and writes whole lines in pieces of words.
"""

from collections.abc import Mapping
from heapq import nlargest
from operator import itemgetter
from typing import Any

from skipgram.translator.gloss import Gloss, Translation
from skipgram.translator.glosser import LONGEST_STRETCH, Glosser
from skipgram.translator.network.choices import PLACE_CLUES, WORD_CLUES, Choices
from skipgram.translator.network.decoding import Draft, NeuralTranslator, advance
from skipgram.translator.network.units import END, Bags, Units
from skipgram.translator.numbers import digits
from skipgram.translator.released.units import Pieces, encode_source
from skipgram.translator.storage import unpack_matrices
from skipgram.translator.text import sentences_of, split_line


class PieceTranslator(NeuralTranslator):
    methods = ("network",)
    beam = 4

    def __call__(self, line: str, glosser: Glosser, combined: bool, beam: int) -> Translation:
        tokenizer = glosser.model.tokenizer
        opening, words = split_line(tokenizer, line)
        if not words or digits(line):  # it cannot copy a number
            return glosser(line)
        glosses = []
        for sentence in sentences_of(words) if len(words) > LONGEST_STRETCH else [words]:
            for start in range(0, len(sentence), LONGEST_STRETCH):
                part = sentence[start : start + LONGEST_STRETCH]
                source = opening + "".join(word.text + word.gap for word in part)
                text = self._search(encode_source(source, tokenizer, self.units.features), beam)
                glosses.append(Gloss(source.strip(), "network", [text]))
                opening = ""
        return Translation(" ".join(gloss.words[0] for gloss in glosses), glosses)

    def _search(self, source: Bags, beam: int) -> str:
        """With no rewards, the best mean log chance wins, and finished drafts narrow the beam."""
        encoded, attention = self.network.encode(source)
        choices = Choices(self.units, [])
        drafts = [Draft(0.0, choices.start(), encoded[-1].state)]
        finished: list[Draft] = []
        for _ in range(4 * len(source) + 20):
            options = []
            for draft in drafts:
                state, scores = advance(self.network, attention, choices, draft)
                options += [(x, w, draft.history, state) for x, w in zip(scores, choices.words)]
            kept = nlargest(beam - len(finished), options, key=itemgetter(0))
            drafts = [Draft(x, choices.after(past, word), state) for x, word, past, state in kept]
            finished += [draft for draft in drafts if draft.history.numbers[-1] == END]
            drafts = [draft for draft in drafts if draft.history.numbers[-1] != END]
        best = max(finished or drafts, key=lambda draft: draft.score / len(draft.history.words))
        return "".join(best.history.words).strip()


def released_network(fields: Mapping[str, Any]) -> PieceTranslator:
    saved, weights = fields["units"], unpack_matrices(fields["weights"])
    no_weight = [0.0] * len(weights["head"][0])
    weights["head"] += [no_weight] * (len(PLACE_CLUES) + len(WORD_CLUES))
    pieces = Pieces(saved["letters"], saved["merges"]).names
    numbers = {name: n for n, name in enumerate(saved["source"])}
    return PieceTranslator(Units(numbers, pieces, {}, {}, 1.0), weights)
