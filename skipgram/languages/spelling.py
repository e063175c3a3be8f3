"""One form for a word, however it was typed.

A word is first tidied, which changes nothing that a reader would call its spelling, and is shown
so. It is then folded to a key, which it shares with its variant spellings and nobody sees.
"""

import re
from unicodedata import category, decomposition, normalize

from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL, Profile, find_profile
from skipgram.languages.scripts import (
    APOSTROPHES,
    BURMESE_WORDS,
    GLOTTAL_LETTERS,
    HYPHENS,
    RECENT_LOWER_CASE,
    TATWEEL,
    is_invisible,
    shape,
)

_ZWNJ, _ZWJ = _JOINERS = "\u200c\u200d"
# From Arabic to Sinhala, a joiner chooses the shapes of the letters beside it. So it is spelling
# inside a word, and after a last virama. Elsewhere it does nothing.
_JOINING, _VIRAMAS = "[\u0600-\u0dff]", "[\u094d\u09cd\u0ccd\u0d4d\u0dca]"
_IDLE_JOINER = f"(?<!{_JOINING})[{_JOINERS}]|(?<!{_VIRAMAS})[{_JOINERS}]+$"
# Malayalam's chillus and Bengali's khanda ta were a consonant, a virama and a joiner before Unicode
# gave each a code, and both ways are in use.
_FINAL_LETTERS = dict(zip(["ണ്", "ന്", "ര്", "ല്", "ള്", "ക്", "ত্"], "ൺൻർൽൾൿৎ"))
# Unicode's tags for a letter that is another in a certain position or width.
_PRESENTATION_FORMS = ("<initial>", "<medial>", "<final>", "<isolated>", "<wide>")

# A quotation in apostrophes, which closes at the first one to end a word.
_QUOTATION = rf"((?<!\w)[‘']\w(?:[^\n{APOSTROPHES}]|(?<=\w)[{APOSTROPHES}]){{,500}}?)[’'](?!\w)"

# The marks of a Khmer syllable can be typed in any order and look the same. U+17D2, the coeng,
# makes the next letter a subscript.
_KHMER_MARK = "\u17d2[\u1780-\u17b3]|[\u17b6-\u17d3\u17dd]"
_SEVERAL_MARKS = f"(?:{_KHMER_MARK}){{2,}}"
_KHMER_VARIANTS = (
    ("្ដ", "្ត"),  # these two subscripts have one shape
    ("េី", "ើ"),  # a vowel typed as its two halves
    ("េា", "ោ"),
    ("ឲ", "ឱ"),
    ("ឣ", "អ"),
    ("ឤ", "អា"),
)


class Orthography:
    """How one language's words are told from punctuation, tidied and folded.

    >>> persian = Orthography(Profile("fa", variants="كک"))
    >>> persian.tidy("كتـــاب"), persian.fold("كتـــاب")
    ('كتاب', 'کتاب')
    """

    mends_accents = True

    def __init__(self, profile: Profile, keep_case: bool = False, letters: str = "") -> None:
        self.profile, self.keep_case, self.letters = profile, keep_case, letters
        if not set(letters).isdisjoint(APOSTROPHES):  # writers use them all for one letter
            letters += APOSTROPHES
        self._declared = dict.fromkeys(map(ord, letters), "a")
        groups = f"{GENERAL.variants} {profile.variants}".split()
        self._variants = {ord(group[0]): group[1:] for group in groups}
        self._variants |= self._glottal_variants()
        if profile.dotless_i:
            self._variants[0x307] = ""  # the extra dot that other programs leave in lowering İ
        self._ascii_is_plain = not profile.dotless_i and min(self._variants) > 127
        self._tidied: Memo[int, str] = Memo(lambda code: self._tidy_character(chr(code)))
        self._folded = Memo(self._fold_character)

    def shape(self, text: str) -> str:
        """`shape`, with the apostrophes and the symbols that this language uses as letters."""
        if self._declared:
            text = text.translate(self._declared)
        if self.profile.glottal:
            text = re.sub(f"[{APOSTROPHES}]", "'", self.close_quotations(text))
            text = re.sub(self.profile.glottal, GLOTTAL_LETTERS[0], text, flags=re.IGNORECASE)
        return shape(text)

    def close_quotations(self, text: str) -> str:
        """Where a word may end in an apostrophe, make closing quotation marks unmistakable."""
        return re.sub(_QUOTATION, r'\1"', text) if self.profile.glottal else text

    def tidy(self, word: str) -> str:
        """Remove case, invisible characters, typing order, and the shapes that a font chose."""
        if self._ascii_is_plain and word.isascii():
            return (word if self.keep_case else word.lower()).replace("`", "'")
        word = word.translate(self._tidied)
        if _ZWNJ in word or _ZWJ in word:
            word = re.sub(_IDLE_JOINER, "", word)
        if "\u1200" <= word[:1] <= "\u137f":
            word = word.replace("\u02bc", "'")  # no letter in Ge'ez script
        word = normalize("NFC", word if self.keep_case else word.lower())
        return _order_marks(word) if _may_be_khmer(word) else word

    def fold(self, word: str) -> str:
        if self._ascii_is_plain and word.isascii():
            return self.tidy(word).strip()
        key = normalize("NFC", word)
        if _ZWJ in key:
            key = self._compose_final_letters(key)
        key = normalize("NFC", key.translate(self._folded)).strip()
        if _may_be_khmer(key):
            key = _fold_khmer(_order_marks(key))
        return key or word

    def _tidy_character(self, character: str) -> str:
        if character in APOSTROPHES:
            return "'"
        if character in HYPHENS:
            return "-"
        if not self.keep_case and character in "Iİ":  # lower() knows only English's I
            return "ı" if character == "I" and self.profile.dotless_i else "i"
        if character == TATWEEL or (is_invisible(character) and character not in _JOINERS):
            return ""
        if decomposition(character).startswith(_PRESENTATION_FORMS) or "ﬀ" <= character <= "ﬆ":
            letters = normalize("NFKC", character).lstrip(" " + TATWEEL)
            return character if " " in letters else letters  # ﷺ is a whole phrase
        return character if self.keep_case else RECENT_LOWER_CASE.get(character, character)

    def _fold_character(self, code: int) -> str:
        letters = self._tidied[code].strip(_JOINERS)
        letters = letters if self.keep_case else letters.casefold()
        return normalize("NFD", letters).translate(self._variants)

    def _glottal_variants(self) -> dict[int, str]:
        return dict.fromkeys(map(ord, GLOTTAL_LETTERS), "'")

    def _compose_final_letters(self, word: str) -> str:
        for parts, letter in _FINAL_LETTERS.items():
            word = word.replace(parts + _ZWJ, letter)
        return word


class FirstOrthography(Orthography):
    """The rules of release 0.1.0, by which its models must still read a query.

    U+02BC is an apostrophe, joiners are removed, and Arabic letters stay as they were typed.
    """

    mends_accents = False
    _PROFILES = (None, "ti", "am", "km", "tn", "nso", "yo", "its", "en")
    # Each character that had another shape, and one that has that shape.
    _SHAPED_AS = str.maketrans(
        {
            "\u02bc": "'",
            **dict.fromkeys("\u02bb\ua78c" + TATWEEL, "a"),
            "\ua78b": "A",
            **dict.fromkeys(BURMESE_WORDS + "٫٬", " "),
            **{c: "\u0301" for c in map(chr, range(0x1000, 0x10A0)) if category(c)[0] == "M"},
            **dict.fromkeys(map(chr, range(0x1E7E0, 0x1E7FF)), "a"),
        }
    )

    def __init__(self, language: str | None) -> None:
        profile = find_profile(language)
        super().__init__(profile if profile.code in self._PROFILES else Profile(language))

    def shape(self, text: str) -> str:
        return shape(text.translate(self._SHAPED_AS))

    def _tidy_character(self, character: str) -> str:
        if is_invisible(character):
            return ""
        if character in APOSTROPHES + HYPHENS + "İ":
            return super()._tidy_character(character)
        return "'" if character == "\u02bc" else character

    def _glottal_variants(self) -> dict[int, str]:
        return {}

    def _compose_final_letters(self, word: str) -> str:
        return word


def _may_be_khmer(word: str) -> bool:
    return "\u1780" <= word[:1] <= "\u17ff" or "\u17d2" in word


def _order_marks(word: str) -> str:
    """Put each syllable's marks in Unicode's order, and drop one that was typed twice.

    >>> _order_marks("ស" "្រ" "្ត" "ី") == "ស" "្ត" "្រ" "ី"
    True
    """
    return re.sub(_SEVERAL_MARKS, _ordered, word)


def _ordered(marks: re.Match[str]) -> str:
    return "".join(sorted(dict.fromkeys(re.findall(_KHMER_MARK, marks[0])), key=_place))


def _place(mark: str) -> int:
    if mark == "\u17cc":  # robat
        return 0
    if len(mark) == 2:  # subscripts, with ro last
        return 2 if mark == "្រ" else 1
    if mark in "\u17c9\u17ca":  # register shifters
        return 3
    if mark <= "\u17c5":  # vowels, with the one on the left first
        return 4 if mark == "េ" else 5
    return 7 if mark in "\u17c7\u17c8" else 6


def _fold_khmer(word: str) -> str:
    """Choose one of the spellings that a reader cannot tell apart."""
    for variant, usual in _KHMER_VARIANTS:
        word = word.replace(variant, usual)
    return word


tidy = Orthography(GENERAL).tidy
