"""What a network of format 1 reads and writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from unicodedata import normalize

from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.rates import features
from skipgram.translator.network.units import UNKNOWN, Bags
from skipgram.translator.text import split_line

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
