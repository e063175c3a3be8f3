"""Reading a text: which of several languages it is in, its words, and their terms.

A text is in the language whose model finds its words likeliest. A word's terms are the word itself
and its n-grams, so that related forms share most of them.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate
from math import hypot, log, sqrt
from typing import NamedTuple

from skipgram.bilingual.space import Models, as_models
from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import total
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
_CENTRE_SAMPLE = 1000  # words
_CENTRE_PRIOR = 20  # words that say nothing are added to a model's, as a few have no true centre


class Reading(NamedTuple):
    language: int  # the place of its model
    words: list[str]


class Languages:
    """Models of one space, a language each; or only a tokenizer, to go by spelling alone."""

    def __init__(self, models: list[WordVectors], tokenizer: Tokenizer | None = None) -> None:
        self.models = models
        self.tokenizers = [model.tokenizer for model in models] or [tokenizer or Tokenizer()]
        self.dim = models[0].dim if models else 0
        self.centres: Memo[int, list[float]] = Memo(lambda language: _centre(models[language]))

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
        return Languages, (self.models, None if self.models else self.tokenizers[0])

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

    def vector(self, reading: Reading) -> list[float]:
        return self.models[reading.language].encoder.of_words(reading.words) if self.models else []

    def fold(self, language: int, word: str) -> str:
        return self.tokenizers[language].fold(word)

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
    terms = []
    for word in filter(None, bare.split(GLUE)):
        terms.append(WHOLE + word)
        sizes = _CJK if _CJK_LETTER.search(word) else subwords
        for start in range(0, len(word), _LONGEST_RUN):
            terms += sizes.ngrams(word[start : start + _LONGEST_RUN])
    if marked != bare:  # whoever types the marks prefers the word that has them
        terms.append("=" + marked)
    return [term for term in dict.fromkeys(terms) if term not in "<>"]


def _centre(model: WordVectors) -> list[float]:
    """What a word of length 1 adds to a text on average, which says nothing of that text.

    A taught model leans towards the subject of its pairs, and each language in its own way. Words
    count by the root of their frequency, since new texts have more rare words than the pairs had.
    """
    rows, counts = model.record.rows_by_frequency(), model.record.counts
    shares = [counts[row] for row in rows] if counts else [1 / n for n in range(1, len(rows) + 1)]
    ends = list(accumulate(map(sqrt, shares)))
    places = (bisect(ends, ends[-1] * n / _CENTRE_SAMPLE) for n in range(_CENTRE_SAMPLE))
    words = [model.words[rows[min(place, len(rows) - 1)]] for place in places]
    vectors = [model.encoder.contribution(word) or [0.0] * model.dim for word in words]
    length = sum(hypot(*vector) for vector in vectors) * (1 + _CENTRE_PRIOR / len(rows))
    return [value / (length or 1.0) for value in total(vectors)]
