"""An inverted index in two steps, from a term to its words and on to their documents, and BM25.

    a term's score = weight * idf * tf / (tf + K1 * (1 - B + B * length / mean length))

A word has some twenty terms, so listing documents by word makes the index twenty times smaller.
It is all arrays of numbers. It holds no text, not even the terms: only their keyed hashes.
"""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from heapq import nlargest
from itertools import accumulate, chain, count
from math import expm1, log
from typing import Any, TypeVar

from skipgram.languages.memo import Memo
from skipgram.linalg import mean, recentred
from skipgram.linalg.search import directions_as_bytes
from skipgram.progress import Progress, Reporter
from skipgram.search.reading import Languages, Reading

Arrays = dict[str, "array[Any]"]
Item = TypeVar("Item")
Scores = defaultdict[int, float]

K1, B = 1.2, 0.75  # the usual values

# Terms are read in full, from the rarest up, until so many postings are spent. The rest are counted
# only in the documents that lead by then (after Moffat and Zobel, 1996).
_POSTINGS_READ = 30_000
_LEADERS_WORDS, _FEWEST_LEADERS = 6000, 30


class Lists:
    """Lists of whole numbers, end to end in one array."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._numbers, self._starts = arrays[name], arrays[f"starts of {name}"]

    @staticmethod
    def stored(name: str, lists: Sequence[Sequence[int]]) -> Arrays:
        starts = array("I", accumulate(map(len, lists), initial=0))
        return {name: array("I", chain.from_iterable(lists)), f"starts of {name}": starts}

    def __getitem__(self, index: int) -> "array[int]":
        return self._numbers[self._starts[index] : self._starts[index + 1]]

    def joined(self, indexes: Iterable[int]) -> Iterable[int]:
        numbers, starts = self._numbers, self._starts
        return chain.from_iterable([numbers[starts[n] : starts[n + 1]] for n in indexes])


def invert(documents: Sequence[Sequence[int]], terms: Iterable[list[str]], key: bytes) -> Arrays:
    """The arrays of `Postings`, from the words of each document and the terms of each word."""
    places = [each for _, each in sorted(_places(enumerate(documents)).items())]
    hashed = {_hash(term, key): words for term, words in _places(enumerate(terms)).items()}
    hashes = sorted(hashed)
    words, counts = list(map(hashed.__getitem__, hashes)), list(map(len, places))
    mean = sum(counts) / len(documents) or 1
    return {
        "hashes": array("Q", hashes),
        "occurrences": array("Q", [sum(map(counts.__getitem__, some)) for some in words]),
        "saturations": array("d", [K1 * (1 - B + B * len(each) / mean) for each in documents]),
        **Lists.stored("words by term", words),
        **Lists.stored("documents by word", places),
        **Lists.stored("words by document", documents),
    }


class Postings:
    """Scores are shares of the most that BM25 could give, so they run from 0 to 1."""

    def __init__(self, arrays: Arrays, key: bytes) -> None:
        self._key, self._hashes, self._occurrences = key, arrays["hashes"], arrays["occurrences"]
        self._holders = Lists(arrays, "words by term")
        self._documents = Lists(arrays, "documents by word")  # once for each occurrence
        self._words = Lists(arrays, "words by document")
        self._saturations: list[float] = arrays["saturations"].tolist()
        self._count, self._length = len(self._saturations), len(arrays["words by document"])

    def __contains__(self, term: str) -> bool:
        return self._number(term) is not None

    def scores(self, query: Mapping[str, float], topn: int) -> Scores:
        """For terms with their weights."""
        weights: dict[int, float] = defaultdict(float)
        alike: dict[bytes, int] = {}  # terms that the same words hold are read as one
        absent = 0.0
        for term, weight in query.items():
            if (number := self._number(term)) is None:
                absent += weight
            else:
                weights[alike.setdefault(self._holders[number].tobytes(), number)] += weight
        read: list[tuple[float, Counter[int]]] = []
        left, spent = [], 0.0
        for number in sorted(weights, key=lambda n: self._occurrences[n] / weights[n]):
            occurrences = self._occurrences[number]
            spent += (occurrences + 3 * min(occurrences, self._count)) / 4  # a repeat costs less
            if spent <= _POSTINGS_READ or all(len(found) < topn for _, found in read):
                frequencies = Counter(self._documents.joined(self._holders[number]))
                read.append((weights[number] * self._idf(len(frequencies)), frequencies))
            else:
                left.append((weights[number] * self._likely_idf(occurrences), number))
        most = absent * self._idf(0) + sum(weight for weight, _ in chain(read, left))
        scores: Scores = defaultdict(float)
        for weight, frequencies in read:
            self._add(scores, weight / most, frequencies)
        places = self._places_among_leaders(scores, topn) if left else {}
        for weight, number in left:
            held = filter(None, map(places.get, self._holders[number]))
            self._add(scores, weight / most, Counter(chain.from_iterable(held)))
        return scores

    def add_stand_ins(
        self, scores: Scores, query: Iterable[tuple[float, Mapping[int, float]]], scale: float
    ) -> None:
        """For terms with their weights, each of which some words stand for in part."""
        read = []
        for weight, parts in query:
            frequencies: Scores = defaultdict(float)
            if sum(len(self._documents[word]) for word in parts) <= _POSTINGS_READ / 2:
                for word, part in parts.items():
                    for document in self._documents[word]:
                        frequencies[document] += part
                read.append((weight * self._idf(len(frequencies)), frequencies))
        most = sum(weight for weight, _ in read) or 1.0
        for weight, frequencies in read:
            self._add(scores, scale * weight / most, frequencies)

    def rarity(self, term: str) -> float:
        """An idf that takes each word for a document, and so tells something even of one text."""
        number = self._number(term)
        return log(1 + self._length / (1 if number is None else self._occurrences[number]))

    def _add(self, scores: Scores, weight: float, frequencies: Mapping[int, float]) -> None:
        saturations = self._saturations
        for document, tf in frequencies.items():
            scores[document] += weight * tf / (tf + saturations[document])

    def _idf(self, documents: float) -> float:
        return log(1 + (self._count - documents + 0.5) / (documents + 0.5))

    def _likely_idf(self, occurrences: int) -> float:
        """As if they fell among the documents at random."""
        return self._idf(-self._count * expm1(-occurrences / self._count))

    def _places_among_leaders(self, scores: Scores, topn: int) -> dict[int, list[int]]:
        count = max(topn, _FEWEST_LEADERS, _LEADERS_WORDS * self._count // self._length)
        leaders = nlargest(count, scores, key=scores.__getitem__)
        return _places((document, self._words[document]) for document in leaders)

    def _number(self, term: str) -> int | None:
        place = bisect_left(self._hashes, wanted := _hash(term, self._key))
        return place if wanted in self._hashes[place : place + 1] else None


def _places(lists: Iterable[tuple[int, Iterable[Item]]]) -> dict[Item, list[int]]:
    """For each item, the numbers of the lists that it is in."""
    places = defaultdict(list)
    for number, items in lists:
        for item in items:
            places[item].append(number)
    return places


def _hash(term: str, key: bytes) -> int:
    digest = blake2b(key + term.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big")


# JOINED
# From documents to the arrays of an index.

_NO_WORDS = 2  # in place of a document's language

_OPENING = 50  # words. A longer text tends to say what it is about in these, so they count twice
_CENTRE_SAMPLE = 1000  # documents are enough to find their mean vector
_CENTRE_PRIOR = 10  # vectors of zeros are added to them, or a lone document would be its own mean


def build(languages: Languages, texts: Sequence[str], key: bytes, report: Reporter) -> Arrays:
    """The postings; each document's language and vector; and for two languages, each word's."""
    fresh = count().__next__  # a word gets its number when it is first met
    numbers: list[dict[str, int]] = [defaultdict(fresh) for _ in languages.tokenizers]
    sample = map(languages.read, texts[:: len(texts) // _CENTRE_SAMPLE + 1])
    vector = _vector_rule(languages)
    centre = mean([*map(vector, sample), *[[0.0] * languages.dim] * _CENTRE_PRIOR])
    arrays: Arrays = {"centre": array("d", centre), "languages": array("B"), "vectors": array("b")}
    documents = []
    for position, text in enumerate(texts):
        if position % 256 == 0:
            report(Progress("indexing", position, len(texts)))
        language, words = reading = languages.read(text)
        arrays["languages"].append(language if words else _NO_WORDS)
        arrays["vectors"] += directions_as_bytes([recentred(vector(reading), centre)])
        counted = words + words[:_OPENING] if len(words) > _OPENING else words
        documents.append(array("I", map(numbers[language].__getitem__, counted)))

    met = {n: (language, word) for language, own in enumerate(numbers) for word, n in own.items()}
    arrays |= invert(documents, (languages.terms(*met[n]) for n in range(len(met))), key)
    if len(languages.models) == 2:
        for language, (model, own) in enumerate(zip(languages.models, numbers)):
            rows = (model.encoder.of_words([word]) for word in own)
            arrays[f"word vectors {language}"] = directions_as_bytes(rows)
            arrays[f"word numbers {language}"] = array("I", own.values())
    report(Progress("indexing", len(texts), len(texts), f"{len(texts):,} documents"))
    return arrays


def _vector_rule(languages: Languages) -> Callable[[Reading], list[float]]:
    """In one language n-grams find the unseen words, whose vectors would double the time."""
    if len(languages.models) != 1:
        return languages.vector
    (model,) = languages.models
    is_known: Memo[str, bool] = Memo(lambda word: model.find(word) is not None)
    return lambda reading: model.encoder.of_words(filter(is_known.__getitem__, reading.words))
