"""The words that the network can write for one sentence, and the clues to which comes next.

The choices are the commonest target words and the lexicon's candidates. A clue is a number for
some of the choices, or for some of the source words. The network decides what each is worth.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from skipgram.translator.gloss import Gloss
from skipgram.translator.network.candidates import LOW_RATE, SPELLED_RATE
from skipgram.translator.network.units import END, OTHER, Units, contexts, count_ngrams
from skipgram.translator.numbers import word_class

Clue = dict[int, float]

# Each clue, and its weight before training.
WORD_CLUES = {
    "rate": 1 / 3,  # ln(1 + the word's rates from all the source words / LOW_RATE)
    "first": 0.5,  # it is the lexicon's first choice for a source word
    "spelled": 1.0,  # it is a name, or copied
    "given": 2.0,  # it is a number, or from the user's lexicon
    "rare": 0.0,  # it is not among the common words
    "count": 0.5,  # ln(1 + its count), if it is rare
    "written": -1.0,  # how often it has been written, up to twice
    "last": -1.0,  # it has just been written
    "trigram": 0.3,  # ln(1 + the n-gram's chance / what Kneser-Ney would give if it were unseen)
    "bigram": 0.3,
    "left": -1.0,  # for END: ln(1 + the scores of the source words that are not yet covered)
    "attended": 1 / 3,  # as "rate", with each source word weighted by the attention
}
PLACE_CLUES = {"uncovered": 1.0, "same": 0.0, "next": 0.0, "previous": 0.0}
DISCOUNT = 0.75
GRAMMAR_WORDS = 50  # the commonest target words cover a source word only as its first choice


class History(NamedTuple):
    """What has been written, and how far that has got through the source."""

    words: tuple[str, ...]
    numbers: tuple[int, ...]  # of the same words, among the choices
    row: int  # of the last word's vector
    uncovered: frozenset[int]  # places in the source
    place: int  # of the source word that was covered last


class Choices:
    """In training, `target` is given, and its n-grams are left out of the counts."""

    def __init__(self, units: Units, glosses: Sequence[Gloss], target: Sequence[str] = ()) -> None:
        self.glosses, self.common, self._units = glosses, len(units.common), units
        offers = [{g.words[0]: SPELLED_RATE} if g.is_given else dict(g.candidates) for g in glosses]
        self.words = list(dict.fromkeys([*units.common, *(word for o in offers for word in o)]))
        self.numbers = {word: n for n, word in enumerate(self.words)}
        self.rows = [*range(self.common), *map(units.row, self.words[self.common :])]
        self.rates = [{self.numbers[word]: rate for word, rate in o.items()} for o in offers]
        self.firsts = [self.numbers[gloss.words[0]] if gloss.words else END for gloss in glosses]
        self._ngrams, self._own = units.ngrams, count_ngrams([target] if target else [])
        self._classes = list(map(word_class, self.words))
        self._counts = self._followers("")
        self._tokens = units.words_counted
        self._fixed_clues = self._clues_of_words()

    def start(self) -> History:
        return History((), (), END, frozenset(range(len(self.glosses))), -1)

    def after(self, history: History, word: str) -> History:
        """Writing a word covers the source word that brings it at the highest rate."""
        words, numbers, _, uncovered, place = history
        n = self.numbers.get(word, OTHER)
        if places := self.places_of(n):
            place = max(places, key=lambda j: (j in uncovered, self.rates[j][n]))
            uncovered -= {place}
        row = self.rows[n] if word in self.numbers else self._units.row(word)
        return History((*words, word), (*numbers, n), row, uncovered, place)

    def places_of(self, n: int) -> list[int]:
        """The source words that a choice can translate."""
        if n < min(GRAMMAR_WORDS, self.common):
            return [j for j, first in enumerate(self.firsts) if first == n != END]
        return [j for j, rates in enumerate(self.rates) if n in rates]

    def expected(self, weights: Sequence[float]) -> Clue:
        """For each candidate, the sum of its rates from the source words, each given a weight."""
        totals: defaultdict[int, float] = defaultdict(float)
        for weight, rates in zip(weights, self.rates):
            for n, rate in rates.items():
                totals[n] += weight * rate
        return totals

    def word_clues(self, history: History) -> list[Clue]:
        """Those of WORD_CLUES, in order, but for the last, which depends on the attention."""
        written = {n: min(count, 2.0) for n, count in Counter(history.numbers).items()}
        written.pop(OTHER, None)
        last = {n: 1.0 for n in history.numbers[-1:] if n != OTHER}
        _, *before = contexts(history.words)
        left = sum([self.rates[j].get(self.firsts[j], 0) for j in history.uncovered])
        ngrams = map(self._ngram_clue, before)
        return [*self._fixed_clues, written, last, *ngrams, {END: log1p(3 * left)}]

    def place_clues(self, history: History) -> list[Clue]:
        """Those of PLACE_CLUES, in order."""
        near = history.place, history.place + 1, history.place - 1
        return [
            dict.fromkeys(history.uncovered, 1.0),
            *({j: 1.0} if 0 <= j < len(self.glosses) else {} for j in near),
        ]

    def _clues_of_words(self) -> list[Clue]:
        firsts = [(n, gloss) for n, gloss in zip(self.firsts, self.glosses) if gloss.words]
        rare = range(self.common, len(self.words))
        totals = self.expected([1] * len(self.rates))
        return [
            {n: log1p(total / LOW_RATE) for n, total in totals.items()},
            {n: 1.0 for n, _ in firsts},
            {n: 1.0 for n, gloss in firsts if gloss.step in ("name", "copied")},
            {n: 1.0 for n, gloss in firsts if gloss.is_given},
            dict.fromkeys(rare, 1.0),
            {n: log1p(self._counts.get(n, 0)) for n in rare},
        ]

    def _ngram_clue(self, context: str) -> Clue:
        followers = self._followers(context)
        scale = self._tokens / DISCOUNT / len(self._ngrams[context]) if followers else 0
        return {
            n: log1p((count - DISCOUNT) * scale / self._counts[n]) for n, count in followers.items()
        }

    def _followers(self, context: str) -> dict[int, int]:
        counts, own = self._ngrams.get(context, {}), self._own.get(context, {})
        return {
            n: count
            for n, word in enumerate(self._classes)
            if word in counts and (count := counts[word] - own.get(word, 0)) > 0
        }
