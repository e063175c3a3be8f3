"""Letter correspondences between two languages, such as tlh -> hl, learned from word pairs.

A translation is written by going along the source word. At each letter one may insert letters, and
must then replace or drop it. The chance of each edit depends on the letter and its neighbours.
A pair's odds compare its likeliest edits with drawing the translation's letters at random.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf, log
from typing import NamedTuple

from skipgram.languages.scripts import split_syllables, strip_diacritics

Edits = Mapping[str, Mapping[str, int]]  # for each context, how often each edit was made there

_ROUNDS = 3
_MOST_PAIRS = 5000
_MOST_LETTERS = 120  # a script of thousands would make every table that long
_LONGEST = 30  # letters; the rest of a word is ignored
_END, _DROP, _INSERT = "\n", "", "+"  # an edit is a letter, _DROP, or _INSERT and a letter
_EDIT = re.compile(r"(?s)\+?.?")
_LEAST, _MOST_USES = 1e-15, 1e15
_PRIOR_COUNT = 4.0  # for each kind of edit seen in a context, shared out as a vaguer one suggests
_UNKNOWN = -3.0  # the log odds of writing a letter that the target language lacks


class _Place(NamedTuple):
    """The log odds of each edit at one letter of a word."""

    replace: dict[str, float]
    insert: dict[str, float]
    drop: float
    likeliest: str


def spelled(word: str) -> str:
    return split_syllables(word[:_LONGEST]) + _END


class Letters:
    """Counted edits, and the target's alphabet. Any that are malformed raise a ValueError.

    >>> pairs = [("tlhapi", "hlapi"), ("tlhogo", "hlogo"), ("tlhaka", "hlaka")] * 3
    >>> learn_letters(pairs, ["hlapi", "hlogo", "hlaka", "tau"]).rewrite("tlhoka")
    'hloka\\n'
    """

    def __init__(self, edits: Edits, alphabet: Mapping[str, float]) -> None:
        _check_table(alphabet, "the alphabet", 1, lambda letter: len(letter) == 1)
        if not isinstance(edits, Mapping):
            raise ValueError("the edits are not a table")
        for context, counts in edits.items():
            _check_table(counts, f"the edits at {context!r}", _MOST_USES, _EDIT.fullmatch)
        self.edits = edits
        self.alphabet = alphabet  # each letter's share of the target language
        self._chances = lru_cache(20_000)(self._blend)
        self._place = lru_cache(20_000)(self._weigh)

    def rewrite(self, word: str) -> str:
        """The likeliest letters of the translation of `word`."""
        return "".join(place.likeliest for place in self._places(word))

    def odds(self, word: str, translations: Iterable[str]) -> list[float]:
        """For each translation, the log of how much likelier it is as a respelling than by luck."""
        places = self._places(word)
        return [_table(places, spelled(other))[-1][-1] for other in translations]

    def parts(self, word: str, translation: str) -> list[str]:
        """What each letter of `word` becomes by the likeliest edits. They add up to `translation`.

        >>> learn_letters([("xa", "ksa")], ["ksa"]).parts("xa", "ksa")
        ['ks', 'a']
        """
        parts = [""] * (len(spelled(word)) - 1)
        for place, edit in reversed(self._explain(word, translation)[1]):
            parts[min(place, len(parts) - 1)] += edit[-1:].strip(_END)
        return parts

    def relearned(self, pairs: Sequence[tuple[str, str]], *, contexts: int = 3) -> "Letters":
        """New correspondences, from the edits that these ones find in related pairs.

        With `contexts=1` neighbours are ignored, so that no pair can be learned by heart.
        """
        edits: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, translation in pairs[:: len(pairs) // _MOST_PAIRS + 1]:
            odds, made = self._explain(word, translation)
            if odds <= 0:
                # In another script no pair looks related at first, and places are the only clue.
                made = [] if self.edits else _by_place(word, translation)
            around = list(_contexts(word))
            for place, edit in made:
                for context in around[place][:contexts]:
                    edits[context][edit] += 1
        return Letters(dict(edits), self.alphabet)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Letters, (self.edits, self.alphabet)

    def _explain(self, word: str, translation: str) -> tuple[float, list[tuple[int, str]]]:
        """The odds, and the edits behind them, each with its place in `word`."""
        places, letters = self._places(word), spelled(translation)
        table = _table(places, letters)
        edits, i, j = [], len(places), len(letters)
        while i or j:
            here, letter, place = table[i][j], letters[j - 1], places[i - 1]
            if i and j and here == table[i - 1][j - 1] + place.replace.get(letter, _UNKNOWN):
                i, j, edit = i - 1, j - 1, letter
            elif i and here == table[i - 1][j] + place.drop:
                i, edit = i - 1, _DROP
            else:
                j, edit = j - 1, _INSERT + letter
            edits.append((i, edit))
        return table[-1][-1], edits

    def _places(self, word: str) -> list[_Place]:
        return [self._place(self._known(contexts)) for contexts in _contexts(word)]

    def _known(self, contexts: tuple[str, ...]) -> tuple[str, ...]:
        return contexts[:1] + tuple(context for context in contexts[1:] if context in self.edits)

    def _blend(self, contexts: tuple[str, ...]) -> dict[str, float]:
        vaguer = self._chances(contexts[:-1]) if contexts[1:] else self._guess(contexts[0])
        counts = self.edits.get(contexts[-1], {})
        prior = _PRIOR_COUNT * max(len(counts), 1)
        total = sum(counts.values()) + prior
        return {edit: (counts.get(edit, 0) + prior * p) / total for edit, p in vaguer.items()}

    def _guess(self, letter: str) -> dict[str, float]:
        """With nothing learned, a letter most likely stays, perhaps with other diacritics."""
        chances = {_DROP: 0.1}
        for other, share in self.alphabet.items():
            alike = strip_diacritics(other) == strip_diacritics(letter)
            chances[other] = 0.3 * share + (0.5 if other == letter else 0.2 * alike)
            chances[_INSERT + other] = 0.1 * share
        total = sum(chances.values())
        return {edit: chance / total for edit, chance in chances.items()}

    def _weigh(self, contexts: tuple[str, ...]) -> _Place:
        chances, shares = self._chances(contexts), self.alphabet.items()
        return _Place(
            {letter: log(chances[letter] / share) for letter, share in shares},
            {letter: log(chances[_INSERT + letter] / share) for letter, share in shares},
            log(chances[_DROP]),
            max([*self.alphabet, _DROP], key=chances.__getitem__),
        )


def learn_letters(
    pairs: Sequence[tuple[str, str]], vocabulary: Iterable[str], *, contexts: int = 3
) -> Letters:
    """Count the edits in the pairs that look related, judge the pairs again, and so on."""
    counts = Counter("".join(map(spelled, vocabulary)))
    size = counts.total()
    letters = Letters(
        {}, {letter: count / size for letter, count in counts.most_common(_MOST_LETTERS)}
    )
    for _ in range(_ROUNDS):
        letters = letters.relearned(pairs, contexts=contexts)
    return letters


def _check_table(table: object, name: str, most: float, is_key: Callable[[str], object]) -> None:
    """Numbers beyond these bounds would overflow, or have no logarithm."""
    if not isinstance(table, Mapping) or not all(
        isinstance(key, str) and is_key(key) and type(x) in (int, float) and _LEAST <= x <= most
        for key, x in table.items()
    ):
        raise ValueError(f"{name} must map letters to positive numbers")


def _by_place(word: str, translation: str) -> list[tuple[int, str]]:
    """The edits that spread the translation evenly along the word."""
    size, letters = len(spelled(word)) - 1, spelled(translation)[:-1]
    cuts = [-(-place * len(letters) // size) for place in range(size + 1)]
    edits = [(size, _END)]
    for place, (start, stop) in enumerate(pairwise(cuts)):
        edits += [(place, _INSERT + letter) for letter in letters[start:stop][:-1]]
        edits.append((place, letters[start:stop][-1:]))
    return edits


def _contexts(word: str) -> Iterator[tuple[str, ...]]:
    """For each letter, from vague to exact: itself, with the next, and with both neighbours."""
    letters = spelled(word)
    for before, letter, after in zip(_END + letters, letters, letters[1:] + _END):
        yield letter, letter + after, before + letter + after


def _table(places: Sequence[_Place], letters: str) -> list[list[float]]:
    """The best log odds of turning each start of a word into each start of `letters`."""
    row = [0.0]
    for letter in letters:
        row.append(row[-1] + places[0].insert.get(letter, _UNKNOWN))
    table = [row]
    inserts = [place.insert for place in places[1:]] + [dict.fromkeys(letters, -inf)]
    for (replace, _, drop, _), insert in zip(places, inserts):
        above, best = row, row[0] + drop
        row = [best]
        for letter, corner, upper in zip(letters, above, above[1:]):
            best += insert.get(letter, _UNKNOWN)
            if (other := corner + replace.get(letter, _UNKNOWN)) > best:
                best = other
            if (other := upper + drop) > best:
                best = other
            row.append(best)
        table.append(row)
    return table
