"""Version 1 of the tokenizer's settings, with which release 0.1.0 saved its models.

A model's words are those that its rules made. To give the same answers, it must read a query by the
same rules, so these stay as they are.
"""

from unicodedata import category

from skipgram.languages import shapes
from skipgram.languages.profiles import Profile, find_profile
from skipgram.languages.spelling import Orthography

_PROFILES = ("ti", "am", "km", "tn", "nso", "yo", "its", "en")
# Each character that had another shape, and one that has that shape.
_SHAPED_AS = str.maketrans(
    {
        "\u02bc": "'",
        **dict.fromkeys("\u02bb\ua78c" + shapes.TATWEEL, "a"),
        "\ua78b": "A",
        **dict.fromkeys(shapes.BURMESE_WORDS + "٫٬", " "),
        **{chr(code): "\u0301" for code in range(0x1000, 0x10A0) if category(chr(code))[0] == "M"},
        **dict.fromkeys(map(chr, range(0x1E7E0, 0x1E7FF)), "a"),
    }
)


class FirstOrthography(Orthography):
    """U+02BC is an apostrophe, joiners are removed, and Arabic letters stay as they were typed."""

    version = 1
    mends_accents = False

    def __init__(self, language: str | None) -> None:
        profile = find_profile(language)
        super().__init__(profile if profile.code in (None, *_PROFILES) else Profile(language))

    def shape(self, text: str) -> str:
        return shapes.shape(text.translate(_SHAPED_AS))

    def _tidy_character(self, character: str) -> str:
        if shapes.is_invisible(character):
            return ""
        if character in shapes.APOSTROPHES + shapes.HYPHENS + "İ":
            return super()._tidy_character(character)
        return "'" if character == "\u02bc" else character

    def _glottal_variants(self) -> dict[int, str]:
        return {}

    def _compose_final_letters(self, word: str) -> str:
        return word
