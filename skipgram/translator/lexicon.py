"""The lexicon that is learned from sentence pairs, with its guesses for unseen words."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skipgram.progress import Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.translator.gloss import CANDIDATES, SURE, Gloss, Spellings
from skipgram.translator.names import Choice, Names, learn_names
from skipgram.translator.order import Followers, WordOrder, count_followers
from skipgram.translator.rates import Rates, WordPair, features, learn_rates, read_words, whole
from skipgram.translator.text import capitalise, is_capitalised, script_of

MOST_WORDS = 4  # that one source word can become
LIKELY = 0.13  # the rate that a word after the first needs,
LIKELY_TOGETHER = 0.3  # or that it and those below it need, as when never, don't and not share one
WEAK = 0.04  # a word with a lower rate than this is worse than none
# Terms in the log odds that an unseen word is a name.
NAME_PRIOR = -1.5
CAPITAL_WEIGHT = 3  # for a capital at the start of a sentence; elsewhere a capital settles it
STEM_WEIGHT = -10  # times the rate of the translation that its stem suggests
SAME_NAME = 0.75  # the share of letters that two spellings of one name have in common
COMMON_SHARE = 0.02  # of the source vocabulary: words seen so often that their rates are sure
SMALL_WORDS = 80  # the commonest target words, which go with any other
FILLER_WORDS = 12  # the commonest of all, which are grammar and no part of a word's meaning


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
        self.filler = {word for word, _ in self._order.counts.most_common(FILLER_WORDS)}

    def recall(self, word: str) -> Gloss | None:
        known = self._spellings.find(self.tokenizer.fold(word))
        if not known:
            return None
        ranked = self._rank(known)
        if known in self._common and all(rate < WEAK for _, rate in ranked):
            return Gloss(word, "learned", [], ranked)  # as with "the", for a language without it
        return Gloss(word, "learned", self._choose(ranked), ranked) if ranked else None

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        """An unseen word is either a name, to be spelled out, or a new form of a known stem."""
        key = self.tokenizer.fold(word)
        ranked = self._rank(key)
        translation, rate = ranked[0] if ranked else ("", 0.0)
        if not is_name and self._name_log_odds(word, translation, rate) <= 0:
            return Gloss(word, "stem", self._choose(ranked), ranked) if rate >= WEAK else None
        name = self.tables.names.transliterate(key)
        if SequenceMatcher(None, name or key, translation.lower()).ratio() >= SAME_NAME:
            return Gloss(word, "stem", self._choose(ranked), ranked)  # a known name, with an affix
        return Gloss(word, "name", [capitalise(name)], ranked) if name else None

    def alone(self, gloss: Gloss) -> Gloss:
        """The gloss without filler: "child", where a sentence would get "of the child"."""
        if gloss.step not in ("learned", "stem", "compound"):
            return gloss
        rates = dict(gloss.candidates)
        first = gloss.words[:1] or list(rates)[:1]
        sure = (word for word in gloss.words[1:] if rates.get(word, SURE) >= SURE)
        return gloss._replace(words=[*first, *(word for word in sure if word not in self.filler)])

    def arrange(self, glosses: Sequence[Gloss]) -> list[str]:
        """An unsure word that several source words bring is written once."""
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

    def _name_log_odds(self, word: str, translation: str, rate: float) -> float:
        """prior + spelling + capital + stem. Any word brings small words, so they are no stem."""
        spelling = self.tables.names.likeness(self.tokenizer.fold(word))
        stem = 0 if translation.lower() in self._small else rate
        return NAME_PRIOR + spelling + CAPITAL_WEIGHT * is_capitalised(word) + STEM_WEIGHT * stem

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
        unsure = gloss.words[0].lower() in self._small and gloss.candidates[0][1] < SURE
        return [] if unsure else gloss.words[:1]

    def _go_together(self, first: str, second: str) -> bool:
        small = first.lower() in self._small or second.lower() in self._small
        return small or self._order.adjoin(first, second)


# JOINED
# Learn the lexicon's tables from sentence pairs.


def learn_lexicon(
    pairs: Sequence[tuple[str, str]],
    tokenizer: Tokenizer,
    progress: Reporter = silent,
    workers: int | None = None,
) -> LearnedLexicon:
    aligned, clauses, capitalised = read_words(pairs, tokenizer)
    counts = Counter(word for source, _ in aligned for word in source)
    tables = LexiconTables(
        [word for word, _ in counts.most_common()],
        learn_rates(aligned, progress, workers),
        count_followers(clauses),
        Names({}, {}),
    )
    lexicon = LearnedLexicon(tables, tokenizer)
    if script_of(counts) != lexicon.script:
        names = learn_names(_name_choices(aligned, capitalised, lexicon), tables.words)
        lexicon.tables = tables._replace(names=names)
    return lexicon


def _name_choices(
    pairs: Sequence[WordPair], capitalised: set[str], lexicon: LearnedLexicon
) -> list[Choice]:
    """Each word with a capital, on either side, and the likeliest words for it on the other."""
    choices: dict[Choice, None] = {}
    for source, target in pairs:
        names = list(filter(is_capitalised, target))
        if names or capitalised.intersection(source):
            rates = {word: lexicon.rates(word) for word in source}
            for name in names:
                ranked = sorted(rates, key=lambda word: -rates[word][name])
                choices[tuple(ranked[:3]), (name,)] = None
            for name in filter(capitalised.__contains__, source):
                ranked = sorted(target, key=lambda word: -rates[name][word])
                choices[(name,), tuple(ranked[:3])] = None
    return list(choices)
