"""Put glossed words in the order of the target language, judged by which words follow which."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log
from operator import itemgetter
from typing import NamedTuple

from skipgram.translator.text import word_class

Followers = dict[str, dict[str, int]]  # word -> next word -> count

BEAM = 8
DISCOUNT = 0.8
JUMP_COST, LONGEST_JUMP = 0.5, 3  # for each source word passed over, up to this many
WINDOW = 40  # words ordered at a time, which keeps the time linear in a clause's length
_EDGE = ""  # before the first word of a clause and after the last


def count_followers(clauses: Iterable[Sequence[str]]) -> Followers:
    followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause in clauses:
        for word, follower in pairwise([_EDGE, *_classes(clause), _EDGE]):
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

    def _search(self, words: Sequence[tuple[int, str]]) -> Sequence[int]:
        """Beam search for the order with the highest score, as numbers into `words`.

        score = the sum, over each word and the next, of their affinity - JUMP_COST * jump
        jump  = how far apart their source words are, up to LONGEST_JUMP
        """
        places = [place for place, _ in words]
        phrases = [_classes(text.split()) or [_EDGE] for _, text in words]

        def gains_after(last_word: str, place: int) -> list[float]:
            jumps = [min(abs(other - place), LONGEST_JUMP) for other in places]
            return [
                self._affinity(last_word, phrase[0]) - JUMP_COST * jump
                for phrase, jump in zip(phrases, jumps)
            ]

        gains = [gains_after(phrase[-1], place) for phrase, place in zip(phrases, places)]
        beam = [_Draft(0.0, (), frozenset(range(len(words))), gains_after(_EDGE, places[0]))]
        for _ in words:
            beam = _extended(beam, gains)
        endings = [self._affinity(phrase[-1], _EDGE) for phrase in phrases]
        return max(beam, key=lambda draft: draft.score + endings[draft.order[-1]]).order

    def _affinity(self, word: str, follower: str) -> float:
        """The log of how much likelier `follower` is after `word` than anywhere."""
        if not (self.counts[word] and self.counts[follower]):
            return 0.0
        after = self._followers[word]
        seen = max(after.get(follower, 0) - DISCOUNT, 0)
        unseen = DISCOUNT * len(after) * self._leaders[follower] / self._bigrams
        return log((seen + unseen) / self.counts[word] * self._tokens / self.counts[follower])


class _Draft(NamedTuple):
    score: float
    order: tuple[int, ...]
    unused: frozenset[int]
    gains: Sequence[float]  # for each word, if it comes next


def _extended(beam: Sequence[_Draft], gains: Sequence[Sequence[float]]) -> list[_Draft]:
    """The best drafts that are one word longer."""
    options = [(d.score + d.gains[n], d, n) for d in beam for n in sorted(d.unused)]
    # Drafts with the same last word and the same words left have the same future: keep the best.
    best: dict[tuple[int, frozenset[int]], _Draft] = {}
    for score, draft, n in sorted(options, key=itemgetter(0), reverse=True):
        unused = draft.unused - {n}
        best.setdefault((n, unused), _Draft(score, (*draft.order, n), unused, gains[n]))
        if len(best) == BEAM:
            break
    return list(best.values())


def _classes(words: Iterable[str]) -> list[str]:
    return [word_class(word.lower()) for word in words]
