"""A language's ISO 639 codes and English name, from any one of them.

names.tsv has every language with a two-letter code, and others for which there is open text. It
also lists names that speakers use, and the codes by which data sets mean a language's standard
variety, such as `swh` for Swahili.
"""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z\d]{1,8})+", re.IGNORECASE)
_LONGEST_NAME = 3  # words
# Codes that head a column for other reasons: numbers, times, glosses, machine translations...
_EVERYDAY = """an as be co gl hr id is it kw mt my na no nr or pl ps sd se sg sl sn so sr st tl to
    tr ts als arg ave ban cat cor div doi est fin ind iso its lat lim lit mad mag mar min new nor
    ori pan per pol rom run sat sid sin sun ton war"""
_SCRIPTS = "latn arab cyrl deva ethi"  # after any code, they show that it is one


class Language(NamedTuple):
    code: str  # of ISO 639-3
    short_code: str  # of ISO 639-1, or empty if it has none
    name: str  # in English
    others: tuple[str, ...]  # names and codes

    @property
    def tag(self) -> str:
        """Its shortest code, as in a web page's `lang`."""
        return self.short_code or self.code


def find_language(given: str) -> Language | None:
    """The language that has this name, code or tag, in any case.

    >>> find_language("bm")
    Language(code='bam', short_code='bm', name='Bambara', others=('Bamanankan',))
    >>> [find_language(given).tag for given in ("TSWANA", "bam_Latn", "pt-BR", "northern-sotho")]
    ['tn', 'bm', 'pt', 'nso']
    """
    index, given = _index(), given.strip()
    tag = _TAG.fullmatch(given)
    return index.get(given) or index.get(_key(given)) or (tag and index.get(tag[1].lower())) or None


def language_of_heading(heading: str, *, doubtful: bool = False) -> Language | None:
    """The language that a column's heading names among its words.

    A code that is also an everyday heading counts only with `doubtful`, and then only as the last
    word: for a caller who knows that the column holds text.

    >>> [language_of_heading(h).tag for h in ("translation.ti", "Tok Pisin 2", "ind_Latn")]
    ['ti', 'tpi', 'id']
    >>> [language_of_heading(h) for h in ("id", "No.", "to", "min_count")]
    [None, None, None, None]
    """
    index = _index()
    words = _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200]))
    if heading in index and heading == index[heading].name:
        return index[heading]
    for size in range(_LONGEST_NAME, 0, -1):
        for start in range(len(words) - size + 1):
            name, after = "".join(words[start : start + size]), words[start + size :]
            if name not in index or (size > 1 and len(name) <= 3):
                continue
            is_sure = name not in _EVERYDAY.split() or (after and after[0] in _SCRIPTS.split())
            if is_sure or (doubtful and not after):
                return index[name]
    return None


def near_names(given: str, among: Iterable[Language] | None = None) -> list[str]:
    """The names of up to three languages that may have been meant, the likeliest first.

    >>> near_names("Tigrinia")[0], near_names("ndebele")
    ('Tigrinya', ['South Ndebele', 'North Ndebele'])
    """
    from difflib import get_close_matches  # only a mistake needs it

    allowed, key = set(all_languages() if among is None else among), _key(given[:200])
    names = {k: each.name for k, each in _index().items() if len(k) > 3 and each in allowed}
    within = [name for name in names if len(key) > 3 and key in name]
    near = within or get_close_matches(key, names, 5, cutoff=0.7)
    return list(dict.fromkeys(names[name] for name in near))[:3]


@cache
def all_languages() -> tuple[Language, ...]:
    with open(os.path.join(os.path.dirname(__file__), "names.tsv"), encoding="utf-8") as file:
        _, *rows = ([*line.rstrip("\n").split("\t"), ""] for line in file)
    return tuple(
        Language(code, short_code, name, tuple(filter(None, others.split(","))))
        for code, short_code, name, others, *_ in rows
    )


@cache
def _index() -> dict[str, Language]:
    """By each name and code. `Ga` is spoken in Ghana, and `ga` is the code of Irish."""
    languages = all_languages()
    index = {_key(name): each for each in languages for name in (each.name, *each.others)}
    index |= {code: each for each in languages for code in (each.code, each.tag)}
    return index | {each.name: each for each in languages}


def _key(name: str) -> str:
    return "".join(_words(name))


def _words(text: str) -> list[str]:
    """In lower case, and without accents, digits or punctuation."""
    bare = re.sub("[\u0300-\u036f'’]", "", normalize("NFD", text.casefold()))
    return re.findall(r"[^\0-@\[-`{-\xbf]+", bare)
