"""Languages, each as a few lines of data. To add one, add it to _PROFILES."""

import re
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.languages.names import find_language, near_names
from skipgram.languages.scripts import same_rows


class Profile(NamedTuple):
    code: str | None  # its shortest in ISO 639; names.py has the others
    # Groups between spaces: a letter or combining mark, then what it is a variant of (if
    # nothing, it is optional). They apply to lower-case text in NFD.
    variants: str = ""
    abbreviations: str = ""  # words whose dot ends no sentence
    prefixes: str = ""  # that make forms of a word, such as its plural
    glottal: str = ""  # a pattern for the apostrophes that are letters even at the edge of a word
    dotless_i: bool = False  # whether I is the capital of ı, and İ that of i


# These hold for every language of their script, so they apply with no language given.
GENERAL = Profile(
    None,
    variants=same_rows("ሠ", "ሰ") + same_rows("ፀ", "ጸ") + "ሧሷ",
    abbreviations="dr mr mrs ms prof rev st adv vs",
)

# ቈ and ቆ, or ኵ and ኩ, are said alike, and writers use either.
_ROUNDED = "ቈቆ ቍቁ ቘቖ ቝቑ ኰኮ ኵኩ ዀኾ ዅኹ ጐጎ ጕጉ "
# Amharic has lost the throat sounds, and says their first and fourth orders alike.
_THROAT = same_rows("ሐ", "ሀ") + same_rows("ኀ", "ሀ") + same_rows("ዐ", "አ")
_THROAT += "ሃሀ ሓሀ ኃሀ ኻሀ ኣአ ዓአ ሗኋ "
_CIRCUMFLEX = "\u0302"  # dictionaries write ê and ô; most writers do not
_NOUN_CLASSES = "mo ba me le ma se di bo lo"
_DOT_BELOW = "\u0329\u0323 \u0331\u0323 \u0332\u0323 \u0327\u0323"  # also a line or a cedilla
# Arabic keyboards give Arabic's kaf, yeh and digits, which look much like Persian's.
_KAF = "\u0643\u06a9 " + " ".join(chr(0x660 + digit) + chr(0x6F0 + digit) for digit in range(10))
_KAF_AND_YEH = _KAF + " \u064a\u06cc \u0649\u06cc"

_PROFILES = (
    Profile("ti", _ROUNDED + "አኣ"),
    Profile("am", _ROUNDED + _THROAT),
    Profile("tn", _CIRCUMFLEX, "ngk moh mor", _NOUN_CLASSES),
    Profile("nso", _CIRCUMFLEX, "ngk mna mdi moh", _NOUN_CLASSES),
    Profile("yo", _DOT_BELOW),
    Profile("its", _DOT_BELOW),
    Profile("en", abbreviations="jr sr gen gov sen rep col capt lt mt fig"),
    Profile("ha", "ƴ'y", glottal="'(?=y)"),
    Profile("ff", "ƴ'y", glottal="'(?=y)"),
    Profile("so", glottal="(?<=[aeiou])'"),
    Profile("uz", glottal="(?<=[og])'"),
    *(Profile(code, dotless_i=True) for code in ("tr", "crh", "gag", "tt", "kk", "zza")),
    Profile("az", _KAF_AND_YEH, dotless_i=True),
    Profile("fa", _KAF_AND_YEH, prefixes="می نمی"),
    *(Profile(code, _KAF_AND_YEH) for code in ("ur", "ku", "pa", "skr", "bal", "ks")),
    Profile("ps", _KAF),  # its yehs are different letters
    Profile("ar", prefixes="و ب ل ال وال بال لل"),
)
# These are written by the rules of another.
RELATIVES = {"prs": "fa", "ckb": "ku", "kmr": "ku", "sdh": "ku", "arb": "ar"}


def find_profile(language: str | None) -> Profile:
    """The profile for a code or a name. A language that has none gets the rules of its script.

    >>> [find_profile(language).code for language in ("Tigrinya", "tir", "ti-ER", "Swahili")]
    ['ti', 'ti', 'ti', 'sw']
    """
    if language is None:
        return GENERAL
    by_code = {profile.code: profile for profile in _PROFILES}
    code = language if isinstance(language, str) and language in by_code else _code_of(language)
    return by_code.get(RELATIVES.get(code, code), Profile(code))._replace(code=code)


def _code_of(language: object) -> str:
    if isinstance(language, str):
        if known := find_language(language):
            return known.tag
        # There are some 7,000 codes of three letters, and we list only a few hundred.
        if tag := re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*", language.strip().lower()):
            return tag[1]
    near = " or ".join(near_names(str(language)))
    raise SkipgramError(
        f"unknown language {language!r}; give its ISO 639 code, or none"
        + (f". Did you mean {near}?" if near else "")
    )
