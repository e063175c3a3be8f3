"""Step one: text becomes sentences of words.

>>> list(Tokenizer().sentences("ሰላም፡ዓለም። Dr. Šadi’s ọ̀rọ̀!"))
[['ሰላም', 'ዓለም'], ['dr', "šadi's", 'ọ̀rọ̀']]

A word is a run of letters, digits and combining marks, perhaps joined by an apostrophe or a hyphen,
and is put in lower case. A sentence ends at a full stop of any script, or with its line. The rules
for this, in skipgram/languages/, rewrite text so that words have spaces between them and a
sentence has a line to itself; the rest is `str.split`.
"""

import os
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.languages.names import find_language
from skipgram.languages.phrases import GLUE, Phrases
from skipgram.languages.profiles import find_profile
from skipgram.languages.rules import LONGEST_SENTENCE, GivenRules, PilotRules, Rules
from skipgram.languages.scripts import is_unspaced
from skipgram.languages.sentencepiece import PieceRules
from skipgram.languages.spelling import FirstOrthography, Orthography
from skipgram.languages.unspaced import WordList, learn_words, needs_cutting

__all__ = ["LONGEST_SENTENCE", "Tokenizer"]

# The version of the settings rises when the same text would give other words. Settings that need
# nothing of a later version keep the earlier one, so that an earlier release can read them.
_FIRST_VERSION, _PLAIN_VERSION, _VERSION = 1, 2, 3
_TO_JUDGE, _TO_LEARN = 100_000, 1_000_000  # characters, from texts spread over all that there are


class Tokenizer:
    """Finds the sentences and words in text of any script.

    `language` is an ISO 639 code or a name, and `letters` are the symbols that it writes as
    letters. Text without spaces needs the path of either a list of `words` with counts or a
    `sentencepiece` model. With `keep_case`, "US" is not "us". Text that is already `tokenized` is
    only split at spaces and line ends, and its tokens stay as they are.

    >>> Tokenizer(letters="+").tokens("M+k+ ts+k+ p+kuts+.")
    ['m+k+', 'ts+k+', 'p+kuts+']
    """

    _phrases: Phrases | None = None

    def __init__(
        self,
        language: str | None = None,
        *,
        letters: str | None = None,
        words: str | os.PathLike[str] | None = None,
        sentencepiece: str | os.PathLike[str] | None = None,
        keep_case: bool = False,
        tokenized: bool = False,
    ) -> None:
        profile = find_profile(language)
        if language and len(profile.code or "") == 2 and not find_language(language):
            warnings.warn(
                f"`language` {language!r} is no ISO 639 code, so only general rules apply",
                stacklevel=1,  # from this line, Python shows it once however many tokenizers ask
            )
        cutters = {"words": words, "sentencepiece": sentencepiece, "tokenized": tokenized or None}
        if len(given := [name for name, value in cutters.items() if value is not None]) > 1:
            raise SkipgramError(f"`{given[0]}` and `{given[1]}` both cut text up; give only one")
        orthography = Orthography(profile, bool(keep_case or tokenized), _declared(letters))
        if sentencepiece is not None:
            self.rules: Rules = PieceRules.read(orthography, sentencepiece)
        elif words is not None:
            from skipgram.tables.lexicons import read_word_counts  # a query never needs it

            self.rules = Rules(orthography, WordList.of_unspaced(read_word_counts(words), words))
        else:
            self.rules = GivenRules(orthography) if tokenized else Rules(orthography)

    @classmethod
    def pilot(cls) -> "Tokenizer":
        """The rules of the published Tigrinya pilot, which see Ge'ez letters only."""
        return cls.from_settings({"version": 1, "language": "ti", "pilot": True})

    @property
    def language(self) -> str | None:
        """The code of the language, if one was given."""
        return self.rules.orthography.profile.code

    @property
    def letters(self) -> str:
        """The symbols that were declared to be letters."""
        return self.rules.orthography.letters

    @property
    def keep_case(self) -> bool:
        return self.rules.orthography.keep_case

    @property
    def tokenized(self) -> bool:
        return isinstance(self.rules, GivenRules)

    @property
    def phrases(self) -> list[str]:
        """The pairs of words that count as one word, each joined by an underscore."""
        return self._phrases.phrases if self._phrases else []

    def sentences(self, text: str) -> Iterator[list[str]]:
        """The words of each sentence. The end of a line ends a sentence too."""
        return self.stream([text], Counter())

    def tokens(self, text: str) -> list[str]:
        """All the words, with no regard to sentences, except that no phrase spans two."""
        rewritten = self.rules.rewrite(text)
        if not self._phrases:
            return rewritten.split()
        sentences = map(str.split, rewritten.split("\n"))
        return list(chain.from_iterable(map(self._phrases.join, sentences)))

    def stream(self, blocks: Iterable[str], dropped: Counter[str]) -> Iterator[list[str]]:
        """The sentences of one long text that comes in blocks, which are cut between words.

        What is left out, such as a URL, is counted in `dropped`.
        """
        sentences = self.rules.sentences(blocks, dropped)
        return map(self._phrases.join, sentences) if self._phrases else sentences

    def check(self, texts: Sequence[str], name: str) -> None:
        """Refuse texts that have no spaces, or a symbol inside many words. `name` is theirs."""
        list(self.rules.checked(["\n".join(_sample(texts, _TO_JUDGE))], lambda: name))

    def suited_to(self, texts: Iterable[str]) -> "Tokenizer":
        """This tokenizer or, if the texts have no spaces, one with a word list learned from them.

        >>> Tokenizer().suited_to(["学生", "学校", "医生", "医院"]).tokens("医学生")
        ['医', '学', '生']
        """
        if type(self.rules) is not Rules or self.rules.words:
            return self
        distinct = list(dict.fromkeys(texts))
        if not needs_cutting(_sample(distinct, _TO_JUDGE)):
            return self
        words = (self.rules.rewrite(text).split() for text in _sample(distinct, _TO_LEARN))
        runs = {tuple(run for run in own if is_unspaced(run[0])) for own in words}
        if not (counts := learn_words(runs)):
            return self
        tokenizer = Tokenizer()
        tokenizer.rules = Rules(self.rules.orthography, WordList(counts, learned=True))
        return tokenizer.with_phrases(self.phrases)

    def join_phrases(self, words: list[str]) -> list[str]:
        """Join the phrases in a sentence that is already cut into words."""
        return self._phrases.join(words) if self._phrases else words

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each word starts and ends in `text`, which should be in NFC. A phrase is two.

        >>> Tokenizer().spans("“Dumela, Rra!”")
        [(1, 7), (9, 12)]
        """
        return [(start, end) for kind, start, end in self.rules.scan(text) if kind == "word"]

    def sentence_texts(self, text: str) -> list[str]:
        """The sentences as they were typed. Nothing is lost but the spaces between them.

        >>> Tokenizer().sentence_texts("1. “Dumela, Dr. Šadi!” O kae? ሰላም።")
        ['1. “Dumela, Dr. Šadi!”', 'O kae?', 'ሰላም።']
        """
        return [sentence for line in text.splitlines() for sentence in self.rules.as_typed(line)]

    def fold(self, word: str) -> str:
        """The key that all spellings of a word share.

        >>> fold = Tokenizer("am").fold
        >>> fold("ፀሐይ") == fold("ጸሀይ")
        True
        """
        return self.rules.fold(word)

    def fold_loosely(self, word: str) -> str:
        """`fold`, without case or variants even where the tokenizer keeps them apart."""
        return self._caseless.fold(word) if self.keep_case else self.fold(word)

    def with_phrases(self, phrases: Iterable[str]) -> "Tokenizer":
        """The same rules, which also join the two words of each of these phrases.

        >>> Tokenizer().with_phrases(["new_york"]).tokens("New York is new. York is old.")
        ['new_york', 'is', 'new', 'york', 'is', 'old']
        """
        tokenizer = Tokenizer()
        tokenizer.rules = self.rules
        if phrases := list(phrases):
            tokenizer._phrases = Phrases(phrases, self.fold)
        return tokenizer

    def __repr__(self) -> str:
        return f"<Tokenizer: {self.language or 'any language'}>"

    def settings(self) -> dict[str, Any]:
        """Plain data, complete in itself, from which `from_settings` makes the same tokenizer."""
        options = {"keep_case": self.keep_case, "letters": self.letters, "phrases": self.phrases}
        own = self.rules.settings() | {name: value for name, value in options.items() if value}
        version = _VERSION if own.keys() & {"letters", "learned"} else _PLAIN_VERSION
        if isinstance(self.rules.orthography, FirstOrthography):
            version = _FIRST_VERSION
        return {"version": version, "language": self.language, **own}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Tokenizer":
        """The tokenizer that a model was saved with."""
        rest = dict(settings) if isinstance(settings, Mapping) else {}
        version, language = rest.pop("version", None), rest.pop("language", None)
        keep_case, phrases = rest.pop("keep_case", False), rest.pop("phrases", [])
        letters = rest.pop("letters", "")
        if not (
            version in (_FIRST_VERSION, _PLAIN_VERSION, _VERSION)
            and isinstance(letters, str)
            and isinstance(keep_case, bool)
            and isinstance(phrases, list)
            and all(isinstance(phrase, str) for phrase in phrases)
        ):
            raise SkipgramError(
                "the tokenizer's settings are damaged or from a newer release; upgrade skipgram"
            )
        tokenizer = cls()
        if version == _FIRST_VERSION:
            tokenizer.rules = _saved_rules(FirstOrthography(language), rest)
        else:
            orthography = Orthography(find_profile(language), keep_case, _declared(letters))
            tokenizer.rules = _saved_rules(orthography, rest)
        return tokenizer.with_phrases(phrases)

    @classmethod
    def of_model(cls, settings: Mapping[str, Any] | None, words: Collection[str]) -> "Tokenizer":
        """Reads the questions put to a model, and joins only the phrases among its `words`.

        Most formats keep no settings. There, any word with an underscore is taken for a phrase.
        """
        if not settings:
            return cls().with_phrases(word for word in words if GLUE in word)
        tokenizer = cls.from_settings(settings)
        if isinstance(tokenizer.rules, GivenRules):
            tokenizer.rules.vocabulary = words
        keys = {tokenizer.fold(word) for word in words if GLUE in word} if tokenizer.phrases else ()
        return tokenizer.with_phrases(p for p in tokenizer.phrases if tokenizer.fold(p) in keys)

    @cached_property
    def _caseless(self) -> Orthography:
        return Orthography(self.rules.orthography.profile)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_settings, (self.settings(),)


def _declared(letters: str | None) -> str:
    """Each once, in one order. Spaces may part them, and what is a letter anyway is left out."""
    if not isinstance(letters, str | None) or "." in (letters or ""):
        raise SkipgramError(
            f"`letters` takes a string of symbols such as '+', but no full stop; got {letters!r}"
        )
    return "".join(sorted({c for c in letters or "" if not (c.isalpha() or c.isspace())}))


def _sample(texts: Sequence[str], characters: int) -> Sequence[str]:
    return texts[:: sum(map(len, texts)) // characters + 1]


def _saved_rules(orthography: Orthography, settings: dict[str, Any]) -> Rules:
    if settings == {"pilot": True}:
        return PilotRules(orthography)
    if settings == {"tokenized": True}:
        return GivenRules(orthography)
    if settings.keys() - {"learned"} == {"words"}:
        return Rules(orthography, WordList(settings["words"], learned="learned" in settings))
    if settings.keys() == {"sentencepiece"}:
        return PieceRules.unpack(orthography, settings["sentencepiece"])
    if settings:
        raise SkipgramError(f"the tokenizer's settings {list(settings)} are damaged; train again")
    return Rules(orthography)
