"""An inverted index in two steps, from a term to its words and on to their documents, and BM25.

    a term's score = weight * idf * tf / (tf + K1 * (1 - B + B * length / mean length))

A word has some twenty terms, so listing documents by word makes the index twenty times smaller.
Stored, it is all arrays of numbers: terms are keyed hashes, and no order follows the texts.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from heapq import nlargest
from itertools import accumulate, chain, pairwise
from math import expm1, log
from typing import Any
from unicodedata import category, decimal, normalize

from skipgram.languages.memo import Memo
from skipgram.languages.scripts import is_unspaced, strip_diacritics
from skipgram.search.reading import WHOLE, terms_of
from skipgram.vectors.subwords import Subwords

Arrays = dict[str, "array[Any]"]
Scores = defaultdict[int, float]

K1, B = 1.2, 0.75  # the usual values

# Terms are read in full, from the rarest up, until so many postings are spent. The rest are counted
# only in the documents that lead by then (after Moffat and Zobel, 1996).
_POSTINGS_READ = 30_000
_LEADERS_WORDS, _FEWEST_LEADERS = 6000, 30
_TERMS_KEPT = 50_000

_SPACED, _UNSPACED = Subwords(), Subwords(shortest=2, longest=4)  # a run hides its short words
# What Arabic is often typed with in place of a hamza's seat, alef maqsura and teh marbuta, and the
# Arabic keyboard's kaf and yeh for the Persian ones.
_ARABIC = dict(zip("أإآٱؤئىیةک", "ااااويييهك")) | dict.fromkeys("\u0653\u0654\u0655", "")
_PLAIN: Memo[int, str] = Memo(lambda n: str(decimal(chr(n), _ARABIC.get(chr(n), chr(n)))))
_CODE = re.compile(r"[@#]?\w+(?:[-.:/@&+=?%~]+\w+)*[+#]*", re.ASCII)
_DOTTED = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")


class Postings:
    """Scores are shares of the most that BM25 could give, so they run from 0 to 1.

    >>> postings = Postings(b"")
    >>> rain, rains = postings.add_word(["rain"]), postings.add_word(["rain", "ains"])
    >>> postings.add([rain]), postings.add([rains])
    (None, None)
    >>> {n: round(score, 2) for n, score in postings.scores({"rain": 1, "ains": 1}, 2).items()}
    {1: 0.45, 0: 0.09}
    """

    def __init__(self, key: bytes, stored: Arrays | None = None) -> None:
        """`stored` is what `arrays` gave, under the same `key`."""
        self.key = key
        stored = stored or defaultdict(partial(array, "I"))
        self._hashes, self._stored = stored["hashes"], stored["words by term"]
        self._starts = stored["starts of words by term"]
        self._added: defaultdict[str, list[int]] = defaultdict(list)  # each term's newer words
        self.documents = _split(stored, "documents by word")  # once for each occurrence
        self.words = _split(stored, "words by document")
        self._lengths = list(map(len, self.words))
        self._count, self._length = sum(map(bool, self._lengths)), sum(self._lengths)
        self._found = Memo(self._find, room=_TERMS_KEPT)  # common terms are costly, and recur

    def add_word(self, terms: Iterable[str]) -> int:
        """The new word's number."""
        number, added = len(self.documents), self._added
        self.documents.append(array("I"))
        for term in terms:
            added[term].append(number)
        return number

    def add(self, words: Iterable[int]) -> None:
        position, words, documents = len(self.words), sorted(words), self.documents
        for word in words:
            documents[word].append(position)
        self.words.append(array("I", words))
        self._lengths.append(len(words))
        self._count += bool(words)
        self._length += len(words)
        self._found.clear()

    def remove(self, position: int) -> list[int]:
        """The words that no other document has. They keep their numbers, but match nothing."""
        words, self.words[position] = self.words[position], array("I")
        for word in set(words):
            documents = self.documents[word]
            del documents[bisect_left(documents, position) : bisect_right(documents, position)]
        self._count -= bool(words)
        self._length -= len(words)
        self._found.clear()
        return [word for word in set(words) if not self.documents[word]]

    def arrays(self) -> Arrays:
        """All of it, less any trace of the words that no document has now."""
        by_hash: dict[int, Sequence[int]]
        by_hash = dict(zip(map(self.hash, self._added), self._added.values()))
        for hashed, (start, end) in zip(self._hashes, pairwise(self._starts)):
            by_hash[hashed] = [*self._stored[start:end], *by_hash.get(hashed, ())]
        if not all(self.documents):
            occurs = self.documents.__getitem__
            by_hash = {h: kept for h, some in by_hash.items() if (kept := [*filter(occurs, some)])}
        hashes = sorted(by_hash)
        return {
            "hashes": array("Q", hashes),
            **_joined("words by term", list(map(by_hash.__getitem__, hashes))),
            **_joined("documents by word", self.documents),
            **_joined("words by document", self.words),
        }

    def hash(self, term: str) -> int:
        digest = blake2b(self.key + term.encode(errors="replace"), digest_size=8).digest()
        return int.from_bytes(digest, "big")

    def words_with(self, term: str) -> Sequence[int]:
        added = self._added.get(term, [])
        if self._hashes:
            place = bisect_left(self._hashes, wanted := self.hash(term))
            if wanted in self._hashes[place : place + 1]:
                start, end = self._starts[place : place + 2]
                return self._stored[start:end] + array("I", added)
        return added

    def has(self, term: str) -> bool:
        return self._found[term][0] > 0

    def occurrences(self, words: Iterable[int]) -> int:
        return sum(map(len, map(self.documents.__getitem__, words)))

    def documents_with(self, words: Iterable[int]) -> Iterable[int]:
        return chain.from_iterable(map(self.documents.__getitem__, words))

    def scores(
        self, query: Mapping[str, float], topn: int, among: Collection[int] | None = None
    ) -> Scores:
        """For terms with their weights. They are right for about the `topn` best."""
        weights: dict[tuple[int, bytes], float] = defaultdict(float)
        for term, weight in query.items():  # terms that the same words have are read as one
            weights[self._found[term]] += weight
        terms = [(n, weight, array("I", words)) for (n, words), weight in weights.items()]
        read: list[tuple[float, Mapping[int, int]]] = []
        left, spent = [], 0.0
        for occurrences, weight, words in sorted(terms, key=lambda term: term[0] / term[1]):
            spent += (occurrences + 3 * min(occurrences, self._count)) / 4  # a repeat costs less
            if spent <= _POSTINGS_READ or all(len(found) < topn for _, found in read):
                frequencies = Counter(self.documents_with(words))
                read.append((weight * self._idf(len(frequencies)), _among(frequencies, among)))
            else:
                left.append((weight * self._likely_idf(occurrences), words))
        most = sum(weight for weight, _ in read) + sum(weight for weight, _ in left)
        scores: Scores = defaultdict(float)
        for weight, found in read:
            self._add(scores, weight / most, found)
        places = self._places_among_leaders(scores, topn) if left else {}
        for weight, words in left:
            held = filter(None, map(places.get, words))
            self._add(scores, weight / most, Counter(chain.from_iterable(held)))
        return scores

    def add_stand_ins(
        self,
        scores: Scores,
        query: Iterable[tuple[float, Mapping[int, float]]],
        scale: float,
        among: Collection[int] | None = None,
    ) -> None:
        """For terms with their weights, each of which some words stand for in part."""
        read = []
        for weight, parts in query:
            frequencies: Scores = defaultdict(float)
            if self.occurrences(parts) <= _POSTINGS_READ / 2:
                for word, part in parts.items():
                    for document in self.documents[word]:
                        frequencies[document] += part
                read.append((weight * self._idf(len(frequencies)), _among(frequencies, among)))
        most = sum(weight for weight, _ in read) or 1.0
        for weight, found in read:
            self._add(scores, scale * weight / most, found)

    def rarity(self, term: str) -> float:
        """An idf that takes each word for a document, and so tells something even of one text."""
        return log(1 + self._length / (self._found[term][0] or 1))

    def _find(self, term: str) -> tuple[int, bytes]:
        """A term's occurrences, and the numbers of its words."""
        words = self.words_with(term)
        return self.occurrences(words), array("I", words).tobytes()

    def _add(self, scores: Scores, weight: float, frequencies: Mapping[int, float]) -> None:
        least, per_word = K1 * (1 - B), K1 * B * self._count / (self._length or 1)
        lengths = self._lengths
        for document, tf in frequencies.items():
            scores[document] += weight * tf / (tf + least + per_word * lengths[document])

    def _idf(self, documents: float) -> float:
        return log(1 + (self._count - documents + 0.5) / (documents + 0.5))

    def _likely_idf(self, occurrences: int) -> float:
        """As if they fell among the documents at random."""
        return self._idf(-self._count * expm1(-occurrences / self._count))

    def _places_among_leaders(self, scores: Scores, topn: int) -> dict[int, list[int]]:
        """For each word, the leading documents that have it."""
        count = max(topn, _FEWEST_LEADERS, _LEADERS_WORDS * self._count // self._length)
        places = defaultdict(list)
        for document in nlargest(count, scores, key=scores.__getitem__):
            for word in self.words[document]:
                places[word].append(document)
        return places


def search_terms(key: str) -> list[str]:
    """The terms of a folded word."""
    return terms_of(key, _UNSPACED if not key.isascii() and is_unspaced(key[0]) else _SPACED, bare)


def bare(word: str) -> str:
    """A word as it may be typed in haste: with no marks or hamza, and with ASCII digits.

    >>> bare("ọ̀rọ̀"), bare("إلى"), bare("١٩٨٧")
    ('oro', 'الي', '1987')
    """
    return word if word.isascii() else strip_diacritics(word).translate(_PLAIN)


def codes(chunk: str) -> list[str]:
    """What a tokenizer loses of some text between spaces: addresses, handles, signs and symbols.

    A code starts with a space, and is matched only whole. The words inside it follow.

    >>> codes("C++,"), codes("(@desk)"), codes("€5"), codes("well-known,")
    ([' c++', 'c'], [' @desk', 'desk'], [' €'], [])
    >>> codes("http://a.org/b")
    [' http://a.org/b', ' a.org', 'http', 'a', 'org', 'b']
    """
    found = [WHOLE + sign for sign in chunk if category(sign) in ("So", "Sc")]
    for code in _CODE.findall(bare(normalize("NFKC", chunk).lower())):
        if not code.replace("-", "").isalnum():
            wholes = dict.fromkeys([code, *_DOTTED.findall(code)])
            found += [WHOLE + whole for whole in wholes] + re.findall(r"[^\W_]+", code)
    return found


def _among(frequencies: Mapping[int, Any], among: Collection[int] | None) -> Mapping[int, Any]:
    return frequencies if among is None else {n: tf for n, tf in frequencies.items() if n in among}


def _joined(name: str, lists: Sequence[Sequence[int]]) -> Arrays:
    """Lists of whole numbers, end to end in one array."""
    starts = array("I", accumulate(map(len, lists), initial=0))
    return {name: array("I", chain.from_iterable(lists)), f"starts of {name}": starts}


def _split(arrays: Arrays, name: str) -> list["array[int]"]:
    numbers, starts = arrays[name], arrays[f"starts of {name}"]
    return [numbers[start:end] for start, end in pairwise(starts)]
