"""What a network of format 1 reads and writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import chain, pairwise, product
from operator import itemgetter
from typing import Any
from unicodedata import normalize

from skipgram.linalg import mean
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.decoding import Draft, NeuralTranslator, advance
from skipgram.translator.epochs import DIVERGED, Run, Settings, job_of, matrices_in, resumed
from skipgram.translator.gloss import LONGEST_STRETCH, Gloss, Glosser, Translation
from skipgram.translator.network import initial_weights
from skipgram.translator.rates import features
from skipgram.translator.storage import unpack_matrices
from skipgram.translator.text import digits, sentences_of, split_line
from skipgram.translator.units import END, PLACE_CLUES, UNKNOWN, WORD_CLUES, Bags, Choices, Units

Merge = tuple[str, str]

MOST_FEATURES, MOST_MERGES = 4000, 800
_PUNCTUATION = ',.!?;:"“”«»()።፡፣፤፧។।'


def commonest_features(lines: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    counts = Counter(chain(*(bag for line in lines for bag in _bags(line, tokenizer))))
    return ["", *(name for name, _ in counts.most_common(MOST_FEATURES))]


def encode_source(line: str, tokenizer: Tokenizer, numbers: Mapping[str, int]) -> Bags:
    bags = _bags(line, tokenizer)
    return [[numbers[name] for name in bag if name in numbers] or [UNKNOWN] for bag in bags]


def _bags(line: str, tokenizer: Tokenizer) -> list[list[str]]:
    """The features of each word. The punctuation between two words is a bag of one."""
    opening, words = split_line(tokenizer, line, whole_numbers=False)
    bags = [[opening.strip()]]
    for word in words:
        bags += features(tokenizer.fold(word.text)), [word.mark]
    return [bag for bag in bags if bag[0]]


class Pieces:
    """Byte-pair encoding (Sennrich et al., 2016). A piece keeps its case and the space before it.

    >>> Pieces.learn(["low", "low", "lot"]).names
    ['', ' ', 'l', 'o', 't', 'w', ' l', ' lo', ' low']
    """

    def __init__(self, letters: Iterable[str], merges: Sequence[Merge]) -> None:
        self.names = list(dict.fromkeys(["", *letters, *map("".join, merges)]))
        self._numbers = {piece: n for n, piece in enumerate(self.names)}
        self._ranks = {(first, second): rank for rank, (first, second) in enumerate(merges)}

    @classmethod
    def learn(cls, lines: Iterable[str]) -> "Pieces":
        """Join the commonest neighbours, over and over."""
        chunks = Counter(chain.from_iterable(map(_chunks, lines)))
        cuts = {chunk: list(chunk) for chunk in chunks}
        counts: Counter[Merge] = Counter()
        holders: defaultdict[Merge, dict[str, None]] = defaultdict(dict)

        def tally(chunk: str, sign: int) -> None:
            for pair in pairwise(cuts[chunk]):
                counts[pair] += sign * chunks[chunk]
                holders[pair][chunk] = None

        for chunk in chunks:
            tally(chunk, 1)
        merges: list[Merge] = []
        while len(merges) < MOST_MERGES and max(counts.values(), default=0) > 1:
            merges.append(max(counts, key=counts.__getitem__))
            for chunk in list(holders[merges[-1]]):
                tally(chunk, -1)
                cuts[chunk] = _merged(cuts[chunk], merges[-1])
                tally(chunk, 1)
        return cls(sorted(set(chain(*chunks))), merges)

    def encode(self, line: str) -> list[int]:
        numbers = []
        for chunk in _chunks(line):
            pieces = [letter for letter in chunk if letter in self._numbers]
            while merges := [pair for pair in pairwise(pieces) if pair in self._ranks]:
                pieces = _merged(pieces, min(merges, key=self._ranks.__getitem__))
            numbers += [self._numbers[piece] for piece in pieces]
        return numbers


def _merged(pieces: list[str], merge: Merge) -> list[str]:
    joined: list[str] = []
    for piece in pieces:
        if joined and (joined[-1], piece) == merge:
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _chunks(line: str) -> list[str]:
    spaced = " " + " ".join(normalize("NFC", line).split())
    return re.findall(f" ?(?:[^ {_PUNCTUATION}]{{1,40}}|[{_PUNCTUATION}])", spaced)


# JOINED
# A network of format 1 is today's, with no candidates and no weight on any clue.
#
# It reads punctuation as words of its own, and writes whole lines in pieces of words.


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


# JOINED
# Go on from a checkpoint of format 1, with all that it had learned.


def released_run(
    fields: Mapping[str, Any],
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    tokenizer: Tokenizer,
    units: Units,
    settings: Settings,
) -> Run | None:
    """The checkpoint with its rows moved to today's `units`, or None if it is of another job.

    It does not name its rows, so its features and pieces are learned again from the pairs.
    """
    tokenizer = Tokenizer.from_settings({**tokenizer.settings(), "version": 1})
    sources, targets = zip(*pairs)
    names = {name: n for n, name in enumerate(commonest_features(sources, tokenizer))}
    cut = Pieces.learn(targets).encode
    matrices = matrices_in(fields)
    dim, hidden = len(matrices["weights"]["memory"]), len(matrices["weights"]["memory"][0]) - 1
    examples = [
        [(encode_source(source, tokenizer, names), [*cut(target), END]) for source, target in part]
        for part in (pairs, held_out)
    ]
    # Where the command gave none, the release had other defaults.
    epochs = settings.epochs, min(max(round(17_000 / len(pairs)), 2), 30)
    rates = settings.learning_rate, min(0.012, 0.6 / max(dim, hidden))
    tried = product([dim], [hidden], epochs, [settings.batch_size], rates, [settings.seed])
    if fields["job"] not in (job_of(*examples, guess) for guess in tried):
        return None

    fresh = initial_weights(units, dim, hidden, settings.seed)
    added = {"head": fresh["head"][2 * dim :], "target": fresh["target"][len(units.common) :]}
    for key, group in matrices.items():
        old = dict(group)
        group["source"] = [old["source"][names.get(name, UNKNOWN)] for name in units.features]
        rows = ([old["target"][n] for n in cut(word) or [END]] for word in units.common)
        group["target"] = list(map(mean, rows))
        for name, new in added.items():  # for the clues and the classes
            group[name] += new if key in ("weights", "best") else [[0.0] * len(x) for x in new]
    # Its losses were for each piece, and must not win against those to come.
    losses = [float(DIVERGED)] * min(len(fields["losses"]), settings.epochs - 1)
    return resumed(matrices, losses, fields["steps"])
