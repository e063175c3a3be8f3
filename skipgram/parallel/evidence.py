"""How much likelier two texts are if they translate each other than if they do not, as log odds.

Lengths: the logarithm of a translation's length is near that of its source, times the languages'
ratio (Gale and Church, 1993). That of any other text is spread as all the texts' are.

Words: a word brings a partner t into the translation with the chance q(t), which is the share of
its uses in OTHER pairs that are linked to t. Any text has t with the chance b(t). So, much as in
Moore (2002), the word adds

    log(1 - the sum of all q + q(t) / b(t)), with t its best partner in the other text, if any.

Words that are spelled alike, such as names and numbers, are partners before any link is known.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import chain
from math import exp, log
from operator import or_
from statistics import fmean
from typing import NamedTuple

from skipgram.parallel.alignment import Links
from skipgram.parallel.side import Side

Rows = Sequence[int]  # the texts of one side that stand together in a pair

_SURE = 0.35  # a link that counts, by the square of its chance
_PRIOR_USES = 1.0  # of each word, with no link
_SMALLEST_SHARE = 0.09  # of a word's uses, for a partner to count
_WELL_KNOWN = 50  # uses; no one pair can then give a word a partner, so none is left out
_COMMONEST = 0.5  # a word in more than this share of the texts tells nothing
_LEAST_MISS = 0.1  # the chance that even the steadiest word brings no partner
_MOST_GAIN = 1.0  # for one word: a rare one is mostly a name, which the next sentence has too
_TWIN_LINKS = 1.0  # granted to words that are spelled alike
_STEP = 0.2  # gains are whole numbers of these
_DILUTION = 0.3  # the power of the other text's length, by which gains are divided
_WORD_WEIGHT = 0.4  # words are not independent, and most are counted from both sides

_LOOSENESS, _PER_CHARACTER = 0.015, 1.2  # the variance of a log length is one + other / length
_LEVELS = 25  # to one unit of a log length
_TAILS = 4  # degrees of freedom of Student's t, since some translations are very free


class Expected(NamedTuple):
    """What one text leads us to expect of its translation.

    Each of its words has some bits of an integer, and a partner sets one of them for each step of
    its gain. So OR keeps the best partner of each word, over any number of texts, and a count of
    the bits adds up the words.
    """

    bits: dict[int, int]  # of each partner
    missing: float  # the log odds if no partner is there

    def found_in(self, words: Collection[int]) -> int:
        return reduce(or_, filter(None, map(self.bits.get, words)), 0)


class Evidence:
    """All that is learned from some `pairs`, each given as its rows on both sides, and their links.

    Source lengths are multiplied by `ratio`.
    """

    def __init__(
        self,
        source: Side,
        target: Side,
        pairs: Sequence[tuple[Rows, Rows]],
        links: Sequence[Links],
        ratio: float,
    ) -> None:
        self.ratio = ratio
        self.of_source = _Partners(source, target, pairs, links).expected
        backwards = [(theirs, ours) for ours, theirs in pairs], map(Links.reversed, links)
        self.of_target = _Partners(target, source, *backwards).expected
        levels = [level(ratio * len(text)) for text in source.texts[: source.size]]
        levels += map(level, map(len, target.texts[: target.size]))
        self._usual = fmean(levels) / _LEVELS
        self._spread = fmean([(own / _LEVELS - self._usual) ** 2 for own in levels])
        self.of_lengths, self.worth = cache(self._of_lengths), cache(self._worth)

    def _of_lengths(self, source: int, target: int, pairings: int = 1) -> float:
        """The log odds of two `level`s.

        Several sentences are long by nature, so `pairings` is the product of the sides' numbers.
        """
        middle = (source + target) / 2 / _LEVELS
        variance = _LOOSENESS + _PER_CHARACTER / exp(middle)
        by_chance = _student(middle - log(pairings) / 2 - self._usual, max(self._spread, variance))
        return _student((target - source) / _LEVELS, variance) - by_chance

    def _worth(self, length: int) -> float:
        """The log odds of one bit that is found in a text of this `level`."""
        return _STEP * _WORD_WEIGHT * exp(_DILUTION * (self._usual - length / _LEVELS))


class _Partners:
    """The words of the `other` side that those of `side` bring. Words here are stems."""

    def __init__(
        self, side: Side, other: Side, pairs: Sequence[tuple[Rows, Rows]], links: Iterable[Links]
    ) -> None:
        self._lines, self._twins = side.stem_lines, _twins(side, other)
        having = Counter(chain.from_iterable(map(set, other.stem_lines[: other.size])))
        self._chances = {word: count / other.size for word, count in having.items()}
        self._links: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._pair_of: dict[int, tuple[list[int], dict[tuple[int, int], float]]] = {}
        self._uses = Counter[int]()
        for (ours, theirs), own in zip(pairs, links):
            words, others = side.joined(ours), other.joined(theirs)
            given: dict[tuple[int, int], float] = defaultdict(float)
            for i, j, chance in zip(*own):
                if chance > _SURE:
                    self._links[words[i]][others[j]] += chance * chance
                    given[words[i], others[j]] += chance * chance
            self._uses.update(words)
            self._pair_of.update(dict.fromkeys(ours, (words, given)))
        self._usual = cache(lambda word: self._gains(word, self._uses[word], {}))

    def expected(self, row: int) -> Expected:
        """By the evidence of all pairs but the one that this text is in."""
        pair, given = self._pair_of.get(row, ((), {}))
        bits: dict[int, int] = {}
        missing, taken, uses = 0.0, 0, self._uses
        for word in set(self._lines[row]):
            if uses[word] > _WELL_KNOWN or not pair:
                miss, gains, width = self._usual(word)
            elif (elsewhere := uses[word] - pair.count(word)) or word in self._twins:
                miss, gains, width = self._gains(word, elsewhere, given)
            else:
                continue
            for partner, gain in gains:
                bits[partner] = bits.get(partner, 0) | gain << taken
            missing += miss
            taken += width
        return Expected(bits, _WORD_WEIGHT * missing)

    def _gains(
        self, word: int, uses: int, left_out: Mapping[tuple[int, int], float]
    ) -> tuple[float, list[tuple[int, int]], int]:
        """The log odds with no partner, the bits of each partner, and the most bits of any."""
        links, uses_in_all = self._links[word], uses + _PRIOR_USES
        if word in self._twins:
            links, uses_in_all = defaultdict(float, links), uses_in_all + _TWIN_LINKS
            for twin in self._twins[word]:
                links[twin] += _TWIN_LINKS / len(self._twins[word])
        chances, miss, shares = self._chances, 1.0, []
        for partner, number in links.items():
            share = (number - left_out.get((word, partner), 0)) / uses_in_all
            if share > _SMALLEST_SHARE and chances.get(partner, 1) < _COMMONEST:
                shares.append((partner, share))
                miss -= share
        miss, gains, width = max(miss, _LEAST_MISS), [], 0
        for partner, share in shares:
            gain = min(log(miss + share / chances[partner]), _MOST_GAIN) - log(miss)
            steps = round(gain / _STEP)
            gains.append((partner, (1 << steps) - 1))
            width = max(width, steps)
        return log(miss), gains, width


def level(length: float) -> int:
    """A logarithm, rounded so that the odds of two can be looked up."""
    return round(_LEVELS * log(max(length, 1)))


def _student(error: float, variance: float) -> float:
    """The logarithm of its density, less a constant."""
    return -(log(variance) + (_TAILS + 1) * log(1 + error * error / (variance * _TAILS))) / 2


def _twins(side: Side, other: Side) -> dict[int, set[int]]:
    """For each stem, those of the other side that start alike."""
    theirs = defaultdict(set)
    for start, stem in zip(other.starts, other.stems):
        theirs[start].add(stem)
    theirs.pop("", None)
    return {stem: theirs[start] for start, stem in zip(side.starts, side.stems) if start in theirs}
