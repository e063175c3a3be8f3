"""The word-by-word gloss: the dictionary first, then compounds, then a model's guess."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from skipgram.languages.memo import Memo
from skipgram.tokenize import Tokenizer
from skipgram.translator.text import (
    Word,
    capitalise,
    is_capitalised,
    punctuate,
    sentences_of,
    split_line,
)
from skipgram.translator.user_lexicon import LONGEST_WORD, UserLexicon, split_compound

CANDIDATES = 5
SURE = 0.3  # the score at which a learned word is trusted, as for a part of a compound


class Gloss(NamedTuple):
    """What one word or phrase became, and why."""

    source: str
    step: str  # dictionary, learned, compound, aligned, stem, name, copied or network
    words: Sequence[str]  # a phrase from the dictionary counts as one
    candidates: Sequence[tuple[str, float]] = ()


class Translation(NamedTuple):
    text: str
    glosses: Sequence[Gloss]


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


class Glosser:
    """Translates word by word, and restores the capitals and punctuation."""

    def __init__(self, model: WordModel, pairs: Sequence[tuple[str, str]]) -> None:
        self._model = model
        self._dictionary = UserLexicon(pairs, model.tokenizer)
        self._glosses = Memo(self._gloss_word, size=lambda key: len(key[0]) + 30)

    def __call__(self, line: str) -> Translation:
        opening, words = split_line(self._model.tokenizer, line)
        written: list[str] = [opening]
        glosses: list[Gloss] = []
        for sentence in sentences_of(words):
            for number, (clause, last) in enumerate(self._clauses(sentence)):
                if len(words) == 1 and not last.ends_sentence:
                    clause = list(map(self._model.alone, clause))
                text = " ".join(self._model.arrange(clause) or [gloss.source for gloss in clause])
                if number == 0 and _opens_with_capital(sentence):
                    text = capitalise(text)
                gap = punctuate(last, self._model.script)
                if last is not words[-1] and (not gap or (gap != last.gap and len(gap) == 1)):
                    gap = gap.strip() + " "  # other scripts do without a space there
                written += text, gap
                glosses += clause
        return Translation("".join(written), glosses)

    def _clauses(self, sentence: Sequence[Word]) -> Iterator[tuple[list[Gloss], Word]]:
        """The glosses between one punctuation mark and the next, and the word before the mark."""
        shouted = len(sentence) > 1 and all(word.text.isupper() for word in sentence)
        clause: list[Gloss] = []
        start = 0
        while start < len(sentence):
            first = sentence[start].text
            is_name = start > 0 and is_capitalised(first)
            size, translations = self._dictionary.longest_match(sentence, start)
            if size:
                phrase = " ".join(word.text for word in sentence[start : start + size])
                gloss = _from_dictionary(phrase, translations)
            else:
                gloss = self._glosses[first, is_name]
            if gloss.words and gloss.step != "copied":
                if shouted or (first.isupper() and first[1:].isupper()):
                    gloss = gloss._replace(words=[word.upper() for word in gloss.words])
                elif is_name:
                    gloss = gloss._replace(words=[capitalise(gloss.words[0]), *gloss.words[1:]])
            clause.append(gloss)
            start += size or 1
            last = sentence[start - 1]
            if last.mark or start == len(sentence):
                yield clause, last
                clause = []

    def _gloss_word(self, key: tuple[str, bool]) -> Gloss:
        word, is_name = key
        copied = Gloss(word, "copied", [word])
        if len(word) > LONGEST_WORD or not any(map(str.isalpha, word)):
            return copied
        if gloss := self._look_up(word):
            return gloss
        if not is_name and (parts := split_compound(word, self._is_sure)):
            found = list(filter(None, map(self._look_up, parts)))
            return Gloss(word, "compound", [text for gloss in found for text in gloss.words])
        return self._model.guess(word, is_name) or copied

    def _is_sure(self, word: str) -> bool:
        gloss = self._look_up(word)
        return gloss is not None and any(score >= SURE for _, score in gloss.candidates)

    def _look_up(self, word: str) -> Gloss | None:
        size, translations = self._dictionary.longest_match([Word(word)])
        return _from_dictionary(word, translations) if size else self._model.recall(word)


def _from_dictionary(source: str, translations: list[str]) -> Gloss:
    candidates = [(translation, 1.0) for translation in translations[:CANDIDATES]]
    return Gloss(source, "dictionary", translations[:1], candidates)


def _opens_with_capital(sentence: Sequence[Word]) -> bool:
    letter = sentence[0].text[0]
    if letter.isalpha() and letter.upper() == letter.lower():  # a script without capitals
        return sentence[-1].ends_sentence
    return letter.isupper()
