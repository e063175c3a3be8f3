"""What the lexicon offers the network for each source word."""

from collections.abc import Sequence
from math import tanh

from skipgram.translator.gloss import Gloss, Phrase
from skipgram.translator.lexicon.model import LearnedLexicon
from skipgram.translator.network.units import Source, Units
from skipgram.translator.numbers import digits
from skipgram.translator.text import capitalise

MOST_CANDIDATES = 12
LOW_RATE = 0.01  # no candidate has less
SPELLED_RATE = 0.5  # of a word that the lexicon gives with no rate, such as a name
RESPELLED_RATE = 0.2  # the most that an unseen word gets as a name, if it was not taken for one


def source_of(phrases: Sequence[Phrase], lexicon: LearnedLexicon, units: Units) -> Source:
    """The punctuation after a word is one more of its features."""
    fold = lexicon.tokenizer.fold
    bags = [units.bag([*map(fold, gloss.source.split()), last.mark]) for gloss, last in phrases]
    return Source(bags, [_widened(gloss, lexicon) for gloss, _ in phrases])


def _widened(gloss: Gloss, lexicon: LearnedLexicon) -> Gloss:
    """The gloss with more candidates than a person wants to see, its own words among them."""
    if gloss.is_given:
        return gloss
    key, words = lexicon.tokenizer.fold(gloss.source), gloss.words
    ranked = lexicon.rates(key).most_common(MOST_CANDIDATES)
    rates: dict[str, float] = {w: rate for w, rate in ranked if rate >= LOW_RATE and not digits(w)}
    rates.update(gloss.candidates)
    names = lexicon.tables.names
    if gloss.step in ("stem", "copied") and (name := capitalise(names.transliterate(key))):
        chance = 0.5 + 0.5 * tanh(names.likeness(key) / 2 - 1)
        rates.setdefault(name, max(RESPELLED_RATE * chance, LOW_RATE))
        if gloss.step == "copied":
            words = []  # in its own script it is of no use
    scores = {word.lower(): rate for word, rate in rates.items()}
    rates.update({word: scores.get(word.lower(), SPELLED_RATE) for word in words})
    return gloss._replace(words=words, candidates=sorted(rates.items(), key=lambda x: -x[1]))
