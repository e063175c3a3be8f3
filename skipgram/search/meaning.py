"""The vectors of an index: one for each document and, across languages, one for each word."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from heapq import nlargest

from skipgram.languages.memo import Memo
from skipgram.linalg import QuantisedRows, Vector
from skipgram.search.postings import Arrays
from skipgram.search.reading import Languages, Reading

_BLOCK = 8192  # rows are packed together; a change repacks only its own block


class Directions:
    """A table that grows, with a byte for each number.

    >>> rows = Directions(array("b"), 2)
    >>> rows[0], rows[1] = array("b", [0, -127]), array("b", [76, 102])
    >>> [round(cosine, 2) for cosine in rows.cosines([0, 5], [0, 1])]
    [-1.0, 0.8]
    """

    def __init__(self, table: "array[int]", width: int) -> None:
        self.table, self._width = table, width
        self._blocks = Memo(self._block)

    def __len__(self) -> int:
        return len(self.table) // self._width

    def __setitem__(self, row: int, direction: "array[int]") -> None:
        """The row after the last is a new one."""
        self.table[row * self._width : (row + 1) * self._width] = direction
        self._blocks.pop(row // _BLOCK, None)

    def __getitem__(self, row: int) -> "array[int]":
        return self.table[row * self._width : (row + 1) * self._width]

    def cosines(self, vector: Vector, rows: Sequence[int]) -> list[float]:
        """With each of some rows, which are in rising order."""
        cosines = []
        for first in range(0, len(self), _BLOCK):
            if some := rows[bisect_left(rows, first) : bisect_left(rows, first + _BLOCK)]:
                block = self._blocks[first // _BLOCK]
                step, among = block.step, [row - first for row in some]
                cosines += [step * steps for steps in block.cosine_steps(vector, among)]
        return cosines

    def nearest(self, vector: Vector, count: int) -> list[tuple[int, float]]:
        """The best rows that have a cosine above 0, with their cosines."""
        found = [
            (cosine, first + row)
            for first in range(0, len(self), _BLOCK)
            for row, cosine in self._blocks[first // _BLOCK].nearest(vector, count)
        ]
        return [(row, cosine) for cosine, row in nlargest(count, found) if cosine > 0]

    def _block(self, block: int) -> QuantisedRows:
        size = _BLOCK * self._width
        return QuantisedRows(self.table[block * size : (block + 1) * size], self._width)


class Meanings:
    """Documents and words have the same numbers here as in the postings."""

    def __init__(self, languages: Languages, stored: Arrays | None = None) -> None:
        """`stored` is what `arrays` gave."""
        self._languages, self._zeros = languages, array("b", bytes(languages.dim))
        stored = stored or defaultdict(partial(array, "b"))
        several = range(len(languages.models) if len(languages.models) > 1 else 0)
        self.documents = Directions(stored["document vectors"], languages.dim)
        self._words = [Directions(stored[f"word vectors {n}"], languages.dim) for n in several]
        self._numbers = [array("I", stored[f"word numbers {n}"]) for n in several]  # of each row
        self.lengths = array("f", stored["word lengths"])  # of each word's vector, by its number
        self._is_known: Memo[str, bool] = Memo(lambda x: languages.models[0].find(x) is not None)

    def arrays(self) -> Arrays:
        arrays: Arrays = {"document vectors": self.documents.table, "word lengths": self.lengths}
        for n, (words, numbers) in enumerate(zip(self._words, self._numbers)):
            arrays |= {f"word vectors {n}": words.table, f"word numbers {n}": numbers}
        return arrays

    def add_word(self, language: int, word: str, number: int) -> None:
        if not self._words:
            return
        direction, length = self._languages.word_direction(language, word)
        self.lengths.append(length)
        if length:
            self._words[language][len(self._numbers[language])] = direction
            self._numbers[language].append(number)

    def add(self, reading: Reading) -> None:
        """In one language n-grams find the unseen words, whose vectors would double the time."""
        if not self._words:
            reading = Reading(0, list(filter(self._is_known.__getitem__, reading.words)))
        self.documents[len(self.documents)] = self._languages.direction(reading)

    def remove(self, position: int, language: int, words: Iterable[int]) -> None:
        """A document, and those of its words that no other has."""
        self.documents[position] = self._zeros
        for row in self._rows(language, words) if self._words else ():
            self._words[language][row] = self._zeros
            self.lengths[self._numbers[language][row]] = 0.0

    def nearest_words(self, language: int, vector: Vector, count: int) -> list[tuple[int, float]]:
        """The numbers of some words of this language, with their cosines."""
        numbers = self._numbers[language]
        return [(numbers[row], x) for row, x in self._words[language].nearest(vector, count)]

    def of_words(self, language: int, words: Iterable[int]) -> dict[int, "array[int]"]:
        """The direction of each word that has one."""
        rows = self._rows(language, words)
        return {self._numbers[language][row]: self._words[language][row] for row in rows}

    def _rows(self, language: int, words: Iterable[int]) -> list[int]:
        numbers = self._numbers[language]
        rows = ((word, bisect_left(numbers, word)) for word in words)
        return [row for word, row in rows if word in numbers[row : row + 1]]
