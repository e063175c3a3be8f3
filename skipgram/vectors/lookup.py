"""From a word, however it was typed, to its vector."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from skipgram.errors import SkipgramError, UnknownWordError
from skipgram.linalg import Vector, unit
from skipgram.vectors.record import Record
from skipgram.vectors.relatives import Relatives
from skipgram.vectors.subwords import UnseenWords

if TYPE_CHECKING:
    from skipgram.tokenize import Tokenizer
    from skipgram.vectors.spellings import Spellings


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
        from skipgram.vectors.spellings import Spellings

        return Spellings(self.tokenizer, self.folded_words, self.record.counts)

    @cached_property
    def _unseen(self) -> UnseenWords | None:
        subwords = self.record.subwords
        rule = Relatives if subwords and subwords.relatives else UnseenWords
        return subwords and rule(self.folded_words, self.vectors, subwords)


def check_same_space(first: WordTable, second: WordTable) -> None:
    if first.dim != second.dim:
        raise SkipgramError(f"the models have {first.dim} and {second.dim} dimensions; align them")
