"""Word alignment: how often each part of a source word brings each target word with it.

This is IBM Model 1 (Brown et al., 1993) with two changes. A source word is a bag of features, so
that the forms of one stem share what is learned. And the number of times that a target word
appears is Poisson, with the sum of the features' rates as its mean. Rates need not add up to 1,
so one word can bring several or none, and each target word is a small problem of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from skipgram.languages.geez import consonants, split_syllables
from skipgram.languages.ngrams import ngrams
from skipgram.progress import Progress, Reporter, silent

Rates = dict[str, dict[str, float]]  # feature -> target word -> rate
WordPair = tuple[Sequence[str], Sequence[str]]

ROUNDS = 6
DOUBT = 4  # imagined sightings of each feature with no translation, so that rare ones claim less
DISCOUNT = 0.2  # taken off every count, which drives the small ones to nothing
SMALLEST_RATE = 0.004
_ALWAYS = ""  # the feature of every sentence, which explains the words that nothing else does


def features(word: str) -> list[str]:
    """The whole word, its runs of 4 and 6 letters, and of 3 consonants, which are Ge'ez roots.

    Saved translators depend on exactly these, so they are not the word vectors' n-grams.

    >>> features("cats")
    ['<cats>', '<cat', 'cats', 'ats>', '#cat', '#ats']
    """
    letters = whole(word)
    roots = [f"#{root}" for root in ngrams(consonants(word), [3])]
    return list(dict.fromkeys([letters, *ngrams(letters, [4, 6]), *roots]))


def whole(word: str) -> str:
    return f"<{split_syllables(word)}>"


def learn_rates(pairs: Sequence[WordPair], progress: Reporter = silent) -> Rates:
    """The rates of whole source words, and of the features that several words share."""
    bags = {word: features(word) for word in dict.fromkeys(chain(*(pair[0] for pair in pairs)))}
    holders = Counter(chain.from_iterable(bags.values()))
    wholes = {bag[0] for bag in bags.values()}
    shared = {name: name for name, count in holders.items() if count > 1 or name in wholes}
    bags = {word: [shared[name] for name in bag if name in shared] for word, bag in bags.items()}
    sightings: Counter[str] = Counter()
    occasions = defaultdict(list)  # for each target word, the features present at each use
    for source, target in pairs:
        present = [_ALWAYS, *chain.from_iterable(map(bags.__getitem__, source))]
        sightings.update(present)
        for word in target:
            occasions[word].append(present)

    rates: Rates = defaultdict(dict)
    done, total = 0, sum(map(len, occasions.values()))
    for word, uses in occasions.items():
        progress(Progress("aligning words", done, total))
        for name, rate in _explain(uses, sightings, wholes).items():
            if rate >= SMALLEST_RATE and name != _ALWAYS:
                rates[name][word] = round(rate, 4)
        done += len(uses)
    progress(Progress("aligning words", total, total))
    return dict(rates)


def _explain(uses: list[list[str]], sightings: Counter[str], wholes: set[str]) -> dict[str, float]:
    """Share the uses of one target word among the features present, by expectation-maximisation."""
    rates = {
        name: count / (sightings[name] + DOUBT)
        for name, count in Counter(chain.from_iterable(uses)).items()
        if count > 1 or name in wholes
    }
    for _ in range(ROUNDS):
        uses = [list(filter(rates.__contains__, present)) for present in uses]
        shares = dict.fromkeys(rates, 0.0)
        for present in filter(None, uses):
            share = 1 / sum(map(rates.__getitem__, present))
            for name in present:
                shares[name] += share
        rates = {
            name: count * count / (count + DISCOUNT) / (sightings[name] + DOUBT)
            for name, rate in rates.items()
            if (count := rate * shares[name]) > 1e-3
        }
    return rates
