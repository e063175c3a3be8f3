"""Marks that writers often leave out, and the bare word that remains.

They are the accents, tone marks, dots and hooks of Latin letters, the accents of Greek, the stress
marks of Cyrillic, and the vowel points of Arabic, Hebrew and Syriac. In Devanagari, Khmer, Thai and
their like the marks are the vowels, which nobody leaves out, so they stay.
"""

import re
from unicodedata import combining, name, normalize

from skipgram.languages.memo import Memo

# For use between the brackets of a regular expression: Unicode's Combining Diacritical Marks.
ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"

_POINTS = range(10, 37)  # the combining classes of Hebrew, Arabic and Syriac vowel points
# Unicode does not decompose ƙ, đ, ı or ɛ, but their names tell what is typed in their place.
_ALTERED_LETTER = r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS |OPEN |AFRICAN )?([A-Z])(?: WITH .*)?"


def strip_diacritics(word: str) -> str:
    """The bare form of a word, or of a whole text. Case is kept.

    >>> strip_diacritics("Ọ̀rọ̀ tše ƙasa đường كَتَبَ ខ្មែរ हिन्दी й")
    'Oro tse kasa duong كتب ខ្មែរ हिन्दी й'
    """
    return word if word.isascii() else normalize("NFC", word).translate(_BARE)


def diacritics(word: str) -> set[tuple[int, str]]:
    """Each mark, with its letter's place in the bare form. A letter such as ƙ is its own mark.

    Of two words with one bare form, one may be the other with marks left out:

    >>> diacritics("oko") < diacritics("ọkọ") < diacritics("ọkọ̀")
    True
    >>> diacritics("ọkọ́") < diacritics("ọkọ̀")
    False
    """
    marks, place = set(), -1
    for character in normalize("NFC", word):
        bare = _BARE[ord(character)]
        place += len(bare)
        if bare != character:
            marks |= {(place, mark) for mark in normalize("NFD", character) if mark != bare}
    return marks


def reattach_accents(text: str) -> str:
    """Put each accent that stands after a space back on the letter before, if that can bear it.

    >>> reattach_accents("ọ \u0300rọ \u0300 náà")
    'ọ̀rọ̀ náà'
    """
    return re.sub(rf"([^\W\d_][{ACCENTS}]{{,3}})((?:[^\S\n][{ACCENTS}]+)+)", _reattached, text)


def _reattached(match: re.Match[str]) -> str:
    letter = normalize("NFD", "".join(match[0].split()))
    base, marks = letter[0], letter[1:]
    # A letter has one mark above and one below at most, and Unicode knows which letters take which.
    fits = len(set(map(combining, marks))) == len(marks) and all(
        len(normalize("NFC", _BARE[ord(base)] + mark)) == 1 for mark in marks
    )
    return normalize("NFC", letter) if fits else match[0]


def _bare(code: int) -> str:
    character = chr(code)
    if combining(character) in _POINTS or re.match(f"[{ACCENTS}]", character):
        return ""
    base = normalize("NFD", character)[0]
    base_name = name(base, "")
    if code < 0x10000 and (latin := re.fullmatch(_ALTERED_LETTER, base_name)):
        return latin[2].lower() if latin[1] == "SMALL" else latin[2]
    # In Cyrillic, й and ї are letters that nobody would write as и and і.
    return base if base_name.startswith(("LATIN", "GREEK")) or base in "еЕ" else character


_BARE = Memo(_bare)
