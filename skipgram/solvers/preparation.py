"""Keep a footer, a slogan or a running head from taking over its words.

A sentence that a program put on every page gives its words the same contexts again and again,
until those outweigh all their real uses. Even five copies can do that. So a sentence that comes
far more often than the usual one counts only where it first appears. A corpus that is all repeated
alike stays as it is.
"""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, filterfalse, repeat
from random import Random
from typing import Any

from skipgram.corpus.training_text import TrainingText
from skipgram.errors import SkipgramError
from skipgram.progress import Progress, Reporter
from skipgram.solvers.settings import min_count_for, settle, suited_defaults
from skipgram.solvers.task import Task, bare_forms
from skipgram.vectors.record import Record
from skipgram.vocab import Sentences, Vocabulary, build_vocabulary, number_spellings

MOST_COPIES = 5  # times the median; with more, a sentence is boilerplate
FEWEST_SENTENCES = 100  # distinct ones; fewer are an example, whose repeats are meant


def without_boilerplate(sentences: Sentences, spellings: Sequence[str]) -> Sentences:
    """The sentences in order, less the later copies of those that are repeated too often."""
    keys = _keys(sentences, spellings)
    copies = Counter(keys)
    if len(copies) < FEWEST_SENTENCES:
        return sentences
    most = MOST_COPIES * sorted(copies.values())[len(copies) // 2]
    boilerplate = {key for key, times in copies.items() if times > most}
    places = compress(count(), map(boilerplate.__contains__, keys))
    surplus = {
        place
        for place in _surplus(places, keys, most)
        if not _is_harmless(len(sentences[place]), copies[keys[place]] / len(keys))
    }
    if not surplus:
        return sentences
    return Sentences(sentence for place, sentence in enumerate(sentences) if place not in surplus)


def _is_harmless(words: int, share_of_sentences: float) -> bool:
    """A lone word has no contexts to spoil, and people do often say "thank you"."""
    return words < 2 or (words < 4 and share_of_sentences < 0.01)


def _surplus(places: Iterator[int], keys: list[int], most: int) -> Iterator[int]:
    """Copies that come in one run are more likely meant: `most` stay, and so do their words."""
    seen: Counter[int] = Counter()
    others_before_first: dict[int, int] = {}
    for rank, place in enumerate(places):
        key, others_before = keys[place], place - rank
        seen[key] += 1
        if others_before_first.setdefault(key, others_before) < others_before or seen[key] > most:
            yield place


def _keys(sentences: Sentences, spellings: Sequence[str]) -> list[int]:
    """A hash of each sentence that ignores a few numbers in it, such as a page's or a date's."""
    numbers = {n for n, word in enumerate(spellings) if (word[0] + word[-1]).isdigit()}
    keys = []
    for sentence in sentences:
        if not numbers.isdisjoint(sentence):
            words = array("I", filterfalse(numbers.__contains__, sentence))
            sentence = words if 2 * len(words) >= len(sentence) else sentence
        keys.append(hash(sentence.tobytes()))
    return keys


# JOINED
# From text and wishes to a solver's task: number, count, choose, and hold some out.

_MOST_NUMBERS = 500_000_000  # in a model's vectors: 4 GB, and several times that while training


def prepare(
    text: TrainingText, asked: Mapping[str, Any], start: Record | None, report: Reporter
) -> tuple[Task, dict[str, Any]]:
    """The task, and the figures that describe its corpus."""
    sentences, spellings = number_spellings(text.read(report))
    figures = {"files": text.files, "sentences": len(sentences), "tokens": len(sentences.tokens)}
    dropped = dict(text.dropped)
    if asked.get("deduplicate"):
        distinct = Sentences(dict.fromkeys(map(tuple, sentences)))
        dropped["repeated sentences"], sentences = len(sentences) - len(distinct), distinct
    elif "deduplicate" not in asked and "preset" not in asked:
        kept = without_boilerplate(sentences, spellings)
        dropped["copies of much-repeated sentences"], sentences = len(sentences) - len(kept), kept
    min_count = asked.get("min_count") or min_count_for(len(sentences.tokens))
    name = text.files[0] if len(text.files) == 1 else "the corpus"
    if "preset" in asked:
        name += " (the pilot reads only the Ge'ez words of its first 600 rows)"
    inherited = dict(zip(start.words, start.counts or repeat(1))) if start else {}

    def vocabulary_of(part: Sentences) -> Vocabulary:
        vocabulary = build_vocabulary(
            part,
            spellings,
            min_count=min_count,
            max_words=asked.get("max_words"),
            fold=text.tokenizer.fold,
            inherited=inherited,
        )
        if len(vocabulary.words) < 2:
            raise SkipgramError(f"{name} {_why_no_words(len(spellings), min_count)}")
        return vocabulary

    vocabulary, held_out = vocabulary_of(sentences), Sentences()
    settings = settle({**asked, "min_count": min_count}, len(vocabulary.words))
    if settings.validation:
        sentences, held_out = _split(sentences, settings.validation, settings.seed)
        if not held_out:
            warnings.warn("`validation` is too small a share to hold out a sentence", stacklevel=3)
        name += ", once `validation` has taken its share,"
        vocabulary = vocabulary_of(sentences)
        figures |= {"training_sentences": len(sentences), "validation_sentences": len(held_out)}
    if settings.preset and settings.solver in ("sgd", "softmax"):
        vocabulary = vocabulary.alphabetical()
    if len(vocabulary.words) * settings.dim > _MOST_NUMBERS:
        raise SkipgramError(
            f"{len(vocabulary.words):,} words of {settings.dim} dimensions are more than "
            f"{_MOST_NUMBERS:,} numbers; use `max_words`, or raise `min_count`"
        )

    bare = {} if settings.preset else bare_forms(sentences, vocabulary)
    task = Task(vocabulary, sentences, held_out, bare, settings, report, start)
    if next(task.pairs(sentences), None) is None:
        raise SkipgramError(
            f"no sentence in {name} has two words of the vocabulary; "
            "give running text with a sentence or more on each line, or lower `min_count`"
        )
    suited = suited_defaults(settings, task.pairs(sentences))
    settings = settings._replace(**{key: suited[key] for key in suited.keys() - asked.keys()})
    report(Progress(f"{len(vocabulary.words):,} words:", detail=settings.describe(asked)))
    known = sum(vocabulary.seen.get(key, 0) for key in set(vocabulary.keys))
    dropped["tokens of rare words"] = len(sentences.tokens) - known
    dropped = {kind: count for kind, count in dropped.items() if count}
    figures |= {"vocabulary_size": len(vocabulary.words), "dropped": dropped}
    return task._replace(settings=settings), {**text.credit, **figures}


def _split(sentences: Sentences, share: float, seed: int) -> tuple[Sentences, Sentences]:
    order = list(range(len(sentences)))
    Random(seed).shuffle(order)
    cut = int(share * len(order))
    kept, held_out = (Sentences(sentences[n] for n in part) for part in (order[cut:], order[:cut]))
    return kept, held_out


def _why_no_words(spellings: int, min_count: int) -> str:
    if spellings == 0:
        return "has no words; give a file of sentences, or the right `column`"
    if spellings == 1 or min_count == 1:
        return "has only one distinct word; give text with more"
    return f"has fewer than two words seen {min_count} times; give more text, or lower `min_count`"
