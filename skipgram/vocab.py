"""Step two: words become numbers.

The corpus is read once. Each spelling gets a number as it first appears, so that a word takes
four bytes. Once all are counted, the rare ones are left out and the rest get ids.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from math import inf
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Sentences:
    """Sentences of numbers, end to end in one array."""

    def __init__(self, sentences: Iterable[Iterable[int]] = ()) -> None:
        self.tokens = array("I")  # unsigned, which is the quicker kind to fill
        self.starts = array("q", [0])
        for sentence in sentences:
            self.tokens.extend(sentence)
            self.starts.append(len(self.tokens))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> "array[int]":
        return self.tokens[self.starts[number] : self.starts[number + 1]]

    def __iter__(self) -> Iterator["array[int]"]:
        return (self.tokens[start:end] for start, end in pairwise(self.starts))

    def renumbered(self, numbers: Sequence[int]) -> "Sentences":
        result = Sentences()
        result.tokens = array("I", map(numbers.__getitem__, self.tokens))
        result.starts = self.starts
        return result


def number_spellings(sentences: Iterable[Iterable[str]]) -> tuple[Sentences, list[str]]:
    """
    >>> numbered, spellings = number_spellings([["to", "be"], ["not", "to", "be"]])
    >>> [list(sentence) for sentence in numbered], spellings
    ([[0, 1], [2, 0, 1]], ['to', 'be', 'not'])
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    return Sentences(map(numbers.__getitem__, words) for words in sentences), list(numbers)


class Vocabulary(NamedTuple):
    """The words that get vectors. A word's id is its place in `words`."""

    words: list[str]
    keys: list[str]  # the form that all the spellings of each word share
    counts: list[int]
    ids: list[int]  # for each spelling; one that was left out has the id `unknown`
    spelling_keys: list[str]  # for each spelling
    seen: dict[str, int]  # how often the text has each key, however rare

    @property
    def unknown(self) -> int:
        return len(self.words)

    def known(self, sentence: Iterable[int]) -> list[int]:
        """The ids of a sentence of spellings, without those that were left out."""
        unknown = self.unknown
        return [word for word in map(self.ids.__getitem__, sentence) if word != unknown]

    def alphabetical(self) -> "Vocabulary":
        order = sorted(range(len(self.words)), key=self.words.__getitem__)
        new_id = {old: new for new, old in enumerate([*order, self.unknown])}
        return self._replace(
            words=[self.words[old] for old in order],
            keys=[self.keys[old] for old in order],
            counts=[self.counts[old] for old in order],
            ids=[new_id[old] for old in self.ids],
        )


def build_vocabulary(
    sentences: Sentences,
    spellings: Sequence[str],
    *,
    min_count: int,
    max_words: int | None = None,
    fold: Callable[[str], str] = str,
    inherited: Mapping[str, int] | None = None,
) -> Vocabulary:
    """The words seen at least `min_count` times, commonest first.

    Spellings that `fold` to one key are one word, listed under the commonest of them. The words
    `inherited` from an earlier model all stay, and their counts go on from where they were.

    >>> sentences, spellings = number_spellings([["Be", "or", "be", "be", "to", "to"]])
    >>> vocabulary = build_vocabulary(sentences, spellings, min_count=2, fold=str.lower)
    >>> vocabulary.words, vocabulary.counts
    (['be', 'to'], [3, 2])
    >>> dict(zip(spellings, vocabulary.ids))  # "or" is too rare, and 2 stands for unknown
    {'Be': 0, 'or': 2, 'be': 0, 'to': 1}
    """
    keys, uses = list(map(fold, spellings)), Counter(sentences.tokens)
    seen = dict.fromkeys(keys, 0)
    for number, times in uses.items():
        seen[keys[number]] += times
    counts = dict(inherited or {})
    key_of = {word: fold(word) for word in counts}
    listed_as = {key: word for word, key in reversed(key_of.items())}
    wanted = (n for n in uses if seen[keys[n]] >= min_count or keys[n] in listed_as)
    for number in _commonest_first({n: uses[n] for n in wanted}, spellings.__getitem__):
        word = listed_as.setdefault(keys[number], spellings[number])
        counts[word], key_of[word] = counts.get(word, 0) + uses[number], keys[number]
    words = [
        word
        for rank, word in enumerate(_commonest_first(counts, str))
        if rank < (max_words or inf) or word in (inherited or ())
    ]
    id_of = {word: place for place, word in enumerate(words)}
    ids = [id_of.get(listed_as.get(key, ""), len(words)) for key in keys]
    totals = [counts[word] for word in words]
    return Vocabulary(words, [key_of[word] for word in words], totals, ids, keys, seen)


def _commonest_first(counts: Mapping[T, int], spelling: Callable[[T], str]) -> list[T]:
    """Ties go by the alphabet. In the order of the text, rare words would spell out its secrets."""
    return sorted(sorted(counts, key=spelling), key=counts.__getitem__, reverse=True)
