"""Everything that a model is, as plain data: what training makes and what files hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from skipgram.linalg import CompactMatrix, Vector
from skipgram.vectors.parts import Parts
from skipgram.vectors.subwords import Subwords


class _Nothing(Mapping[str, Any]):
    """An empty mapping that records can share, as it cannot change. A mappingproxy won't pickle."""

    def __getitem__(self, key: str) -> Any:
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "{}"


class Record(NamedTuple):
    words: Sequence[str]
    vectors: CompactMatrix  # E, a row for each word
    contexts: CompactMatrix | None = None  # the transpose of U, so again a row for each word
    counts: Sequence[int] | None = None
    tokenizer: Mapping[str, Any] | None = None  # from Tokenizer.settings()
    subwords: Subwords | None = None  # unseen words are built from `words` and `vectors` with these
    architecture: str = "Imported vectors"
    settings: Mapping[str, Any] = _Nothing()
    corpus: Mapping[str, Any] = _Nothing()
    metrics: Mapping[str, Any] = _Nothing()
    unseen: Callable[[str], Vector | None] | None = None  # a file's own rule for unseen words
    parts: Parts | None = None  # a taught model builds unseen words from these instead
    inputs: Sequence[str] = ()  # the files it came from, which saving must not overwrite; not saved

    def __repr__(self) -> str:
        return f"<Record: {len(self.words):,} words, {self.vectors.width} dimensions>"

    def rows_by_frequency(self) -> Sequence[int]:
        """Commonest first. Without counts, the file's own order stands in for frequency."""
        rows, counts = range(len(self.words)), self.counts
        return sorted(rows, key=counts.__getitem__, reverse=True) if counts else rows
