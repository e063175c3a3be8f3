"""Let the rare forms of a word pool their evidence, with no grammar or dictionary.

The affixes are learned from the text: they are what most often turns one of its words into another.
A word that is seldom seen, and is a known word with affixes, counts as that word, its stem.
"""

from collections import Counter
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from skipgram.languages.scripts import split_syllables
from skipgram.vocab import Vocabulary

_SELF_SUFFICIENT = 30  # a word seen this often needs no stem, and so cannot be given a wrong one
_RAREST_STEM = 1 / 5  # of the count of its form
_SHORTEST_STEM = 4  # letters; in Ge'ez script that comes to three consonants
_AFFIX_LENGTHS = range(1, 7)  # in Ge'ez script a syllable is two letters, a consonant and a vowel
_WORDS_ASKED = 20_000  # the commonest words show which affixes there are
_MOST_AFFIXES = 40  # of each kind
_RELIABLE = 0.2  # of the words that seem to have an affix must be known words without it
_FEWEST_EXAMPLES = 5  # of an affix


class Stems(NamedTuple):
    """The rows that are counted: first the stems, commonest first, and then the forms.

    A form is a word of the vocabulary that has another for its stem. It counts towards that, and
    in a row of its own too. A word too rare for the vocabulary counts only towards its stem.
    """

    counts: list[int]  # for each stem, with all that counts towards it
    of_forms: list[int]  # the stem of each form
    word_rows: list[int]  # for each word of the vocabulary
    spelling_rows: list[int]  # for each spelling; one that counts for nothing is past the last row


def find_stems(vocabulary: Vocabulary, bare: Mapping[str, str], *, affixes: bool) -> Stems:
    """The stem of a word in `bare` is that of its bare form, even if the text never has that."""
    seen = Counter(vocabulary.seen)
    for key, plain in bare.items():
        seen[plain] += seen.pop(key)
    known = {bare.get(key, key) for key in vocabulary.keys}
    shorter = strip_affixes(seen, known) if affixes else {}

    def stem(key: str) -> str:
        key = bare.get(key, key)
        while key in shorter:
            key = shorter[key]
        return key

    stem_of = {key: stem(key) for key in vocabulary.seen}
    counts = Counter(dict.fromkeys(map(stem_of.__getitem__, vocabulary.keys), 0))
    for key, count in vocabulary.seen.items():
        if stem_of[key] in counts:
            counts[stem_of[key]] += count
    stems = dict(counts.most_common())
    forms = [key for key in vocabulary.keys if stem_of[key] != key]
    rows = {key: row for row, key in enumerate([*stems, *forms])}
    counted_as = (key if key in rows else stem_of[key] for key in vocabulary.spelling_keys)
    return Stems(
        counts=list(stems.values()),
        of_forms=[rows[stem_of[key]] for key in forms],
        word_rows=[rows[key] for key in vocabulary.keys],
        spelling_rows=[rows.get(key, len(rows)) for key in counted_as],
    )


def strip_affixes(seen: Counter[str], known: Collection[str]) -> dict[str, str]:
    """For each rare word, the `known` word that is left once the fewest letters are taken off.

    >>> verbs = ["walk", "jump", "talk", "sing", "read"]
    >>> seen = Counter(verbs * 9 + [verb + "ing" for verb in verbs] + ["walkway"])
    >>> stems = strip_affixes(seen, verbs)
    >>> stems["walking"], "walkway" in stems
    ('walk', False)
    """
    letters = {word: split_syllables(word) for word, _ in seen.most_common() if not _is_code(word)}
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

    def stems_of(spelled: str) -> list[str]:
        starts = [len(x) for x in by_first.get(spelled[0], ()) if spelled.startswith(x)]
        ends = [-len(x) for x in by_last.get(spelled[-1], ()) if spelled.endswith(x)]
        if not (starts or ends):
            return []
        rests = [spelled[start:end] for start in (0, *starts) for end in (None, *ends)]
        return [bases[rest] for rest in sorted(rests, key=len, reverse=True) if rest in bases]

    def is_simpler(stem: str, word: str) -> bool:
        if len(stem) == len(word):
            return seen[stem] > seen[word]
        return len(stem) < len(word) and seen[stem] >= _RAREST_STEM * seen[word]

    stems = {}
    for word, spelled in letters.items():
        for stem in stems_of(spelled) if seen[word] < _SELF_SUFFICIENT else ():
            if is_simpler(stem, word):
                stems[word] = stem
                break
    return stems


def _is_code(word: str) -> bool:
    """A number is no form of a shorter one, and a token that folds to nothing is no word."""
    return not word or word[0].isdigit() or word[-1].isdigit()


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
