"""Look words and phrases up, however they were typed, and split compounds."""

import re
from collections.abc import Callable, Iterable, Sequence
from unicodedata import normalize

from skipgram.languages import strip_diacritics
from skipgram.languages.geez import split_syllables
from skipgram.tokenize import Tokenizer
from skipgram.translator.text import Word, split_line

SHORTEST_PART = 3  # letters; most long words could be cut into shorter ones by chance
LONGEST_WORD = 60  # letters


class Spellings:
    """Finds a known spelling when either it or the query lacks some of its diacritics.

    >>> spellings = Spellings(["ọ̀rọ̀", "orò"])
    >>> spellings.find("ọrọ"), spellings.find("orò"), spellings.find("oró")
    ('ọ̀rọ̀', 'orò', None)
    """

    def __init__(self, known: Iterable[str]) -> None:
        self._groups: dict[str, list[str]] = {}
        for spelling in known:
            self._groups.setdefault(strip_diacritics(spelling), []).append(spelling)

    def find(self, typed: str) -> str | None:
        """The spelling itself if it is known, or else the first that it could stand for."""
        group = self._groups.get(strip_diacritics(typed), [])
        if typed in group:
            return typed
        fuller = (known for known in group if _is_within(typed, known))
        barer = (known for known in group if _is_within(known, typed))
        return next(fuller, None) or next(barer, None)


def _is_within(barer: str, fuller: str) -> bool:
    remaining = iter(normalize("NFD", fuller))
    return all(character in remaining for character in normalize("NFD", barer))


class UserLexicon:
    """The translations that a user gave, each word's in the order given."""

    def __init__(self, pairs: Iterable[tuple[str, str]], tokenizer: Tokenizer) -> None:
        self._fold = tokenizer.fold
        self._entries: dict[str, list[str]] = {}
        self._longest: dict[str, int] = {}  # the most words in a phrase that starts with this one
        for source, target in pairs:
            _, words = split_line(tokenizer, source)
            if words:
                self._entries.setdefault(self._key(words), []).append(target)
                first = strip_diacritics(self._key(words[:1]))
                self._longest[first] = max(len(words), self._longest.get(first, 0))
        self._spellings = Spellings(self._entries)

    def longest_match(self, words: Sequence[Word], start: int = 0) -> tuple[int, list[str]]:
        """How many words from `start` make the longest entry, and its translations."""
        longest = self._longest.get(strip_diacritics(self._fold(words[start].text)), 0)
        for size in range(min(longest, len(words) - start), 0, -1):
            if key := self._spellings.find(self._key(words[start : start + size])):
                return size, self._entries[key]
        return 0, []

    def _key(self, words: Sequence[Word]) -> str:
        # Inner punctuation is part of the key, so that "no, one" is not taken for "no one".
        inner = [self._fold(word.text) + word.mark for word in words[:-1]]
        return " ".join([*inner, self._fold(words[-1].text)])


def split_compound(word: str, is_known: Callable[[str], object]) -> list[str]:
    """The fewest known words that make up `word`, or none if it cannot be cut into such.

    >>> split_compound("sunflower-oil", {"sun", "flow", "er", "flower", "oil"}.__contains__)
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
