"""Whether two words are forms of one, judged by their spelling alone.

A word has a few possible stems, one for each way of taking affixes off it, and two words are forms
of one if they share a stem. That is a guess, fit for words already known to be close in meaning.
"""

import re
from collections.abc import Iterator
from math import ceil

from skipgram.languages.phrases import GLUE
from skipgram.languages.profiles import GENERAL, Profile
from skipgram.languages.scripts import (
    consonants,
    is_geez,
    is_unspaced,
    split_syllables,
    strip_diacritics,
)

_LONGEST_WORD = 40  # letters; anything longer is its own only stem

# Where we know no affixes, a stem is a start of the word, of this many letters or more...
_SHORTEST_STEM = 4
# ...that leaves an ending this short, or in a long word, this share of it.
_LONGEST_ENDING, _ENDING_SHARE = 3, 0.4

# The affixes of Amharic and Tigrinya, in the order in which they stack. Prefixes are syllables.
_PREPOSITION = "(?:[የበለከብን]|ወደ|ስለ|እስከ|እንደ|እየ|ከም|እንተ|እና|ምስ)?"
_CONJUNCTION = "(?:[ዝምክልስብን]|[አኣከዘ]ይ|[አያሳ]ል|እን)?"  # or a negation
_VOICE = "(?P<causative>(?:[አኣያታናላማሳባዘ]|እና)ስ?)|(?P<person>[ይትእንሚሲቢሊመምዝክዚኪ])?(?P<passive>[ተት])?"
_VERB_PREFIX = f"{_PREPOSITION}{_CONJUNCTION}(?:{_VOICE})"
# A suffix changes the vowel before it, so these are consonants alone.
_PLURAL = "(?:ወ?ቸ|[ወየአ]?ተተ?|የ?ነ)?"
_POSSESSOR = "(?:[ወየአተ]|[ከሀሸ][መነ]?|ቸ[ሀወነ]|[አወ]?[መነ])?"
_SUBJECT = "(?:[ወየአሀሸቸነተመ]|ከ[መነ]?|ቸሀ)?"
_OBJECT = "(?:[በለ]?(?:[ወየተኘሀሸነመ]|ቸ[ወሀ]|ከ[መነ]?))?"
_AUXILIARY = "(?:[ወየአ]?ለ(?:[ሀሸቸነ]|ቸሀ)?)?"
_PARTICLES = "ነ?[መሰነ]?"
_NOUN_SUFFIX = _PLURAL + _POSSESSOR + _PARTICLES
_VERB_SUFFIX = _SUBJECT + _OBJECT + _AUXILIARY + _PARTICLES
# Tigrinya softens k and q after a vowel, as a prefix may bring.
_HARDENED = str.maketrans("ኸኹኺኻኼኽኾዃቐቑቒቓቔቕቖቛ", "ከኩኪካኬክኮኳቀቁቂቃቄቅቆቋ")


def are_forms(first: str, second: str, profile: Profile = GENERAL) -> bool:
    """Both words should be folded.

    >>> are_forms("walked", "walking"), are_forms("ሰበረ", "ዝሰበሩ"), are_forms("ጸባ", "ጸበባ")
    (True, True, False)
    """
    return not stems(first, profile).isdisjoint(stems(second, profile))


def stems(word: str, profile: Profile = GENERAL) -> set[str]:
    """What may remain of a folded word without its affixes. Of a phrase, the last word inflects.

    >>> sorted(stems("walked"))
    ['walk', 'walke', 'walked']
    """
    word = GLUE.join(strip_diacritics(word).split())
    head, glue, last = word.rpartition(GLUE)
    if not last[:1].isalpha() or is_unspaced(last[0]) or len(last) > _LONGEST_WORD:
        return {word}
    found = _geez_stems(last) if is_geez(last[0]) else _starts(last, profile)
    return {word, *(head + glue + stem for stem in found)}


def _starts(word: str, profile: Profile) -> Iterator[str]:
    shortest = min(len(word) - _LONGEST_ENDING, ceil(len(word) * (1 - _ENDING_SHARE)))
    yield from (word[:end] for end in range(max(shortest, _SHORTEST_STEM), len(word)))
    # A shorter stem needs better evidence: "cats", "abd'nin", or a prefix of the language.
    rests = [word.removeprefix(prefix) for prefix in profile.prefixes.split()]
    for stem in (word.removesuffix("s"), word.partition("'")[0], *rests):
        if len(stem) >= _SHORTEST_STEM - 1:
            yield stem


def _geez_stems(word: str) -> Iterator[str]:
    """A noun keeps its vowels but the last. A verb keeps only its root, and its voice."""
    word = word.translate(_HARDENED)
    syllables, root = list(map(split_syllables, word)), consonants(word)
    vowels = "".join(syllable[-1] for syllable in syllables)
    noun_ends = [end for end in range(2, len(word) + 1) if re.fullmatch(_NOUN_SUFFIX, root[end:])]
    verb_ends = [end for end in range(2, len(word) + 1) if re.fullmatch(_VERB_SUFFIX, root[end:])]
    for start in range(len(word) - 1):
        if re.fullmatch(_PREPOSITION, word[:start]):
            yield from (
                word[start : end - 1] + root[end - 1] + "-" for end in noun_ends if end > start + 1
            )
        if prefix := re.fullmatch(_VERB_PREFIX, word[:start]):
            for end in verb_ends:
                if end > start + 1 and _may_be_verb(vowels[start:end], prefix):
                    yield from (f"{voice}√{root[start:end]}" for voice in _voices(prefix))


def _may_be_verb(vowels: str, prefix: re.Match[str]) -> bool:
    """Nouns are made from the same roots, but with other vowels: ነገረ, ይነግር; ንግር, ነጋሪ."""
    first, inner, last = vowels[0], vowels[1:-1], vowels[-1]
    is_converb = not inner and last in "əoʷae"  # of a root that has lost a consonant: ችሎ
    starts_as_verb = prefix.lastgroup is not None or is_converb or first in "əaʷoe"
    return starts_as_verb and set(inner) <= set("əɨai") and last != "i"


def _voices(prefix: re.Match[str]) -> list[str]:
    if prefix["causative"]:
        return ["አስ" if prefix["causative"].endswith("ስ") else "አ"]
    if prefix["passive"]:
        return ["ተ"]
    return ["", "ተ"] if prefix["person"] else [""]  # after a person, the passive's ተ is not written
