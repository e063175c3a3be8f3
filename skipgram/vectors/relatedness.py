"""How related two texts are."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from math import ceil, dist, fsum, log, sqrt
from operator import mul
from typing import NamedTuple

from skipgram.languages.memo import Memo
from skipgram.languages.ngrams import ngrams, postings
from skipgram.linalg import Matrix, unit
from skipgram.linalg.intervals import Share
from skipgram.linalg.lanes import Lanes
from skipgram.tokenize import Tokenizer
from skipgram.vectors.lookup import WordTable
from skipgram.vectors.sentences import SentenceEncoder, Text

_SIZES = (2, 3, 4)  # of n-grams
_RAREST = 1e-5
_NUMBERS_KEPT = 5_000_000
_BLOCK = 1024  # sentences that are matched at once


class Word(NamedTuple):
    weight: float
    direction: tuple[float, ...]  # empty if it has no vector
    ngrams: frozenset[str]


class TextReader:
    """Cuts a model's texts into weighted words, whose vectors keep their first `width` numbers."""

    def __init__(self, table: WordTable, encoder: SentenceEncoder, width: int) -> None:
        self._table, self._encoder, self._width = table, encoder, width
        self._total = sum(table.record.counts or ())
        self._words = Memo(self._word, room=_NUMBERS_KEPT // width)

    def __call__(self, text: Text) -> list[Word]:
        tokenizer = self._table.tokenizer
        words = tokenizer.tokens(text) if isinstance(text, str) else tokenizer.join_phrases([*text])
        return [self._words[word] for word in dict.fromkeys(map(tokenizer.fold, words))]

    def _word(self, word: str) -> Word:
        vector = (self._encoder.contribution(word) or [])[: self._width]
        weight = log(1 / (self._share(word) + _RAREST)) ** 3
        spelled = f"<{self._table.tokenizer.fold_loosely(word)}>"
        direction = tuple(unit(vector)) if any(vector) else ()
        return Word(weight, direction, frozenset(ngrams(spelled, (2, 3))))

    def _share(self, word: str) -> float:
        """A file without counts lists its words by frequency, so Zipf's law stands in for them."""
        row, counts = self._table.find(word), self._table.record.counts
        if row is None:
            return 0.0
        return counts[row] / self._total if counts and self._total else 0.1 / (row + 1)


def relatedness(words: Sequence[Word], others: Sequence[Word]) -> float:
    likeness = [[_likeness(word, other) for other in others] for word in words]
    return word_by_word(likeness, [word.weight for word in words], [word.weight for word in others])


def _likeness(word: Word, other: Word) -> float:
    spelling = len(word.ngrams & other.ngrams) ** 2 / (len(word.ngrams) * len(other.ngrams))
    if not (word.direction and other.direction):
        return spelling
    return max(spelling, 1 - dist(word.direction, other.direction) ** 2 / 2)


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
    of_word = Memo[str, list[str]](lambda word: ngrams(f"<{tokenizer.fold_loosely(word)}>", _SIZES))
    return {
        text: set[str]().union(*map(of_word.__getitem__, tokenizer.tokens(text)))
        for text in dict.fromkeys(texts)
    }


def _squared_idf(texts: Collection[set[str]]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(texts))
    return {gram: (1 + log((1 + len(texts)) / (1 + count))) ** 2 for gram, count in counts.items()}
