"""Reading a text: which model it is for, its words, and the terms by which they are matched."""

import re
from functools import cached_property, partial
from math import log
from typing import NamedTuple

from skipgram.bilingual.space import Models, as_models
from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import strip_diacritics
from skipgram.neighbors import WordVectors
from skipgram.tokenize import Tokenizer
from skipgram.vectors.sentences import Text, as_string
from skipgram.vectors.subwords import Subwords

WHOLE = " "  # starts the term for a whole word, as no n-gram does

_LONGEST_RUN = 100  # letters that `Subwords` reads; text without spaces has longer runs
_USUAL = Subwords()
# In Chinese, Japanese and Korean, a letter or two make a word.
_CJK, _CJK_LETTER = Subwords(shortest=1, longest=2), re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
_UNKNOWN_RANK = 10**6  # a word that a model lacks is taken to be this far down its list


class Reading(NamedTuple):
    language: int  # 0, or 1 for the target of an alignment
    words: list[str]


class Languages:
    """No model, one model, or the source and target of an alignment."""

    def __init__(self, models: list[WordVectors], tokenizer: Tokenizer | None = None) -> None:
        self.models = models
        self.tokenizers = [model.tokenizer for model in models] or [tokenizer or Tokenizer()]
        self.dim = models[0].dim if models else 0

    @classmethod
    def of(cls, source: Models | None, language: str | None = None) -> "Languages":
        if source is None:
            return cls([], Tokenizer(language))
        if language is not None:
            raise SkipgramError("a model reads texts in its own language; leave out `language`")
        return cls(as_models(source))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Languages, (self.models, None if self.models else self.tokenizers[0])

    def read(self, text: Text) -> Reading:
        """The words of a text, in the language in which they are likelier."""
        text = as_string(text)
        readings = [Reading(n, each.tokens(text)) for n, each in enumerate(self.tokenizers)]
        if len(readings) == 1:
            return readings[0]
        odds = [sum(map(self._log_odds[n].__getitem__, words)) for n, words in readings]
        if not any(odds):  # subwords may still tell
            odds = [any(self.vector(reading)) for reading in readings]
        return readings[odds[1] > odds[0]]

    def vector(self, reading: Reading) -> list[float]:
        return self.models[reading.language].encoder.of_words(reading.words) if self.models else []

    def terms(self, language: int, word: str, subwords: Subwords = _USUAL) -> list[str]:
        return terms_of(self.tokenizers[language].fold(word), subwords)

    @cached_property
    def _log_odds(self) -> list[Memo[str, float]]:
        """For each language, how much likelier a word is than an unknown one, by Zipf's law."""

        def log_odds(model: WordVectors, ranks: dict[int, int], word: str) -> float:
            row = None if word[0].isdigit() else model.find(word)
            return 0.0 if row is None else log(1 + _UNKNOWN_RANK / ranks[row])

        orders = [model.record.rows_by_frequency() for model in self.models]
        ranks = [{row: rank for rank, row in enumerate(order, 1)} for order in orders]
        return [Memo(partial(log_odds, *each)) for each in zip(self.models, ranks)]


def terms_of(key: str, subwords: Subwords = _USUAL) -> list[str]:
    """A folded word itself and the n-grams of its bare form; or those of both words of a phrase.

    >>> terms_of("ọmọ")
    [' omo', '<omo', 'omo>', '<omo>', '=ọmọ']
    >>> terms_of("北京")
    [' 北京', '北', '京', '<北', '北京', '京>']
    """
    marked = key.lower()
    bare = strip_diacritics(marked)
    terms = []
    for word in filter(None, bare.split(GLUE)):
        terms.append(WHOLE + word)
        sizes = _CJK if _CJK_LETTER.search(word) else subwords
        for start in range(0, len(word), _LONGEST_RUN):
            terms += sizes.ngrams(word[start : start + _LONGEST_RUN])
    if marked != bare:  # whoever types the marks prefers the word that has them
        terms.append("=" + marked)
    return [term for term in dict.fromkeys(terms) if term not in "<>"]
