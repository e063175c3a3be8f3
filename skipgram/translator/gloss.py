"""What a word became and why, and what a model of words must be able to say."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from skipgram.tokenize import Tokenizer
from skipgram.translator.numbers import digits
from skipgram.translator.text import Word

CANDIDATES = 5
SURE = 0.3  # the score at which a learned word is trusted, as for a part of a compound
WILD = 0.1  # a word with a lower score is right about one time in eight


class Gloss(NamedTuple):
    """What one word or phrase became, and why."""

    source: str
    step: str  # one of the steps in docs/translation.md
    words: Sequence[str]  # a phrase from the dictionary counts as one
    candidates: Sequence[tuple[str, float]] = ()

    @property
    def score(self) -> float:
        """That of its first word, or 1 if that word was not chosen by a score."""
        if not self.words or self.step in ("name", "copied"):
            return 1.0
        scores = {word.lower(): score for word, score in reversed(self.candidates)}
        return scores.get(self.words[0].lower(), 1.0)

    @property
    def is_given(self) -> bool:
        """Whether every translation must have it: the user's entry, a number or a copied name."""
        is_name = self.step == "copied" and self.source[:1].isupper()
        return self.step == "dictionary" or is_name or bool(digits(self.source))

    @property
    def is_wild(self) -> bool:
        return self.score < WILD


class Phrase(NamedTuple):
    gloss: Gloss
    last: Word  # of the source, with the punctuation that follows it


class Translation(NamedTuple):
    text: str
    glosses: Sequence[Gloss]

    @property
    def guesses(self) -> set[str]:
        """The words, in lower case, that only wild guesses speak for."""
        wild = {gloss.words[0].lower() for gloss in self.glosses if gloss.is_wild}
        sound = (gloss.words for gloss in self.glosses if not gloss.is_wild)
        return wild.difference(*(" ".join(words).lower().split() for words in sound))

    @property
    def omitted(self) -> list[str]:
        """The source words that left no trace, though they are unknown or have a sure meaning."""
        written = set(re.findall(r"[\w'’-]+", self.text.lower()))
        return [
            source
            for source, step, words, candidates in self.glosses
            if not words
            and (
                step in ("name", "copied", "compound", "stem")
                or any(score >= SURE and word.lower() not in written for word, score in candidates)
            )
        ]

    @property
    def marked(self) -> str:
        """The text, with a mark after each wild guess, and then the words that were left out.

        >>> guess, name = Gloss("ክቡር", "stem", ["men"], [("men", 0.02)]), Gloss("ከረን", "name", [])
        >>> Translation("Men eat.", [guess, name]).marked
        'Men(?) eat. [left out: ከረን]'
        """
        text = self.text
        if guesses := "|".join(map(re.escape, sorted(self.guesses, key=len, reverse=True))):
            whole_word = rf"(?i)(?<![\w/@.-])(?<!\w['’])(?:{guesses})(?![\w/@-]|['’.]\w)"
            text = re.sub(whole_word, r"\g<0>(?)", text)
        return f"{text} [left out: {', '.join(omitted)}]" if (omitted := self.omitted) else text


class WordModel(Protocol):
    """What was learned about two languages, for the words that the dictionary lacks."""

    @property
    def tokenizer(self) -> Tokenizer: ...
    @property
    def script(self) -> str:
        """That of the target language."""

    def recall(self, word: str) -> Gloss | None:
        """A gloss sure enough to come before the splitting of compounds."""

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        """A gloss for when all else has failed."""

    def alone(self, gloss: Gloss) -> Gloss:
        """The gloss of a word that is asked for by itself."""

    def arrange(self, glosses: Sequence[Gloss]) -> list[str]:
        """The words of one clause's glosses, in the order to write them."""
