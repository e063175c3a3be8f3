"""What Unicode's tables do not say about characters: their shapes, diacritics and syllables.

Regular expressions know nothing of combining marks or scripts. The shape of a text has one ASCII
sign for each character, so that one short pattern serves every script:

>>> shape("Dr. ሰላም፡ዓለም። हिन्दी 3.5 🙂")
'Aa. ggg:ggg! amamam 9.9 $'

Diacritics are the marks that writers often leave out: the accents, tone marks, dots and hooks of
Latin letters, the accents of Greek, the stress marks of Cyrillic, and the vowel points of Arabic,
Hebrew and Syriac. In Devanagari, Khmer, Thai and their like the marks are the vowels, which stay.

In the Ge'ez script a letter is a syllable, and Unicode gives each consonant a row of eight.
"""

import re
import unicodedata
from functools import cache
from unicodedata import combining, name, normalize

from skipgram.languages.memo import Memo

# Thai and Lao, Myanmar, Khmer, kana and Chinese characters, for a regular expression's brackets.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u17d7\u17dc\u17dd\u3005\u3040-\u30ff"
UNSPACED += "\u3400-\u9fff\U00020000-\U0003ffff"
_UNSPACED_RANGES = [(group[0], group[-1]) for group in re.findall(".-.|.", UNSPACED)]
# For use between the brackets of a regular expression: Unicode's Combining Diacritical Marks.
ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"

STOPS = (*".!?…።፧។៕।॥؟۔。！？။", "፡፡", "::")  # the usual ends of a sentence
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

_POINTS = range(10, 37)  # the combining classes of Hebrew, Arabic and Syriac vowel points
# Unicode does not decompose ƙ, đ, ı or ɛ, but their names tell what is typed in their place.
_ALTERED_LETTER = r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS |OPEN |AFRICAN )?([A-Z])(?: WITH .*)?"

_GEEZ_BLOCKS = (
    "\u1200\u135a",
    "\u1380\u138f",
    "\u2d80\u2dde",
    "\uab01\uab2e",
    "\U0001e7e0\U0001e7fe",
)
_VOWELS = "əuiaeɨo"  # the seven orders
_WA, _OA = "ʷ", "ɔ"  # the eighth place of a row holds one of these
_ROWS_WITH_OA = "ሀቀኀከወየገፀ"
# A rounded row, such as ቈ, is its plain consonant with the vowels wə, wi, wa, we and wɨ.
_ROUNDED_ROWS = dict(zip("ቈቘኈኰዀጐ", "ቀቐኀከኸገ"))
_ROUNDED_VOWELS = {0: "ɵ", 2: "ʏ", 3: _WA, 4: "ø", 5: "ʉ"}
# The Gurage letters: a row of seven, and from U+1E7E8 on rounded ones. A gap has no letter.
_GURAGE_ROW = "\U0001e7e0"
_GURAGE_ROUNDED = list(zip("ሐሐሐሐ መመ ቀቀቀበበከከከገገገፈፈፐፐ", "ɵʏøʉ ʏø ʏøʉʏøʏøʉʏøʉʏøʏø"))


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
        if is_geez(character):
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


def is_geez(character: str) -> bool:
    return any(block[0] <= character <= block[1] for block in _GEEZ_BLOCKS)


def split_syllables(text: str) -> str:
    """Write each syllable as a consonant (the first letter of its row) and a vowel.

    >>> split_syllables("ሰበረ ሰባሪ ቋ ok")
    'ሰəበəረə ሰəበaረi ቀʷ ok'
    """
    return text.translate(_SPLIT)


def consonants(text: str) -> str:
    """Leave out the vowels. In Semitic languages, what remains holds a word's root.

    >>> consonants("ሰበረ ሰባሪ ስቡር")
    'ሰበረ ሰበረ ሰበረ'
    """
    return text.translate(_CONSONANT)


def same_rows(variant: str, usual: str) -> str:
    """Spelling rules that make the seven orders of one consonant those of another.

    >>> same_rows("ሠ", "ሰ")
    'ሠሰ ሡሱ ሢሲ ሣሳ ሤሴ ሥስ ሦሶ '
    """
    return "".join(f"{chr(ord(variant) + n)}{chr(ord(usual) + n)} " for n in range(7))


def _split(code: int) -> str:
    letter = chr(code)
    if "ሀ" <= letter <= "ፗ" and letter.isalpha():
        row, order = chr(code - code % 8), code % 8
        if row in _ROUNDED_ROWS:
            return _ROUNDED_ROWS[row] + _ROUNDED_VOWELS[order]
        if order < 7:
            return row + _VOWELS[order]
        if letter == "ኧ":  # in the place of wa, but the plain first vowel
            return "አɛ"
        return row + (_OA if row in _ROWS_WITH_OA else _WA)
    # The letters of other languages, added later, are in shorter rows.
    if "ፘ" <= letter <= "ፚ":
        return "ረመፈ"[code - ord("ፘ")] + "ʲ"
    if "ᎀ" <= letter <= "ᎏ":
        return "መበፈፐ"[code % 16 // 4] + "ɵʏøʉ"[code % 4]
    if "ⶀ" <= letter <= "ⶒ":
        return "ለመረሰሸበተቸነኘአዘደዸጀጠጨጰፐ"[code - ord("ⶀ")] + _OA
    if "ⶓ" <= letter <= "ⶖ":
        return "ጘ" + "ɵʏøʉ"[code - ord("ⶓ")]
    if ("ⶠ" <= letter <= "ⷞ" or "\uab01" <= letter <= "\uab2e") and letter.isalpha():
        return chr(code - code % 8) + _VOWELS[code % 8]
    if 0 <= code - ord(_GURAGE_ROW) < 7:
        return _GURAGE_ROW + _VOWELS[code % 8]
    if 0 <= (place := code - 0x1E7E8) < len(_GURAGE_ROUNDED):
        return "".join(_GURAGE_ROUNDED[place]).strip() or letter
    return letter


# Tables for `str.translate`, which are filled as characters turn up.
_SHAPES = Memo(_shape)
_BARE = Memo(_bare)
_SPLIT = Memo(_split)
_CONSONANT: Memo[int, str] = Memo(lambda code: _split(code)[0])
