"""What decoding adds to the log chance of each choice.

Left to itself the network writes short, safe sentences: it spends much of its chance on OTHER,
which cannot be written. So each word earns a reward until the sentence is as long as expected,
but not by repeating itself. A network that needs more than the usual rewards is unsure, and
leans on the lexicon: a candidate then also earns for the letters that it is likely to get right.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from math import inf, sqrt

from skipgram.translator.gloss import WILD
from skipgram.translator.network.choices import GRAMMAR_WORDS, Choices, History
from skipgram.translator.network.units import COMMA, END, OTHER, Units, letters
from skipgram.translator.numbers import digits
from skipgram.translator.text import is_capitalised

WORD_REWARD, LETTER_REWARD = 1.0, 0.3
EXTRA_LENGTH = 1.15  # times the expected length earns those two rewards
GIVEN_REWARD = 3  # so that what must be written takes its place, and is not left to the end
REPEAT_COST = 3  # of a word, or a pair of words, that nothing in the source still calls for
CANDIDATE_REWARD = 0.5  # for each letter, if the source words not yet covered are sure of it
SURE_RATE = 0.5  # a higher one earns no more


class Rewards:
    """`overruled` words are what the lexicon would have written, but for the user's entries."""

    def __init__(self, choices: Choices, units: Units, overruled: Collection[str] = ()) -> None:
        self._choices, self._scale = choices, units.reward_scale
        glosses = choices.glosses
        self._length = EXTRA_LENGTH * units.length_ratio * letters(g.source for g in glosses)
        self._sizes = [0 if word == COMMA else len(word) for word in choices.words]
        self._given = Counter(n for n, gloss in zip(choices.firsts, glosses) if gloss.is_given)
        self._numerals = [n for n, gloss in zip(choices.firsts, glosses) if digits(gloss.source)]
        offered = choices.expected([1] * len(glosses))
        unwanted = (choices.numbers[word] for word in overruled if word in choices.numbers)
        self._barred = [OTHER, *(n for n in unwanted if offered.get(n, 0) < WILD)]

    def after(self, history: History) -> list[float]:
        """The reward for each choice, or -inf for one that must not come next."""
        room = self._length - letters(history.words)
        scale = self._scale if room > 0 else 0.0
        rewards = [n and scale * (WORD_REWARD + LETTER_REWARD * min(n, room)) for n in self._sizes]
        written = Counter(history.numbers)
        for n in self._repeats(history):
            rewards[n] -= REPEAT_COST
        for n in self._given - written:
            rewards[n] += GIVEN_REWARD
        for n, sureness in self._candidates(history) if self._scale > 1 else ():
            rewards[n] += (self._scale - 1) * CANDIDATE_REWARD * sureness * self._sizes[n]
        for n in self._barred_after(history, written):
            rewards[n] = -inf
        return rewards

    def _repeats(self, history: History) -> set[int]:
        numbers = history.numbers
        again = {n for n in numbers if n >= GRAMMAR_WORDS or is_capitalised(self._choices.words[n])}
        again.update(second for first, second in pairwise(numbers) if first == numbers[-1])
        return again.difference(self._choices.firsts[j] for j in history.uncovered)

    def _candidates(self, history: History) -> Iterator[tuple[int, float]]:
        uncovered = [j in history.uncovered for j in range(len(self._choices.glosses))]
        for n, rate in self._choices.expected(uncovered).items():
            if n not in history.numbers:
                yield n, sqrt(min(rate / SURE_RATE, 1))

    def _barred_after(self, history: History, written: Counter[int]) -> Iterator[int]:
        """What is given is written, and unless it is a common word, no more often than given.

        Numbers keep their order, and two never meet, as they could be read as one. No run of three
        words comes twice.
        """
        choices, numbers, wanted = self._choices, history.numbers, self._given - written
        yield from self._barred
        yield from (n for n in self._given.keys() - wanted.keys() if n >= choices.common)
        if wanted:
            yield END
        runs = zip(pairwise(numbers), numbers[2:])
        yield from (n for pair, n in runs if pair == numbers[-2:] and n not in wanted)
        numerals = set(self._numerals)
        if numerals and numerals.isdisjoint(numbers[-1:]):
            done = sum(map(written.__getitem__, numerals))
            numerals.difference_update(self._numerals[done : done + 1])
        yield from numerals
        if history.words[-1:] in ((), (COMMA,)):
            yield from (END, choices.numbers.get(COMMA, END))
