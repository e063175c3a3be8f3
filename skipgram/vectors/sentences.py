"""A text's vector: the weighted sum of its words' vectors, scaled to length 1."""

from collections.abc import Iterable

from skipgram.linalg import total, unit
from skipgram.vectors.lookup import WordTable

Text = str | Iterable[str]  # as it was written, or already cut into words

_HALF_WEIGHT = 1e-3  # a word with this share of the text counts half as much as a rare one


class SentenceEncoder:
    """Words count by smooth inverse frequency (Arora et al., 2017), or else by their lengths.

    The lengths are the weights in a model whose setting `sentence_vector` is "sum".
    """

    def __init__(self, table: WordTable) -> None:
        self._table = table
        self._by_length = table.record.settings.get("sentence_vector") == "sum"
        self._half_count = _HALF_WEIGHT * sum(table.record.counts or ())

    def __call__(self, text: Text) -> list[float]:
        """Zeros if no word of the text has a vector."""
        words = self._table.tokenizer.tokens(text) if isinstance(text, str) else text
        return unit(total([[0.0] * self._table.dim, *filter(None, map(self._weighted, words))]))

    def _weighted(self, word: str) -> list[float] | None:
        if (vector := self._table.get(word)) is None:
            return None
        if self._by_length:
            return list(vector)
        half, count = self._half_count, self._table.count(word) or 0
        weight = half / (half + count) if half else 1.0
        return [weight * value for value in unit(vector)]
