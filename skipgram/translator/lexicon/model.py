"""The lexicon that is learned from sentence pairs, with its guesses for unseen words."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skipgram.tokenize import Tokenizer
from skipgram.translator.gloss import CANDIDATES, SURE, Gloss
from skipgram.translator.lexicon.names import Names
from skipgram.translator.lexicon.order import Followers, WordOrder
from skipgram.translator.lexicon.rates import Rates, features, whole
from skipgram.translator.text import capitalise, is_capitalised, script_of
from skipgram.translator.user_lexicon import Spellings

MOST_WORDS = 4  # that one source word can become
LIKELY = 0.13  # the rate that a word after the first needs,
LIKELY_TOGETHER = 0.3  # or that it and those below it need, as when never, don't and not share one
WEAK = 0.04  # a word with a lower rate than this is worse than none
NAME_DOUBT, STEM_DOUBT = 1.5, 10  # a name's likeness passes the one, plus the other times its rate
CAPITAL = 3  # what a capital adds to the likeness, where it opens a sentence
SAME_NAME = 0.75  # the share of letters that two spellings of one name have in common
COMMON_SHARE = 0.02  # of the source vocabulary: words seen so often that their rates are sure
SMALL_WORDS = 80  # the commonest target words, which go with any other


class LexiconTables(NamedTuple):
    """All that is learned, as plain data."""

    words: list[str]  # of the source language, commonest first
    rates: Rates
    followers: Followers
    names: Names


class LearnedLexicon:
    """A `WordModel` that knows words by their rates, and orders them as the target does."""

    def __init__(self, tables: LexiconTables, tokenizer: Tokenizer) -> None:
        self.tables = tables
        self.tokenizer = tokenizer
        self.script = script_of(tables.followers)
        self._spellings = Spellings(tables.words)
        self._common = set(tables.words[: int(COMMON_SHARE * len(tables.words))])
        self._order = WordOrder(tables.followers)
        self._small = {word for word, _ in self._order.counts.most_common(SMALL_WORDS)}

    def recall(self, word: str) -> Gloss | None:
        known = self._spellings.find(self.tokenizer.fold(word))
        if not known:
            return None
        ranked = self._rank(known)
        if known in self._common and all(rate < WEAK for _, rate in ranked):
            return Gloss(word, "learned", [], ranked)  # as with "the", for a language without it
        return Gloss(word, "learned", self._choose(ranked), ranked) if ranked else None

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        key = self.tokenizer.fold(word)
        ranked = self._rank(key)
        best, rate = ranked[0] if ranked else ("", 0.0)
        name = self.tables.names.transliterate(key)
        doubt = NAME_DOUBT + (0 if best.lower() in self._small else STEM_DOUBT * rate)
        if is_name or self.tables.names.likeness(key) + CAPITAL * is_capitalised(word) > doubt:
            # It may yet be a known name with an affix.
            if SequenceMatcher(None, name or key, best.lower()).ratio() < SAME_NAME:
                return Gloss(word, "name", [capitalise(name)], ranked) if name else None
        elif rate < WEAK:
            return None
        return Gloss(word, "stem", self._choose(ranked), ranked)

    def arrange(self, glosses: Sequence[Gloss]) -> list[str]:
        """A doubtful word that several source words bring is written once."""
        sure = [self._sure_words(gloss) for gloss in glosses]
        written = set(chain.from_iterable(sure))
        words = []
        for place, (gloss, kept) in enumerate(zip(glosses, sure)):
            words += [(place, word) for word in kept]
            for word in gloss.words[len(kept) :]:
                if word not in written:
                    words.append((place, word))
                    written.add(word)
        return self._order.arrange(words)

    def rates(self, word: str) -> Counter[str]:
        """How many times each target word is expected for one use of a folded source word."""
        rates = self.tables.rates
        total: Counter[str] = Counter()
        seen = whole(word) in rates
        for feature in features(word):
            if feature in rates:
                total.update(rates[feature])
            elif not seen and feature in self._owners:
                owner, share = self._owners[feature]
                total.update({target: rate * share for target, rate in rates[owner].items()})
        return total

    @cached_property
    def _owners(self) -> dict[str, tuple[str, float]]:
        """A feature that only one known word has stands for a share of that word."""
        bags = list(map(features, self.tables.words))
        holders = Counter(chain.from_iterable(bags))
        owners = {}
        for owner, *parts in bags:
            own = [part for part in parts if holders[part] == 1 and owner in self.tables.rates]
            owners.update({part: (owner, 1 / len(own)) for part in own})
        return owners

    def _rank(self, word: str) -> list[tuple[str, float]]:
        """The likeliest target words. The first is the one that says most: "book" before "a"."""
        ranked: list[tuple[str, float]] = [*self.rates(word).most_common(CANDIDATES)]
        if fair := [entry for entry in ranked if entry[1] >= WEAK]:
            best = max(fair, key=lambda entry: entry[1] * self._order.rarity(entry[0]) ** 2)
            ranked.sort(key=best.__ne__)
        return ranked

    def _choose(self, ranked: Sequence[tuple[str, float]]) -> list[str]:
        """The best word, and the likely others that go with it and are not merely its rivals."""
        chosen = [ranked[0][0]]
        for place, (word, rate) in enumerate(ranked[1:MOST_WORDS], 1):
            likely = rate >= LIKELY or sum(rest for _, rest in ranked[place:]) >= LIKELY_TOGETHER
            if likely and all(self._go_together(word, other) for other in chosen):
                chosen.append(word)
        return chosen

    def _sure_words(self, gloss: Gloss) -> Sequence[str]:
        if gloss.step not in ("learned", "stem") or not gloss.words:
            return gloss.words
        doubtful = gloss.words[0].lower() in self._small and gloss.candidates[0][1] < SURE
        return [] if doubtful else gloss.words[:1]

    def _go_together(self, first: str, second: str) -> bool:
        small = first.lower() in self._small or second.lower() in self._small
        return small or self._order.adjoin(first, second)
