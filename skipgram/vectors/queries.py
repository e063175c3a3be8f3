"""Turn what a caller asks about (words, vectors, sums of them) into one vector."""

import warnings
from collections.abc import Iterable, Iterator
from math import hypot, isfinite
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError, whole_number
from skipgram.linalg import Vector, unit
from skipgram.vectors.lookup import WordTable

Term = str | Vector | tuple[str | Vector, float]
Terms = str | Vector | Iterable[Term]


class Query(NamedTuple):
    vector: Vector
    words: list[str]  # that it was made from
    rows: set[int]  # of those words, which are no answer to it


def query_from(table: WordTable, positive: Terms, negative: Terms = ()) -> Query:
    """Add and subtract terms. As in gensim, a word has length 1 and a vector is taken as it is."""
    terms = [*_weighted(positive, 1), *_weighted(negative, -1)]
    if not terms:
        raise SkipgramError("there is nothing to look for; give a word or a vector")
    total = [0.0] * table.dim
    words = [term for term, _ in terms if isinstance(term, str)]
    for term, weight in terms:
        if isinstance(term, str):
            term = unit(asked_vector(table, term))
        elif len(term) != table.dim:
            raise SkipgramError(f"the vector has {len(term)} numbers; this model has {table.dim}")
        total = [so_far + weight * float(value) for so_far, value in zip(total, term)]
    if not isfinite(hypot(*total)):
        raise SkipgramError("the vector holds NaN or infinity; give finite numbers")
    return Query(total, words, {row for row in map(table.find, words) if row is not None})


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
