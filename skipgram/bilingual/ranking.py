"""Rank a word's possible translations by several features: context, spelling and frequency.

    chance(candidate) = softmax(weights . its clues)

The weights are learned from words whose translations are known. Spelling gives two clues: whether a
candidate is the word respelled, and whether it shares parts with the translations of like words.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import chain, repeat
from math import hypot, log
from typing import NamedTuple

from skipgram.languages.letters import Letters, spelled
from skipgram.languages.ngrams import ngrams, postings
from skipgram.linalg import Vector, dot, orthonormaliser, transpose
from skipgram.model import softmax

_STEPS, _SETTLED = 6, 0.05  # after a step this short, the next would hardly move
_PRICE = 2.0  # in log likelihood, which a clue must gain to be used
_STIFFNESS = 1.0  # the evidence needed to move a weight from its first guess by its own size
_COMMON_PART = 60  # entries; a part that more of them have is an affix, and tells nothing


class Clues(NamedTuple):
    """What is known of one candidate, or else the weight of each such thing."""

    cosine: float = 0.0
    crowding: float = 0.0  # its mean cosine with the nearest source words, as in CSLS
    likeness: float = 0.0
    kinship: float = 0.0
    frequency: float = 0.0  # the log of its share of the text
    frequency_gap: float = 0.0  # how far that is from the source word's


# A word's candidates, and which of them are right.
Labelled = tuple[Sequence[Clues], Sequence[bool]]

CSLS = Clues(cosine=10, crowding=-5)
# As learned on a part of a Setswana-Sepedi lexicon.
RELATED = Clues(cosine=8, crowding=-6, likeness=2, kinship=20, frequency=0.8, frequency_gap=-0.4)


def chances(candidates: Sequence[Clues], weights: Vector) -> list[float]:
    return softmax([dot(clues, weights) for clues in candidates])


def choose_weights(examples: Sequence[Labelled], guess: Clues) -> Clues:
    """`fit_weights`, with spelling and frequency left out unless they clearly help."""
    examples = [example for example in examples if any(example[1])]

    def merit(weights: Clues) -> float:
        fits = (dot(chances(candidates, weights), right) for candidates, right in examples)
        return sum(log(fit + 1e-9) for fit in fits) - _PRICE * sum(map(bool, weights))

    plain = guess._replace(frequency=0, frequency_gap=0)
    unspelled = (own._replace(likeness=0, kinship=0) for own in (plain, guess))
    guesses = dict.fromkeys([*unspelled, plain, guess])
    return max((fit_weights(examples, own) for own in guesses), key=merit)


def fit_weights(examples: Sequence[Labelled], guess: Clues) -> Clues:
    """The weights that make the right candidates likeliest, by Newton's method.

    They stay near `guess` while examples are few, and a weight guessed to be 0 stays 0.
    """
    # Each clue is scaled by its guess, so that all the unknowns start at 1.
    scaled = [
        ([Clues(*(x * unit for x, unit in zip(clues, guess))) for clues in candidates], right)
        for candidates, right in examples
        if any(right)
    ]
    factors = [1.0] * len(guess)
    for _ in range(_STEPS):
        step = _newton_step(scaled, factors)
        factors = [x + change / max(1, hypot(*step)) for x, change in zip(factors, step)]
        if hypot(*step) < _SETTLED:
            break
    return Clues(*(x * unit for x, unit in zip(factors, guess)))


def _newton_step(examples: Sequence[Labelled], weights: Vector) -> list[float]:
    size = len(weights)
    slope = [_STIFFNESS * (1 - weight) for weight in weights]
    curvature = [[_STIFFNESS * (a == b) for b in range(size)] for a in range(size)]
    for candidates, right in examples:
        shares = chances(candidates, weights)
        wanted = [clues for clues, is_right in zip(candidates, right) if is_right]
        wanted_shares = chances(wanted, weights)
        means = [dot(shares, column) for column in zip(*candidates)]
        centred = [[x - mean for x in column] for mean, column in zip(means, zip(*candidates))]
        for a, column in enumerate(zip(*wanted)):
            slope[a] += dot(wanted_shares, column) - means[a]
            weighted = [share * x for share, x in zip(shares, centred[a])]
            curvature[a] = [x + dot(weighted, other) for x, other in zip(curvature[a], centred)]
    root, _ = orthonormaliser(curvature)  # times its transpose, the inverse of the curvature
    half = [dot(column, slope) for column in transpose(root)]
    return [dot(row, half) for row in root]


class Spelling:
    """Clues to which of the target `words` translates a word. All words are folded."""

    def __init__(
        self, words: Sequence[str], letters: Letters, entries: Sequence[tuple[str, str]]
    ) -> None:
        self.letters = letters
        self._words, self._entries = words, entries
        self._parts_of = lru_cache(20_000)(_parts)
        self._links = lru_cache(5_000)(self._link)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Spelling, (self._words, self.letters, self._entries)

    def shortlist(self, word: str, count: int) -> list[int]:
        """The rows that share most trigrams with `word`, as it is or as it would be respelled."""
        forms = spelled(word), self.letters.rewrite(word)
        trigrams = dict.fromkeys(part for form in forms for part in _parts(form, longest=3))
        shared = Counter(chain.from_iterable(self._postings.get(part, ()) for part in trigrams))
        size, spellings = len(forms[0]), self._spellings
        return nlargest(count, shared, key=lambda row: shared[row] / (size + len(spellings[row])))

    def likeness(self, word: str, rows: Sequence[int]) -> list[float]:
        """The log odds, for each letter, that a row is `word` respelled; 0 if it is not."""
        odds = self.letters.odds(word, [self._words[row] for row in rows])
        size = len(spelled(word))
        return [max(x, 0) / max(size, len(self._spellings[row])) for x, row in zip(odds, rows)]

    def kinship(self, word: str, rows: Sequence[int]) -> list[float]:
        """How far a row has the parts that the lexicon's translations give for those of `word`.

        So a lexicon that has one form of a verb helps with the others, in any two scripts.
        """
        parts = _parts(spelled(word))
        links = [links.get for links in map(self._links, parts) if links]
        return [
            sum([max(map(strength, theirs, repeat(0.0))) for strength in links]) / len(parts)
            for theirs in (self._parts_of(self._spellings[row]) for row in rows)
        ]

    def _link(self, part: str) -> dict[str, float]:
        """How strongly a source part points to each target part. Rare ones say more."""
        entries = self._entry_postings.get(part, [])
        if len(entries) > _COMMON_PART:
            return {}
        translations = (self._parts_of(spelled(self._entries[entry][1])) for entry in entries)
        return {
            other: count / (len(entries) + 1) / len(self._postings[other]) ** 0.3
            for other, count in Counter(chain.from_iterable(translations)).items()
            if other in self._postings
        }

    @cached_property
    def _spellings(self) -> list[str]:
        return list(map(spelled, self._words))

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        return postings(map(_parts, self._spellings))

    @cached_property
    def _entry_postings(self) -> dict[str, list[int]]:
        return postings(_parts(spelled(word)) for word, _ in self._entries)


def _parts(letters: str, longest: int = 5) -> list[str]:
    marked = f"\n{letters}"
    return list(dict.fromkeys(ngrams(marked, range(3, longest + 1)))) or [marked]
