"""The lexicon that is learned from sentence pairs, with its guesses for unseen words.

It joins four tables: the rates at which words bring their translations, the target's order of
words, the spelling of names, and negation.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple

from skipgram.languages.spelling import tidy
from skipgram.parallel.side import is_capitalised, usual_forms, word_keys
from skipgram.progress import Reporter, silent
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.gloss import CANDIDATES, SURE, Gloss, Translation, WordModel
from skipgram.translator.names import Choice, Names, learn_names
from skipgram.translator.negation import Negation, Polarity, learn_negation
from skipgram.translator.order import FEWEST_SENTENCES, Followers, WordOrder, count_followers
from skipgram.translator.rates import Rates, WordPair, commonest, features, learn_rates, whole
from skipgram.translator.text import Word, capitalise, digits, script_of, sentences_of, split_line
from skipgram.vectors.lookup import Spellings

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
    negation: Negation

    def fields(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "names": self.names._asdict(),
            "negation": self.negation._asdict(),
        }

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "LexiconTables":
        negation = Negation(**fields["negation"]) if "negation" in fields else Negation([], {})
        return cls(**{**fields, "names": Names(**fields["names"]), "negation": negation})


class LearnedLexicon(WordModel):
    """Knows words by their rates, and orders them as the target does."""

    def __init__(self, tables: LexiconTables, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer, script_of(tables.followers))
        self.tables = tables
        self.polarity = Polarity(tables.negation, tokenizer)
        self._spellings = Spellings(tokenizer, tables.words, None)
        self._common = set(tables.words[: int(COMMON_SHARE * len(tables.words))])
        self._order = WordOrder(tables.followers)
        self._small = {word for word, _ in self._order.counts.most_common(SMALL_WORDS)}
        self.filler = {word for word, _ in self._order.counts.most_common(FILLER_WORDS)}

    def recall(self, word: str) -> Gloss | None:
        row = self._spellings.row_with_any_marks(word)
        if row is None:
            return None
        known = self.tables.words[row]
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

    def arrange(self, glosses: Sequence[Gloss]) -> Translation:
        """An unsure word that several source words bring is written once."""
        glosses = self.polarity.corrected(glosses)
        sure = [self._sure_words(gloss) for gloss in glosses]
        written = set(chain.from_iterable(sure))
        words = []
        for place, (gloss, kept) in enumerate(zip(glosses, sure)):
            words += [(place, word) for word in kept]
            for word in gloss.words[len(kept) :]:
                if word not in written:
                    words.append((place, word))
                    written.add(word)
        return Translation(" ".join(self._order.arrange(words)), glosses)

    def doubts(self, written: Translation) -> list[Gloss]:
        return self.polarity.doubts(written)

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
        is_unsure = any(rate < SURE for _, rate in gloss.candidates[:1])
        return [] if is_unsure and gloss.words[0].lower() in self._small else gloss.words[:1]

    def _go_together(self, first: str, second: str) -> bool:
        small = first.lower() in self._small or second.lower() in self._small
        return small or self._order.may_adjoin(first, second)


class _Words(NamedTuple):
    """Sentence pairs as the words to learn from: one spelling for each, however it was typed."""

    pairs: list[WordPair]  # folded source words, and target words as they are usually written
    clauses: list[list[list[str]]]  # the same target words, cut at punctuation
    source_marks: list[list[str]]  # the punctuation of each source
    capitalised: set[str]  # the source words that are written as names are


def learn_lexicon(
    pairs: Sequence[Pair],
    tokenizer: Tokenizer,
    progress: Reporter = silent,
    workers: int | None = None,
    fuller: LexiconTables | None = None,
) -> LearnedLexicon:
    """`fuller` tables, from a few more pairs, lend their names and negation to save time."""
    words = read_words(pairs, tokenizer)
    aligned = _without_private_numbers(words.pairs)
    vocabulary = commonest(Counter(word for source, _ in aligned for word in source))
    tables = LexiconTables(
        vocabulary,
        learn_rates(aligned, progress, workers),
        count_followers(words.clauses),
        fuller.names if fuller else Names({}, {}),
        fuller.negation if fuller else learn_negation(aligned),
    )
    lexicon = LearnedLexicon(tables, tokenizer)
    if not fuller and script_of(vocabulary) != lexicon.script:
        names = learn_names(_name_choices(aligned, words.capitalised, lexicon), vocabulary)
        lexicon.tables = tables._replace(names=names)
    return lexicon


def read_words(pairs: Sequence[Pair], tokenizer: Tokenizer) -> _Words:
    sources = [split_line(tokenizer, source)[1] for source, _ in pairs]
    targets = [split_line(tokenizer, target)[1] for _, target in pairs]
    source_forms, target_forms = (usual_forms(_sentences(side)) for side in (sources, targets))
    clauses = [list(_clauses(target, target_forms)) for target in targets]
    keys = word_keys(Counter(word.text for word in chain.from_iterable(sources)), tokenizer)
    return _Words(
        [
            ([keys[word.text] for word in source], list(chain.from_iterable(target)))
            for source, target in zip(sources, clauses)
        ],
        clauses,
        [[mark for word in source if (mark := word.mark)] for source in sources],
        set(map(tokenizer.fold, filter(is_capitalised, source_forms.values()))),
    )


def _sentences(lines: Iterable[Sequence[Word]]) -> list[list[str]]:
    return [[word.text for word in sentence] for line in lines for sentence in sentences_of(line)]


def _clauses(line: Sequence[Word], forms: dict[str, str]) -> Iterator[list[str]]:
    clause = []
    for word in line:
        clause.append(forms[tidy(word.text)])
        if word.mark or word is line[-1]:
            yield clause
            clause = []


def _without_private_numbers(pairs: Sequence[WordPair]) -> list[WordPair]:
    """A number that only one pair has may be someone's telephone, and is copied anyway."""
    distinct = {(*source, *target) for source, target in pairs}
    counts = Counter(chain.from_iterable(map(set, distinct)))
    private = {word for word, count in counts.items() if count < FEWEST_SENTENCES and digits(word)}
    kept = ([[word for word in side if word not in private] for side in pair] for pair in pairs)
    return [(source, target) for source, target in kept]


def _name_choices(
    pairs: Sequence[WordPair], capitalised: set[str], lexicon: LearnedLexicon
) -> list[Choice]:
    """Each word with a capital, on either side, and the likeliest words for it on the other."""
    choices: dict[Choice, None] = {}
    rates_of = cache(lexicon.rates)
    for source, target in pairs:
        names = list(filter(is_capitalised, target))
        if names or capitalised.intersection(source):
            rates = {word: rates_of(word) for word in source}
            for name in names:
                ranked = sorted(rates, key=lambda word: -rates[word][name])
                choices[tuple(ranked[:3]), (name,)] = None
            for name in filter(capitalised.__contains__, source):
                ranked = sorted(target, key=lambda word: -rates[name][word])
                choices[(name,), tuple(ranked[:3])] = None
    return list(choices)
