"""What earlier releases saved: the network of format 1, and checkpoints.

A network of format 1 is today's, with no candidates and no weight on any clue. It reads punctuation
as words of its own, and writes whole lines in pieces of words.

A checkpoint does not name its rows. So what its release learned from the pairs is learned again,
exactly as it was then, and must give the checkpoint's fingerprint. Then the rows move to today's.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import chain, pairwise, product
from math import sqrt
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple
from unicodedata import normalize

from skipgram.linalg import QuantisedRows, mean, total, unit
from skipgram.parallel.corpus import ParallelCorpus
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.choices import (
    END,
    MOST_COMMON,
    MOST_FEATURES,
    MOST_SHAPES,
    OTHER,
    PLACE_CLUES,
    UNKNOWN,
    WORD_CLUES,
    Bags,
    Choices,
    Units,
    count_features,
    letters,
    ngrams_of,
    numbered,
    shape,
)
from skipgram.translator.decoding import Draft, NeuralTranslator, advance
from skipgram.translator.fitting import (
    DIVERGED,
    Run,
    Settings,
    default_epochs,
    job_of,
    matrices_in,
    resumed,
    set_aside,
    with_marks,
)
from skipgram.translator.gloss import LONGEST_STRETCH, Gloss, Glosser, Translation
from skipgram.translator.network import initial_weights, unpack_matrices
from skipgram.translator.rates import features
from skipgram.translator.text import digits, sentences_of, split_line

Merge = tuple[str, str]

MOST_WORDS = 150  # on a side of a pair
FIRST_FEATURES, MOST_MERGES = 4000, 800
_PUNCTUATION = ',.!?;:"“”«»()።፡፣፤፧។।'


def released_network(fields: Mapping[str, Any]) -> NeuralTranslator:
    saved, weights = fields["units"], unpack_matrices(fields["weights"])
    no_weight = [0.0] * len(weights["head"][0])
    weights["head"] += [no_weight] * (len(PLACE_CLUES) + len(WORD_CLUES))
    pieces = _Pieces(saved["letters"], saved["merges"]).names
    return _PieceTranslator(Units(numbered(saved["source"]), pieces, {}, {}, 1.0), weights)


def released_run(
    fields: Mapping[str, Any],
    corpus: ParallelCorpus,
    dictionary: Sequence[Pair],
    validation: float,
    units: Units,
    settings: Settings,
) -> Run | None:
    """The checkpoint with its rows moved to today's `units`, or None if it is of another job."""
    tokenizer, matrices = corpus.source.tokenizer, matrices_in(fields)
    dim, hidden = len(matrices["weights"]["memory"]), len(matrices["weights"]["memory"][0]) - 1
    entries = [entry for entry in dictionary if all(map(tokenizer.tokens, entry))]
    for read in _as_read_then(corpus):
        pairs, held_out = set_aside(read, validation, settings.seed)
        if fields["version"] == 1:
            sized = settings._replace(dim=dim, hidden=hidden)
            past = _first_release(pairs, held_out, tokenizer, units, sized)
        else:
            past = _second_release(pairs, held_out, entries, tokenizer, units, settings)
        if fields["job"] in past.jobs:
            break
    else:
        return None

    fresh = initial_weights(units, dim, hidden, settings.seed)
    for key, group in matrices.items():
        source, target = group["source"], group["target"]
        group["source"] = [source[past.features.get(name, UNKNOWN)] for name in units.features]
        group["target"] = [mean([target[n] for n in rows]) for rows in past.target_rows]
        for name in ("head", "target"):  # format 1 has no rows for the clues and the classes
            new = fresh[name][len(group[name]) :]
            group[name] += new if key in ("weights", "best") else [[0.0] * len(x) for x in new]
    # Its losses were of other predictions, and must not win against those to come.
    losses = [float(DIVERGED)] * min(len(fields["losses"]), settings.epochs - 1)
    return resumed(matrices, losses, fields["steps"])


def _as_read_then(corpus: ParallelCorpus) -> list[list[Pair]]:
    """A long pair was left out. Now it is cut, so pairs that share a line may be its pieces."""
    tokens, uses = corpus.source.tokenizer.tokens, Counter(corpus.places)
    rows = zip(corpus.pairs, corpus.places)
    short = [row for row in rows if all(len(tokens(side)) <= MOST_WORDS for side in row[0])]
    every, uncut = [pair for pair, _ in short], [pair for pair, at in short if uses[at] == 1]
    return list(filter(None, [every] if uncut == every else [uncut, every]))


class _Past(NamedTuple):
    """What a release would have made of the same command."""

    jobs: Iterable[str]  # the fingerprints that it may have had
    features: Mapping[str, int]
    target_rows: list[list[int]]  # for each of today's, those whose mean it starts from


def _first_release(
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    tokenizer: Tokenizer,
    units: Units,
    settings: Settings,
) -> _Past:
    tokenizer = Tokenizer.from_settings({**tokenizer.settings(), "version": 1})
    sources, targets = zip(*pairs)
    counts = Counter(chain(*(bag for line in sources for bag in _bags(line, tokenizer))))
    names, cut = (
        numbered(["", *_most_common(counts, FIRST_FEATURES)]),
        _Pieces.learn(targets).encode,
    )
    examples = [
        [(_encode_source(source, tokenizer, names), [*cut(target), END]) for source, target in part]
        for part in (pairs, held_out)
    ]
    # Where the command gave none, the release had other defaults.
    dim, hidden, given_epochs, batch_size, given_rate, seed = settings
    epochs = given_epochs, min(max(round(17_000 / len(pairs)), 2), 30)
    rates = given_rate, min(0.012, 0.6 / max(dim, hidden))
    tried = product([dim], [hidden], epochs, [batch_size], rates, [seed])
    jobs = (job_of(*examples, guess) for guess in tried)
    return _Past(jobs, names, [cut(word) or [END] for word in units.common])


def _second_release(
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    entries: Sequence[Pair],
    tokenizer: Tokenizer,
    units: Units,
    settings: Settings,
) -> _Past:
    """Its tables were in the order of first use, and had every run of words."""
    _, *sides = with_marks([*pairs, *entries, *held_out], tokenizer)
    sources, targets = (side[: len(pairs)] for side in sides)
    words = Counter(chain(*targets))
    common = [word for word, _ in words.most_common() if not digits(word)][:MOST_COMMON]
    ngrams: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for before, word in chain(*map(ngrams_of, dict.fromkeys(map(tuple, targets)))):
        ngrams[before][word] += 1
    old = Units(
        numbered(["", *_most_common(count_features(chain(*sources)), MOST_FEATURES)]),
        [*units.common[: OTHER + 1], *common],
        _word_classes(targets, common, words),
        dict(ngrams),
        letters(chain(*targets)) / letters(chain(*sources)),
    )
    epochs = settings.epochs, default_epochs(pairs, settings.batch_size)
    jobs = (job_of(pairs, held_out, entries, old, settings._replace(epochs=n)) for n in epochs)
    rows = [old.common.index(x) if x in old.common else old.row(x) for x in units.common]
    rows += [old.row(name) for name in units.classes]
    return _Past(jobs, old.features, [[row] for row in rows])


def _most_common(counts: Counter[str], most: int) -> list[str]:
    return [name for name, _ in counts.most_common(most)]


def _word_classes(
    sentences: Sequence[Sequence[str]], common: list[str], counts: Counter[str]
) -> dict[str, int]:
    """The shapes, and 16 clusters of the words that have like neighbours."""
    rare = [word for word in counts if word not in common]
    classes = numbered(["<0>", "<A>", *_most_common(Counter(map(shape, rare)), MOST_SHAPES)])
    wanted = {word for word in rare if counts[word] >= 3 and not digits(word)}
    neighbours = numbered(["", *common[:60]])
    other = len(neighbours)
    profiles: defaultdict[str, list[int]] = defaultdict(lambda: [0] * 2 * (other + 1))
    for words in sentences:
        for before, word, after in zip(["", *words], words, [*words[1:], ""]):
            if word in wanted:
                profiles[word][2 * neighbours.get(before, other)] += 1
                profiles[word][2 * neighbours.get(after, other) + 1] += 1
    # `k_means` keeps each centre in its own cluster, and so would give another fingerprint.
    points = [unit(list(map(sqrt, row))) for row in profiles.values()]
    centres = Random(0).sample(points, min(16, len(points)))
    for _ in range(8):
        nearest = [row.index(max(row)) for row in QuantisedRows.of(centres).with_rows(points)]
        clusters = ([x for x, m in zip(points, nearest) if m == n] for n in dict.fromkeys(nearest))
        centres = [unit(total(cluster)) for cluster in clusters]
    return classes | {word: len(classes) + n for word, n in zip(profiles, nearest)}


class _PieceTranslator(NeuralTranslator):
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
                text = self._search(_encode_source(source, tokenizer, self.units.features), beam)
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


def _encode_source(line: str, tokenizer: Tokenizer, numbers: Mapping[str, int]) -> Bags:
    bags = _bags(line, tokenizer)
    return [[numbers[name] for name in bag if name in numbers] or [UNKNOWN] for bag in bags]


def _bags(line: str, tokenizer: Tokenizer) -> list[list[str]]:
    """The features of each word. The punctuation between two words is a bag of one."""
    opening, words = split_line(tokenizer, line, whole_numbers=False)
    bags = [[opening.strip()]]
    for word in words:
        bags += features(tokenizer.fold(word.text)), [word.mark]
    return [bag for bag in bags if bag[0]]


class _Pieces:
    """Byte-pair encoding (Sennrich et al., 2016). A piece keeps its case and the space before it.

    >>> _Pieces.learn(["low", "low", "lot"]).names
    ['', ' ', 'l', 'o', 't', 'w', ' l', ' lo', ' low']
    """

    def __init__(self, letters: Iterable[str], merges: Sequence[Merge]) -> None:
        self.names = list(dict.fromkeys(["", *letters, *map("".join, merges)]))
        self._numbers = numbered(self.names)
        self._ranks = {(first, second): rank for rank, (first, second) in enumerate(merges)}

    @classmethod
    def learn(cls, lines: Iterable[str]) -> "_Pieces":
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
