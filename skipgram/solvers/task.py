"""What every solver is given, and what it gives back."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.linalg import CompactMatrix
from skipgram.pairs import context_pairs
from skipgram.progress import Reporter
from skipgram.solvers.regulariser import Regulariser
from skipgram.solvers.settings import Settings
from skipgram.vectors.record import Record
from skipgram.vocab import Sentences, Vocabulary

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Task(NamedTuple):
    vocabulary: Vocabulary
    sentences: Sentences
    held_out: Sentences
    settings: Settings
    report: Reporter
    start: Record | None = None  # a model to continue from
    regulariser: Regulariser | None = None  # a graph term to add to the loss
    workers: int | None = None
    executor: "Executor | None" = None

    def pairs(self, sentences: Sentences) -> Iterator[tuple[int, int]]:
        """The pairs that are left once the unknown words are dropped."""
        return context_pairs(map(self.vocabulary.known, sentences), self.settings.window)


class Solution(NamedTuple):
    vectors: CompactMatrix
    contexts: CompactMatrix
    metrics: Mapping[str, Any]
    pair_counts: Mapping[str, int] = {}
