"""What spelling says about a translation: respelled letters, and parts shared with known words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import chain, repeat

from skipgram.languages.letters import Letters, spelled
from skipgram.languages.ngrams import ngrams

_COMMON_PART = 60  # entries; a part that more of them have is an affix, and tells nothing


class Spelling:
    """Clues to which of the target `words` translates a word. All words are folded."""

    def __init__(
        self, words: Sequence[str], letters: Letters, entries: Sequence[tuple[str, str]]
    ) -> None:
        self.letters = letters
        self._words, self._entries = words, entries
        self._parts_of = lru_cache(20_000)(_parts)
        self._links = lru_cache(5_000)(self._link)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Spelling, (self._words, self.letters, self._entries)

    def shortlist(self, word: str, count: int) -> list[int]:
        """The rows that share most trigrams with `word`, as it is or as it would be respelled."""
        forms = spelled(word), self.letters.rewrite(word)
        trigrams = dict.fromkeys(part for form in forms for part in _parts(form, longest=3))
        shared = Counter(chain.from_iterable(self._holders.get(part, ()) for part in trigrams))
        size, spellings = len(forms[0]), self._spellings
        return nlargest(count, shared, key=lambda row: shared[row] / (size + len(spellings[row])))

    def likeness(self, word: str, rows: Sequence[int]) -> list[float]:
        """The log odds, for each letter, that a row is `word` respelled; 0 if it is not."""
        odds = self.letters.odds(word, [self._words[row] for row in rows])
        size = len(spelled(word))
        return [max(x, 0) / max(size, len(self._spellings[row])) for x, row in zip(odds, rows)]

    def kinship(self, word: str, rows: Sequence[int]) -> list[float]:
        """How far a row has the parts that the lexicon's translations give for those of `word`.

        So a lexicon that has one form of a verb helps with the others, in any two scripts.
        """
        parts = _parts(spelled(word))
        links = [links.get for links in map(self._links, parts) if links]
        return [
            sum([max(map(strength, theirs, repeat(0.0))) for strength in links]) / len(parts)
            for theirs in (self._parts_of(self._spellings[row]) for row in rows)
        ]

    def _link(self, part: str) -> dict[str, float]:
        """How strongly a source part points to each target part. Rare ones say more."""
        entries = self._entry_holders.get(part, [])
        if len(entries) > _COMMON_PART:
            return {}
        translations = (self._parts_of(spelled(self._entries[entry][1])) for entry in entries)
        return {
            other: count / (len(entries) + 1) / len(self._holders[other]) ** 0.3
            for other, count in Counter(chain.from_iterable(translations)).items()
            if other in self._holders
        }

    @cached_property
    def _spellings(self) -> list[str]:
        return list(map(spelled, self._words))

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        return _index(self._spellings)

    @cached_property
    def _entry_holders(self) -> dict[str, list[int]]:
        return _index(spelled(word) for word, _ in self._entries)


def _parts(letters: str, longest: int = 5) -> list[str]:
    marked = f"\n{letters}"
    return list(dict.fromkeys(ngrams(marked, range(3, longest + 1)))) or [marked]


def _index(spellings: Iterable[str]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for row, letters in enumerate(spellings):
        for part in _parts(letters):
            holders[part].append(row)
    return holders
