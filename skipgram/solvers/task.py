"""What every solver is given, and what it gives back."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.linalg import CompactMatrix
from skipgram.pairs import context_pairs
from skipgram.progress import Reporter
from skipgram.solvers.marks import shared_pairs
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
        return shared_pairs(pairs, self.vocabulary.keys, self.bare) if self.bare else pairs


class Solution(NamedTuple):
    vectors: CompactMatrix
    contexts: CompactMatrix
    metrics: Mapping[str, Any]
    figures: Mapping[str, int] = {}  # that describe the corpus
    subwords: Subwords = Subwords()  # the n-grams that suit these vectors, for unseen words
