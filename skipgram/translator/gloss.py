"""The word-by-word gloss, which every method starts from, and the record of why.

Each word takes the first step that has an answer: the user's lexicon, what the model knows, a
compound of known words, the model's guess, or else a copy. Capitals and punctuation are put back.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from skipgram.languages import strip_diacritics
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import split_syllables
from skipgram.parallel.side import is_capitalised
from skipgram.tokenize import Tokenizer
from skipgram.translator.text import (
    DATE,
    NUMBER,
    Word,
    capitalise,
    digits,
    punctuate,
    sentences_of,
    split_line,
)
from skipgram.vectors.lookup import Spellings

CANDIDATES = 5
SURE = 0.3  # the score at which a learned word is trusted, as for a part of a compound
WILD = 0.1  # a word with a lower score is right about one time in eight
SHORTEST_PART = 3  # letters of a compound; most long words could be cut into shorter ones by chance
LONGEST_WORD = 60  # letters
LONGEST_STRETCH = 40  # words written at a time, which keeps the time linear in a line's length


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
            and step != "negation"
            and (
                step in ("name", "copied", "compound", "stem")
                or any(score >= SURE and word.lower() not in written for word, score in candidates)
            )
        ]

    @property
    def is_negation_in_doubt(self) -> bool:
        """Whether the text may well have lost a "not", or gained one."""
        return any(gloss.step == "negation" for gloss in self.glosses)

    @property
    def marked(self) -> str:
        """The text, with a mark after each wild guess, and then what was left out or is in doubt.

        >>> guess, name = Gloss("ክቡር", "stem", ["men"], [("men", 0.02)]), Gloss("ከረን", "name", [])
        >>> Translation("Men eat.", [guess, name]).marked
        'Men(?) eat. [left out: ከረን]'
        """
        text = self.text
        if guesses := "|".join(map(re.escape, sorted(self.guesses, key=len, reverse=True))):
            whole_word = rf"(?i)(?<![\w/@.-])(?<!\w['’])(?:{guesses})(?![\w/@-]|['’.]\w)"
            text = re.sub(whole_word, r"\g<0>(?)", text)
        if omitted := self.omitted:
            text += f" [left out: {', '.join(omitted)}]"
        return f"{text} [negation in doubt]" if self.is_negation_in_doubt else text


class WordModel:
    """What was learned about two languages, for the words that the user's lexicon lacks.

    This one has learned nothing, and keeps the source's order.
    """

    def __init__(self, tokenizer: Tokenizer, script: str) -> None:
        self.tokenizer, self.script = tokenizer, script  # the source's, and the target's

    def recall(self, word: str) -> Gloss | None:
        """A gloss sure enough to come before the splitting of compounds."""
        return None

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        """A gloss for when all else has failed."""
        return None

    def alone(self, gloss: Gloss) -> Gloss:
        """The gloss of a word that is asked for by itself."""
        return gloss

    def arrange(self, glosses: Sequence[Gloss]) -> Translation:
        """One clause, from the glosses of its words."""
        return Translation(" ".join(word for gloss in glosses for word in gloss.words), glosses)

    def doubts(self, written: Translation) -> list[Gloss]:
        """A gloss of the step "negation", if what was written may have the wrong polarity."""
        return []


class Glosser:
    """Translates word by word, and restores the capitals and punctuation."""

    def __init__(self, model: WordModel, entries: Sequence[tuple[str, str]]) -> None:
        self.model, self.entries = model, entries
        self._dictionary = _UserLexicon(entries, model.tokenizer)
        self._glosses = Memo(self._gloss_word, size=lambda key: len(key[0]) + 30)

    def __reduce__(self) -> tuple[Any, ...]:
        return Glosser, (self.model, self.entries)

    def __call__(self, line: str) -> Translation:
        return self.rewrite(line, self.arrange)

    def arrange(self, clause: Sequence[Phrase]) -> Translation:
        text, glosses = self.model.arrange([phrase.gloss for phrase in clause])
        return Translation(text or " ".join(gloss.source for gloss in glosses), glosses)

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
                glosses += *used, *self.model.doubts(Translation(text, used))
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
        parts = [] if is_name else _split_compound(word, self._is_sure)
        found = list(filter(None, map(self._look_up, parts)))
        words = [text for gloss in found for text in gloss.words]
        return Gloss(word, "compound", words) if found else None

    def _is_sure(self, word: str) -> bool:
        gloss = self._look_up(word)
        return gloss is not None and any(score >= SURE for _, score in gloss.candidates)

    def _look_up(self, word: str) -> Gloss | None:
        size, translations = self._dictionary.longest_match([Word(word)])
        return _from_dictionary(word, translations) if size else self.model.recall(word)


class _UserLexicon:
    """The translations that a user gave, each word's in the order given."""

    def __init__(self, pairs: Iterable[tuple[str, str]], tokenizer: Tokenizer) -> None:
        self._fold = tokenizer.fold
        entries: dict[str, list[str]] = {}
        self._longest: dict[str, int] = {}  # the most words in a phrase that starts with this one
        for source, target in pairs:
            _, words = split_line(tokenizer, source)
            if words:
                entries.setdefault(self._key(words), []).append(target)
                first = strip_diacritics(self._key(words[:1]))
                self._longest[first] = max(len(words), self._longest.get(first, 0))
        self._spellings = Spellings(tokenizer, list(entries), None)
        self._translations = list(entries.values())

    def longest_match(self, words: Sequence[Word], start: int = 0) -> tuple[int, list[str]]:
        """How many words from `start` make the longest entry, and its translations."""
        longest = self._longest.get(strip_diacritics(self._fold(words[start].text)), 0)
        for size in range(min(longest, len(words) - start), 0, -1):
            row = self._spellings.row_with_any_marks(self._key(words[start : start + size]))
            if row is not None:
                return size, self._translations[row]
        return 0, []

    def _key(self, words: Sequence[Word]) -> str:
        # Inner punctuation is part of the key, so that "no, one" is not taken for "no one".
        inner = [self._fold(word.text) + word.mark for word in words[:-1]]
        return self._fold(GLUE.join([*inner, self._fold(words[-1].text)]))


def _split_compound(word: str, is_known: Callable[[str], object]) -> list[str]:
    """The fewest known words that make up `word`, or none if it cannot be cut into such.

    >>> _split_compound("sunflower-oil", {"sun", "flow", "er", "flower", "oil"}.__contains__)
    ['sun', 'flower', 'oil']
    """
    if len(word) > LONGEST_WORD:
        return []
    parts: list[str] = []
    for chunk in re.split("[-\u2010\u2011]", word):
        found = [chunk] if is_known(chunk) else _cut(chunk, is_known)
        if not found:
            return []
        parts += found
    return parts


def _cut(word: str, is_known: Callable[[str], object]) -> list[str]:
    best: dict[int, list[str]] = {0: []}  # for each length, the best cut of that many letters
    for stop in range(1, len(word) + 1):
        cuts = [
            [*before, part]
            for start, before in best.items()
            if len(split_syllables(strip_diacritics(part := word[start:stop]))) >= SHORTEST_PART
            and is_known(part)
        ]
        if cuts:
            best[stop] = min(cuts, key=len)
    return best.get(len(word), [])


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
