"""Which word of a vocabulary is meant by one that is not spelled exactly so."""

from collections.abc import Sequence
from functools import cached_property

from skipgram.languages.diacritics import diacritics, strip_diacritics
from skipgram.languages.phrases import GLUE
from skipgram.tokenize import Tokenizer


class Spellings:
    """Finds rows by their `keys`, which are the words as the tokenizer folds them.

    >>> spellings = Spellings(Tokenizer(), ["ọkọ̀", "ọkọ́", "cafe", "new_york"], [5, 9, 2, 2])
    >>> spellings.row("New York"), spellings.row("oko")
    (3, None)
    >>> [spellings.row_but_for_marks(word) for word in ("oko", "okò", "ókó", "café")]
    [1, 0, None, 2]
    """

    def __init__(self, tokenizer: Tokenizer, keys: list[str], counts: Sequence[int] | None) -> None:
        self._fold, self._loose_fold = tokenizer.fold, tokenizer.fold_loosely
        self._counts, self._rows = counts, _first_rows(keys)
        # A model that tells "US" from "us" still finds "Paris" for one who types "paris".
        self._loose_keys = list(map(self._loose_fold, keys)) if tokenizer.keep_case else keys
        self._loose_rows = _first_rows(self._loose_keys) if tokenizer.keep_case else self._rows

    def row(self, word: str) -> int | None:
        """Under another case, encoding or variant spelling, or as a phrase typed with spaces."""
        row = self._rows.get(self._fold(word))
        if row is None and self._loose_rows is not self._rows:
            row = self._loose_rows.get(self._loose_fold(word))
        return self.row(phrase) if row is None and (phrase := _glued(word)) != word else row

    def row_but_for_marks(self, word: str) -> int | None:
        """The commonest word that has all the diacritics typed, and more.

        A word that the vocabulary has only in its bare form is found with any diacritics.
        """
        key = self._loose_fold(_glued(word))
        bare = strip_diacritics(key)
        if bare not in self._marked_rows:
            return self._loose_rows.get(bare)
        typed = diacritics(key)
        rows = [row for row in self._marked_rows[bare] if typed < diacritics(self._loose_keys[row])]
        counts = self._counts
        return max(rows, key=lambda row: counts[row] if counts else -row, default=None)

    def near(self, word: str) -> list[int]:
        """Up to three words that `word` may be a slip for."""
        from difflib import get_close_matches

        key = self._loose_fold(word)
        candidates = [
            other
            for other in dict.fromkeys(self._loose_keys)
            if abs(len(other) - len(key)) <= 2 and (other[:1] == key[:1] or other[-1:] == key[-1:])
        ]
        return [self._loose_rows[match] for match in get_close_matches(key, candidates, cutoff=0.5)]

    @cached_property
    def _marked_rows(self) -> dict[str, list[int]]:
        """For each bare form, the words that have it and are not bare."""
        marked: dict[str, list[int]] = {}
        for row, key in enumerate(self._loose_keys):
            if (bare := strip_diacritics(key)) != key:
                marked.setdefault(bare, []).append(row)
        return marked


def _first_rows(keys: Sequence[str]) -> dict[str, int]:
    return dict(zip(reversed(keys), reversed(range(len(keys)))))


def _glued(words: str) -> str:
    return GLUE.join(words.split()) or words
