"""Carry names across scripts, by letter correspondences learned from the names in the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from skipgram.languages.geez import split_syllables

Choice = tuple[Sequence[str], Sequence[str]]  # one of these source words is one of these targets
_Chances = Mapping[tuple[str, str], float]

ROUNDS = 5
FEWEST_NAMES, MOST_NAMES = 10, 2000
LONGEST_NAME = 30
GOOD_FIT = 0.08  # the mean chance of a letter's correspondence, below which a pair is mistaken
SILENCE = 0.1  # dropping letters is made costly, or any long word would match any short name
_FIRST_GUESS = (0.002, 0.01, 0.0005)  # that a letter becomes none, one or two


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


class _Match(NamedTuple):
    fit: float
    source: str
    parts: tuple[str, ...]  # what each of its letters became


def learn_names(choices: Sequence[Choice], vocabulary: Sequence[str]) -> Names:
    """Find the pairs that are spelled alike, and learn from those. The first guesses come first."""
    chances: _Chances = {}
    matches: list[_Match] = []
    for done in range(ROUNDS):
        tried = 1 if done < 2 else None  # until something is known of letters, trust the guesses
        found = [
            max(_matches(sources[:tried], targets[:tried], chances), default=None)
            for sources, targets in choices[:MOST_NAMES]
        ]
        # Only the best match of each target name, which is the one without affixes.
        matches = list({"".join(m.parts): m for m in sorted(filter(None, found))}.values())
        if done >= 2:
            matches = [match for match in matches if match.fit >= GOOD_FIT]
        links = [link for _, word, parts in matches for link in zip(split_syllables(word), parts)]
        totals = Counter(letter for letter, _ in links)
        # A link that only one name has would do no more than vouch for that name.
        chances = {
            (letter, part): (count - 1) / totals[letter] * (1 if part else SILENCE)
            for (letter, part), count in Counter(links).items()
        }
    if len(matches) < FEWEST_NAMES:
        return Names({}, {})
    return Names(_letters(matches), _odds([match.source for match in matches], vocabulary))


def _matches(sources: Sequence[str], targets: Sequence[str], chances: _Chances) -> Iterator[_Match]:
    for source in sources:
        letters = split_syllables(source)
        for target in targets:
            shorter, longer = sorted((len(letters), len(target)))
            if longer <= min(3 * shorter, 2 * len(letters), LONGEST_NAME):
                chance, parts = _align(letters, target.lower(), chances)
                yield _Match(chance ** (1 / len(letters)), source, parts)


def _align(source: str, target: str, chances: _Chances) -> tuple[float, tuple[str, ...]]:
    """The likeliest cut of `target` into a part for each letter of `source`, and its chance."""
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (1.0, ())}
    for place, letter in enumerate(source, 1):
        grown: dict[int, tuple[float, tuple[str, ...]]] = {}
        for start, (chance, parts) in best.items():
            for stop in range(start, min(start + 2, len(target)) + 1):
                part = target[start:stop]
                drift = abs(stop / len(target) - place / len(source))  # at first, the only clue
                fit = chances.get((letter, part), 0) + _FIRST_GUESS[len(part)] / (1 + drift)
                if stop not in grown or grown[stop][0] < chance * fit:
                    grown[stop] = chance * fit, (*parts, part)
        best = grown
    return best[len(target)]


def _letters(matches: Iterable[_Match]) -> dict[str, str]:
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, source, parts in matches:
        for contexts, part in zip(_contexts(split_syllables(source)), parts):
            for context in contexts:
                votes[context][part] += 1
    winners = {context: tally.most_common(1)[0] for context, tally in votes.items()}
    return {key: part for key, (part, count) in winners.items() if count > 1 or len(key) == 1}


def _odds(names: Iterable[str], vocabulary: Iterable[str]) -> dict[str, float]:
    """Naive Bayes, with each count drawn a little towards what chance would give."""
    in_names = Counter(clue for name in names for clue in _clues(name))
    in_all = Counter(clue for word in vocabulary for clue in _clues(word))
    share = in_names.total() / in_all.total()
    return {
        clue: round(log((in_names[clue] + 0.5) / (share * count + 0.5)), 2)
        for clue, count in in_all.items()
    }


def _clues(word: str) -> list[str]:
    return [*word, f"<{word[:1]}", f"{word[-1:]}>"]


def _contexts(word: str) -> Iterator[Sequence[str]]:
    """For each letter: it with both neighbours, with the next, with the last, and alone."""
    for before, letter, after in zip(f"<{word}", word, f"{word[1:]}>"):
        yield before + letter + after, letter + after, f"{before}{letter} ", letter
