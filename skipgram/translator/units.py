"""Sort the rarer target words into classes, which stand in for their parts of speech.

A word seen a few times joins the words that have like neighbours, by spherical k-means. A rarer
one goes by its shape: a number, a capital, or its ending.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import log1p, sqrt, tanh
from random import Random
from typing import NamedTuple

from skipgram.linalg import DotProducts, total, unit
from skipgram.translator.gloss import Gloss, Phrase
from skipgram.translator.lexicon import LearnedLexicon
from skipgram.translator.rates import features
from skipgram.translator.text import capitalise, digits, word_class

CLUSTERS, ROUNDS = 16, 8
NEIGHBOURS = 60  # the commonest words, which are told apart as neighbours
FEWEST_USES = 3
SHAPES = 24


def shape(word: str) -> str:
    """
    >>> shape("walked"), shape("Asmara"), shape("$5")
    ('<ed>', '<A>', '<0>')
    """
    return "<0>" if digits(word) else "<A>" if word[:1].isupper() else f"<{word[-2:]}>"


def word_classes(
    sentences: Sequence[Sequence[str]], common: Sequence[str], rare: Mapping[str, int]
) -> dict[str, int]:
    """The number of the class of each clustered word, and of each usual shape."""
    shapes = [name for name, _ in Counter(map(shape, rare)).most_common(SHAPES)]
    classes = {name: n for n, name in enumerate(dict.fromkeys(["<0>", "<A>", *shapes]))}
    wanted = {word for word, count in rare.items() if count >= FEWEST_USES and not digits(word)}
    profiles = _profiles(sentences, ["", *common[:NEIGHBOURS]], wanted)
    clusters = _k_means(list(profiles.values()))
    return classes | {word: len(classes) + n for word, n in zip(profiles, clusters)}


def _profiles(
    sentences: Iterable[Sequence[str]], neighbours: Sequence[str], wanted: set[str]
) -> dict[str, list[float]]:
    """For each word, the roots of how often each neighbour comes before it, and after it."""
    numbers, other = {word: n for n, word in enumerate(neighbours)}, len(neighbours)
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0] * 2 * (other + 1))
    for words in sentences:
        for before, word, after in zip(chain([""], words), words, chain(words[1:], [""])):
            if word in wanted:
                counts[word][2 * numbers.get(before, other)] += 1
                counts[word][2 * numbers.get(after, other) + 1] += 1
    return {word: unit(list(map(sqrt, row))) for word, row in counts.items()}


def _k_means(points: Sequence[Sequence[float]]) -> list[int]:
    centres = Random(0).sample(points, min(CLUSTERS, len(points)))
    nearest: list[int] = []
    for _ in range(ROUNDS):
        nearest = [row.index(max(row)) for row in DotProducts(centres).with_rows(points)]
        members = defaultdict(list)
        for n, point in zip(nearest, points):
            members[n].append(point)
        centres = [unit(total(group)) for group in members.values()]
    return nearest


# JOINED
# What the network reads and writes: bags of source features, and words of the target.

Bags = list[list[int]]
Ngrams = dict[str, dict[str, int]]  # the none, one or two words before -> the next word -> count

MOST_FEATURES = 600  # the lexicon speaks for the rarer ones, which the network would only memorise
MOST_COMMON = 200  # the target words that have a vector of their own, and can always be written
UNKNOWN = 0  # the first feature
END, OTHER = 0, 1  # the first two target words; the second stands for any that is no choice
COMMA = ","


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
    classes: dict[str, int]  # of the other words, each of which shares the vector of its class
    ngrams: Ngrams  # of the distinct target sentences
    length_ratio: float  # letters of the target for each letter of the source
    reward_scale: float = 1.0  # the less sure the network, the more it takes to fill a sentence

    @classmethod
    def learn(cls, sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> "Units":
        """From folded source words and marks, and the target words."""
        counts: Counter[str] = Counter()
        for word, count in Counter(chain.from_iterable(sources)).items():
            counts.update(dict.fromkeys(features_of(word), count))
        names = ["", *(name for name, _ in counts.most_common(MOST_FEATURES))]
        words = Counter(chain.from_iterable(targets))
        common = [word for word, _ in words.most_common() if not digits(word)][:MOST_COMMON]
        rare = {word: count for word, count in words.items() if word not in common}
        return cls(
            {name: number for number, name in enumerate(names)},
            ["", "<other>", *common],
            word_classes(targets, common, rare),
            count_ngrams(dict.fromkeys(map(tuple, targets))),
            letters(chain.from_iterable(targets)) / letters(chain.from_iterable(sources)),
        )

    @property
    def words_counted(self) -> int:
        return sum(self.ngrams.get("", {}).values())

    def bag(self, words: Iterable[str]) -> list[int]:
        names = chain.from_iterable(map(features_of, filter(None, words)))
        return [self.features[name] for name in names if name in self.features] or [UNKNOWN]

    def row(self, word: str) -> int:
        """Of the target vectors, for a word that is not common. The classes' rows come last."""
        n = self.classes.get(word, self.classes.get(shape(word)))
        return OTHER if n is None else len(self.common) + n


def features_of(word: str) -> list[str]:
    return features(word) if any(map(str.isalnum, word)) else [word]


def letters(words: Iterable[str]) -> int:
    return sum(map(len, words))


def contexts(before: Sequence[str]) -> tuple[str, str, str]:
    """The keys of the n-grams that follow these words.

    >>> contexts(["I", "paid", "$5"]), contexts([])
    (('', 'paid 0', '0'), ('', '<s> <s>', '<s>'))
    """
    first, second = map(word_class, ["<s>", "<s>", *before[-2:]][-2:])
    return "", f"{first} {second}", second


def count_ngrams(sentences: Iterable[Sequence[str]]) -> Ngrams:
    ngrams: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (context, word), count in Counter(chain.from_iterable(map(_ngrams, sentences))).items():
        ngrams[context][word] = count
    return dict(ngrams)


def _ngrams(sentence: Sequence[str]) -> Iterator[tuple[str, str]]:
    for place, word in enumerate([*map(word_class, sentence), ""]):
        for context in contexts(sentence[:place]):
            yield context, word


# JOINED
# What the lexicon offers the network for each source word.

MOST_CANDIDATES = 12
LOW_RATE = 0.01  # no candidate has less
SPELLED_RATE = 0.5  # of a word that the lexicon gives with no rate, such as a name
RESPELLED_RATE = 0.2  # the most that an unseen word gets as a name, if it was not taken for one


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


# JOINED
# The words that the network can write for one sentence, and the clues to which comes next.
#
# The choices are the commonest target words and the lexicon's candidates. A clue is a number for
# some of the choices, or for some of the source words. The network decides what each is worth.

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
