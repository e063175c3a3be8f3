"""What the network reads, what it can choose to write, and the clues to which word comes next.

It reads each source word as a bag of features. Its choices are the commonest target words and the
lexicon's candidates. A clue is a number for some of the choices, or for some of the source words,
and the network decides what each is worth.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import log1p, tanh
from typing import NamedTuple

from skipgram.languages.ngrams import postings
from skipgram.translator.gloss import Gloss, Phrase
from skipgram.translator.lexicon import LearnedLexicon
from skipgram.translator.order import (
    FEWEST_SENTENCES,
    POOLED,
    Followers,
    Run,
    as_followers,
    left_over,
    shared_runs,
)
from skipgram.translator.rates import commonest, features
from skipgram.translator.text import capitalise, digits, word_class

Bags = list[list[int]]
Clue = dict[int, float]

MOST_FEATURES = 600  # the lexicon speaks for the rarer ones, which the network would only memorise
MOST_COMMON = 200  # the target words that have a vector of their own, and can always be written
MOST_SHAPES = 24  # of the other words, which share the vector of their shape
UNKNOWN = 0  # the first feature
END, OTHER = 0, 1  # the first two target words; the second stands for any that is no choice
COMMA = ","

MOST_CANDIDATES = 12
LOW_RATE = 0.01  # no candidate has less
SPELLED_RATE = 0.5  # of a word that the lexicon gives with no rate, such as a name
RESPELLED_RATE = 0.2  # the most that an unseen word gets as a name, if it was not taken for one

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


class Source(NamedTuple):
    """For each word or phrase to translate, its features and what the lexicon makes of it."""

    bags: Bags
    glosses: Sequence[Gloss] = ()


class Example(NamedTuple):
    source: Source
    target: Sequence[str]
    is_counted: bool = True  # among the n-grams of the units


class Units(NamedTuple):
    features: dict[str, int]  # numbered
    common: list[str]  # END, OTHER, and the commonest target words in order
    classes: dict[str, int]  # of the other words: their shapes, and in format 2 some words too
    ngrams: Followers  # of the target, after none, one or two words
    length_ratio: float  # letters of the target for each letter of the source
    reward_scale: float = 1.0  # the less sure the network, the more it takes to fill a sentence

    @classmethod
    def learn(cls, sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> "Units":
        """From folded source words and marks, and the target words."""
        counts = count_features(word for words in sources for word in words if not digits(word))
        words = Counter(chain.from_iterable(targets))
        common = [word for word in commonest(words) if not digits(word)][:MOST_COMMON]
        shapes = commonest(Counter(map(shape, words.keys() - common)))[:MOST_SHAPES]
        return cls(
            numbered(["", *commonest(counts)[:MOST_FEATURES]]),
            ["", "<other>", *common],
            numbered(["<0>", "<A>", *shapes]),
            count_ngrams(targets),
            letters(chain.from_iterable(targets)) / letters(chain.from_iterable(sources)),
        )

    @property
    def words_counted(self) -> int:
        return sum(self.ngrams.get("", {}).values())

    def bag(self, words: Iterable[str]) -> list[int]:
        names = chain.from_iterable(map(_features_of, filter(None, words)))
        return [self.features[name] for name in names if name in self.features] or [UNKNOWN]

    def row(self, word: str) -> int:
        """Of the target vectors, for a word that is not common. The classes' rows come last."""
        n = self.classes.get(word, self.classes.get(shape(word)))
        return OTHER if n is None else len(self.common) + n


def shape(word: str) -> str:
    """What stands in for a rare word's part of speech: a number, a capital, or its ending.

    >>> shape("walked"), shape("Asmara"), shape("$5")
    ('<ed>', '<A>', '<0>')
    """
    return "<0>" if digits(word) else "<A>" if word[:1].isupper() else f"<{word[-2:]}>"


def _features_of(word: str) -> list[str]:
    return features(word) if any(map(str.isalnum, word)) else [word]


def count_features(words: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        counts.update(dict.fromkeys(_features_of(word), count))
    return counts


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(dict.fromkeys(names))}


def letters(words: Iterable[str]) -> int:
    return sum(map(len, words))


def _contexts(before: Sequence[str]) -> tuple[str, str, str]:
    """The keys of the n-grams that follow these words.

    >>> _contexts(["I", "paid", "$5"]), _contexts([])
    (('', 'paid 0', '0'), ('', '<s> <s>', '<s>'))
    """
    first, second = map(word_class, ["<s>", "<s>", *before[-2:]][-2:])
    return "", f"{first} {second}", second


def count_ngrams(sentences: Iterable[Sequence[str]]) -> Followers:
    """Each word's count, and those of the runs that several of the distinct sentences have.

    >>> ngrams = count_ngrams([["we", "eat", "fish"], ["we", "eat", "bread"], ["we", "ran"]])
    >>> ngrams["we"], "we eat" in ngrams
    ({'<rare>': 1, 'eat': 2}, False)
    """
    runs = [list(ngrams_of(sentence)) for sentence in set(map(tuple, sentences))]
    shared = shared_runs(runs)
    known = {before for before, _ in shared}
    return as_followers(
        Counter(
            (before, word if not before or (before, word) in shared else POOLED)
            for before, word in chain.from_iterable(runs)
            if not before or before in known
        )
    )


def ngrams_of(sentence: Sequence[str]) -> Iterator[Run]:
    for place, word in enumerate([*map(word_class, sentence), ""]):
        for context in _contexts(sentence[:place]):
            yield context, word


def source_of(phrases: Sequence[Phrase], lexicon: LearnedLexicon, units: Units) -> Source:
    """The punctuation after a word is one more of its features."""
    fold = lexicon.tokenizer.fold
    bags = [units.bag([*map(fold, gloss.source.split()), last.mark]) for gloss, last in phrases]
    return Source(bags, [_widened(gloss, lexicon) for gloss, _ in phrases])


def _widened(gloss: Gloss, lexicon: LearnedLexicon) -> Gloss:
    """The gloss with more candidates than a person wants to see, its own words among them."""
    if gloss.is_given:
        return gloss
    key, words = lexicon.tokenizer.fold(gloss.source), gloss.words
    ranked = lexicon.rates(key).most_common(MOST_CANDIDATES)
    rates: dict[str, float] = {w: rate for w, rate in ranked if rate >= LOW_RATE and not digits(w)}
    rates.update(gloss.candidates)
    names = lexicon.tables.names
    if gloss.step in ("stem", "copied") and (name := capitalise(names.transliterate(key))):
        chance = 0.5 + 0.5 * tanh(names.likeness(key) / 2 - 1)
        rates.setdefault(name, max(RESPELLED_RATE * chance, LOW_RATE))
        if gloss.step == "copied":
            words = []  # in its own script it is of no use
    scores = {word.lower(): rate for word, rate in rates.items()}
    rates.update({word: scores.get(word.lower(), SPELLED_RATE) for word in words})
    return gloss._replace(words=words, candidates=sorted(rates.items(), key=lambda x: -x[1]))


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
        self.numbers = numbered(self.words)
        self.rows = [*range(self.common), *map(units.row, self.words[self.common :])]
        self.rates = [{self.numbers[word]: rate for word, rate in o.items()} for o in offers]
        self.firsts = [self.numbers[gloss.words[0]] if gloss.words else END for gloss in glosses]
        self._ngrams, self._own = units.ngrams, Counter(ngrams_of(target) if target else ())
        self._by_class = postings([word_class(word)] for word in self.words)
        self._counts = self._followers("", 1)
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
        _, *before = _contexts(history.words)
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
        followers = self._followers(context, FEWEST_SENTENCES)
        scale = self._tokens / left_over(self._ngrams[context], DISCOUNT) if followers else 0
        return {
            n: log1p((count - DISCOUNT) * scale / self._counts[n]) for n, count in followers.items()
        }

    def _followers(self, context: str, fewest: int) -> dict[int, int]:
        """The choices' counts. The target's own count only if `fewest` are left without it."""
        counts, found = self._ngrams.get(context, {}), {}
        for word in sorted(counts.keys() & self._by_class.keys()):
            own = self._own.get((context, word), 0)
            if not own or counts[word] - own >= fewest:
                found.update(dict.fromkeys(self._by_class[word], counts[word] - own))
        return found
