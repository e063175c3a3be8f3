"""Reading a text: which of several languages it is in, its words, and their terms and vectors.

A text is in the language whose model finds its words likeliest. A word's terms are the word itself
and its n-grams, so that related forms share most of them. With v as each word's vector, a text has

    x = sum of (v - |v| * its language's centre) / sqrt(sum of |v|**2)

which depends on no other text, and is about 0 for one that is about nothing in particular.
"""

import re
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import accumulate
from math import hypot, log
from typing import NamedTuple

from skipgram.bilingual.space import Models, as_models
from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import total
from skipgram.linalg.lanes import Summands
from skipgram.neighbors import WordVectors
from skipgram.tokenize import Tokenizer
from skipgram.vectors.sentences import Text, as_string
from skipgram.vectors.subwords import Subwords

SomeModels = Models | Sequence[Models]

WHOLE = " "  # starts the term for a whole word, as no n-gram does

_LONGEST_RUN = 100  # letters that `Subwords` reads; text without spaces has longer runs
# In Chinese, Japanese and Korean, a letter or two make a word.
_CJK, _CJK_LETTER = Subwords(shortest=1, longest=2), re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
_UNKNOWN_RANK = 10**6  # a word that a model lacks is taken to be this far down its list
_LONGEST_VECTOR = 1024  # roughly, as a taught model's numbers are whole
_LENGTH_STEP = 1 / 256  # a packed vector can be multiplied only by a whole number of these
_NUMBERS_KEPT = 20_000_000  # of the words met so far, ready to be added: some 170 MB
_CENTRE_SAMPLE = 1000  # words
_CENTRE_PRIOR = 20  # words that say nothing are added to a model's, as a few have no true centre


class Reading(NamedTuple):
    language: int  # the place of its model
    words: list[str]


class Languages:
    """Models of one space, a language each; or only a tokenizer, to go by spelling alone."""

    def __init__(
        self, models: list[WordVectors], tokenizer: Tokenizer | None = None, emphasis: float = 0.0
    ) -> None:
        """Each v is multiplied by its length to the power of `emphasis`."""
        self.models, self._emphasis = models, emphasis
        self.tokenizers = [model.tokenizer for model in models] or [tokenizer or Tokenizer()]
        self.dim = models[0].dim if models else 0
        self.centres: Memo[int, list[float]] = Memo(lambda language: _centre(models[language]))
        self._summands = Summands(self.dim, _LONGEST_VECTOR)
        self._centre_steps = Memo(self._pack_centre)
        room = _NUMBERS_KEPT // (self.dim * len(models) or 1)
        self._packed = [Memo(partial(self._pack, model), room=room) for model in models]

    @classmethod
    def of(
        cls, source: SomeModels | None, language: str | None = None, letters: str | None = None
    ) -> "Languages":
        if not (sources := listed(source)):
            return cls([], Tokenizer(language, letters=letters))
        if language is not None or letters is not None:
            option = "letters" if language is None else "language"
            raise SkipgramError(f"a model reads texts by its own rules; leave out `{option}`")
        return cls(as_models(*sources))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Languages, (self.models, None if self.models else self.tokenizers[0], self._emphasis)

    def read(self, text: Text) -> Reading:
        """The words of a text, in the language in which they are likeliest."""
        text = as_string(text)
        readings = [Reading(n, each.tokens(text)) for n, each in enumerate(self.tokenizers)]
        if len(readings) == 1:
            return readings[0]
        odds = [sum(map(self._log_odds[n].__getitem__, words)) for n, words in readings]
        if not any(odds):  # subwords may still tell
            odds = [any(self.vector(reading)) for reading in readings]
        return readings[odds.index(max(odds))]

    def centred(self, reading: Reading) -> list[float]:
        """The x of a text. It is zeros if no word has a vector, and empty if there is no model."""
        if not self.models:
            return []
        whole, scale = self._sum(reading)
        return self._summands.unpack(whole, 1 / (scale or 1.0))

    def direction(self, reading: Reading) -> "array[int]":
        """That of x, with a byte for each number."""
        whole, _ = self._sum(reading)
        return self._summands.as_bytes(whole, hypot(*self._summands.unpack(whole)))

    def word_vector(self, language: int, word: str) -> list[float] | None:
        packed, length = self._packed[language][word]
        return self._summands.unpack(packed) if length else None

    def word_direction(self, language: int, word: str) -> tuple["array[int]", float]:
        """With a byte for each number; and the vector's length, which is 0 if there is none."""
        packed, length = self._packed[language][word]
        return self._summands.as_bytes(packed, length), length

    def vector(self, reading: Reading) -> list[float]:
        """The vector that the text's own model gives it."""
        return self.models[reading.language].encoder.of_words(reading.words) if self.models else []

    def fold(self, language: int, word: str) -> str:
        return self.tokenizers[language].fold(word)

    def _sum(self, reading: Reading) -> tuple[int, float]:
        """The numerator of x, packed, and its denominator."""
        packed, whole, lengths = self._packed[reading.language], 0, []
        for word, count in repeats(reading.words).items():
            vector, length = packed[word]
            whole += vector if count == 1 else count * vector
            lengths.append(count * length)
        centre = self._centre_steps[reading.language] * round(sum(lengths) / _LENGTH_STEP)
        return whole - centre, hypot(*lengths)

    def _pack_centre(self, language: int) -> int:
        return self._summands.pack(self.centres[language], _LENGTH_STEP)

    def _pack(self, model: WordVectors, word: str) -> tuple[int, float]:
        vector = None if word.startswith(WHOLE) else model.encoder.contribution(word)
        if not vector:
            return 0, 0.0
        weight = (length := hypot(*vector)) ** self._emphasis
        return self._summands.pack(vector, weight), weight * length

    @cached_property
    def _log_odds(self) -> list[Memo[str, float]]:
        """For each language, how much likelier a word is than an unknown one, by Zipf's law."""

        def log_odds(model: WordVectors, ranks: dict[int, int], word: str) -> float:
            row = None if word[0].isdigit() else model.find(word)
            return 0.0 if row is None else log(1 + _UNKNOWN_RANK / ranks[row])

        orders = [model.record.rows_by_frequency() for model in self.models]
        ranks = [{row: rank for rank, row in enumerate(order, 1)} for order in orders]
        return [Memo(partial(log_odds, *each)) for each in zip(self.models, ranks)]


def listed(source: SomeModels | None) -> list[Models]:
    """One model, folder or path, or a list of them, as a list."""
    if isinstance(source, Sequence) and not isinstance(source, str):
        return list(source)
    return [] if source is None else [source]


def repeats(words: Iterable[str]) -> dict[str, int]:
    """How often each word counts in a text: 1 + log2 of its occurrences.

    >>> repeats("abbbb")
    {'a': 1, 'b': 3}
    """
    return {word: count.bit_length() for word, count in Counter(words).items()}


def terms_of(
    key: str, subwords: Subwords, bared: Callable[[str], str] = strip_diacritics
) -> list[str]:
    """A folded word itself and the n-grams of its bare form; or those of both words of a phrase.

    >>> terms_of("ọmọ", Subwords())
    [' omo', '<omo', 'omo>', '<omo>', '=ọmọ']
    >>> terms_of("北京", Subwords())
    [' 北京', '北', '京', '<北', '北京', '京>']
    """
    marked = key.lower()
    bare = bared(marked)
    terms, sizes = [], subwords
    for word in filter(None, bare.split(GLUE)):
        terms.append(WHOLE + word)
        sizes = _CJK if _CJK_LETTER.search(word) else subwords
        for start in range(0, len(word), _LONGEST_RUN):
            terms += sizes.ngrams(word[start : start + _LONGEST_RUN])
    if marked != bare:  # whoever types the marks prefers the word that has them
        terms.append("=" + marked)
    if sizes.shortest > 1 and len(bare) <= _LONGEST_RUN and GLUE not in bare:  # as nearly all are
        return terms
    return [term for term in dict.fromkeys(terms) if term not in "<>"]


def _centre(model: WordVectors) -> list[float]:
    """What a word of length 1 adds to a text on average, which says nothing of that text.

    A model leans towards the subject of its text, and each language in its own way.
    """
    rows, counts = model.record.rows_by_frequency(), model.record.counts
    shares = [counts[row] for row in rows] if counts else [1 / n for n in range(1, len(rows) + 1)]
    ends = list(accumulate(shares))
    places = (bisect(ends, ends[-1] * n / _CENTRE_SAMPLE) for n in range(_CENTRE_SAMPLE))
    words = [model.words[rows[min(place, len(rows) - 1)]] for place in places]
    vectors = [model.encoder.contribution(word) or [0.0] * model.dim for word in words]
    length = sum(hypot(*vector) for vector in vectors) * (1 + _CENTRE_PRIOR / len(rows))
    return [value / (length or 1.0) for value in total(vectors)]
