"""What the network reads and writes: bags of source features, and words of the target."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from skipgram.translator.gloss import Gloss
from skipgram.translator.lexicon.rates import features
from skipgram.translator.network.classes import shape, word_classes
from skipgram.translator.numbers import digits, word_class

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
