"""Keep the "not": tell whether a source is negated, and hold its translation to that.

A sentence is negated if any one of its words is (a noisy OR). A word is judged by its features,
which find an affix in a verb never seen, and by its neighbours, which tell "not" from its homonyms.

    chance(word) = logistic(PRIOR + the sum of its features' weights)
    chance(sentence) = 1 - the product of (1 - chance(word))

It learns which pairs are negated from a side that is in one of LANGUAGES. If that is the source,
the target's negators are learned in the same way. If it is neither, nothing is checked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, repeat
from math import ceil, prod, tanh
from random import Random
from typing import NamedTuple

from skipgram.languages.memo import Memo
from skipgram.tokenize import Tokenizer
from skipgram.translator.gloss import Gloss, Translation
from skipgram.translator.order import shared_runs
from skipgram.translator.rates import WordPair, commonest, features

# For each language, some common words that tell it from the others, and its negators.
LANGUAGES = {
    "English": (
        "the of and that you was this with is not does",
        r"not?|never|nothing|nobody|none|neither|nor|nowhere|cannot|\w+n['’]t",
    ),
    "French": ("le les des et est une du je pas", r"ne|n['’]\w+|pas|non|jamais|rien|aucune?|ni"),
    "Spanish": ("el los las que y del una por", "no|nunca|jamás|nada|nadie|ningún|ninguna|ni"),
    "Portuguese": ("os que do um uma com é em", "não|nunca|jamais|nada|ninguém|nenhuma?|nem"),
    "German": ("der die das und ist ich den zu", "nichts?|nie|niemals|niemand|kein(e.?)?|nein"),
}
# The share of a side that those must make up, and that one may count for: Setswana has "le" too.
TELLING_SHARE, SHARE_OF_ONE = 0.065, 0.04
FEWEST_NEGATED = 3  # pairs

PRIOR = -6.5  # a word that nothing speaks for negates about one time in 700
EPOCHS, FEWEST_STEPS, RATE = 3, 3000, 1.5
SMALLEST_ERROR, SMALLEST_WEIGHT = 0.002, 0.02  # less is not worth the time, or the room
UNLIKELY, LIKELY = 0.2, 0.7  # the chances beyond which a negator is barred, or required
DOUBT = 0.15  # a translation with this chance of the wrong polarity is marked

_FEATURES = Memo(features, size=len, room=300_000)


class Negation(NamedTuple):
    words: list[str]  # the target's negators in lower case, commonest first
    weights: dict[str, float]  # of the source's features


class Polarity:
    """Judges glosses, and what was written for them. With no negators known, it lets all pass."""

    def __init__(self, negation: Negation, tokenizer: Tokenizer) -> None:
        self._negation, self._fold = negation, tokenizer.fold
        self._negators = set(negation.words)

    def negates(self, text: str) -> bool:
        """Whether a word, a phrase or a sentence of the target has a negator."""
        words = text.lower().split()
        return any(word.strip(",፣") in self._negators for word in words)

    def is_negated(self, glosses: Sequence[Gloss]) -> bool | None:
        """None if the method should choose: a likely negator is better evidence than a guess."""
        if not self._negators:
            return None
        chance = _any(self._chances(glosses))
        return None if UNLIKELY < chance < LIKELY else chance >= LIKELY

    def corrected(self, glosses: Sequence[Gloss]) -> Sequence[Gloss]:
        """The glosses of a clause, with a negator if the source has one, and otherwise none."""
        is_negated = self.is_negated(glosses)
        if is_negated is False:
            return [g._replace(words=[w for w in g.words if not self.negates(w)]) for g in glosses]
        if not is_negated or any(self.negates(g.words[0]) for g in glosses if g.words):
            return glosses
        likeliest = self._likeliest(glosses)
        offers = chain(likeliest.words, (word for word, _ in likeliest.candidates))
        negator = next(filter(self.negates, offers), self._negation.words[0])
        words = list(dict.fromkeys([*likeliest.words[:1], negator, *likeliest.words[1:]]))
        return [g._replace(words=words) if g is likeliest else g for g in glosses]

    def doubts(self, written: Translation) -> list[Gloss]:
        """A gloss of the word that is likeliest to negate, if the polarity may well be wrong."""
        if not self._negators:
            return []
        chance = _any(self._chances(written.glosses))
        if abs(self.negates(written.text) - chance) < DOUBT:
            return []
        source = self._likeliest(written.glosses).source
        return [Gloss(source, "negation", [], [(self._negation.words[0], chance)])]

    def _likeliest(self, glosses: Sequence[Gloss]) -> Gloss:
        chances = list(self._chances(glosses))
        return glosses[chances.index(max(chances))]

    def _chances(self, glosses: Sequence[Gloss]) -> Iterator[float]:
        """That each negates. A negator that is copied, or in the user's own entry, settles it."""
        words = [self._fold(gloss.source) for gloss in glosses]
        for gloss, bag in zip(glosses, _bags(words)):
            is_own = gloss.step in ("dictionary", "copied") and any(map(self.negates, gloss.words))
            yield 1.0 if is_own else _word_chance(bag, self._negation.weights)


def learn_negation(pairs: Sequence[WordPair]) -> Negation:
    sources = [source for source, _ in pairs]
    targets = [[word.lower() for word in target] for _, target in pairs]
    negators = _listed_negators(targets)
    side, listed = (targets, negators) if negators else (sources, _listed_negators(sources))
    labels = [not listed.isdisjoint(words) for words in side]
    if sum(labels) < FEWEST_NEGATED:
        return Negation([], {})
    vocabulary = commonest(Counter(chain.from_iterable(targets)))
    if not negators:
        weights = _fit(targets, labels)
        negators = {word for word in vocabulary if _word_chance(features(word), weights) > 0.5}
    return Negation([word for word in vocabulary if word in negators], _fit(sources, labels))


def _listed_negators(sentences: Iterable[Sequence[str]]) -> set[str]:
    """Those that the sentences have, if they are in one of LANGUAGES."""
    counts = Counter(chain.from_iterable(sentences))
    size = counts.total() or 1
    share, negator = max(
        (sum(min(counts[word] / size, SHARE_OF_ONE) for word in common.split()), negator)
        for common, negator in LANGUAGES.values()
    )
    return {word for word in counts if share > TELLING_SHARE and re.fullmatch(negator, word)}


def _fit(sentences: Sequence[Sequence[str]], labels: Sequence[bool]) -> dict[str, float]:
    """Stochastic gradient ascent on the log likelihood, at a rate that falls to nothing.

    Its slope in a word's log odds is -chance(word) in a sentence that is not negated, and
    chance(word) * (1 / chance(sentence) - 1) in one that is. Neighbours that only one sentence has
    are not kept.
    """
    weights: defaultdict[str, float] = defaultdict(float)
    examples = [(_bags(words), label) for words, label in zip(sentences, labels)]
    epochs, random = max(EPOCHS, ceil(FEWEST_STEPS / len(examples))), Random(0)
    order = [example for _ in range(epochs) for example in random.sample(examples, len(examples))]
    for done, (bags, is_negated) in enumerate(order):
        chances = [_word_chance(bag, weights) for bag in bags]
        factor = 1 / max(_any(chances), 1e-9) - 1 if is_negated else -1
        for bag, chance in zip(bags, chances):
            if abs(slope := factor * chance) > SMALLEST_ERROR:
                # A particle has few features, and must learn about as fast as a long word.
                step = RATE * (1 - done / len(order)) * slope / len(bag) ** 0.5
                for feature in bag:
                    weights[feature] += step
    runs = [list(pairwise(["", *words, ""])) for words in set(map(tuple, sentences))]
    private = set(map(" ".join, set(chain.from_iterable(runs)) - shared_runs(runs)))
    kept = sorted(weights.keys() - private)
    return {name: round(weights[name], 2) for name in kept if abs(weights[name]) >= SMALLEST_WEIGHT}


def _bags(words: Sequence[str]) -> list[list[str]]:
    runs = [" ".join(run) for run in pairwise(["", *words, ""])]
    return [[*_FEATURES[word], *runs[n : n + 2]] for n, word in enumerate(words)]


def _word_chance(bag: Iterable[str], weights: Mapping[str, float]) -> float:
    return 0.5 + 0.5 * tanh(0.5 * (PRIOR + sum(map(weights.get, bag, repeat(0.0)))))


def _any(chances: Iterable[float]) -> float:
    return 1 - prod(1 - chance for chance in chances)
