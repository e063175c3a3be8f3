"""Step one: text becomes sentences of words.

>>> list(Tokenizer().sentences("ሰላም፡ዓለም። Dr. Šadi’s ọ̀rọ̀!"))
[['ሰላም', 'ዓለም'], ['dr', "šadi's", 'ọ̀rọ̀']]

A word is a run of letters, digits and combining marks, perhaps joined by an apostrophe or a hyphen,
and is put in lower case. A sentence ends at a full stop of any script, or with its line. The rules
for this, in skipgram/languages/, rewrite text so that words have spaces between them and a
sentence has a line to itself; the rest is `str.split`.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.languages.pieces import PieceRules
from skipgram.languages.pilot import PilotRules
from skipgram.languages.profiles import find_profile
from skipgram.languages.rules import DROPPED, Rules
from skipgram.languages.wordlist import WordList

__all__ = ["Tokenizer"]

LONGEST_SENTENCE = 10_000  # words; a longer one goes on as a new sentence
SETTINGS_VERSION = 1


class Tokenizer:
    """Finds the sentences and words in text of any script.

    `language` is an ISO 639 code or a name. Text without spaces needs the path of either a list
    of `words` with counts or a `sentencepiece` model.
    """

    def __init__(
        self,
        language: str | None = None,
        *,
        words: str | os.PathLike[str] | None = None,
        sentencepiece: str | os.PathLike[str] | None = None,
    ) -> None:
        profile = find_profile(language)
        if words is not None and sentencepiece is not None:
            raise SkipgramError("`words` and `sentencepiece` both cut text up; give only one")
        if sentencepiece is not None:
            self.rules: Rules = PieceRules.read(profile, sentencepiece)
        elif words is not None:
            from skipgram.tables.word_counts import read_word_counts  # a query never needs it

            self.rules = Rules(profile, WordList.of_unspaced(read_word_counts(words), words))
        else:
            self.rules = Rules(profile)

    @classmethod
    def pilot(cls) -> "Tokenizer":
        """The rules of the published Tigrinya pilot, which see Ge'ez letters only."""
        return cls.from_settings({"version": SETTINGS_VERSION, "language": "ti", "pilot": True})

    @property
    def language(self) -> str | None:
        """The code of the language, if one was given."""
        return self.rules.profile.code

    def sentences(self, text: str) -> Iterator[list[str]]:
        """The words of each sentence. The end of a line ends a sentence too."""
        return self.stream([text], Counter())

    def tokens(self, text: str) -> list[str]:
        """All the words, with no regard to sentences."""
        return self.rules.rewrite(text).split()

    def stream(self, blocks: Iterable[str], dropped: Counter[str]) -> Iterator[list[str]]:
        """The sentences of one long text that comes in blocks, which are cut between words.

        What is left out, such as a URL, is counted in `dropped`.
        """
        shortest = self.rules.shortest_sentence
        sentence: list[str] = []
        for block in blocks:
            rewritten = self.rules.rewrite(block)
            for mark, kind in DROPPED.items():
                if mark in rewritten:
                    dropped[kind] += rewritten.count(mark)
            for number, line in enumerate(rewritten.split("\n")):
                if number == 0:
                    sentence += line.split()  # it began in the block before
                else:
                    if len(sentence) >= shortest:
                        yield sentence
                    sentence = line.split()
                while len(sentence) > LONGEST_SENTENCE:
                    yield sentence[:LONGEST_SENTENCE]
                    del sentence[:LONGEST_SENTENCE]
        if len(sentence) >= shortest:
            yield sentence

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each word starts and ends in `text`, which should be in NFC.

        >>> Tokenizer().spans("“Dumela, Rra!”")
        [(1, 7), (9, 12)]
        """
        return [(start, end) for kind, start, end in self.rules.scan(text) if kind == "word"]

    def fold(self, word: str) -> str:
        """The key that all spellings of a word share.

        >>> fold = Tokenizer("am").fold
        >>> fold("ፀሐይ") == fold("ጸሀይ")
        True
        """
        return self.rules.fold(word)

    def settings(self) -> dict[str, Any]:
        """Plain data, complete in itself, from which `from_settings` makes the same tokenizer."""
        return {"version": SETTINGS_VERSION, "language": self.language, **self.rules.settings()}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Tokenizer":
        """The tokenizer that a model was saved with."""
        if not isinstance(settings, Mapping) or settings.get("version") != SETTINGS_VERSION:
            raise SkipgramError(
                "the tokenizer's settings are damaged or from a newer release; upgrade skipgram"
            )
        tokenizer = cls(settings.get("language"))
        profile = tokenizer.rules.profile
        rest = {key: value for key, value in settings.items() if key not in ("version", "language")}
        if rest == {"pilot": True}:
            tokenizer.rules = PilotRules(profile)
        elif rest.keys() == {"words"}:
            tokenizer.rules = Rules(profile, WordList(rest["words"]))
        elif rest.keys() == {"sentencepiece"}:
            tokenizer.rules = PieceRules.unpack(profile, rest["sentencepiece"])
        elif rest:
            raise SkipgramError(f"the tokenizer's settings {list(rest)} are damaged; train again")
        return tokenizer

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_settings, (self.settings(),)
