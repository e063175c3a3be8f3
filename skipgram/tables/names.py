"""The names that people give to columns."""

import re
from unicodedata import normalize

from skipgram.languages.profiles import PROFILES

# Columns that describe a row, and hold none of its words.
_ASIDE = """id ids uid index idx row no nr sn serial rank ref verse chapter page line url link file
    filename path audio image date time timestamp year created updated author user username name
    speaker sender role location lang domain genre topic category label class tag tags type split
    pos speech grammar gender tone ipa pronunciation note notes comment comments remarks example
    examples status relation features raters annotator reviewer translator confidence sd std
    license licence accent accents variant locale"""
_CONTENT = """text sentence content body tweet message review headline title source target src tgt
    trg original translation translated word words headword lemma lexeme entry term phrase gloss
    meaning definition form node head tail from to dst base compound part related synonym inflected
    inflection first second w edge weight strength score similarity sim rating rater human mean
    average count frequency freq sentiment language document of string"""
# Many of these have no profile, yet head a column.
_LANGUAGES = """afrikaans akan arabic bambara bengali burmese chichewa chinese dutch ewe farsi
    french fula german hausa hindi igbo indonesian isixhosa isizulu italian japanese kinyarwanda
    kiswahili korean lingala luganda malagasy nepali oromo pashto persian portuguese russian sesotho
    shona sinhala somali spanish swahili tagalog tamil thai tigre turkish twi urdu uzbek vietnamese
    wolof xhosa zulu tig fr fra"""

ASIDE = frozenset(_ASIDE.split())
LANGUAGES = frozenset(_LANGUAGES.split()).union(
    *([profile.code or "", *profile.names.split()] for profile in PROFILES)
)
_KNOWN = ASIDE.union(LANGUAGES, _CONTENT.split())


def plain_name(heading: str) -> str:
    """A heading as lower-case words, for patterns to match.

    >>> [plain_name(heading) for heading in ("Human (mean)", "tweetID", "word_1", "Word1")]
    ['human mean', 'tweet id', 'word 1', 'word 1']
    """
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)", " ", normalize("NFC", heading[:200]))
    words = re.sub(r"[\s!-/:-@\[-`{-~]+", " ", parted.casefold()).strip()
    return re.sub(r"^(isi|ki) ", r"\1", words)  # isiZulu is one word


def is_known(heading: str) -> bool:
    """Whether all its words are usual in headings."""
    words = [word for word in plain_name(heading).split() if not word.isdecimal()]
    return bool(words) and _KNOWN.issuperset(words)


def names_of_language(language: str) -> set[str]:
    """The code or name itself, and the others that its language has.

    >>> sorted(names_of_language("en-GB"))
    ['en', 'eng', 'english']
    """
    name = re.sub(r"^([a-z]{2,3})[-_].*", r"\1", normalize("NFC", language).strip().casefold())
    for profile in PROFILES:
        names = {profile.code or "", *profile.names.split()}
        if profile.code == "ti":
            names.add("tig")  # Tigre's code, but Gamayun heads its Tigrinya so
        if name in names:
            return names
    return {name}
