"""How related two texts are: word by word through a model, and by spelling alone as a baseline.

    likeness of two words = their cosine, or their spellings' squared if that is more
    weight of a word      = log(1 / its share of the training text) ** 3
    relatedness           = the F-score of how well each text's words are matched in the other

One rare word in common says more than any number of everyday ones, hence the cube.
"""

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
from skipgram.vectors.sentences import SentenceEncoder, Text, one_text
from skipgram.vectors.space import shared_width

LARGEST_POOL = 10_000  # of sentences that are matched with one another

_RAREST = 1e-5  # words with a smaller share of the text all count alike
_NUMBERS_KEPT = 3_000_000  # of the words met so far: some 100 MB
_WORD_SIZES, _TEXT_SIZES = (2, 3), (2, 3, 4)  # of the n-grams that compare spellings
_BLOCK = 1024  # sentences that are matched at once


class _Word(NamedTuple):
    weight: float
    direction: tuple[float, ...]  # empty if it has no vector
    ngrams: frozenset[str]


class Relatedness:
    """Scores a text in the language of one model against a text in that of another, or the same."""

    def __init__(self, first: WordTable, second: WordTable) -> None:
        width = first.dim if first is second else shared_width(first, second)
        self._first = _Reader(first, width)
        self._second = self._first if first is second else _Reader(second, width)

    def __call__(self, text: Text, other_text: Text) -> float:
        words, others = self._first(text), self._second(other_text)
        likeness = [[_likeness(word, other) for other in others] for word in words]
        return word_by_word(likeness, *([word.weight for word in own] for own in (words, others)))


class _Reader:
    """Gives the distinct words of a text, with the first `width` numbers of their vectors."""

    def __init__(self, table: WordTable, width: int) -> None:
        self._table, self._encoder, self._width = table, SentenceEncoder(table), width
        self._total = sum(table.record.counts or ())
        self._words = Memo(self._word, room=_NUMBERS_KEPT // width)

    def __call__(self, text: Text) -> list[_Word]:
        tokenizer, text = self._table.tokenizer, one_text(self._table, text)
        words = tokenizer.tokens(text) if isinstance(text, str) else tokenizer.join_phrases([*text])
        return [self._words[word] for word in {tokenizer.fold(w): w for w in words}.values()]

    def _word(self, word: str) -> _Word:
        vector = (self._encoder.contribution(word) or [])[: self._width]
        spelled = f"<{self._table.tokenizer.fold_loosely(word)}>"
        return _Word(
            weight=log(1 + 1 / (self._share(word) + _RAREST)) ** 3,
            direction=tuple(unit(vector)) if any(vector) else (),
            ngrams=frozenset(ngrams(spelled, _WORD_SIZES)),
        )

    def _share(self, word: str) -> float:
        """A file without counts lists its words by frequency, so Zipf's law stands in for them."""
        row, counts = self._table.find(word), self._table.record.counts
        if row is None:
            return 0.0
        return counts[row] / self._total if counts and self._total else 0.1 / (row + 1)


def _likeness(word: _Word, other: _Word) -> float:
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


# Spelling alone


def spelling_cosines(pairs: Sequence[Sequence[str]], tokenizer: Tokenizer) -> list[float]:
    """For each pair of texts, the cosine of their n-grams, weighted by IDF among these texts."""
    grams = _ngram_sets((text for pair in pairs for text in pair), tokenizer)
    squares = _squared_idf(grams.values())

    def product(first: str, second: str) -> float:
        return fsum(map(squares.__getitem__, grams[first] & grams[second]))

    return [product(a, b) / (sqrt(product(a, a) * product(b, b)) or 1) for a, b in pairs]


def spelling_matches(pairs: Sequence[Sequence[str]]) -> Share:
    """How often a sentence is spelled more like its translation than like any other's.

    Of many pairs, one pool is on offer, and a sample of its sentences is asked about.
    """
    right = defaultdict(set)
    for sentence, translation in pairs:
        right[sentence].add(translation)
    pool = range(0, len(pairs), ceil(len(pairs) / LARGEST_POOL))
    rows = pool[:: ceil(len(pool) / _BLOCK)]
    asked = _ngram_sets((pairs[row][0] for row in rows), Tokenizer())
    offered = _ngram_sets((pairs[row][1] for row in pool), Tokenizer())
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
    of_word = Memo[str, list[str]](
        lambda word: ngrams(f"<{tokenizer.fold_loosely(word)}>", _TEXT_SIZES)
    )
    return {
        text: set[str]().union(*map(of_word.__getitem__, tokenizer.tokens(text)))
        for text in dict.fromkeys(texts)
    }


def _squared_idf(texts: Collection[set[str]]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(texts))
    return {gram: (1 + log((1 + len(texts)) / (1 + count))) ** 2 for gram, count in counts.items()}
