"""The training pairs as a translation memory: lines that are among them, and the nearest pair."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import log, sqrt
from unicodedata import normalize

from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.rates import features
from skipgram.translator.text import as_latin


class KnownPairs:
    """
    >>> known = KnownPairs([("Ntša e a ja.", "The dog eats."), ("Dumela!", "Hello!")], Tokenizer())
    >>> known.alike("ntša  e a ja"), known.nearest("Dumelang, borra")
    ([('Ntša e a ja.', 'The dog eats.')], ('Dumela!', 'Hello!'))
    """

    def __init__(self, pairs: Sequence[Pair], tokenizer: Tokenizer) -> None:
        self.pairs, self._tokenizer = pairs, tokenizer

    def translation(self, line: str, *, exact: bool) -> str | None:
        """The commonest one. Unless `exact`, case, variant letters and a full stop may differ."""
        alike = self.alike(line)
        same = [pair for pair in alike if _spaced(pair[0]) == _spaced(line)]
        targets = Counter(target for _, target in (same if same or exact else alike))
        return max(targets, key=targets.__getitem__, default=None)

    def alike(self, line: str) -> list[Pair]:
        return self._by_key.get(self._key(line), []) if self.pairs else []

    def nearest(self, line: str) -> Pair | None:
        """The pair whose source shares the most with the line, by the cosine of rare features."""
        holders, lengths = self._index
        shared: defaultdict[int, float] = defaultdict(float)
        for feature in filter(holders.__contains__, self._features(line)):
            weight = self._weight(holders[feature])
            for n in holders[feature]:
                shared[n] += weight
        return self.pairs[max(shared, key=lambda n: shared[n] / lengths[n])] if shared else None

    @cached_property
    def _by_key(self) -> dict[str, list[Pair]]:
        groups = defaultdict(list)
        for pair in self.pairs:
            groups[self._key(pair[0])].append(pair)
        return dict(groups)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], list[float]]:
        """The pairs that have each feature, and the length of each pair's vector."""
        bags = [self._features(source) for source, _ in self.pairs]
        holders = defaultdict(list)
        for n, bag in enumerate(bags):
            for feature in bag:
                holders[feature].append(n)
        weights = {feature: self._weight(numbers) for feature, numbers in holders.items()}
        return dict(holders), [sqrt(sum(map(weights.__getitem__, bag))) for bag in bags]

    def _weight(self, holders: list[int]) -> float:
        return log(1 + len(self.pairs) / len(holders)) ** 2

    def _features(self, line: str) -> list[str]:
        words = map(self._tokenizer.fold, self._tokenizer.tokens(line))
        return list(dict.fromkeys(feature for word in words for feature in features(word)))

    def _key(self, line: str) -> str:
        return self._tokenizer.fold(_spaced(as_latin(line)).rstrip(". "))


def _spaced(line: str) -> str:
    return " ".join(normalize("NFC", line).split())
