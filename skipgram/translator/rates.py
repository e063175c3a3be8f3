"""Word alignment: how often each part of a source word brings each target word with it.

This is IBM Model 1 (Brown et al., 1993) with two changes. A source word is a bag of features, so
that the forms of one stem share what is learned. And the number of times that a target word
appears is Poisson, with the sum of the features' rates as its mean. Rates need not add up to 1,
so one word can bring several or none, and each target word is a small problem of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import ceil, sqrt
from typing import NamedTuple

from skipgram.languages.ngrams import ngrams
from skipgram.languages.scripts import consonants, split_syllables, strip_diacritics
from skipgram.languages.spelling import tidy
from skipgram.progress import Progress, Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.translator.text import Word, is_capitalised, sentences_of, split_line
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


def learn_rates(
    pairs: Sequence[WordPair], progress: Reporter = silent, workers: int | None = None
) -> Rates:
    """The rates of whole source words, and of the features that several words share.

    They are the same for any number of `workers`.
    """
    uses = defaultdict(list)  # for each target word, the number of the pair at each use
    for number, (_, target) in enumerate(pairs):
        for word in target:
            uses[word].append(number)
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
        for word in uses:
            for name, rate in explained[word].items():
                rates[name][word] = rate
    return dict(rates)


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


# JOINED
# Sentence pairs as the words to learn from: one spelling for each, however it was typed.

# A word with no marks is a slip for the marked one if it is this rare, in all and beside that one.
MOST_STRAYS, STRAY_SHARE = 4, 0.05


class Words(NamedTuple):
    pairs: list[WordPair]  # folded source words, and target words as they are usually written
    clauses: list[list[str]]  # the same target words, cut at punctuation
    capitalised: set[str]  # the source words that are written as names are


def read_words(pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer) -> Words:
    sources = [split_line(tokenizer, source)[1] for source, _ in pairs]
    targets = [split_line(tokenizer, target)[1] for _, target in pairs]
    source_forms, target_forms = (usual_forms(_sentences(side)) for side in (sources, targets))
    clauses = [list(_clauses(target, target_forms)) for target in targets]
    keys = word_keys(Counter(word.text for word in chain.from_iterable(sources)), tokenizer)
    return Words(
        [
            ([keys[word.text] for word in source], list(chain.from_iterable(target)))
            for source, target in zip(sources, clauses)
        ],
        list(chain.from_iterable(clauses)),
        set(map(tokenizer.fold, filter(is_capitalised, source_forms.values()))),
    )


def word_keys(spellings: Mapping[str, int], tokenizer: Tokenizer) -> dict[str, str]:
    """The folded word that each counted spelling stands for. A stray one gets its marks back.

    >>> word_keys({"náà": 532, "Naa": 1, "ọkọ̀": 40, "ọkọ": 9}, Tokenizer())
    {'náà': 'náà', 'Naa': 'náà', 'ọkọ̀': 'ọkọ̀', 'ọkọ': 'ọkọ'}
    """
    keys = {spelling: tokenizer.fold(spelling) for spelling in spellings}
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[keys[spelling]] += count
    usual = {strip_diacritics(key): key for key, _ in reversed(counts.most_common())}
    meant = {
        bare: marked
        for bare, marked in usual.items()
        if counts[bare] <= min(MOST_STRAYS, STRAY_SHARE * counts[marked])
    }
    return {spelling: meant.get(key, key) for spelling, key in keys.items()}


def usual_forms(sentences: Sequence[Sequence[str]], rare: int = 2) -> dict[str, str]:
    """For each tidied word, how it is written when it does not open a sentence."""
    openers = Counter(sentence[0] for sentence in sentences)
    inside = Counter(chain.from_iterable(sentence[1:] for sentence in sentences))
    # Of the words that only open sentences, the rare ones are mostly names, and the others not.
    forms = {
        tidy(word): word.lower() if count > rare and is_capitalised(word) else word
        for word, count in openers.items()
    }
    return forms | {tidy(word): word for word, _ in reversed(inside.most_common())}


def _sentences(lines: Iterable[Sequence[Word]]) -> list[list[str]]:
    return [[word.text for word in sentence] for line in lines for sentence in sentences_of(line)]


def _clauses(line: Sequence[Word], forms: dict[str, str]) -> Iterator[list[str]]:
    clause = []
    for word in line:
        clause.append(forms[tidy(word.text)])
        if word.mark or word is line[-1]:
            yield clause
            clause = []
