"""Derive a graph from a word list, by linking each compound to its two parts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import sqrt

from skipgram.languages.shapes import shape
from skipgram.languages.wordlist import LONGEST_WORD, syllables
from skipgram.tokenize import Tokenizer

_JOINERS = "- \u200b"
# The fewest letters in a part, by the script's sign in `shape`. Shorter words turn up inside
# others by chance.
_SHORTEST = {"k": 2, "g": 3, "a": 4}


def compound_edges(
    counts: Mapping[str, int], *, language: str | None = None
) -> list[tuple[str, str]]:
    """(compound, part) for each listed word that is two other listed words put together.

    Of several cuts, the one whose parts have the highest geometric mean count wins. A word that is
    commoner than that stays whole (Koehn and Knight, 2003).

    >>> compound_edges({"rain": 9, "coat": 5, "raincoat": 2, "for": 50, "forrain": 1})
    [('raincoat', 'rain'), ('raincoat', 'coat')]
    """
    fold = Tokenizer(language).fold
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for word, count in Counter(counts).most_common():
        totals[key := fold(word)] += count
        spellings.setdefault(key, word)
    edges = []
    for key, word in spellings.items():
        cuts = [(sqrt(totals[left] * totals[right]), left, right) for left, right in _cuts(key)]
        mean, *parts = max(cuts, default=(-1.0, "", ""))
        if mean >= totals[key]:
            edges += [(word, spellings[part]) for part in dict.fromkeys(parts)]
    return edges


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    if len(word) > LONGEST_WORD:
        return
    left = ""
    for syllable in syllables(word)[:-1] if "k" in shape(word) else word[:-1]:
        left += syllable
        parts = left.rstrip(_JOINERS), word[len(left) :].lstrip(_JOINERS)
        if all(map(_is_long_enough, parts)):
            yield parts


def _is_long_enough(part: str) -> bool:
    signs = shape(part)
    # In a script without spaces, a vowel is a mark.
    return len(signs if "k" in signs else signs.replace("m", "")) >= _SHORTEST.get(signs[:1], 99)
