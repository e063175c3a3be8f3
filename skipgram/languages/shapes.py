"""Describe each character by one ASCII sign, so that one short pattern serves every script.

Regular expressions know nothing of combining marks or scripts. The shape of a text does:

>>> shape("Dr. ሰላም፡ዓለም። हिन्दी 3.5 🙂")
'Aa. ggg:ggg! amamam 9.9 $'
"""

import re
from unicodedata import category

from skipgram.languages import geez
from skipgram.languages.memo import Memo
from skipgram.languages.spelling import APOSTROPHES, HYPHENS, is_invisible

# Thai and Lao, Myanmar, Khmer, kana and Chinese characters, for a regular expression's brackets.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u17d7\u17dc\u17dd\u3005\u3040-\u30ff"
UNSPACED += "\u3400-\u9fff\U00020000-\U0003ffff"

_PUNCTUATION = {
    **dict.fromkeys("!?…‼⁇⁈⁉።፧፨។៕।॥؟۔։。｡．！？။།᙮᱾߹꘎\u037e", "!"),
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys(HYPHENS + "_·׳״", "-"),  # these join the parts of a word
    **dict.fromkeys(":፡", ":"),
    **dict.fromkeys("/∕", "/"),
    ".": ".",
    ",": ",",
    "\u200b": " ",  # the zero-width space
}


def shape(text: str) -> str:
    """A sign for each character.

    A  capital letter    g  Ge'ez letter                     9  digit     !  end of a sentence
    a  other letter      k  letter of a script with no spaces    m  mark      $  emoji or symbol
    """
    return text.translate(_SHAPES)


def _shape(code: int) -> str:
    character = chr(code)
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    kind = category(character)
    if kind[0] == "M" or is_invisible(character):
        return "m"
    if kind in ("Nd", "Nl") or "፩" <= character <= "፼":
        return "9"
    if kind[0] != "L":
        return "$" if kind[0] == "S" or kind in ("No", "Cn") else " "
    if character >= "\u0e00":
        if re.match(f"[{geez.LETTERS}]", character):
            return "g"
        if is_unspaced(character):
            return "k"
    return "A" if kind == "Lu" else "a"


def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces between words."""
    return any(first <= character <= last for first, last in _UNSPACED_RANGES)


_UNSPACED_RANGES = [(group[0], group[-1]) for group in re.findall(".-.|.", UNSPACED)]
_SHAPES = Memo(_shape)
