"""One form for a word, however it was typed."""

from unicodedata import category, normalize

from skipgram.languages import khmer
from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL, Profile

APOSTROPHES = "'’‘ʼ`´′＇"
HYPHENS = "-\u2010\u2011"


def tidy(word: str) -> str:
    """Remove what a reader would not call spelling: case, invisible characters, typing order.

    >>> tidy("NG’OM\\N{SOFT HYPHEN}BE")
    "ng'ombe"
    """
    if word.isascii():
        return word.lower().replace("`", "'")
    word = normalize("NFC", word.translate(_PLAIN).lower())
    return khmer.order_marks(word) if _may_be_khmer(word) else word


class Folder:
    """Gives the key that a word shares with its variant spellings in one language."""

    def __init__(self, profile: Profile) -> None:
        groups = f"{GENERAL.variants} {profile.variants}".split()
        self._variants = {ord(group[0]): group[1:] for group in groups}
        self._keeps_ascii = not any(group[0].isascii() for group in groups)
        self._table = Memo(self._fold_character)

    def __call__(self, word: str) -> str:
        if self._keeps_ascii and word.isascii():
            return tidy(word).strip()
        key = normalize("NFC", normalize("NFC", word).translate(self._table)).strip()
        if _may_be_khmer(key):
            key = khmer.fold_variants(khmer.order_marks(key))
        return key or word

    def _fold_character(self, code: int) -> str:
        return normalize("NFD", _plain(code).casefold()).translate(self._variants)


def is_invisible(character: str) -> bool:
    """Joiners, soft hyphens, marks of direction, variation selectors and their like."""
    return (
        category(character) == "Cf"
        or "\ufe00" <= character <= "\ufe0f"
        or character in "\u034f\u17b4\u17b5"
    )


def _may_be_khmer(word: str) -> bool:
    return "\u1780" <= word[:1] <= "\u17ff" or "\u17d2" in word


def _plain(code: int) -> str:
    character = chr(code)
    if character in APOSTROPHES:
        return "'"
    if character in HYPHENS:
        return "-"
    if character == "İ":  # lower() would add a second dot
        return "i"
    return "" if is_invisible(character) else character


_PLAIN = Memo(_plain)
