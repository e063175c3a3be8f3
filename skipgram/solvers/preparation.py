"""From text and wishes to a solver's task: number, count, choose, and hold some out."""

import warnings
from collections.abc import Mapping
from itertools import repeat
from random import Random
from typing import Any

from skipgram.corpus.repeats import without_boilerplate
from skipgram.corpus.training_text import TrainingText
from skipgram.errors import SkipgramError
from skipgram.progress import Progress, Reporter
from skipgram.solvers.marks import bare_forms
from skipgram.solvers.settings import min_count_for, settle, suited_defaults
from skipgram.solvers.task import Task
from skipgram.vectors.record import Record
from skipgram.vocab import Sentences, Vocabulary, build_vocabulary, number_spellings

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
