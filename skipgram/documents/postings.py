"""An inverted index in two steps, from a term to its words and on to their documents, and BM25.

    a term's score = weight * idf * tf / (tf + K1 * (1 - B + B * length / mean))

A word has some twenty terms, so listing documents by word makes the index twenty times smaller.
It is all arrays of numbers. It holds no text, not even the terms: only their keyed hashes.
"""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import accumulate, chain
from math import log
from typing import Any

Arrays = dict[str, "array[Any]"]

K1, B = 1.2, 0.75  # Robertson and Zaragoza's (2009) usual values

# A query reads at most this many postings, taking first the terms that weigh most for their number.
# The rest are so common that they would hardly change the order (Moffat and Zobel, 1996).
_POSTINGS_READ = 120_000


def invert(
    terms: Iterable[list[str]], documents: Sequence[Sequence[int]], lengths: list[int], key: bytes
) -> Arrays:
    """The arrays of `Postings`, given for each word its terms and the documents where it occurs."""
    holders: dict[str, list[int]] = defaultdict(list)
    for word, its_terms in enumerate(terms):
        for term in its_terms:
            holders[term].append(word)
    hashed = {_hash(term, key): words for term, words in holders.items()}
    hashes = sorted(hashed)
    words = list(map(hashed.__getitem__, hashes))
    counts, mean = list(map(len, documents)), sum(lengths) / len(lengths) or 1
    return {
        "hashes": array("Q", hashes),
        "occurrences": array("I", [sum(map(counts.__getitem__, some)) for some in words]),
        "word_starts": array("I", accumulate(map(len, words), initial=0)),
        "words": array("I", chain.from_iterable(words)),
        "document_starts": array("I", accumulate(counts, initial=0)),
        "documents": array("I", chain.from_iterable(documents)),
        "saturations": array("d", [K1 * (1 - B + B * length / mean) for length in lengths]),
    }


class Postings:
    def __init__(self, arrays: Arrays, key: bytes) -> None:
        self._arrays, self._key = arrays, key
        self._saturations: list[float] = arrays["saturations"].tolist()

    def add_terms(self, scores: list[float], query: Mapping[str, float]) -> None:
        """Add each document's BM25 to its score, as a share of the most that it could be."""
        arrays, starts = self._arrays, self._arrays["word_starts"]
        weights: dict[bytes, float] = defaultdict(float)  # terms of the same words count as one
        costs, absent = {}, 0.0
        for term, weight in query.items():
            if (place := self._place(term)) is None:
                absent += weight
            else:
                words = arrays["words"][starts[place] : starts[place + 1]].tobytes()
                weights[words] += weight
                costs[words] = arrays["occurrences"][place]
        found: list[tuple[float, Mapping[int, float]]] = []
        left = _POSTINGS_READ
        for words in sorted(costs, key=lambda words: costs[words] / weights[words]):
            if costs[words] <= left or not found:
                left -= costs[words]
                found.append((weights[words], Counter(self._documents(array("I", words)))))
        self._add(scores, [*found, (absent, {})], 1.0)

    def add_stand_ins(
        self, scores: list[float], query: list[tuple[float, dict[int, float]]], scale: float
    ) -> None:
        """The same for terms of some weight, for which each of some words counts only in part."""
        found, starts = [], self._arrays["document_starts"]
        for weight, parts in query:
            if sum(starts[word + 1] - starts[word] for word in parts) > _POSTINGS_READ / 4:
                continue
            frequencies: dict[int, float] = defaultdict(float)
            for word, part in parts.items():
                for document in self._documents([word]):
                    frequencies[document] += part
            found.append((weight, frequencies))
        self._add(scores, found, scale)

    def rarity(self, term: str) -> float:
        """Like the idf, but without reading the postings."""
        place = self._place(term)
        occurrences = 1 if place is None else self._arrays["occurrences"][place]
        return log(1 + len(self._arrays["documents"]) / occurrences)

    def _add(
        self, scores: list[float], found: Sequence[tuple[float, Mapping[int, float]]], scale: float
    ) -> None:
        saturations, total = self._saturations, len(scores)
        idfs = [log(1 + (total - len(each) + 0.5) / (len(each) + 0.5)) for _, each in found]
        most = sum(weight * idf for (weight, _), idf in zip(found, idfs)) or 1.0
        for (weight, frequencies), idf in zip(found, idfs):
            share = scale * weight * idf / most
            for document, tf in frequencies.items():
                scores[document] += share * tf / (tf + saturations[document])

    def _place(self, term: str) -> int | None:
        hashes, wanted = self._arrays["hashes"], _hash(term, self._key)
        place = bisect_left(hashes, wanted)
        return place if place < len(hashes) and hashes[place] == wanted else None

    def _documents(self, words: Collection[int]) -> Iterable[int]:
        """The document of each occurrence of any of the words."""
        starts, documents = self._arrays["document_starts"], self._arrays["documents"]
        return chain.from_iterable([documents[starts[word] : starts[word + 1]] for word in words])


def _hash(term: str, key: bytes) -> int:
    return int.from_bytes(
        blake2b(key + term.encode(errors="replace"), digest_size=8).digest(), "big"
    )
