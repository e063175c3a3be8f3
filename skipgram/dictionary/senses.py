"""Phrases: words side by side that are linked as a group, to the same words again and again."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from skipgram.dictionary.entries import RIVAL_CONFIDENCE, Entry
from skipgram.dictionary.side import GAP, Phrase, Side
from skipgram.parallel.alignment import PRIOR_COUNT, Links, link_words
from skipgram.progress import Reporter
from skipgram.tokenize import Tokenizer
from skipgram.workers import Workers, worker_count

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


# JOINED
# From the links in sentence pairs to each word's translations.
#
# The forms of one target stem are one sense, which is shown in its plain form if that is common.
#
#     confidence = the expected number of links to the sense / (the word's count + PRIOR_COUNT)
#     rank by links * specificity * (1 + RELATIVES * the sense's share among the word's relatives)

_Use = tuple[Phrase, float, int]  # a translation, the chance of the link to it, and the line
_Tally = dict[Phrase, float]  # the expected number of links to each sense

RELATIVES = 3
PRIOR_VOTES = 0.1  # relatives whose votes add up to no more than this say little
SMALLEST_CHANCE = 0.2  # of a link that counts
IN_PHRASE = 0.3  # the weight of a word's link where a whole phrase, with it inside, means one word
FEWEST_LINKS = 0.5  # for a word that is seen once; any other gets its best guess
FEWEST_RIVAL_LINKS = 1.5  # for any translation but a word's first
# Filler can only be a first translation, of a word with this share of the text or else this surely.
GRAMMAR, FILLER_CONFIDENCE = 0.001, 0.25
PLAIN_FORM = 4  # a link to the stem itself counts this many times, in choosing the form to show
PLAIN_PRIOR = 0.3  # links to the stem that are granted to a word with no affix of its own
CLEAR_LINK, EXAMPLE_WORDS = 0.6, 6  # the best example has such a link, and about so many words
_MANY_PAIRS = 1000  # enough to repay a second process


def find_senses(
    pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer, min_count: int, progress: Reporter
) -> list[Entry]:
    """The entries of the commonest word first, and each word's best first."""
    general = Tokenizer.from_settings({**tokenizer.settings(), "language": None})
    with Workers(worker_count(useful=2 if len(pairs) > _MANY_PAIRS else 1)) as workers:
        source, target = workers.map(Side, zip(zip(*pairs), (tokenizer, general)))
        links = link_words(source.numbered(), target.numbered(), workers, progress)
        target.find_filler(links, source)
        source.find_filler((line.reversed() for line in links), target)
        return list(_Senses(links, source, target).entries(min_count))


class _Senses:
    """What each word and phrase was linked to."""

    def __init__(self, links: Sequence[Links], source: Side, target: Side) -> None:
        self._source, self._target, self._counts = source, target, source.counts.copy()
        self._uses: defaultdict[Phrase, list[_Use]] = defaultdict(list)
        self._roots = defaultdict(set)  # of the source words that each target word translates
        weights = self._note_phrases(links)
        for line, (words, others) in enumerate(zip(source.lines, target.lines)):
            for i, j, chance in zip(*links[line]):
                if chance > SMALLEST_CHANCE and (weight := weights[line].get(i, 1)):
                    self._uses[words[i]].append((others[j], weight * chance, line))
                    if chance > LINKED:
                        self._roots[others[j]].add(source.roots[words[i]])
        forms = {form for uses in self._uses.values() for form, _, _ in uses}
        self._senses = {form: target.stem(form) for form in forms}
        self._links = {phrase: self._tally(uses) for phrase, uses in self._uses.items()}
        self._families = [_Families(self._links, source.counts, source.stems)]
        self._families.append(_Families(self._links, source.counts, source.roots))

    def entries(self, min_count: int) -> Iterator[Entry]:
        source, target = self._source, self._target
        for phrase, count in self._counts.most_common():
            if count < min_count or phrase not in self._links:
                continue
            word, confidence = "", 1.0
            for sense, links in self._ranked(phrase, count):
                if word and links < RIVAL_CONFIDENCE * count:
                    break
                confidence = min(links / (count + PRIOR_COUNT), confidence)
                form, line = self._example(phrase, sense)
                word = word or source.written(phrase, line)
                example = source.texts[line], target.texts[line]
                yield Entry(word, target.written(form, line), confidence, count, *example)

    def _note_phrases(self, links: Sequence[Links]) -> list[dict[int, float]]:
        """Add their uses. By line and place, return what the links of their words still weigh."""
        weights: list[dict[int, float]] = [{} for _ in links]
        for phrase, translation, line, places in phrase_uses(links, self._source, self._target):
            if translation:
                self._uses[phrase].append((translation, 1, line))
            if len(places) == 1:
                weights[line][places.start] = 0
                continue
            self._counts[phrase] += 1
            if translation and GAP not in translation:
                weights[line] = dict.fromkeys(places, IN_PHRASE) | weights[line]
        return weights

    def _tally(self, uses: Sequence[_Use]) -> _Tally:
        links: _Tally = {}
        for form, chance, _ in uses:
            sense = self._senses[form]
            links[sense] = links.get(sense, 0) + chance
        return links

    def _ranked(self, phrase: Phrase, count: int) -> Iterator[tuple[Phrase, float]]:
        """The senses that have enough links, with those, best first."""
        target, links = self._target, self._links[phrase]
        merits = {sense: number * target.specificity(sense) for sense, number in links.items()}
        if len(links) > 1 and GAP not in phrase:
            by_stem, by_root = (families.votes(phrase) for families in self._families)
            total = by_stem.total + by_root.total + PRIOR_VOTES
            for sense in links:
                merits[sense] *= 1 + RELATIVES * (by_stem.of[sense] + by_root.of[sense]) / total
        is_grammar = GAP not in phrase and count > GRAMMAR * self._source.size
        fewest = FEWEST_LINKS if count == 1 else 0
        for place, sense in enumerate(sorted(merits, key=merits.__getitem__, reverse=True)):
            may_be_filler = not place and (is_grammar or links[sense] > FILLER_CONFIDENCE * count)
            if links[sense] >= fewest and (may_be_filler or sense not in target.filler):
                yield sense, links[sense]
                fewest = FEWEST_RIVAL_LINKS

    def _example(self, phrase: Phrase, sense: Phrase) -> tuple[Phrase, int]:
        """The form to show, and a short line in which it is clearly linked."""
        uses = [use for use in self._uses[phrase] if self._senses[use[0]] == sense]
        forms: _Tally = {}
        for form, chance, _ in uses:
            forms[form] = forms.get(form, 0) + chance
        # Spelling alone would turn "stone" into "tone", so the two must translate a root in common.
        if self._source.stem(phrase) == phrase and any(
            not self._roots[form].isdisjoint(self._roots[sense]) for form in forms
        ):
            forms[sense] = forms.get(sense, 0) + PLAIN_PRIOR
        if sense in forms:
            forms[sense] *= PLAIN_FORM
        shown, lines = max(forms, key=forms.__getitem__), self._source.lines
        merits = [
            (form == shown, min(chance, CLEAR_LINK), -abs(len(lines[line]) - EXAMPLE_WORDS), -line)
            for form, chance, line in uses
        ]
        return shown, -max(merits)[-1]


class _Votes(NamedTuple):
    of: _Tally
    total: float


class _Families:
    """Words that share a stem, or a root, as evidence for each other's senses.

    A word votes for each sense with links / (its count + 1), so that a common word does not rule.
    """

    def __init__(
        self, links: Mapping[Phrase, _Tally], counts: Mapping[str, int], names: Mapping[str, str]
    ) -> None:
        self._links, self._counts, self._names = links, counts, names
        self._sizes = Counter(names.values())
        self._votes: defaultdict[str, _Tally] = defaultdict(dict)
        for word, name in names.items():
            votes, weight = self._votes[name], 1 / (counts[word] + 1)
            for sense, number in links.get(word, {}).items():
                votes[sense] = votes.get(sense, 0) + weight * number
        self._totals = {name: sum(votes.values()) for name, votes in self._votes.items()}

    def votes(self, word: str) -> _Votes:
        """Those of the rest of its family, over the family's size, so small ones count most."""
        links, name, weight = self._links[word], self._names[word], 1 / (self._counts[word] + 1)
        votes, size = self._votes[name], self._sizes[name]
        return _Votes(
            {sense: (votes[sense] - weight * number) / size for sense, number in links.items()},
            (self._totals[name] - weight * sum(links.values())) / size,
        )
