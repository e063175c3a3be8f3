"""Sentence pairs as the words to learn from: one spelling for each, however it was typed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from skipgram.languages.diacritics import strip_diacritics
from skipgram.languages.spelling import tidy
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.rates import WordPair
from skipgram.translator.text import Word, is_capitalised, sentences_of, split_line

# A word with no marks is a slip for the marked one if it is this rare, in all and beside that one.
MOST_STRAYS, STRAY_SHARE = 4, 0.05


class Words(NamedTuple):
    pairs: list[WordPair]  # folded source words, and target words as they are usually written
    clauses: list[list[str]]  # the same target words, cut at punctuation
    capitalised: set[str]  # the source words that are written as names are


def read_words(pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer) -> Words:
    sources = [split_line(tokenizer, source)[1] for source, _ in pairs]
    targets = [split_line(tokenizer, target)[1] for _, target in pairs]
    source_forms, target_forms = (usual_forms(_sentences(side)) for side in (sources, targets))
    clauses = [list(_clauses(target, target_forms)) for target in targets]
    keys = word_keys(Counter(word.text for word in chain.from_iterable(sources)), tokenizer)
    return Words(
        [
            ([keys[word.text] for word in source], list(chain.from_iterable(target)))
            for source, target in zip(sources, clauses)
        ],
        list(chain.from_iterable(clauses)),
        set(map(tokenizer.fold, filter(is_capitalised, source_forms.values()))),
    )


def word_keys(spellings: Mapping[str, int], tokenizer: Tokenizer) -> dict[str, str]:
    """The folded word that each counted spelling stands for. A stray one gets its marks back.

    >>> word_keys({"náà": 532, "Naa": 1, "ọkọ̀": 40, "ọkọ": 9}, Tokenizer())
    {'náà': 'náà', 'Naa': 'náà', 'ọkọ̀': 'ọkọ̀', 'ọkọ': 'ọkọ'}
    """
    keys = {spelling: tokenizer.fold(spelling) for spelling in spellings}
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[keys[spelling]] += count
    usual = {strip_diacritics(key): key for key, _ in reversed(counts.most_common())}
    meant = {
        bare: marked
        for bare, marked in usual.items()
        if counts[bare] <= min(MOST_STRAYS, STRAY_SHARE * counts[marked])
    }
    return {spelling: meant.get(key, key) for spelling, key in keys.items()}


def usual_forms(sentences: Sequence[Sequence[str]], rare: int = 2) -> dict[str, str]:
    """For each tidied word, how it is written when it does not open a sentence."""
    openers = Counter(sentence[0] for sentence in sentences)
    inside = Counter(chain.from_iterable(sentence[1:] for sentence in sentences))
    # Of the words that only open sentences, the rare ones are mostly names, and the others not.
    forms = {
        tidy(word): word.lower() if count > rare and is_capitalised(word) else word
        for word, count in openers.items()
    }
    return forms | {tidy(word): word for word, _ in reversed(inside.most_common())}


def _sentences(lines: Iterable[Sequence[Word]]) -> list[list[str]]:
    return [[word.text for word in sentence] for line in lines for sentence in sentences_of(line)]


def _clauses(line: Sequence[Word], forms: dict[str, str]) -> Iterator[list[str]]:
    clause = []
    for word in line:
        clause.append(forms[tidy(word.text)])
        if word.mark or word is line[-1]:
            yield clause
            clause = []
