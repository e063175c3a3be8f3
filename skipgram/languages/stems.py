"""The stems of words, with no grammar or dictionary, so that rare forms can pool their evidence.

The affixes are learned from the text: they are what most often turns one of its words into another.
A word that is seldom seen, and is a known word with affixes, has that word for its stem.
"""

from collections import Counter
from collections.abc import Collection, Container, Mapping

from skipgram.languages.scripts import split_syllables

_SELF_SUFFICIENT = 30  # a word seen this often needs no stem, and so cannot be given a wrong one
_SHORTEST_STEM = 4  # letters; in Ge'ez script that comes to three consonants
_AFFIX_LENGTHS = range(1, 7)  # in Ge'ez script a syllable is two letters, a consonant and a vowel
_WORDS_ASKED = 20_000  # the commonest words show which affixes there are
_MOST_AFFIXES = 40  # of each kind
_RELIABLE = 0.2  # of the words that seem to have an affix must be known words without it
_FEWEST_EXAMPLES = 5  # of an affix


def find_stems(
    counts: Mapping[str, int],
    known: Collection[str] | None = None,
    *,
    self_sufficient: float = _SELF_SUFFICIENT,
) -> dict[str, str]:
    """For each word, the word that is left once its affixes are taken off, which may be itself.

    Only `known` words can be stems, and by default all can. A word that is seen `self_sufficient`
    times is its own stem.

    >>> verbs = ["walk", "jump", "talk", "sing", "read"]
    >>> stems = find_stems(Counter(verbs * 9 + [verb + "ing" for verb in verbs] + ["walkway"]))
    >>> stems["walking"], stems["walk"], stems["walkway"]
    ('walk', 'walk', 'walkway')
    """
    shorter = _strip_affixes(counts, counts if known is None else known, self_sufficient)

    def stem(word: str) -> str:
        while word in shorter:
            word = shorter[word]
        return word

    return {word: stem(word) if word in shorter else word for word in counts}


def _strip_affixes(
    seen: Mapping[str, int], known: Collection[str], self_sufficient: float
) -> dict[str, str]:
    """For each rare word, the `known` word that is left once the fewest letters are taken off."""
    letters = {
        word: word if word.isascii() else split_syllables(word)
        for word in sorted(seen, key=seen.__getitem__, reverse=True)
        if word and not (word[0].isdigit() or word[-1].isdigit())  # no number is a form
    }
    whole = {spelled: word for word, spelled in letters.items() if word in known}
    bases: dict[str, str] = {}  # what a suffix is added to, and the commonest word with each
    for spelled, word in whole.items():
        base = spelled if spelled == word else spelled[:-1]  # Ge'ez loses its last vowel
        if len(base) >= _SHORTEST_STEM:
            bases.setdefault(base, word)
    asked = list(letters.values())[:_WORDS_ASKED]
    prefixes = _learn(asked, [(slice(n), slice(n, None)) for n in _AFFIX_LENGTHS], whole)
    suffixes = _learn(asked, [(slice(-n, None), slice(-n)) for n in _AFFIX_LENGTHS], bases)
    # Each is filed under its outer letter, so that a word need try only a few.
    by_first = {x[0]: [other for other in prefixes if other[0] == x[0]] for x in prefixes}
    by_last = {x[-1]: [other for other in suffixes if other[-1] == x[-1]] for x in suffixes}

    def bases_of(spelled: str) -> list[str]:
        rests, found = [spelled], []
        for prefix in by_first.get(spelled[0], ()):
            if spelled.startswith(prefix):
                rests.append(spelled[len(prefix) :])
        for suffix in by_last.get(spelled[-1], ()):
            if spelled.endswith(suffix):
                for rest in rests:
                    found.append(rest[: -len(suffix)])
        if not (found or rests[1:]):
            return []
        return sorted(filter(bases.__contains__, rests + found), key=len, reverse=True)

    def is_simpler(stem: str, word: str) -> bool:
        return len(stem) < len(word) or (len(stem) == len(word) and seen[stem] > seen[word])

    stems = {}
    for word, spelled in letters.items():
        for base in bases_of(spelled) if seen[word] < self_sufficient else ():
            if is_simpler(bases[base], word):
                stems[word] = bases[base]
                break
    return stems


def _learn(words: list[str], cuts: list[tuple[slice, slice]], known: Container[str]) -> list[str]:
    """The affixes that most often leave a `known` word. A cut gives an affix and what it leaves."""
    examples = Counter[str]()
    for length, (affix, rest) in zip(_AFFIX_LENGTHS, cuts):
        words = [word for word in words if len(word) >= length + _SHORTEST_STEM]
        tried = Counter([word[affix] for word in words])
        found = Counter([word[affix] for word in words if word[rest] in known])
        examples.update(
            {x: n for x, n in found.items() if n >= max(_FEWEST_EXAMPLES, _RELIABLE * tried[x])}
        )
    return [affix for affix, _ in examples.most_common(_MOST_AFFIXES)]
