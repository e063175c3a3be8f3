"""Word alignment: how often each part of a source word brings each target word with it.

This is IBM Model 1 (Brown et al., 1993) with two changes. A source word is a bag of features, so
that the forms of one stem share what is learned. And the number of times that a target word
appears is Poisson, with the sum of the features' rates as its mean. Rates need not add up to 1,
so one word can bring several or none, and each target word is a small problem of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil, sqrt

from skipgram.languages.ngrams import ngrams, postings
from skipgram.languages.scripts import consonants, split_syllables
from skipgram.progress import Progress, Reporter, silent
from skipgram.workers import Workers, worker_count

Rates = dict[str, dict[str, float]]  # feature -> target word -> rate
WordPair = tuple[Sequence[str], Sequence[str]]

ROUNDS = 5
PRIOR_COUNT = 4  # sightings of each feature with no translation, so that rare ones claim less
DISCOUNT = 0.08  # taken off every expected count, which drives the small ones to nothing
SMALLEST_COUNT = 0.03  # a feature that explains fewer uses than this is dropped
SMALLEST_RATE = 0.004
CANDIDATES = 12  # features tried for a target word, times the root of its number of uses
CANDIDATE_RATE = 0.01  # the least share of a candidate's sentences that have the target word
SAMPLE = 500  # the most uses that are searched for candidates
_NULL = 0  # the feature of every sentence, which explains the words that nothing else does
_WORDS_PER_WORKER = 10_000  # fewer are done sooner than a process starts
_STEPS = 8  # in which progress is reported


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


def commonest(counts: Mapping[str, int]) -> list[str]:
    """The keys by their counts. Ties go by spelling, as the order of first use spells a text out.

    >>> commonest(Counter("she owes me what she owes".split()))
    ['owes', 'she', 'me', 'what']
    """
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)


def learn_rates(
    pairs: Sequence[WordPair], progress: Reporter = silent, workers: int | None = None
) -> Rates:
    """The rates of whole source words, and of the features that several words share.

    They are the same for any number of `workers`, and in the order of their spelling.
    """
    uses = postings(target for _, target in pairs)
    problems = sorted(uses.items(), key=lambda problem: -len(problem[1]))
    size = sum(map(len, uses.values()))
    count = workers or worker_count(useful=1 + size // _WORDS_PER_WORKER)
    explained: dict[str, dict[str, float]] = {}
    with Workers(count) as team:
        progress(Progress("aligning words", 0, _STEPS))
        copies = team.keep("sources", _Sources, [([source for source, _ in pairs],)] * count)
        for step in range(_STEPS):
            tasks = [(copy, problems[step::_STEPS][n::count]) for n, copy in enumerate(copies)]
            for part in team.map(_Sources.explain, tasks):
                explained.update(part)
            progress(Progress("aligning words", step + 1, _STEPS))
    rates: Rates = defaultdict(dict)
    for word in sorted(uses):
        for name, rate in explained[word].items():
            rates[name][word] = rate
    return dict(sorted(rates.items()))


class _Sources:
    """The source sentences as sets of features.

    Features are numbered, since sets of strings come in another order in each process.
    """

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        named = {word: features(word) for word in dict.fromkeys(chain.from_iterable(sentences))}
        holders = Counter(chain.from_iterable(named.values()))
        shared = [name for name, count in holders.items() if count > 1]
        self.names = ["", *dict.fromkeys([bag[0] for bag in named.values()] + shared)]
        numbers = {name: number for number, name in enumerate(self.names)}
        bags = {word: tuple(filter(None, map(numbers.get, bag))) for word, bag in named.items()}
        self.present = [{_NULL}.union(*map(bags.__getitem__, words)) for words in sentences]
        sightings = Counter(chain.from_iterable(self.present))
        self.weights = [1 / (sightings[number] + PRIOR_COUNT) for number in range(len(numbers))]
        self.rarest = [_rarest([bags[word][0] for word in words], sightings) for words in sentences]

    def explain(self, problems: list[tuple[str, list[int]]]) -> dict[str, dict[str, float]]:
        """For each target word, given the pairs that use it, the rates at which it is brought."""
        return {
            word: {
                self.names[feature]: round(rate, 4)
                for feature, rate in self._fit(uses).items()
                if rate >= SMALLEST_RATE and feature != _NULL
            }
            for word, uses in problems
        }

    def _fit(self, uses: list[int]) -> dict[int, float]:
        """Expectation-maximisation for one target word.

        count[f] = the sum over uses of rate[f] / (the sum of the rates present at that use)
        rate[f] = count[f] / (sightings[f] + PRIOR_COUNT)
        """
        weights, candidates = self.weights, self._candidates(uses)
        rows = [[*(candidates & self.present[use]).union(self.rarest[use])] for use in uses]
        # Starting with a power above 1 favours what recurs, and saves rounds.
        rates = {f: count**1.5 * weights[f] for f, count in Counter(chain(*rows)).items()}
        for done in range(ROUNDS):
            if done:
                rows = [[*filter(rates.__contains__, row)] for row in rows]
            shares = dict.fromkeys(rates, 0.0)
            for row in filter(None, rows):
                share = 1 / sum(map(rates.__getitem__, row))
                for f in row:
                    shares[f] += share
            rates = {
                f: count * count / (count + DISCOUNT) * weights[f]
                for f, rate in rates.items()
                if (count := rate * shares[f]) > SMALLEST_COUNT
            }
        return rates

    def _candidates(self, uses: list[int]) -> set[int]:
        """The features that go best with a target word, by count squared over sightings.

        The others would end with no rate, after taking most of the time.
        """
        if len(uses) == 1:
            return {_NULL}
        weights, stride = self.weights, ceil(len(uses) / SAMPLE)
        counts = Counter(chain.from_iterable(map(self.present.__getitem__, uses[::stride])))
        least = CANDIDATE_RATE / stride
        scores = {
            f: count * rate
            for f, count in counts.items()
            if count > 1 and (rate := count * weights[f]) > least
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return {_NULL, *ranked[: int(CANDIDATES * sqrt(len(uses)))]}


def _rarest(words: list[int], sightings: Counter[int]) -> list[int]:
    """A sentence's two rarest words, and any as rare: they explain what is met only once."""
    limit = max(sorted(map(sightings.__getitem__, words))[:2], default=0)
    return [word for word in words if sightings[word] <= limit]
