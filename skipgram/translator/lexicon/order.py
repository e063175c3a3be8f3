"""Put glossed words in the order of the target language, judged by which words follow which."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log

Followers = dict[str, dict[str, int]]  # word -> next word -> count

BEAM = 8
DISCOUNT = 0.8
JUMP_COST, LONGEST_JUMP = 0.5, 3  # for each source word passed over, up to this many
WINDOW = 40  # words ordered at a time, which keeps the time linear in a clause's length
_EDGE = ""  # before the first word of a clause and after the last


def count_followers(clauses: Iterable[Sequence[str]]) -> Followers:
    followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause in clauses:
        for word, follower in pairwise([_EDGE, *map(str.lower, clause), _EDGE]):
            followers[word][follower] += 1
    return dict(followers)


class WordOrder:
    """A bigram model of the target language, with Kneser-Ney smoothing.

    >>> order = WordOrder(count_followers([["we", "eat", "bread"], ["we", "eat", "fish"]] * 9))
    >>> order.arrange([(0, "we"), (1, "bread"), (2, "eat")])
    ['we', 'eat', 'bread']
    """

    def __init__(self, followers: Followers) -> None:
        self._followers = followers
        self.counts = Counter({word: sum(after.values()) for word, after in followers.items()})
        self._leaders = Counter(word for after in followers.values() for word in after)
        self._tokens, self._bigrams = self.counts.total(), self._leaders.total()

    def rarity(self, word: str) -> float:
        return log(self._tokens / (self.counts[word.lower()] or 1))

    def adjoin(self, first: str, second: str) -> bool:
        """Whether the two words were ever seen side by side."""
        first, second = first.lower(), second.lower()
        return second in self._followers.get(first, ()) or first in self._followers.get(second, ())

    def arrange(self, words: Sequence[tuple[int, str]]) -> list[str]:
        """The best order for words, each given with the place of the source word that it is for."""
        windows = (words[start : start + WINDOW] for start in range(0, len(words), WINDOW))
        return [window[n][1] for window in windows for n in self._search(window)]

    def _search(self, words: Sequence[tuple[int, str]]) -> tuple[int, ...]:
        places = [place for place, _ in words] + [words[0][0]]
        phrases = [text.lower().split() or [_EDGE] for _, text in words] + [[_EDGE]]
        gains = [
            [
                self._affinity(before[-1], after[0]) - JUMP_COST * min(abs(i - j), LONGEST_JUMP)
                for j, after in zip(places, phrases)
            ]
            for i, before in zip(places, phrases)
        ]
        edge = len(words)
        beam: list[tuple[float, tuple[int, ...], int]] = [(0.0, (edge,), 0)]
        for _ in words:
            grown: dict[tuple[int, int], tuple[float, tuple[int, ...], int]] = {}
            for score, path, used in beam:
                for n, gain in enumerate(gains[path[-1]][:edge]):
                    state = n, used | 1 << n
                    if state[1] != used and (state not in grown or grown[state][0] < score + gain):
                        grown[state] = score + gain, (*path, n), state[1]
            beam = nlargest(BEAM, grown.values(), key=lambda entry: entry[0])
        ends = [self._affinity(phrase[-1], _EDGE) for phrase in phrases]
        return max(beam, key=lambda entry: entry[0] + ends[entry[1][-1]])[1][1:]

    def _affinity(self, word: str, follower: str) -> float:
        """The log of how much likelier `follower` is after `word` than anywhere."""
        if not (self.counts[word] and self.counts[follower]):
            return 0.0
        after = self._followers[word]
        seen = max(after.get(follower, 0) - DISCOUNT, 0)
        unseen = DISCOUNT * len(after) * self._leaders[follower] / self._bigrams
        return log((seen + unseen) / self.counts[word] * self._tokens / self.counts[follower])
