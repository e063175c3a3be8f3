"""Phrases: words side by side that are linked as a group, to the same words again and again."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skipgram.translator.dictionary.affinity import Links
from skipgram.translator.dictionary.side import GAP, Phrase, Side

LONGEST = 4  # words
LINKED = 0.35  # the chance that joins two words in a group
FEWEST_USES = 3


class PhraseUse(NamedTuple):
    """One use of a phrase and its translation. One of the two may be a single word."""

    phrase: Phrase
    translation: Phrase  # empty if the links show none
    line: int
    places: range  # of the phrase in its line


def phrase_uses(links: Sequence[Links], source: Side, target: Side) -> Iterator[PhraseUse]:
    """Where a word is translated by a phrase, and every use of a source phrase.

    Once a phrase is known, it is translated by all that its words are linked to. The links that
    showed it may reach only part of that, as "United" is part of "United Nations".
    """
    grouped = list(_grouped(links, source, target))
    counts = Counter(use[:2] for use in grouped)
    recurring = [use for use in grouped if counts[use[:2]] >= FEWEST_USES]
    yield from (use for use in recurring if GAP not in use.phrase)
    known = {use.phrase for use in recurring if GAP in use.phrase}
    for phrase, line, ours in _find(known, source):
        theirs = {
            j
            for i, j, chance in zip(*links[line])
            if chance > LINKED and i in ours and target.lines[line][j] not in target.filler
        }
        yield PhraseUse(phrase, _phrase(target, line, theirs) if theirs else "", line, ours)


def _grouped(links: Sequence[Links], source: Side, target: Side) -> Iterator[PhraseUse]:
    for line, (words, others) in enumerate(zip(source.lines, target.lines)):
        sure = [
            (i, j)
            for i, j, chance in zip(*links[line])
            if chance > LINKED and words[i] not in source.filler and others[j] not in target.filler
        ]
        for ours, theirs in _groups(sure):
            phrase, translation = _phrase(source, line, ours), _phrase(target, line, theirs)
            if phrase and translation:
                yield PhraseUse(phrase, translation, line, range(min(ours), max(ours) + 1))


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
        and side.is_unbroken(line, span)
    )
    return GAP.join(words[span.start : span.stop]) if is_phrase else ""


def _find(phrases: Collection[Phrase], side: Side) -> Iterator[tuple[Phrase, int, range]]:
    """Each use of the phrases, with its line and places."""
    starts = {phrase.partition(GAP)[0] for phrase in phrases}
    return (
        (phrase, line, places)
        for line, words in enumerate(side.lines)
        for start, word in enumerate(words)
        if word in starts
        for stop in range(start + 2, min(start + LONGEST, len(words)) + 1)
        if (phrase := GAP.join(words[start:stop])) in phrases
        if side.is_unbroken(line, places := range(start, stop))
    )
