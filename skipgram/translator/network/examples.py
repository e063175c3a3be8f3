"""Sentence pairs as examples for the network, each glossed by a lexicon that has not seen it.

A lexicon knows its own pairs far better than new ones, and the network would learn to trust it
too much. So the pairs are dealt into folds, and each fold is glossed by the rates of the others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import cast

from skipgram.linalg.workers import Workers
from skipgram.progress import Progress, Reporter
from skipgram.tables.pairs import Pair
from skipgram.translator.gloss import Gloss
from skipgram.translator.glosser import Glosser
from skipgram.translator.lexicon.model import LearnedLexicon
from skipgram.translator.lexicon.rates import WordPair, learn_rates
from skipgram.translator.lexicon.words import read_words
from skipgram.translator.network.candidates import source_of
from skipgram.translator.network.units import COMMA, UNKNOWN, Example, Source, Units
from skipgram.translator.text import Word, sentences_of, split_line

Fold = dict[int, str]  # the source lines of some pairs, by their numbers

FOLDS, FEW_FOLDS = 10, 4
MANY_WORDS = 100_000  # with more, three quarters of the pairs give nearly the same lexicon as all
NEW_WORDS = 150  # further examples, which show what to do with an entry of the user's
_STAGE = "finding candidates"


def make_examples(
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    lexicon: LearnedLexicon,
    entries: Sequence[Pair],
    workers: int,
    progress: Reporter,
) -> tuple[Units, list[Example], list[Example]]:
    """`lexicon` has learned from `pairs` and the user's `entries`, and not from `held_out`."""
    tokenizer, everything = lexicon.tokenizer, [*pairs, *entries, *held_out]
    word_pairs, learned = read_words(everything, tokenizer).pairs, len(pairs) + len(entries)
    sources, targets = [], []
    for (source, target), (keys, forms) in zip(everything, word_pairs):
        marks = [word.mark for word in split_line(tokenizer, source)[1]]
        sources.append([*keys, *filter(None, marks)])
        targets.append(list(_with_commas(forms, split_line(tokenizer, target)[1])))
    units = Units.learn(sources[: len(pairs)], targets[: len(pairs)])

    folds = _deal(pairs, FOLDS if units.words_counted < MANY_WORDS else FEW_FOLDS)
    # Each fold is sent only what it does not learn for itself.
    blank = LearnedLexicon(lexicon.tables._replace(words=[], rates={}), tokenizer)
    shared = word_pairs[:learned], blank, entries, units._replace(ngrams={})
    glossed: dict[int, Source] = {}
    with Workers(workers) as team:
        for start in range(0, len(folds), workers):
            progress(Progress(_STAGE, start, len(folds)))
            tasks = [(fold, *shared) for fold in folds[start : start + workers]]
            for part in team.map(_gloss_fold, tasks):
                glossed.update(part)
    progress(Progress(_STAGE, 1, 1))

    examples = [Example(glossed[n], targets[n]) for n in range(len(pairs))]
    glosser = Glosser(lexicon, entries)
    checks = [
        Example(_source(line, glosser, units), target, is_counted=False)
        for (line, _), target in zip(held_out, targets[learned:])
    ]
    return units, [*examples, *islice(_with_a_new_word(examples), NEW_WORDS)], checks


def _with_commas(forms: Sequence[str], words: Sequence[Word]) -> Iterator[str]:
    """To the network any inner punctuation is a comma. The rest is restored from the source."""
    for form, word in zip(forms, words):
        yield form
        if word.mark and word is not words[-1]:
            yield COMMA


def _with_a_new_word(examples: Sequence[Example]) -> Iterator[Example]:
    """Examples in which a word that was glossed rightly has become an unseen dictionary entry."""
    random = Random(0)
    for (bags, glosses), target, _ in random.sample(examples, len(examples)):
        firsts = [gloss.words[0] if gloss.words else "" for gloss in glosses]
        once = [firsts.count(word) == target.count(word) == 1 for word in firsts]
        if right := [j for j, gloss in enumerate(glosses) if once[j] and not gloss.is_wild]:
            j = random.choice(right)
            entry = Gloss(glosses[j].source, "dictionary", ["<new>"])
            source = Source(
                [*bags[:j], [UNKNOWN], *bags[j + 1 :]], [*glosses[:j], entry, *glosses[j + 1 :]]
            )
            yield Example(source, ["<new>" if word == firsts[j] else word for word in target])


def _deal(pairs: Sequence[Pair], count: int) -> list[Fold]:
    """Pairs that share a sentence stay together."""
    folds: list[Fold] = [{} for _ in range(count)]
    homes: dict[str, Fold] = {}
    for n, (source, target) in enumerate(pairs):
        home = homes[source] = homes.get(source) or homes.get(target) or folds[n % count]
        homes.setdefault(target, home)
        home[n] = source
    return list(filter(None, folds))


def _gloss_fold(
    fold: Fold,
    pairs: Sequence[WordPair],
    lexicon: LearnedLexicon,
    entries: Sequence[Pair],
    units: Units,
) -> dict[int, Source]:
    """Gloss a fold by the lexicon, once that has learned its rates from the other pairs alone."""
    others = [pair for n, pair in enumerate(pairs) if n not in fold]
    words = [word for word, _ in Counter(chain(*(pair[0] for pair in others))).most_common()]
    tables = lexicon.tables._replace(words=words, rates=learn_rates(others, workers=1))
    glosser = Glosser(LearnedLexicon(tables, lexicon.tokenizer), entries)
    return {n: _source(line, glosser, units) for n, line in fold.items()}


def _source(line: str, glosser: Glosser, units: Units) -> Source:
    lexicon = cast("LearnedLexicon", glosser.model)
    sentences = sentences_of(split_line(lexicon.tokenizer, line)[1])
    phrases = list(chain.from_iterable(map(glosser.phrases, sentences)))
    return source_of(phrases, lexicon, units)
