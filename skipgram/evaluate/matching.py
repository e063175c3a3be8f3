"""Which of a model's words a test file's word stands for."""

from unicodedata import normalize

from skipgram.linalg import Vector, unit
from skipgram.neighbors import WordVectors


class Matcher:
    """Folds case and takes the first word that matches, as gensim does.

    A model that carries its own spelling rules is matched by those instead, since it lists each
    word under only one of its spellings.
    """

    def __init__(self, model: WordVectors, *, subwords: bool) -> None:
        self._model = model
        self._subwords = subwords
        self._fold = model.tokenizer.fold if model.record.tokenizer else _fold_case
        self._first: dict[str, int] = {}
        # For each row, the first row that holds the same word.
        self.same = [
            self._first.setdefault(self._fold(word), row) for row, word in enumerate(model.words)
        ]

    def row(self, word: str) -> int | None:
        return self._first.get(self._fold(word))

    def direction(self, word: str) -> Vector | None:
        if (row := self.row(word)) is not None:
            return unit(self._model.vectors[row])
        vector = self._model.get(word) if self._subwords else None
        return vector and unit(vector)


def _fold_case(word: str) -> str:
    return normalize("NFC", word.upper())
