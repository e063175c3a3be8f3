"""Text that is typed both with and without its diacritics.

There `ìjọba` and `ijoba` are one word, and kept apart they would be learned as two languages. But
in careful Vietnamese or French a mark makes another word, so they share only if the text shows one
of two signs of a mixture.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.languages.scripts import diacritics, strip_diacritics
from skipgram.linalg import CompactMatrix
from skipgram.pairs import context_pairs
from skipgram.progress import Progress, Reporter
from skipgram.solvers.regulariser import Regulariser
from skipgram.solvers.settings import Settings
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords
from skipgram.vocab import Sentences, Vocabulary

_WORDS_ASKED = 200  # the commonest marked words stand for all
_LONG_WORD = 4  # letters; a shorter word often has a bare twin by chance
_TWIN_SHARE = 0.02  # of a marked word's count; a rarer twin is a slip
_TWINNED = 2 / 3  # of the words asked

_SENTENCES_ASKED = 3000
_CORRELATION = 0.25  # between one word's missing marks and the next one's
_FEWEST_PAIRS = 100  # of such words; with fewer, a correlation may be chance


def bare_forms(sentences: Sentences, vocabulary: Vocabulary) -> dict[str, str]:
    """For each key with diacritics, its bare form. Empty unless the text mixes the two."""
    seen = vocabulary.seen
    if all(key == strip_diacritics(key) for key in vocabulary.keys):
        return {}
    bare = {key: plain for key in seen if (plain := strip_diacritics(key)) != key and plain}
    is_mixed = _most_have_bare_twins(bare, seen) or _marks_go_together(bare, sentences, vocabulary)
    return bare if is_mixed else {}


def claims_on_bare_form(vocabulary: Vocabulary, bare: Mapping[str, str]) -> list[float]:
    """For each word, the chance that its bare form, typed for a marked word, means this one."""
    words = list(zip(vocabulary.keys, vocabulary.counts))
    marked_uses = Counter[str]()
    for key, count in words:
        if key in bare:
            marked_uses[bare[key]] += count
    return [count / marked_uses[bare[key]] if key in bare else 1.0 for key, count in words]


def shared_pairs(
    pairs: Iterable[tuple[int, int]], keys: Sequence[str], bare: Mapping[str, str]
) -> Iterator[tuple[int, int]]:
    """A context counts however it is typed, and a marked word's pairs are its bare form's too.

    >>> list(shared_pairs([(0, 2), (2, 0)], ["náà", "naa", "ni"], {"náà": "naa"}))
    [(0, 2), (1, 2), (2, 1)]
    """
    ids = {key: word for word, key in enumerate(keys)}
    plain = [ids.get(bare.get(key, key), word) for word, key in enumerate(keys)]
    for centre, context in pairs:
        yield centre, plain[context]
        if plain[centre] != centre:
            yield plain[centre], plain[context]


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
    for key, count in seen.items():
        uses[bare.get(key, key)] += count
        marks_used[bare.get(key, key)] += count * marks.get(key, 0)

    def excess(key: str) -> float:
        plain = bare.get(key, key)
        return marks.get(key, 0) - marks_used[plain] / uses[plain]

    pairs: list[tuple[float, float]] = []
    for number in range(0, len(sentences), 1 + len(sentences) // _SENTENCES_ASKED):
        words = dict.fromkeys(keys[spelling] for spelling in sentences[number])
        pairs += pairwise(filter(None, map(excess, words)))
    covariance, variance = sum(x * y for x, y in pairs), sum(x * x + y * y for x, y in pairs) / 2
    return len(pairs) >= _FEWEST_PAIRS and covariance > _CORRELATION * variance


# JOINED
# What every solver is given, and what it gives back.

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Task(NamedTuple):
    vocabulary: Vocabulary
    sentences: Sentences  # of spellings, which the vocabulary turns into ids
    held_out: Sentences
    bare: Mapping[str, str]  # each marked key without its diacritics, if the text mixes the two
    settings: Settings
    report: Reporter
    start: Record | None = None  # a model to continue from
    regulariser: Regulariser | None = None  # a graph term to add to the loss
    workers: int | None = None
    executor: "Executor | None" = None

    def pairs(self, sentences: Sentences) -> Iterator[tuple[int, int]]:
        """The pairs that are left once the unknown words are dropped."""
        pairs = context_pairs(map(self.vocabulary.known, sentences), self.settings.window)
        return shared_pairs(pairs, self.vocabulary.keys, self.bare) if self.bare else pairs


class Solution(NamedTuple):
    vectors: CompactMatrix
    contexts: CompactMatrix
    metrics: Mapping[str, Any]
    figures: Mapping[str, int] = {}  # that describe the corpus
    subwords: Subwords = Subwords()  # the n-grams that suit these vectors, for unseen words


# JOINED
# The losses of a run, epoch by epoch.


class History:
    """Records and reports each epoch's losses, from epoch 0, and stops a run that diverges."""

    def __init__(self, report: Reporter, epochs: int, tolerance: float = 10) -> None:
        self._tolerance = tolerance  # how many times its first value the loss may reach on the way
        self._report = report
        self._epochs = epochs  # at most
        self.train: list[float] = []
        self.held_out: list[float] = []

    def add(self, train: float, held_out: float | None = None) -> None:
        self.train.append(train)
        if held_out is not None:
            self.held_out.append(held_out)
        if not train < self._tolerance * self.train[0] + 0.5:  # written so that NaN fails too
            raise diverged()
        if len(self.train) <= self._epochs:
            self._show(len(self.train) - 1)

    def finish(self, kept: int | None = None) -> dict[str, Any]:
        """The metrics, under the published model's names, up to the epoch that was `kept`."""
        if kept is not None:
            del self.train[kept + 1 :], self.held_out[kept + 1 :]
        if self.train[-1] > 1.1 * self.train[0]:
            raise diverged()
        if self.train[-1] > 0.99 * self.train[0]:
            warnings.warn(
                "the loss has hardly fallen, so the vectors mean little; add text or `epochs`",
                stacklevel=2,
            )
        self._show(self._epochs)
        metrics: dict[str, Any] = {"epochs_completed": len(self.train) - 1}
        for name, losses in (("train", self.train), ("val", self.held_out)):
            if losses:
                metrics[f"initial_{name}_loss"] = losses[0]
                metrics[f"final_{name}_loss"] = losses[-1]
                metrics[f"loss_history_{name}"] = losses[1:]
        return metrics

    def _show(self, done: int) -> None:
        detail = f"epoch {len(self.train) - 1}, loss {self.train[-1]:.6f}"
        if self.held_out:
            detail += f", held out {self.held_out[-1]:.6f}"
        self._report(Progress("training", done, self._epochs, detail))


def diverged() -> SkipgramError:
    return SkipgramError("training diverged: the loss rose instead; lower `learning_rate`")
