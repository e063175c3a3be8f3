"""From a word, however it was typed, to its vector; and from a sum of such terms to a query."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import hypot, isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from skipgram.errors import SkipgramError, UnknownWordError, whole_number
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import diacritics, strip_diacritics
from skipgram.linalg import Vector, total, unit
from skipgram.vectors.parts import pieces_of
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Relatives, UnseenWords

if TYPE_CHECKING:
    from skipgram.tokenize import Tokenizer

Term = str | Vector | tuple[str | Vector, float]
Terms = str | Vector | Iterable[Term]


class WordTable:
    """Words and their vectors. `in` asks about the vocabulary; `[]` also answers from subwords."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.words = self.index_to_key = record.words  # each second name is gensim's
        self.vectors = record.vectors
        self.dim = self.vector_size = record.vectors.width
        self.key_to_index = {word: row for row, word in enumerate(record.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.row(word) is not None

    def __getitem__(self, word: str) -> Vector:
        if (vector := self.get(word)) is None:
            near = self.near_spellings(word)
            cure = f"did you mean {', '.join(near)}?" if near else "no word is spelled like it"
            raise UnknownWordError(f"{word!r} is not in the vocabulary; {cure}")
        return vector

    def row(self, word: str) -> int | None:
        """The row of `word` however it is spelled, or None if it is not in the vocabulary."""
        if not isinstance(word, str):
            raise TypeError(f"a word is a string, not {type(word).__name__}")
        row = self.key_to_index.get(word)
        return self._spellings.row(word) if row is None else row

    def find(self, word: str) -> int | None:
        """`row`, or else the row of the word that `word` is but for its diacritics."""
        row = self.row(word)
        return self._spellings.row_but_for_marks(word) if row is None else row

    def meant_by(self, word: str) -> str:
        """The word that stands in for one typed with other diacritics. Any other means itself."""
        row = self.find(word)
        return word if row is None or word in self else self.words[row]

    def get(self, word: str) -> Vector | None:
        """The vector of `word`, from subwords if need be, or None if it can have none."""
        if (row := self.find(word)) is not None:
            return self.vectors[row].tolist()
        if self.record.unseen:
            return self.record.unseen(word)
        if (parts := self.record.parts) and (subwords := self.record.subwords):
            key = self.tokenizer.fold(word)
            if (pieces := pieces_of(key)) != [key]:
                return total(filter(None, map(self.get, pieces))) or None
            return parts.vector(key, subwords, self.dim)
        return self._unseen(self.tokenizer.fold(word)) if self._unseen else None

    def get_vector(self, word: str, norm: bool = False) -> Vector:
        """`model[word]`, or with `norm` its direction."""
        return unit(self[word]) if norm else self[word]

    def count(self, word: str) -> int | None:
        """How often training saw `word`: 0 outside the vocabulary, None if no counts were kept."""
        row, counts = self.row(word), self.record.counts
        return None if counts is None else 0 if row is None else counts[row]

    def stems(self, word: str) -> set[str]:
        """Its possible stems. Two words that share one are taken for forms of one word."""
        from skipgram.languages.forms import stems

        return stems(self.tokenizer.fold_loosely(word), self.tokenizer.rules.orthography.profile)

    def are_forms(self, first: str, second: str) -> bool:
        """Whether two words look like forms of one, as "walks" and "walked" do."""
        return not self.stems(first).isdisjoint(self.stems(second))

    def near_spellings(self, word: str) -> list[str]:
        """Up to three words of the vocabulary that `word` may be a slip for."""
        return [self.words[row] for row in self._spellings.near(word)]

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        """Splits and folds text as the training text was."""
        from skipgram.tokenize import Tokenizer  # a word typed exactly needs none of its imports

        return Tokenizer.of_model(self.record.tokenizer, self.key_to_index)

    @cached_property
    def folded_words(self) -> list[str]:
        """For each word, the form that all its spellings share."""
        return list(map(self.tokenizer.fold, self.words))

    @cached_property
    def _spellings(self) -> "Spellings":
        return Spellings(self.tokenizer, self.folded_words, self.record.counts)

    @cached_property
    def _unseen(self) -> UnseenWords | None:
        subwords = self.record.subwords
        rule = Relatives if subwords and subwords.relatives else UnseenWords
        return subwords and rule(self.folded_words, self.vectors, subwords)


class Spellings:
    """Finds rows by their `keys`, which are the words as the tokenizer folds them.

    >>> from skipgram import Tokenizer
    >>> spellings = Spellings(Tokenizer(), ["ọkọ̀", "ọkọ́", "cafe", "new_york"], [5, 9, 2, 2])
    >>> spellings.row("New York"), spellings.row("oko")
    (3, None)
    >>> [spellings.row_but_for_marks(word) for word in ("oko", "okò", "ókó", "café")]
    [1, 0, None, 2]
    """

    def __init__(
        self, tokenizer: "Tokenizer", keys: list[str], counts: Sequence[int] | None
    ) -> None:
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

    def row_with_any_marks(self, word: str) -> int | None:
        """`row`, `row_but_for_marks`, or else the first word that has only some of the marks typed.

        >>> from skipgram import Tokenizer
        >>> Spellings(Tokenizer(), ["ọmọ", "ìmọ̀"], None).row_with_any_marks("ọmọ́")
        0
        """
        if (row := self.row(word)) is not None or (row := self.row_but_for_marks(word)) is not None:
            return row
        key = self._loose_fold(_glued(word))
        bare, typed = strip_diacritics(key), diacritics(key)
        rows = [self._loose_rows[bare]] if bare in self._loose_rows else []
        marked = self._marked_rows.get(bare, ())
        rows += [row for row in marked if diacritics(self._loose_keys[row]) < typed]
        return min(rows, default=None)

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


class Query(NamedTuple):
    vector: Vector
    words: list[str]  # that it was made from
    rows: set[int]  # of those words, which are no answer to it


def query_from(table: WordTable, positive: Terms, negative: Terms = ()) -> Query:
    """Add and subtract terms. As in gensim, a word has length 1 and a vector is taken as it is."""
    terms = [*_weighted(positive, 1), *_weighted(negative, -1)]
    if not terms:
        raise SkipgramError("there is nothing to look for; give a word or a vector")
    vector = [0.0] * table.dim
    words = [term for term, _ in terms if isinstance(term, str)]
    for term, weight in terms:
        if isinstance(term, str):
            term = unit(asked_vector(table, term))
        elif len(term) != table.dim:
            raise SkipgramError(f"the vector has {len(term)} numbers; this model has {table.dim}")
        vector = [so_far + weight * float(value) for so_far, value in zip(vector, term)]
    if not isfinite(hypot(*vector)):
        raise SkipgramError("the vector holds NaN or infinity; give finite numbers")
    return Query(vector, words, {row for row in map(table.find, words) if row is not None})


def asked_vector(table: WordTable, word: str) -> Vector:
    """`table[word]`, with a warning if it is the vector of a word with other diacritics."""
    if (meant := table.meant_by(word)) != word:
        warnings.warn(
            f"{word!r} is not in the vocabulary, so it is read as {meant!r}", stacklevel=4
        )
    return table[meant]


def checked_topn(topn: int) -> int:
    return whole_number("topn", topn, 0)


def _weighted(terms: Any, sign: int) -> Iterator[tuple[str | Vector, float]]:
    if terms is None:
        return
    if _is_number(terms) and hasattr(terms, "__index__"):
        raise SkipgramError(f"{terms} is not a word; for the number of answers, write topn={terms}")
    items: list[Any] = [terms] if isinstance(terms, str) else list(terms)
    if items and _is_number(items[-1]):  # one vector, or one weighted term
        items = [items]
    for item in items:
        if not _is_number(item) and len(item) == 2 and _is_number(item[1]) > _is_number(item[0]):
            yield item[0], sign * item[1]
        elif isinstance(item, str) or (not _is_number(item) and all(map(_is_number, item))):
            yield item, sign
        else:
            raise SkipgramError(f"{item!r} is not a word, a vector or a (word, weight) pair")


def _is_number(item: object) -> bool:
    return not hasattr(item, "__len__")
