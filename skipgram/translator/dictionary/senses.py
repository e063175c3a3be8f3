"""From the links in sentence pairs to each word's translations.

    confidence = the expected number of links to a translation / (the word's count + PRIOR_COUNT)

The forms of one stem count as one translation, which is shown in its plain form if that is common.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skipgram.linalg.workers import Workers, default_count
from skipgram.progress import Reporter
from skipgram.tokenize import Tokenizer
from skipgram.translator.dictionary.entries import Entry
from skipgram.translator.dictionary.links import Link, link_words
from skipgram.translator.dictionary.phrases import Phrase, count_phrases, recurring_phrases
from skipgram.translator.dictionary.side import Side

PRIOR_COUNT = 2
PLAIN_FORM = 4  # a link to the stem itself counts this many times, in choosing the form to show
# Filler can only be a first translation, of a word with this share of the text or else this surely.
GRAMMAR, FILLER_CONFIDENCE = 0.001, 0.25
FEWEST_LINKS, FEWEST_RIVAL_LINKS = 0.5, 1.5  # for a word's first translation, and for its others
CLEAR_LINK, EXAMPLE_WORDS = 0.6, 6  # the best example has such a link, and about so many words
_MANY_PAIRS = 5000  # enough to repay a second process


class _Use(NamedTuple):
    translation: Phrase
    chance: float
    line: int


def find_senses(
    pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer, min_count: int, progress: Reporter
) -> list[Entry]:
    """The entries of the commonest word first, and each word's best first."""
    general = Tokenizer.from_settings({**tokenizer.settings(), "language": None})
    with Workers(min(default_count(), 2) if len(pairs) > _MANY_PAIRS else 1) as workers:
        source, target = workers.map(Side, zip(zip(*pairs), (tokenizer, general)))
        links = link_words(source.numbered(), target.numbered(), progress)
        target.find_filler(links, source)
        source.find_filler(([(j, i, chance) for i, j, chance in line] for line in links), target)
        uses = _uses(links, source, target)
        counts = Counter({(word,): count for word, count in source.counts.items()})
        counts += count_phrases({phrase for phrase in uses if phrase[1:]}, source)
        return [
            entry
            for phrase, count in counts.most_common()
            if count >= min_count
            for entry in _entries(phrase, count, uses[phrase], source, target)
        ]


def _uses(
    links: Sequence[Sequence[Link]], source: Side, target: Side
) -> defaultdict[Phrase, list[_Use]]:
    """What each word and phrase was linked to. A link to a phrase replaces those to its words."""
    uses = defaultdict(list)
    replaced = defaultdict(set)
    for phrase, translation, line, start in recurring_phrases(links, source, target):
        uses[phrase].append(_Use(translation, 1, line))
        if len(phrase) == 1:
            replaced[line].add(start)
    for line, (words, others) in enumerate(zip(source.lines, target.lines)):
        skipped = replaced[line]
        for i, j, chance in links[line]:
            if i not in skipped:
                uses[words[i],].append(_Use((others[j],), chance, line))
    return uses


def _entries(
    phrase: Phrase, count: int, uses: Sequence[_Use], source: Side, target: Side
) -> Iterator[Entry]:
    senses = defaultdict(list)
    for use in uses:
        senses[tuple(map(target.stems.__getitem__, use.translation))].append(use)
    links = {sense: sum(use.chance for use in own) for sense, own in senses.items()}
    ranked = sorted(links, key=lambda sense: -links[sense] * target.specificity(sense[0]))
    is_grammar = source.counts[phrase[0]] > GRAMMAR * source.size and len(phrase) == 1
    word, confidence = "", 1.0
    for place, sense in enumerate(ranked):
        share = links[sense] / (count + PRIOR_COUNT)
        if sense[0] in target.filler and (place or not (is_grammar or share > FILLER_CONFIDENCE)):
            continue
        if links[sense] < (FEWEST_RIVAL_LINKS if word else FEWEST_LINKS):
            break
        translation, _, line = _example(sense, senses[sense], source)
        word, confidence = word or source.written(phrase, line), min(share, confidence)
        example = source.texts[line], target.texts[line]
        yield Entry(word, target.written(translation, line), confidence, count, *example)


def _example(stems: Phrase, uses: Sequence[_Use], source: Side) -> _Use:
    """A clear, short use of the form to show."""
    forms: defaultdict[Phrase, float] = defaultdict(float)
    for form, chance, _ in uses:
        forms[form] += chance * (PLAIN_FORM if form == stems else 1)
    shown = max(forms, key=forms.__getitem__)

    def merit(use: _Use) -> tuple[float, int]:
        return min(use.chance, CLEAR_LINK), -abs(len(source.lines[use.line]) - EXAMPLE_WORDS)

    return max((use for use in uses if use.translation == shown), key=merit)
