"""What the network reads and writes: bags of source features, and pieces of target words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from unicodedata import normalize

from skipgram.languages.memo import Memo
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.rates import features
from skipgram.translator.text import split_line

Bags = list[list[int]]
Merge = tuple[str, str]

MOST_FEATURES = 4000
MOST_MERGES = 800
UNKNOWN = END = 0  # the first feature and the first piece
_PUNCTUATION = ',.!?;:"“”«»()።፡፣፤፧។।'


class Units:
    """Numbers the features and the pieces. A piece keeps its case and the space before it."""

    def __init__(
        self, tokenizer: Tokenizer, source: list[str], letters: str, merges: Iterable[Sequence[str]]
    ) -> None:
        self.tokenizer, self.source, self.letters = tokenizer, source, letters
        self.merges = [(first, second) for first, second in merges]
        self.pieces = list(dict.fromkeys(["", *letters, *map("".join, self.merges)]))
        self._source_ids = {feature: number for number, feature in enumerate(source)}
        self._piece_ids = {piece: number for number, piece in enumerate(self.pieces)}
        self._ranks = {merge: rank for rank, merge in enumerate(self.merges)}
        self._cuts = Memo(self._cut, size=len)

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer) -> "Units":
        counts = Counter(chain(*(bag for line, _ in pairs for bag in _bags(tokenizer, line))))
        source = ["", *(feature for feature, _ in counts.most_common(MOST_FEATURES))]
        chunks = Counter(chunk for _, line in pairs for chunk in _chunks(line))
        letters = "".join(sorted(set(chain(*chunks))))
        return cls(tokenizer, source, letters, learn_merges(chunks, MOST_MERGES))

    def encode_source(self, line: str) -> Bags:
        ids = self._source_ids
        bags = _bags(self.tokenizer, line)
        return [[ids[feature] for feature in bag if feature in ids] or [UNKNOWN] for bag in bags]

    def encode_target(self, line: str) -> list[int]:
        """The pieces of the line and then END. Letters never seen in training are left out."""
        return [*chain.from_iterable(map(self._cuts.__getitem__, _chunks(line))), END]

    def decode_target(self, ids: Iterable[int]) -> str:
        return "".join(map(self.pieces.__getitem__, ids)).strip()

    def _cut(self, chunk: str) -> list[int]:
        pieces = [letter for letter in chunk if letter in self._piece_ids]
        while merges := [pair for pair in pairwise(pieces) if pair in self._ranks]:
            pieces = _merged(pieces, min(merges, key=self._ranks.__getitem__))
        return [self._piece_ids[piece] for piece in pieces]


def learn_merges(chunks: Counter[str], most: int) -> list[Merge]:
    """Byte-pair encoding (Sennrich et al., 2016): join the commonest neighbours, over and over.

    >>> learn_merges(Counter({"low": 3, "lot": 2}), 2)
    [('l', 'o'), ('lo', 'w')]
    """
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
    while len(merges) < most and counts:
        best, count = counts.most_common(1)[0]
        if count < 2:
            break
        merges.append(best)
        for chunk in list(holders[best]):
            tally(chunk, -1)
            cuts[chunk] = _merged(cuts[chunk], best)
            tally(chunk, 1)
    return merges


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


def _bags(tokenizer: Tokenizer, line: str) -> list[list[str]]:
    """The features of each word. The punctuation between two words is a bag of one."""
    opening, words = split_line(tokenizer, line)
    bags = [[opening.strip()]]
    for word in words:
        bags += features(tokenizer.fold(word.text)), [word.mark]
    return [bag for bag in bags if bag[0]]
