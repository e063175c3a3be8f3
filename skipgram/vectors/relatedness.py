"""How related two texts are."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from math import ceil, fsum, log, sqrt
from operator import mul

from skipgram.languages.memo import Memo
from skipgram.languages.ngrams import ngrams, postings
from skipgram.linalg import Matrix
from skipgram.linalg.intervals import Share
from skipgram.linalg.lanes import Lanes
from skipgram.tokenize import Tokenizer

_SIZES = (2, 3, 4)  # of n-grams
_BLOCK = 1024  # sentences that are matched at once


def word_by_word(cosines: Matrix, weights: Sequence[float], others: Sequence[float]) -> float:
    """The F-score of how well each text's words are matched in the other, as in BERTScore.

    `cosines` has a row for each word of one text, and a column for each word of the other. A word
    is matched as well as its best cosine, and counts as much as its weight.

    >>> round(word_by_word([[1.0, 0.2], [0.1, 0.5], [0.0, -0.3]], [2, 1, 1], [1, 1]), 4)
    0.6818
    """
    if not (any(weights) and any(others)):
        return 0.0
    precision = sum(map(mul, map(max, cosines), weights)) / sum(weights)
    recall = sum(map(mul, map(max, zip(*cosines)), others)) / sum(others)
    return 2 * precision * recall / (precision + recall) if min(precision, recall) > 0 else 0.0


def spelling_cosines(pairs: Sequence[Sequence[str]], tokenizer: Tokenizer) -> list[float]:
    """For each pair of texts, the cosine of their n-grams, weighted by IDF among these texts."""
    grams = _ngram_sets((text for pair in pairs for text in pair), tokenizer)
    squares = _squared_idf(grams.values())

    def product(first: str, second: str) -> float:
        return fsum(map(squares.__getitem__, grams[first] & grams[second]))

    return [product(a, b) / (sqrt(product(a, a) * product(b, b)) or 1) for a, b in pairs]


def spelling_matches(pairs: Sequence[Sequence[str]]) -> Share:
    """How often a sentence is spelled more like its translation than like any other's.

    Of many pairs, only a sample of the sentences is asked about.
    """
    right = defaultdict(set)
    for sentence, translation in pairs:
        right[sentence].add(translation)
    rows = range(0, len(pairs), ceil(len(pairs) / _BLOCK))
    asked = _ngram_sets((pairs[row][0] for row in rows), Tokenizer())
    offered = _ngram_sets((translation for _, translation in pairs), Tokenizer())
    nearest = dict(zip(asked, _nearest_spelled(list(asked.values()), offered)))
    return Share({row: nearest[pairs[row][0]] in right[pairs[row][0]] for row in rows})


def _nearest_spelled(asked: list[set[str]], offered: dict[str, set[str]]) -> list[str | None]:
    """An n-gram's weights in all the offered texts are packed, so one addition scores them all."""
    squares, wanted = _squared_idf(offered.values()), set[str]().union(*asked)
    lengths = {text: sqrt(fsum(map(squares.__getitem__, own))) for text, own in offered.items()}
    scale = 2**30 / (max(lengths.values()) or 1)  # no text can score more than its length
    best: list[tuple[int, str | None]] = [(0, None)] * len(asked)
    for start in range(0, len(offered), _BLOCK):
        block = list(offered)[start : start + _BLOCK]
        lanes, scales = Lanes(len(block)), [scale / (lengths[text] or 1) for text in block]
        packed, zeros = {}, array("i", [0]) * len(block)
        for gram, places in postings(offered[text] & wanted for text in block).items():
            weights, square = zeros[:], squares[gram]
            for place in places:
                weights[place] = int(square * scales[place])
            packed[gram] = lanes.pack(weights)
        for row, own in enumerate(asked):
            score, place = next(lanes.descending(sum(filter(None, map(packed.get, own)))))
            if score > best[row][0]:
                best[row] = score, block[place]
    return [text for _, text in best]


def _ngram_sets(texts: Iterable[str], tokenizer: Tokenizer) -> dict[str, set[str]]:
    of_word = Memo(lambda word: ngrams(f"<{tokenizer.fold_loosely(word)}>", _SIZES))
    return {
        text: set[str]().union(*map(of_word.__getitem__, tokenizer.tokens(text)))
        for text in dict.fromkeys(texts)
    }


def _squared_idf(texts: Collection[set[str]]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(texts))
    return {gram: (1 + log((1 + len(texts)) / (1 + count))) ** 2 for gram, count in counts.items()}
