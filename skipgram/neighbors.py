"""The trained vectors, and the questions asked of them."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property

from skipgram import io
from skipgram.errors import UnknownWordError
from skipgram.io.atomic import FilePath
from skipgram.linalg import Vector, dot, unit
from skipgram.record import Record
from skipgram.solvers.subwords import UnseenWords
from skipgram.tokenize import Tokenizer


class WordVectors:
    """A vector for each word."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.words = record.words
        self.vectors = record.vectors
        self.dim = record.vectors.width
        self._rows = {word: row for row, word in enumerate(record.words)}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        settings = self.record.tokenizer
        return Tokenizer.from_settings(dict(settings)) if settings else Tokenizer()

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return {self.tokenizer.fold(word): row for word, row in reversed(self._rows.items())}

    @cached_property
    def _unseen(self) -> UnseenWords | None:
        subwords = self.record.subwords
        return subwords and UnseenWords(list(map(self.tokenizer.fold, self.words)), self.vectors, subwords)

    def row(self, word: str) -> int | None:
        """The row of `word` however it is spelled, or None if it is not in the vocabulary."""
        row = self._rows.get(word)
        return self._folded_rows.get(self.tokenizer.fold(word)) if row is None else row

    def get(self, word: str) -> Vector | None:
        """The vector of `word`, from subwords if need be, or None if it can have none."""
        if (row := self.row(word)) is not None:
            return self.vectors[row].tolist()
        if self.record.unseen:
            return self.record.unseen(word)
        return self._unseen and self._unseen(self.tokenizer.fold(word))

    def __getitem__(self, word: str) -> Vector:
        if (vector := self.get(word)) is None:
            raise UnknownWordError(f"{word} is not in the vocabulary")
        return vector

    def __contains__(self, word: str) -> bool:
        return self.row(word) is not None

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def similarity(self, first: str, second: str) -> float:
        return dot(unit(self[first]), unit(self[second]))

    def most_similar(self, positive: str, *, topn: int = 10) -> Sequence[tuple[str, float]]:
        query, own = unit(self[positive]), self.row(positive)
        scores = [(self.words[i], dot(query, unit(v))) for i, v in enumerate(self.vectors) if i != own]
        return heapq.nlargest(topn, scores, key=lambda scored: scored[1])

    def save(self, path: FilePath) -> None:
        io.write(self.record, path)


def load(path: FilePath, *, limit: int | None = None) -> WordVectors:
    return WordVectors(io.read(path, limit=limit))
