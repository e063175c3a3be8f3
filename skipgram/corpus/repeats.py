"""Keep a footer, a slogan or a running head from taking over its words.

A sentence that a program put on every page gives its words the same contexts again and again,
until those outweigh all their real uses. Even five copies can do that. So a sentence that comes
far more often than the usual one counts only where it first appears. A corpus that is all repeated
alike stays as it is.
"""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count, filterfalse

from skipgram.vocab import Sentences

MOST_COPIES = 5  # times the median; with more, a sentence is boilerplate
FEWEST_SENTENCES = 100  # distinct ones; fewer are an example, whose repeats are meant


def without_boilerplate(sentences: Sentences, spellings: Sequence[str]) -> Sentences:
    """The sentences in order, less the later copies of those that are repeated too often."""
    keys = _keys(sentences, spellings)
    copies = Counter(keys)
    if len(copies) < FEWEST_SENTENCES:
        return sentences
    most = MOST_COPIES * sorted(copies.values())[len(copies) // 2]
    boilerplate = {key for key, times in copies.items() if times > most}
    places = compress(count(), map(boilerplate.__contains__, keys))
    surplus = {
        place
        for place in _surplus(places, keys, most)
        if not _is_harmless(len(sentences[place]), copies[keys[place]] / len(keys))
    }
    if not surplus:
        return sentences
    return Sentences(sentence for place, sentence in enumerate(sentences) if place not in surplus)


def _is_harmless(words: int, share_of_sentences: float) -> bool:
    """A lone word has no contexts to spoil, and people do often say "thank you"."""
    return words < 2 or (words < 4 and share_of_sentences < 0.01)


def _surplus(places: Iterator[int], keys: list[int], most: int) -> Iterator[int]:
    """Copies that come in one run are more likely meant: `most` stay, and so do their words."""
    seen: Counter[int] = Counter()
    others_before_first: dict[int, int] = {}
    for rank, place in enumerate(places):
        key, others_before = keys[place], place - rank
        seen[key] += 1
        if others_before_first.setdefault(key, others_before) < others_before or seen[key] > most:
            yield place


def _keys(sentences: Sentences, spellings: Sequence[str]) -> list[int]:
    """A hash of each sentence that ignores a few numbers in it, such as a page's or a date's."""
    numbers = {n for n, word in enumerate(spellings) if (word[0] + word[-1]).isdigit()}
    keys = []
    for sentence in sentences:
        if not numbers.isdisjoint(sentence):
            words = array("I", filterfalse(numbers.__contains__, sentence))
            sentence = words if 2 * len(words) >= len(sentence) else sentence
        keys.append(hash(sentence.tobytes()))
    return keys
