"""Carry names across scripts, by letter correspondences learned from the names in the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from math import log
from typing import NamedTuple

from skipgram.languages.letters import Letters, learn_letters
from skipgram.languages.scripts import split_syllables

Choice = tuple[Sequence[str], Sequence[str]]  # one of these source words is one of these targets

ROUNDS = 2
FEWEST_NAMES, MOST_NAMES = 10, 2000
LONGEST_NAME = 30
GOOD_FIT = 0.5  # log odds, for each letter, that a pair is one name respelled; below, it is not


class Names(NamedTuple):
    letters: dict[str, str]  # a source letter, with or without its neighbours -> what it becomes
    odds: dict[str, float]  # the same -> the log of how much commoner it is in names

    def transliterate(self, word: str) -> str:
        """The word in the other script, or "" if any letter of it is unknown.

        >>> Names({"ж": "zh", "у": "u", "к": "c", "к>": "k"}, {}).transliterate("жук")
        'zhuk'
        """
        parts = []
        for contexts in _contexts(split_syllables(word)):
            known = [self.letters[context] for context in contexts if context in self.letters]
            if not known:
                return ""
            parts.append(known[0])
        return "".join(parts)

    def likeness(self, word: str) -> float:
        """Above 0 if the word is spelled more as names are than as other words are."""
        return sum(self.odds.get(clue, 0.0) for clue in _clues(word))


def learn_names(choices: Sequence[Choice], vocabulary: Sequence[str]) -> Names:
    """Find the pairs that are spelled alike, and learn from those. The first guesses come first."""
    options = [own for own in map(_possible_pairs, choices[:MOST_NAMES]) if own]
    guesses = list(dict.fromkeys(own[0] for own in options))
    if len(guesses) < FEWEST_NAMES:
        return Names({}, {})
    letters = learn_letters(guesses, [target for _, target in guesses], contexts=1)
    for _ in range(ROUNDS):
        matches = _matches(options, letters)
        letters = letters.relearned(matches, contexts=1)
    if len(matches) < FEWEST_NAMES:
        return Names({}, {})
    return Names(_table(matches, letters), _odds([source for source, _ in matches], vocabulary))


def _possible_pairs(choice: Choice) -> list[tuple[str, str]]:
    """Those whose lengths are near enough for one to be the other respelled."""
    pairs = []
    for source, target in product(*choice):
        size = len(split_syllables(source))
        if max(size, len(target)) <= min(3 * len(target), 2 * size, LONGEST_NAME):
            pairs.append((source, target.lower()))
    return pairs


def _matches(options: Iterable[list[tuple[str, str]]], letters: Letters) -> list[tuple[str, str]]:
    """The best match of each target name, which is the one without affixes, if it is good."""

    @cache
    def fit(pair: tuple[str, str]) -> float:
        return letters.odds(pair[0], pair[1:])[0] / len(split_syllables(pair[0]))

    best = sorted((max(own, key=fit) for own in options), key=fit)
    return list({pair[1]: pair for pair in best if fit(pair) > GOOD_FIT}.values())


def _table(matches: Iterable[tuple[str, str]], letters: Letters) -> dict[str, str]:
    """What each letter most often became, in each context that was seen more than once."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, target in matches:
        for contexts, part in zip(
            _contexts(split_syllables(source)), letters.parts(source, target)
        ):
            for context in contexts:
                votes[context][part] += 1
    winners = {context: tally.most_common(1)[0] for context, tally in sorted(votes.items())}
    return {key: part for key, (part, count) in winners.items() if count > 1 or len(key) == 1}


def _odds(names: Iterable[str], vocabulary: Iterable[str]) -> dict[str, float]:
    """Naive Bayes, with each count drawn a little towards what chance would give."""
    in_names = Counter(clue for name in names for clue in _clues(name))
    in_all = Counter(clue for word in vocabulary for clue in _clues(word))
    share = in_names.total() / in_all.total()
    return {
        clue: round(log((in_names[clue] + 0.5) / (share * count + 0.5)), 2)
        for clue, count in sorted(in_all.items())
    }


def _clues(word: str) -> list[str]:
    return [*word, f"<{word[:1]}", f"{word[-1:]}>"]


def _contexts(word: str) -> Iterator[Sequence[str]]:
    """For each letter: it with both neighbours, with the next, with the last, and alone."""
    for before, letter, after in zip(f"<{word}", word, f"{word[1:]}>"):
        yield before + letter + after, letter + after, f"{before}{letter} ", letter
