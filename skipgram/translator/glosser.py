"""The word-by-word gloss: the dictionary first, then compounds, then a model's guess."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from skipgram.languages.memo import Memo
from skipgram.translator.gloss import CANDIDATES, SURE, Gloss, Phrase, Translation, WordModel
from skipgram.translator.numbers import DATE, NUMBER, digits
from skipgram.translator.text import (
    Word,
    capitalise,
    is_capitalised,
    punctuate,
    sentences_of,
    split_line,
)
from skipgram.translator.user_lexicon import LONGEST_WORD, UserLexicon, split_compound

LONGEST_STRETCH = 40  # words written at a time, which keeps the time linear in a line's length


class Glosser:
    """Translates word by word, and restores the capitals and punctuation."""

    def __init__(self, model: WordModel, entries: Sequence[tuple[str, str]]) -> None:
        self.model, self.entries = model, entries
        self._dictionary = UserLexicon(entries, model.tokenizer)
        self._glosses = Memo(self._gloss_word, size=lambda key: len(key[0]) + 30)

    def __reduce__(self) -> tuple[Any, ...]:
        return Glosser, (self.model, self.entries)

    def __call__(self, line: str) -> Translation:
        return self.rewrite(line, self.arrange)

    def arrange(self, clause: Sequence[Phrase]) -> Translation:
        glosses = [phrase.gloss for phrase in clause]
        words = self.model.arrange(glosses) or [gloss.source for gloss in glosses]
        return Translation(" ".join(words), glosses)

    def rewrite(
        self,
        line: str,
        write: Callable[[Sequence[Phrase]], Translation],
        across: Collection[str] = (),
    ) -> Translation:
        """The line with each stretch between punctuation marks replaced by what `write` gives.

        The marks in `across` do not end a stretch, and are left to `write`.
        """
        opening, words = split_line(self.model.tokenizer, line)
        written: list[str] = [opening]
        glosses: list[Gloss] = []
        for sentence in sentences_of(words):
            phrases = self.phrases(sentence)
            if len(words) == 1 and not words[0].ends_sentence:
                phrases = [Phrase(self.model.alone(gloss), last) for gloss, last in phrases]
            for number, stretch in enumerate(_stretches(phrases, across)):
                (text, used), last = write(stretch), stretch[-1].last
                if _is_shouted(sentence):
                    text = " ".join(word if digits(word) else word.upper() for word in text.split())
                elif number == 0 and _opens_with_capital(sentence):
                    text = capitalise(text)
                gap = punctuate(last, self.model.script)
                if last is not words[-1] and (not gap or (gap != last.gap and len(gap) == 1)):
                    gap = gap.strip() + " "  # other scripts do without a space there
                written += text, gap
                glosses += used
        return Translation("".join(written), glosses)

    def phrases(self, sentence: Sequence[Word]) -> list[Phrase]:
        """The gloss of each word, or of several where the dictionary or a date joins them."""
        phrases: list[Phrase] = []
        start, shouted = 0, _is_shouted(sentence)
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
                if first.isupper() and first[1:].isupper() and not shouted:
                    gloss = gloss._replace(words=[word.upper() for word in gloss.words])
                elif is_name:
                    gloss = gloss._replace(words=[capitalise(gloss.words[0]), *gloss.words[1:]])
            start += size or 1
            phrases.append(Phrase(gloss, sentence[start - 1]))
            if digits(first):
                _join_date(phrases)
        return phrases

    def _gloss_word(self, key: tuple[str, bool]) -> Gloss:
        word, is_name = key
        copied = Gloss(word, "copied", [word])
        if len(word) > LONGEST_WORD or NUMBER.fullmatch(word) or not any(map(str.isalpha, word)):
            return copied
        gloss = self._look_up(word) or self._split(word, is_name) or self.model.guess(word, is_name)
        return (gloss and _without_other_numbers(gloss)) or copied

    def _split(self, word: str, is_name: bool) -> Gloss | None:
        parts = [] if is_name else split_compound(word, self._is_sure)
        found = list(filter(None, map(self._look_up, parts)))
        words = [text for gloss in found for text in gloss.words]
        return Gloss(word, "compound", words) if found else None

    def _is_sure(self, word: str) -> bool:
        gloss = self._look_up(word)
        return gloss is not None and any(score >= SURE for _, score in gloss.candidates)

    def _look_up(self, word: str) -> Gloss | None:
        size, translations = self._dictionary.longest_match([Word(word)])
        return _from_dictionary(word, translations) if size else self.model.recall(word)


def _from_dictionary(source: str, translations: list[str]) -> Gloss:
    candidates = [(translation, 1.0) for translation in translations[:CANDIDATES]]
    return Gloss(source, "dictionary", translations[:1], candidates)


def _without_other_numbers(gloss: Gloss) -> Gloss | None:
    """A word with digits keeps them, or is not translated. Others bring digits only if sure."""
    if gloss.step == "dictionary":
        return gloss
    if own := digits(gloss.source):
        kept = [word for word in gloss.words if digits(word) == own][:1]
        return gloss._replace(words=kept, candidates=()) if kept else None
    unsure = {word for word, score in gloss.candidates if score < SURE and digits(word)}
    return gloss._replace(
        words=[word for word in gloss.words if word not in unsure],
        candidates=[entry for entry in gloss.candidates if entry[0] not in unsure],
    )


def _join_date(phrases: list[Phrase]) -> None:
    """Make one phrase of the last two or three, if they are a date that names its month."""
    for size in (3, 2):
        parts = phrases[-size:]
        source = " ".join(gloss.source for gloss, _ in parts)
        if DATE.fullmatch(source) and not any(last.mark for _, last in parts[:-1]):
            text = " ".join([*gloss.words, gloss.source][0] for gloss, _ in parts)
            phrases[-size:] = [Phrase(Gloss(source, "date", [text]), parts[-1].last)]
            return


def _stretches(phrases: Sequence[Phrase], across: Collection[str]) -> Iterator[Sequence[Phrase]]:
    start = 0
    for stop, (_, last) in enumerate(phrases, 1):
        is_full = stop == len(phrases) or stop - start == LONGEST_STRETCH
        if is_full or (last.mark and last.mark not in across):
            yield phrases[start:stop]
            start = stop


def _is_shouted(sentence: Sequence[Word]) -> bool:
    words = [word.text for word in sentence if not digits(word.text)]
    return len(words) > 1 and all(map(str.isupper, words))


def _opens_with_capital(sentence: Sequence[Word]) -> bool:
    letter = sentence[0].text[0]
    if letter.upper() == letter.lower():  # a number, or a script without capitals
        return sentence[-1].ends_sentence
    return letter.isupper()
