"""Put glossed words in the order of the target language, judged by which words follow which.

The counts are saved, and a chain of rare ones would spell out a sentence. So two words are counted
together only if two sentences have them. Other uses are pooled, and only add to the smoothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from math import log
from operator import itemgetter
from typing import NamedTuple

from skipgram.translator.text import word_class

Run = tuple[str, str]  # what comes before, and the next word
Followers = dict[str, dict[str, int]]  # what comes before -> the next word -> count

POOLED = "<rare>"  # stands for each word that only one sentence has beside this one
FEWEST_SENTENCES = 2  # that have a run of words, for it to be saved
FEW_USES = 3
BEAM = 8
DISCOUNT = 0.8
JUMP_COST, LONGEST_JUMP = 0.5, 3  # for each source word passed over, up to this many
WINDOW = 40  # words ordered at a time, which keeps the time linear in a clause's length
_EDGE = ""  # before the first word of a clause and after the last


def count_followers(sentences: Iterable[Sequence[Sequence[str]]]) -> Followers:
    """From sentences that are cut into clauses. A sentence that is repeated counts once.

    >>> count_followers([[["we", "eat"]], [["we", "eat", "fish"]]])["eat"]
    {'<rare>': 2}
    """
    distinct = {tuple(map(tuple, map(_classes, clauses))) for clauses in sentences}
    bigrams = [[*chain(*(pairwise([_EDGE, *x, _EDGE]) for x in clauses))] for clauses in distinct]
    alone = {clause[0] for clauses in distinct for clause in clauses if len(clause) == 1}
    shared = shared_runs(bigrams).union(*(((_EDGE, word), (word, _EDGE)) for word in alone))
    counts: Counter[Run] = Counter()
    for run in chain.from_iterable(bigrams):
        counts.update([run] if run in shared else [(run[0], POOLED), (POOLED, run[1])])
    return as_followers(counts)


def shared_runs(sentences: Iterable[Iterable[Run]]) -> set[Run]:
    """The runs that may be saved, from those of each distinct sentence."""
    counts = Counter(chain.from_iterable(map(set, sentences)))
    return {run for run, count in counts.items() if count >= FEWEST_SENTENCES}


def as_followers(counts: Mapping[Run, int]) -> Followers:
    """In the order of their spelling, which tells nothing of the text."""
    followers: Followers = defaultdict(dict)
    for (before, word), count in sorted(counts.items()):
        followers[before][word] = count
    return dict(followers)


def left_over(after: Mapping[str, int], discount: float) -> float:
    """The count that Kneser-Ney leaves for the followers that are not listed."""
    return discount * (len(after) - (POOLED in after)) + after.get(POOLED, 0)


class WordOrder:
    """A bigram model of the target language, with Kneser-Ney smoothing.

    >>> sentences = [[[who, "eat", what]] for who in ("we", "you") for what in ("bread", "fish")]
    >>> order = WordOrder(count_followers(sentences))
    >>> order.arrange([(0, "we"), (1, "bread"), (2, "eat")])
    ['we', 'eat', 'bread']
    """

    def __init__(self, followers: Followers) -> None:
        self._followers = followers
        self.counts = Counter({word: sum(after.values()) for word, after in followers.items()})
        listed = (after for word, after in followers.items() if word != POOLED)
        self._leaders = Counter(chain.from_iterable(listed)) + Counter(followers.get(POOLED))
        del self.counts[POOLED], self._leaders[POOLED]
        self._tokens, self._bigrams = self.counts.total(), self._leaders.total()

    def rarity(self, word: str) -> float:
        return log(self._tokens / (self.counts[word.lower()] or 1))

    def may_adjoin(self, first: str, second: str) -> bool:
        """Whether the words were seen side by side, or a rare one may have been, and was pooled."""
        first, second, pooled = first.lower(), second.lower(), self._followers.get(POOLED, {})
        is_rare = min(self.counts[first], self.counts[second]) <= FEW_USES
        return any(
            other in (after := self._followers.get(word, ()))
            or (is_rare and POOLED in after and other in pooled)
            for word, other in ((first, second), (second, first))
        )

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
        unseen = left_over(after, DISCOUNT) * self._leaders[follower] / self._bigrams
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
