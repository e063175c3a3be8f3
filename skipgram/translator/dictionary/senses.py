"""From the links in sentence pairs to each word's translations.

The forms of one target stem are one sense, which is shown in its plain form if that is common.

    confidence = the expected number of links to the sense / (the word's count + PRIOR_COUNT)
    rank by links * specificity * (1 + RELATIVES * the sense's share among the word's relatives)
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from skipgram.languages.memo import Memo
from skipgram.linalg.workers import Workers, default_count
from skipgram.progress import Reporter
from skipgram.tokenize import Tokenizer
from skipgram.translator.dictionary.affinity import Links
from skipgram.translator.dictionary.entries import RIVAL_CONFIDENCE, Entry
from skipgram.translator.dictionary.links import link_words
from skipgram.translator.dictionary.phrases import Phrase, count_phrases, recurring_phrases
from skipgram.translator.dictionary.relatives import Relatives
from skipgram.translator.dictionary.side import Side

_Use = tuple[Phrase, float, int]  # a translation, the chance of the link to it, and the line

PRIOR_COUNT = 2
RELATIVES = 3
SMALLEST_CHANCE = 0.2  # of a link that counts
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
    with Workers(min(default_count(), 2) if len(pairs) > _MANY_PAIRS else 1) as workers:
        source, target = workers.map(Side, zip(zip(*pairs), (tokenizer, general)))
        links = link_words(source.numbered(), target.numbered(), workers, progress)
        target.find_filler(links, source)
        source.find_filler((line.reversed() for line in links), target)
        return list(_Senses(links, source, target).entries(min_count))


class _Senses:
    """What each word and phrase was linked to. A link to a phrase replaces those to its words."""

    def __init__(self, links: Sequence[Links], source: Side, target: Side) -> None:
        self._source, self._target = source, target
        self._uses: defaultdict[Phrase, list[_Use]] = defaultdict(list)
        replaced = defaultdict(set)
        for phrase, translation, line, start in recurring_phrases(links, source, target):
            self._uses[phrase].append((translation, 1, line))
            if len(phrase) == 1:
                replaced[line].add(start)
        for line, (words, others) in enumerate(zip(source.lines, target.lines)):
            for i, j, chance in zip(*links[line]):
                if chance > SMALLEST_CHANCE and i not in replaced[line]:
                    self._uses[words[i],].append(((others[j],), chance, line))
        self._stems: Memo[Phrase, Phrase] = Memo(
            lambda words: tuple(map(target.stems.__getitem__, words))
        )
        self._links = {phrase: self._tally(uses) for phrase, uses in self._uses.items()}
        self._relatives = Relatives(self._links, source)

    def entries(self, min_count: int) -> Iterator[Entry]:
        counts = count_phrases({phrase for phrase in self._uses if phrase[1:]}, self._source)
        counts.update({(word,): count for word, count in self._source.counts.items()})
        for phrase, count in sorted(counts.items(), key=lambda item: (-item[1], len(item[0]))):
            if count >= min_count and phrase in self._links:
                yield from self._entries(phrase, count)

    def _tally(self, uses: Sequence[_Use]) -> dict[Phrase, float]:
        links: defaultdict[Phrase, float] = defaultdict(float)
        for translation, chance, _ in uses:
            links[self._stems[translation]] += chance
        return links

    def _entries(self, phrase: Phrase, count: int) -> Iterator[Entry]:
        source, target = self._source, self._target
        word, confidence = "", 1.0
        for sense, links in self._ranked(phrase, count):
            if word and links < RIVAL_CONFIDENCE * count:
                break
            confidence = min(links / (count + PRIOR_COUNT), confidence)
            translation, line = self._example(phrase, sense)
            word = word or source.written(phrase, line)
            example = source.texts[line], target.texts[line]
            yield Entry(word, target.written(translation, line), confidence, count, *example)

    def _ranked(self, phrase: Phrase, count: int) -> Iterator[tuple[Phrase, float]]:
        """The senses that have enough links, with those, best first."""
        target, links = self._target, self._links[phrase]
        shares = self._relatives.shares(phrase[0]) if len(phrase) == 1 else {}
        merits = {
            sense: number * target.specificity(sense[0]) * (1 + RELATIVES * shares.get(sense, 0))
            for sense, number in links.items()
        }
        is_grammar = len(phrase) == 1 and count > GRAMMAR * self._source.size
        fewest = FEWEST_LINKS if count == 1 else 0
        for place, sense in enumerate(sorted(merits, key=merits.__getitem__, reverse=True)):
            may_be_filler = not place and (is_grammar or links[sense] > FILLER_CONFIDENCE * count)
            if links[sense] >= fewest and (may_be_filler or sense[0] not in target.filler):
                yield sense, links[sense]
                fewest = FEWEST_RIVAL_LINKS

    def _example(self, phrase: Phrase, sense: Phrase) -> tuple[Phrase, int]:
        """The form to show, and a short line in which it is clearly linked."""
        uses = [use for use in self._uses[phrase] if self._stems[use[0]] == sense]
        is_plain = self._source.stems[phrase[0]] == phrase[0]
        forms = defaultdict(float, {sense: PLAIN_FORM * PLAIN_PRIOR * is_plain * (len(sense) == 1)})
        for form, chance, _ in uses:
            forms[form] += chance * (PLAIN_FORM if form == sense else 1)
        shown = max(forms, key=forms.__getitem__)

        def merit(use: _Use) -> tuple[bool, float, int]:
            form, chance, line = use
            length = len(self._source.lines[line])
            return form == shown, min(chance, CLEAR_LINK), -abs(length - EXAMPLE_WORDS)

        return shown, max(uses, key=merit)[2]
