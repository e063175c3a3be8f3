"""Phrases: words side by side that are linked as a group, to the same words again and again."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from skipgram.translator.dictionary.affinity import Links
from skipgram.translator.dictionary.side import Side

Phrase = tuple[str, ...]  # one folded word, or several

LONGEST = 4  # words
LINKED = 0.35  # the chance that joins two words in a group
FEWEST_USES = 3


class PhrasePair(NamedTuple):
    """One use of a phrase and its translation. One of the two may be a single word."""

    phrase: Phrase
    translation: Phrase
    line: int
    start: int  # of the phrase in its line


def recurring_phrases(links: Sequence[Links], source: Side, target: Side) -> list[PhrasePair]:
    found = []
    for line, (words, others) in enumerate(zip(source.lines, target.lines)):
        sure = [
            (i, j)
            for i, j, chance in zip(*links[line])
            if chance > LINKED and words[i] not in source.filler and others[j] not in target.filler
        ]
        for ours, theirs in _groups(sure):
            phrase, translation = _phrase(source, line, ours), _phrase(target, line, theirs)
            if phrase and translation:
                found.append(PhrasePair(phrase, translation, line, min(ours)))
    counts = Counter(pair[:2] for pair in found)
    return [pair for pair in found if counts[pair[:2]] >= FEWEST_USES]


def _groups(links: Sequence[tuple[int, int]]) -> list[tuple[set[int], set[int]]]:
    """The places on each side of the connected components that have more than one link.

    >>> _groups([(0, 5), (2, 0), (3, 1), (3, 0)])
    [({2, 3}, {0, 1})]
    """
    rows, columns = [i for i, _ in links], [j for _, j in links]
    groups: list[tuple[set[int], set[int]]] = []
    for i, j in links:
        if rows.count(i) > 1 or columns.count(j) > 1:
            ours, theirs = {i}, {j}
            for joined in [group for group in groups if i in group[0] or j in group[1]]:
                groups.remove(joined)
                ours, theirs = ours | joined[0], theirs | joined[1]
            groups.append((ours, theirs))
    return groups


def _phrase(side: Side, line: int, places: set[int]) -> Phrase:
    """The words at these places, if nothing but filler comes between them and none is repeated."""
    words, span = side.lines[line], range(min(places), max(places) + 1)
    is_phrase = len(span) == 1 or (
        len(span) <= LONGEST
        and all(place in places or words[place] in side.filler for place in span)
        and len({side.stems[words[place]] for place in span}) == len(span)
        and side.is_unbroken(line, span.start, span.stop)
    )
    return tuple(words[span.start : span.stop]) if is_phrase else ()


def count_phrases(phrases: Collection[Phrase], side: Side) -> Counter[Phrase]:
    """How often each phrase of several words occurs, linked or not."""
    starts = {phrase[0] for phrase in phrases}
    found = (
        tuple(words[start:stop])
        for words in side.lines
        for start, word in enumerate(words)
        if word in starts
        for stop in range(start + 2, min(start + LONGEST, len(words)) + 1)
    )
    return Counter(filter(phrases.__contains__, found))
