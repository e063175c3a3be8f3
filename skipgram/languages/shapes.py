"""Describe each character by one ASCII sign, so that one short pattern serves every script.

Regular expressions know nothing of combining marks or scripts. The shape of a text does:

>>> shape("Dr. ሰላም፡ዓለም። हिन्दी 3.5 🙂")
'Aa. ggg:ggg! amamam 9.9 $'
"""

import re
import unicodedata
from functools import cache

from skipgram.languages import geez
from skipgram.languages.memo import Memo

# Thai and Lao, Myanmar, Khmer, kana and Chinese characters, for a regular expression's brackets.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u17d7\u17dc\u17dd\u3005\u3040-\u30ff"
UNSPACED += "\u3400-\u9fff\U00020000-\U0003ffff"

APOSTROPHES = "'’‘`´′＇"
GLOTTAL_LETTERS = "\u02bc\u02bb\ua78c\ua78b"  # ʼ ʻ ꞌ Ꞌ look like apostrophes, but are letters
HYPHENS = "-\u2010\u2011"
TATWEEL = "\u0640"  # stretches an Arabic word to fill its line
BURMESE_WORDS = "၌၍၎၏"  # Unicode calls them punctuation

_SPECIAL = {
    **dict.fromkeys("!?…‼⁇⁈⁉።፧፨។៕।॥؟۔։。｡．！？။།᙮᱾߹꘎\u037e", "!"),
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys(GLOTTAL_LETTERS, "q"),
    **dict.fromkeys(HYPHENS + "_·׳״", "-"),  # these join the parts of a word
    **dict.fromkeys(":፡", ":"),
    **dict.fromkeys("/∕", "/"),
    **dict.fromkeys(",٫٬", ","),
    **dict.fromkeys(BURMESE_WORDS, "k"),
    ".": ".",
    TATWEEL: "m",
    "\u200b": " ",  # the zero-width space
}
# Alone, or beside a script that has no such letter, a glottal letter stands for an apostrophe.
_NO_LETTER = r"(?<=[gk])q|q(?=[gk])|(?<![aAm])q(?![aA])"

# What Unicode 14 to 15.1 added, and Python 3.10 takes for unassigned. Digits count as letters.
_RECENT = {
    "Lo": "870-887 889-88E 8B5-8C9 C5D CDD 170D 171F 1B4C 2C2F 2C5F 9FFD-9FFF A7C0-A7C1 A7D0-A7F4 "
    "10570-105BC 10780-107BA 10F70-10F81 11071-11072 11075 1123F-11240 11740-11746 11AB0-11ABF "
    "11F02 11F04-11F33 11F50-11F59 12F90-12FF0 1342F 13441-13446 16A70-16AC9 1AFF0-1B155 "
    "1DF00-1DF2A 1E030-1E06D 1E290-1E2AD 1E4D0-1E4EB 1E4F0-1E4F9 1E7E0-1E7FE 2A6DE-2A6DF "
    "2B735-2B739 2EBF0-2EE5D 31350-323AF",
    "Cf": "890-891 13439-1343F",
    "Mn": "898-89F 8CA-8D2 C3C CF3 ECE 1715 180F 1AC1-1ACE 1DFA 10EFD-10EFF 10F82-10F85 11070 "
    "11073-11074 110C2 11241 11F00-11F01 11F03 11F34-11F42 13440 13447-13455 1CF00-1CF46 "
    "1E08F 1E2AE 1E4EC-1E4EF",
}
RECENT_LOWER_CASE = {
    **dict(zip("\u2c2f\ua7c0\ua7d0\ua7d6\ua7d8", "\u2c5f\ua7c1\ua7d1\ua7d7\ua7d9")),
    **{chr(code): chr(code + 39) for code in range(0x10570, 0x10596)},  # Vithkuqi
}


def shape(text: str) -> str:
    """A sign for each character.

    A  capital letter    g  Ge'ez letter                     9  digit     !  end of a sentence
    a  other letter      k  letter of a script with no spaces    m  mark      $  emoji or symbol
    """
    signs = text.translate(_SHAPES)
    return re.sub(_NO_LETTER, "'", signs).replace("q", "a") if "q" in signs else signs


def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces between words."""
    return any(first <= character <= last for first, last in _UNSPACED_RANGES)


def is_invisible(character: str) -> bool:
    """Joiners, soft hyphens, marks of direction, variation selectors and their like."""
    return (
        _category(ord(character)) == "Cf"
        or "\ufe00" <= character <= "\ufe0f"
        or character in "\u034f\u17b4\u17b5"
    )


def _shape(code: int) -> str:
    character = chr(code)
    if character in _SPECIAL:
        return _SPECIAL[character]
    kind = _category(code)
    if kind[0] == "M" and "\u1000" <= character <= "\u109f":
        return "k"  # in Zawgyi, a common encoding of Burmese, a word can start with a mark
    if kind[0] == "M" or is_invisible(character):
        return "m"
    if kind in ("Nd", "Nl") or "፩" <= character <= "፼":
        return "9"
    if kind[0] != "L":
        return "$" if kind[0] == "S" or kind in ("No", "Cn") else " "
    if character >= "\u0e00":
        if geez.is_letter(character):
            return "g"
        if is_unspaced(character):
            return "k"
    return "A" if kind == "Lu" else "a"


def _category(code: int) -> str:
    """Unicode's general category, the same on every Python that we support."""
    recent = (kind for codes, kind in _recent_ranges() if code in codes)
    return next(recent, None) or unicodedata.category(chr(code))


@cache
def _recent_ranges() -> list[tuple[range, str]]:
    return [
        (range(int(ends[0], 16), int(ends[-1], 16) + 1), kind)
        for kind, spans in _RECENT.items()
        for ends in (span.split("-") for span in spans.split())
    ]


_UNSPACED_RANGES = [(group[0], group[-1]) for group in re.findall(".-.|.", UNSPACED)]
_SHAPES = Memo(_shape)
