"""The rules of the published Tigrinya pilot, kept exactly so that its figures can be replayed."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from unicodedata import normalize

from skipgram.languages.rules import Rules

_GEEZ = "\u1200-\u135a\u1380-\u139f\u2d80-\u2ddf\uab00-\uab2f"


class PilotRules(Rules):
    """A word is Ge'ez letters with at most one inner apostrophe, and stays as it was typed."""

    shortest_sentence = 2
    _stretch = r"([ሀ-ፚ \n]*[ \n]|)(\S*)[^\S\n]?(\n?)"

    def settings(self) -> dict[str, Any]:
        return {"pilot": True}

    def fold(self, word: str) -> str:
        return normalize("NFC", word)

    def scan(self, text: str) -> Iterator[tuple[str, int, int]]:
        return ((str(match.lastgroup), *match.span()) for match in self._token.finditer(text))

    def spell(self, word: str) -> str:
        return word

    @cached_property
    def _token(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<word>[{_GEEZ}]+(?:['’][{_GEEZ}]+)?)|(?P<end>[።፧?!.]+)|(?P<foreign>[^\W_{_GEEZ}]+)"
        )

    @cached_property
    def _plain_word(self) -> re.Pattern[str]:
        return re.compile(f"([{_GEEZ}]+)(።)?")
