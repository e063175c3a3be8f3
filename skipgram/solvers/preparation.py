"""From text and wishes to a solver's task: number, count, choose, and hold some out.

Two things about real text are settled here. A footer that is repeated a thousand times counts once.
And where text is typed both with and without its diacritics, `ìjọba` and `ijoba` are one word, lest
they be learned as two languages. In careful Vietnamese or French a mark makes another word, so they
share only if the text shows one of two signs of a mixture.
"""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, filterfalse, pairwise, repeat
from random import Random
from typing import Any

from skipgram.corpus.training_text import TrainingText
from skipgram.errors import SkipgramError
from skipgram.languages.scripts import diacritics, strip_diacritics
from skipgram.progress import Progress, Reporter
from skipgram.solvers.settings import min_count_for, settle, suited_defaults
from skipgram.solvers.task import Task
from skipgram.vectors.record import Record
from skipgram.vocab import Sentences, Vocabulary, build_vocabulary, number_spellings

_MOST_NUMBERS = 500_000_000  # in a model's vectors: 4 GB, and several times that while training

_MOST_COPIES = 5  # times the median; with more, a sentence is boilerplate
_FEWEST_SENTENCES = 100  # distinct ones; fewer are an example, whose repeats are meant

_WORDS_ASKED = 200  # the commonest marked words stand for all
_LONG_WORD = 4  # letters; a shorter word often has a bare twin by chance
_TWIN_SHARE = 0.02  # of a marked word's count; a rarer twin is a slip
_TWINNED = 2 / 3  # of the words asked

_SENTENCES_ASKED = 3000
_CORRELATION = 0.25  # between one word's missing marks and the next one's
_FEWEST_PAIRS = 100  # of such words; with fewer, a correlation may be chance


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


def without_boilerplate(sentences: Sentences, spellings: Sequence[str]) -> Sentences:
    """The sentences in order, less the later copies of those that are repeated too often."""
    keys = _keys(sentences, spellings)
    copies = Counter(keys)
    if len(copies) < _FEWEST_SENTENCES:
        return sentences
    most = _MOST_COPIES * sorted(copies.values())[len(copies) // 2]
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


def bare_forms(sentences: Sentences, vocabulary: Vocabulary) -> dict[str, str]:
    """For each key with diacritics, its bare form. Empty unless the text mixes the two."""
    seen = vocabulary.seen
    if all(key == strip_diacritics(key) for key in vocabulary.keys):
        return {}
    bare = {key: plain for key in seen if (plain := strip_diacritics(key)) != key and plain}
    is_mixed = _most_have_bare_twins(bare, seen) or _marks_go_together(bare, sentences, vocabulary)
    return bare if is_mixed else {}


def _most_have_bare_twins(bare: Mapping[str, str], seen: Mapping[str, int]) -> bool:
    long = [key for key, plain in bare.items() if len(plain) >= _LONG_WORD]
    asked = sorted(long, key=seen.__getitem__, reverse=True)[:_WORDS_ASKED]
    twins = sum(seen.get(bare[key], 0) > _TWIN_SHARE * seen[key] for key in asked)
    return twins > _TWINNED * len(asked)


def _marks_go_together(
    bare: Mapping[str, str], sentences: Sentences, vocabulary: Vocabulary
) -> bool:
    """Whoever leaves out some marks of one word, such as its tones, does so in the next one too.

    A word's excess is its number of marks less the mean of the words that have its bare form.
    """
    seen, keys = vocabulary.seen, vocabulary.spelling_keys
    marks = {key: len(diacritics(key)) for key in bare}
    uses, marks_used = Counter[str](), Counter[str]()
    for key, times in seen.items():
        uses[bare.get(key, key)] += times
        marks_used[bare.get(key, key)] += times * marks.get(key, 0)

    def excess(key: str) -> float:
        plain = bare.get(key, key)
        return marks.get(key, 0) - marks_used[plain] / uses[plain]

    pairs: list[tuple[float, float]] = []
    for number in range(0, len(sentences), 1 + len(sentences) // _SENTENCES_ASKED):
        words = dict.fromkeys(keys[spelling] for spelling in sentences[number])
        pairs += pairwise(filter(None, map(excess, words)))
    covariance, variance = sum(x * y for x, y in pairs), sum(x * x + y * y for x, y in pairs) / 2
    return len(pairs) >= _FEWEST_PAIRS and covariance > _CORRELATION * variance
