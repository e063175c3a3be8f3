"""Stems and roots, by which the forms of a word share their evidence. No language is built in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import chain

from skipgram.languages.diacritics import strip_diacritics
from skipgram.languages.geez import consonants, split_syllables
from skipgram.languages.ngrams import ngrams

RULES = 20  # those that most often turn one word of the text into another
SHORTEST_STEM, LONGEST_AFFIX = 4, 4  # letters; a Ge'ez syllable counts as two
ROOT_LETTERS, ROOT_WORDS = 3, 3


def find_stems(counts: Mapping[str, int]) -> dict[str, str]:
    """For each word, the word of the text that is left when common affixes are taken off.

    >>> find_stems({"walk": 3, "walks": 1, "move": 1, "moving": 2, "talked": 1})
    {'walk': 'walk', 'walks': 'walk', 'move': 'move', 'moving': 'move', 'talked': 'talked'}
    """
    spelled = {word: split_syllables(strip_diacritics(word)) for word in counts}
    words = {spelled[word]: word for word in sorted(counts, key=counts.__getitem__)}
    bases = defaultdict(list)  # the words by what a suffix may follow: all, or all but one letter
    for letters in words:
        if len(letters) >= SHORTEST_STEM:
            bases[letters].append(letters)
            bases[letters[:-1]].append(letters)
    cuts = {letters: _cuts(letters, bases) for letters in words}
    rules = dict(Counter(chain.from_iterable(cuts.values())).most_common(RULES))
    stems: dict[str, str] = {}
    for letters in sorted(words, key=len):
        rule = max(filter(rules.__contains__, cuts[letters]), key=rules.__getitem__, default=None)
        stems[letters] = stems[cuts[letters][rule]] if rule else words[letters]
    return {word: stems[letters] for word, letters in spelled.items()}


def _cuts(letters: str, bases: Mapping[str, list[str]]) -> dict[str, str]:
    """The shorter words that this one can be made from, by rules such as "un-" and "e>ing"."""
    cuts = {}
    for size in range(1, LONGEST_AFFIX + 1):
        if (rest := letters[size:]) in bases.get(rest, ()):
            cuts[f"{letters[:size]}-"] = rest
        start, suffix = letters[:-size], letters[-size:]
        for base in bases.get(start, ()):
            if len(base) < len(letters) and (lost := base[len(start) :]) != suffix[0]:
                cuts[f"{lost}>{suffix}"] = base
    return cuts


def find_roots(words: Collection[str]) -> dict[str, str]:
    """For each word, the rarest run of 3 letters that 3 words share. In Ge'ez, of consonants.

    >>> set(find_roots(["ሰበረ", "ዝሰበሩ", "ምስባር"]).values())
    {'ሰበረ'}
    """
    runs = {word: ngrams(consonants(strip_diacritics(word)), [ROOT_LETTERS]) for word in words}
    holders = Counter(chain.from_iterable(runs.values()))
    shared = {run: count for run, count in holders.items() if count >= ROOT_WORDS}
    return {
        word: min(filter(shared.__contains__, own), key=shared.__getitem__, default=word)
        for word, own in runs.items()
    }
