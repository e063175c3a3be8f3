"""What every solver is given, what it gives back, and the record of its losses on the way."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix
from skipgram.pairs import context_pairs
from skipgram.progress import Progress, Reporter
from skipgram.solvers.regulariser import Regulariser
from skipgram.solvers.settings import Settings
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords
from skipgram.vocab import Sentences, Vocabulary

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
        return _shared_pairs(pairs, self.vocabulary.keys, self.bare) if self.bare else pairs


class Solution(NamedTuple):
    vectors: CompactMatrix
    contexts: CompactMatrix
    metrics: Mapping[str, Any]
    figures: Mapping[str, int] = {}  # that describe the corpus
    subwords: Subwords = Subwords()  # the n-grams that suit these vectors, for unseen words
    is_centred: bool = False  # if not, sentence vectors must take out the common direction


class Solver(NamedTuple):
    architecture: str  # as a saved model names it
    seconds: Callable[[Task], float]  # a rough estimate
    solve: Callable[[Task], Solution]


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


def _shared_pairs(
    pairs: Iterable[tuple[int, int]], keys: Sequence[str], bare: Mapping[str, str]
) -> Iterator[tuple[int, int]]:
    """A context counts however it is typed, and a marked word's pairs are its bare form's too.

    >>> list(_shared_pairs([(0, 2), (2, 0)], ["náà", "naa", "ni"], {"náà": "naa"}))
    [(0, 2), (1, 2), (2, 1)]
    """
    ids = {key: word for word, key in enumerate(keys)}
    plain = [ids.get(bare.get(key, key), word) for word, key in enumerate(keys)]
    for centre, context in pairs:
        yield centre, plain[context]
        if plain[centre] != centre:
            yield plain[centre], plain[context]
