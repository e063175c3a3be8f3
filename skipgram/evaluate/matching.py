"""Which of a model's words a test file's word stands for."""

from unicodedata import normalize

from skipgram.linalg import Vector, unit
from skipgram.neighbors import WordVectors


class Matcher:
    """A model trained here is asked by its own spelling rules, as it lists each word only once.

    For any other, case is folded and the first word that matches is taken, as gensim does.
    """

    def __init__(self, model: WordVectors, *, subwords: bool) -> None:
        self._model = model
        self._subwords = subwords
        self._first: dict[str, int] = {}
        # For each row, the first row that holds the same word.
        self.same = [
            row if model.record.tokenizer else self._first.setdefault(_fold_case(word), row)
            for row, word in enumerate(model.words)
        ]

    def row(self, word: str) -> int | None:
        if self._model.record.tokenizer:
            return self._model.find(word)
        key = _fold_case(word)
        return self._first.get(key, self._first.get(key.replace(" ", "_")))  # as phrases are kept

    def direction(self, word: str) -> Vector | None:
        if (row := self.row(word)) is not None:
            return unit(self._model.vectors[row])
        vector = self._model.get(word) if self._subwords else None
        return vector and unit(vector)


def _fold_case(word: str) -> str:
    return normalize("NFC", word.upper())
