"""From the word alignments of sentence pairs to each word's translations.

The forms of one target stem are one sense, which is shown in its plain form if that is common. A
rare word leans on its relatives: the words that have its stem or its root.

    confidence = the expected number of links to the sense / (the word's count + PRIOR_COUNT)
    rank by links * specificity * (1 + RELATIVES * the sense's share among the word's relatives)

A phrase is words side by side that are linked as a group, to the same words again and again.
Function words never open or end one, and their links count for less in ranking the senses.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from skipgram.dictionary.entries import RIVAL_CONFIDENCE, Entry
from skipgram.languages.ngrams import ngrams
from skipgram.languages.scripts import consonants, is_unspaced, strip_diacritics
from skipgram.parallel.alignment import PRIOR_COUNT, Links
from skipgram.parallel.corpus import Aligned
from skipgram.parallel.side import Side, is_capitalised

_Phrase = tuple[int, ...]  # one word, or several
_Use = tuple[_Phrase, float, int]  # a translation, the chance of the link to it, and the line
_Tally = dict[_Phrase, float]  # the expected number of links to each sense

_SMALLEST_CHANCE = 0.2  # of a link that counts
_FEWEST_LINKS = 0.5  # for a word that is seen once; any other gets its best guess
_FEWEST_RIVAL_LINKS = 1.5  # for any translation but a word's first
_PLAIN_FORM = 4  # a link to the stem itself counts this many times, in choosing the form to show
_RELATIVES, _PRIOR_VOTES = 3, 0.1  # relatives whose votes add up to no more than this say little
_ROOT_LETTERS, _ROOT_WORDS = 3, 3
# The best example has such a score, such a link, and about so many words.
_SURE_PAIR, _CLEAR_LINK, _EXAMPLE_WORDS = 3, 0.6, 6

# A function word is this common, and less than this share of its uses are linked to any one stem.
_COMMON, _STEADY = 0.003, 0.5
_FUNCTION_POWER = 0.8  # of its frequency, by which its links are divided

_LONGEST_PHRASE, _FEWEST_PHRASE_USES = 4, 3
_LINKED = 0.35  # the chance that joins two words in a group


def find_senses(aligned: Aligned, min_count: int) -> Iterator[Entry]:
    """The entries of the commonest word first, and each word's best first."""
    corpus, links = aligned.corpus, aligned.links
    source = _Language(corpus.source, corpus.target, (line.reversed() for line in links))
    target = _Language(corpus.target, corpus.source, links)
    return _Senses(aligned, source, target).entries(min_count)


class _Language:
    """One side's phrases and function words. The second place of each link is on this side."""

    def __init__(self, side: Side, other: Side, links: Iterable[Links]) -> None:
        self.side, self.lines, self.size = side, side.lines, sum(side.counts)
        partners: list[dict[int, float]] = [
            defaultdict(float) for count in side.counts if count > _COMMON * self.size
        ]
        common = len(partners)  # words are numbered commonest first
        for line, theirs, ours in zip(links, other.stem_lines, side.lines):
            for i, j, chance in zip(*line):
                if ours[j] < common:
                    partners[ours[j]][theirs[i]] += chance
        self.function_words = {
            word
            for word, tally in enumerate(partners)
            if max(tally.values(), default=0) < _STEADY * (side.counts[word] - 1)
        }

    def is_function_word(self, phrase: _Phrase) -> bool:
        return len(phrase) == 1 and phrase[0] in self.function_words

    def specificity(self, phrase: _Phrase) -> float:
        """Below 1 for a function word, which stands beside every word, so its links say less."""
        if not self.is_function_word(phrase):
            return 1
        return float((_COMMON * self.size / self.side.counts[phrase[0]]) ** _FUNCTION_POWER)

    def stem(self, phrase: _Phrase) -> _Phrase:
        return tuple(map(self.side.stems.__getitem__, phrase))

    def phrase_at(self, line: int, places: Collection[int]) -> _Phrase:
        """The words at these places, if only function words come between and none is repeated."""
        words, span = self.lines[line], range(min(places), max(places) + 1)
        phrase = tuple(words[span.start : span.stop])
        is_phrase = len(span) == 1 or (
            len(span) <= _LONGEST_PHRASE
            and all(place in places or words[place] in self.function_words for place in span)
            and len(set(self.stem(phrase))) == len(span)
            and self._is_unbroken(line, span)
        )
        return phrase if is_phrase else ()

    def find(self, phrases: Collection[_Phrase]) -> Iterator[tuple[_Phrase, int, range]]:
        """Each use of the phrases, with its line and places."""
        starts = {phrase[0] for phrase in phrases}
        return (
            (phrase, line, places)
            for line, words in enumerate(self.lines)
            for start, word in enumerate(words)
            if word in starts
            for stop in range(start + 2, min(start + _LONGEST_PHRASE, len(words)) + 1)
            if (phrase := tuple(words[start:stop])) in phrases
            if self._is_unbroken(line, places := range(start, stop))
        )

    def written(self, phrase: _Phrase, line: int) -> str:
        """A word in its usual spelling, or a phrase as this line has it: "New York"."""
        usual, words, size = self.side.written[phrase[0]], self.lines[line], len(phrase)
        if size == 1:
            return usual
        start = next(n for n in range(len(words)) if tuple(words[n : n + size]) == phrase)
        first, *rest = self.side.typed[line][start : start + size]
        return _joined([first if is_capitalised(rest[-1]) else usual, *rest])

    def _is_unbroken(self, line: int, places: range) -> bool:
        """Whether these words of a line have no punctuation between them."""
        return _joined(self.side.typed[line][places.start : places.stop]) in self.side.texts[line]


class _Senses:
    """What each word and phrase was linked to."""

    def __init__(self, aligned: Aligned, source: _Language, target: _Language) -> None:
        self._source, self._target, self._scores = source, target, aligned.scores
        self._counts = Counter[_Phrase]({(n,): count for n, count in enumerate(source.side.counts)})
        self._uses: defaultdict[_Phrase, list[_Use]] = defaultdict(list)
        by_phrase = set()  # the lines and places of words that a whole phrase translates
        for phrase, translation, line, places in _phrase_uses(aligned.links, source, target):
            if translation:
                self._uses[phrase].append((translation, 1, line))
            if len(phrase) == 1:
                by_phrase.add((line, places.start))
            else:
                self._counts[phrase] += 1
        for line, (words, others) in enumerate(zip(source.lines, target.lines)):
            for i, j, chance in zip(*aligned.links[line]):
                if chance > _SMALLEST_CHANCE and (line, i) not in by_phrase:
                    self._uses[words[i],].append(((others[j],), chance, line))
        forms = {form for uses in self._uses.values() for form, _, _ in uses}
        self._senses = {form: target.stem(form) for form in forms}
        self._links = {phrase: self._tally(uses) for phrase, uses in self._uses.items()}
        self._relatives = _Relatives(source.side, self._links)

    def entries(self, min_count: int) -> Iterator[Entry]:
        source, target = self._source, self._target
        for phrase, count in self._counts.most_common():
            if count < min_count or phrase not in self._links:
                continue
            word, confidence, fewest = "", 1.0, _FEWEST_LINKS if count == 1 else 0
            for sense in self._ranked(phrase):
                links = self._links[phrase][sense]
                if links < fewest or (word and target.is_function_word(sense)):
                    continue
                confidence = min(links / (count + PRIOR_COUNT), confidence)
                form, line = self._example(phrase, sense)
                word = word or source.written(phrase, line)
                example = source.side.texts[line], target.side.texts[line]
                yield Entry(word, target.written(form, line), confidence, count, *example)
                fewest = max(_FEWEST_RIVAL_LINKS, RIVAL_CONFIDENCE * count)

    def _tally(self, uses: Iterable[_Use]) -> _Tally:
        links: _Tally = defaultdict(float)
        for form, chance, _ in uses:
            links[self._senses[form]] += chance
        return links

    def _ranked(self, phrase: _Phrase) -> list[_Phrase]:
        links = self._links[phrase]
        merits = {sense: n * self._target.specificity(sense) for sense, n in links.items()}
        if len(links) > 1 and len(phrase) == 1:
            for sense, share in self._relatives.shares(phrase[0], links).items():
                merits[sense] *= 1 + _RELATIVES * share
        return sorted(merits, key=merits.__getitem__, reverse=True)

    def _example(self, phrase: _Phrase, sense: _Phrase) -> tuple[_Phrase, int]:
        """The form to show, and a short, sure pair in which it is clearly linked."""
        uses = [use for use in self._uses[phrase] if self._senses[use[0]] == sense]
        forms: _Tally = defaultdict(float)
        for form, chance, _ in uses:
            forms[form] += chance * (_PLAIN_FORM if form == sense else 1)
        shown, lines = max(forms, key=forms.__getitem__), self._source.lines

        def merit(use: _Use) -> tuple[float, ...]:
            form, chance, n = use
            sure = min(self._scores[n], _SURE_PAIR), min(chance, _CLEAR_LINK)
            return form == shown, *sure, -abs(len(lines[n]) - _EXAMPLE_WORDS)

        return shown, max(uses, key=merit)[2]


class _Relatives:
    """Words that share a stem or a root, as evidence for each other's senses.

    A word votes for each sense with links / (its count + 1), so that a common word does not rule.
    A family's votes are divided by its size, so that a small one counts most.
    """

    def __init__(self, side: Side, links: Mapping[_Phrase, _Tally]) -> None:
        self._counts, self._families = side.counts, list(zip(side.stems, _roots(side.keys)))
        self._sizes = Counter(chain.from_iterable(self._families))
        self._votes: dict[object, _Tally] = defaultdict(lambda: defaultdict(float))
        for word, families in enumerate(self._families):
            for sense, number in links.get((word,), {}).items():
                for family in families:
                    self._votes[family][sense] += number / (side.counts[word] + 1)
        self._totals = {family: sum(votes.values()) for family, votes in self._votes.items()}

    def shares(self, word: int, links: _Tally) -> _Tally:
        """For each of the word's senses, its share of the other words' votes."""
        votes, total, own = dict.fromkeys(links, 0.0), _PRIOR_VOTES, 1 / (self._counts[word] + 1)
        for family in self._families[word]:
            size = self._sizes[family]
            total += (self._totals[family] - own * sum(links.values())) / size
            for sense, number in links.items():
                votes[sense] += (self._votes[family][sense] - own * number) / size
        return {sense: number / total for sense, number in votes.items()}


def _roots(words: Sequence[str]) -> list[str]:
    """For each word, the rarest run of 3 letters that 3 words share. In Ge'ez, of consonants.

    >>> _roots(["ሰበረ", "ዝሰበሩ", "ምስባር"])
    ['ሰበረ', 'ሰበረ', 'ሰበረ']
    """
    runs = [ngrams(consonants(strip_diacritics(word)), [_ROOT_LETTERS]) for word in words]
    counts = Counter(chain.from_iterable(runs))
    shared = {run: count for run, count in counts.items() if count >= _ROOT_WORDS}
    return [
        min(filter(shared.__contains__, own), key=shared.__getitem__, default=word)
        for word, own in zip(words, runs)
    ]


class _PhraseUse(NamedTuple):
    """One use of a phrase and its translation. One of the two may be a single word."""

    phrase: _Phrase
    translation: _Phrase  # empty if the links show none
    line: int
    places: range  # of the phrase in its line


def _phrase_uses(
    links: Sequence[Links], source: _Language, target: _Language
) -> Iterator[_PhraseUse]:
    """Where a word is translated by a phrase, and every use of a source phrase.

    Once a phrase is known, it is translated by all that its words are linked to. The links that
    showed it may reach only part of that, as "United" is part of "United Nations".
    """
    grouped = list(_grouped(links, source, target))
    counts = Counter(use[:2] for use in grouped)
    recurring = [use for use in grouped if counts[use[:2]] >= _FEWEST_PHRASE_USES]
    yield from (use for use in recurring if len(use.phrase) == 1)
    for phrase, line, ours in source.find({use.phrase for use in recurring if len(use.phrase) > 1}):
        theirs = {
            j
            for i, j, chance in zip(*links[line])
            if chance > _LINKED and i in ours and target.lines[line][j] not in target.function_words
        }
        yield _PhraseUse(phrase, target.phrase_at(line, theirs) if theirs else (), line, ours)


def _grouped(links: Sequence[Links], source: _Language, target: _Language) -> Iterator[_PhraseUse]:
    for line, (words, others) in enumerate(zip(source.lines, target.lines)):
        sure = [
            (i, j)
            for i, j, chance in zip(*links[line])
            if chance > _LINKED
            and words[i] not in source.function_words
            and others[j] not in target.function_words
        ]
        for ours, theirs in _groups(sure):
            phrase, translation = source.phrase_at(line, ours), target.phrase_at(line, theirs)
            if phrase and translation:
                yield _PhraseUse(phrase, translation, line, range(min(ours), max(ours) + 1))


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


def _joined(words: Sequence[str]) -> str:
    return ("" if all(is_unspaced(word[0]) for word in words) else " ").join(words)
