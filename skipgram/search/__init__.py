"""Searching documents. The evidence that a document matches a query is the sum of

- BM25 on the query's words and their n-grams, which find exact words and related forms;
- the cosine between the two texts' vectors, which counts for little unless the words fail: across
  languages, or when the query's words are in no document;
- across languages, BM25 on the nearest words to each word of the query;
- and for the best few of those, how well the two texts match word by word.

The score is that sum brought between 0 and 1. Phrases in quotes then lift their documents.
"""

import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain, count, filterfalse, islice, repeat
from math import hypot, tanh
from operator import add
from threading import Lock
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.files.saving import FilePath
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import GLUE
from skipgram.languages.scripts import is_unspaced
from skipgram.linalg import QuantisedRows, dot, unit
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.search import storage
from skipgram.search.meaning import Meanings
from skipgram.search.postings import Arrays, Postings, Scores, bare, codes, search_terms
from skipgram.search.reading import WHOLE, Languages, Reading, SomeModels
from skipgram.tokenize import Tokenizer
from skipgram.vectors.relatedness import word_by_word
from skipgram.vectors.sentences import Text, as_string, each_text

Documents = Iterable[Text | None] | FilePath
Columns = str | int | list[str | int] | None
Place = tuple[str, int | None]  # a file, and a row unless the whole file is one document

_WHOLE_WORD = 1.5  # its weight in a query, where each of its n n-grams has 1 / sqrt(n)
_OPENING = 50  # words. A longer text tends to say what it is about in these, so they count twice
_COSINE_WITHIN, _COSINE_ACROSS = 0.03, 0.25  # weights in the sum, where that of the terms is 1
_TRANSLATIONS_WEIGHT, _WORD_BY_WORD_WEIGHT = 0.5, 1.5
_TRANSLATED, _TRANSLATIONS = 8, 10  # a query's heaviest words, and their stand-ins in each language
_STAND_IN = 2.4  # one counts as this many occurrences, times the cube of its cosine
_RESCORED = 20  # documents
_SENTENCE = 10  # words. A shorter query is not meant to account for all of a document
_BY_CHANCE = 0.2  # how well unrelated sentences match word by word
_GUESSED = 0.4  # how far the vector of a word that the model lacks is trusted
_STEEPNESS = 1.5  # of the curve from the sum to the score

_NO_WORDS = -1  # in place of a document's language
_QUOTED = re.compile('["“„«]([^"“”„«»]+)["“”»]')

SHORTEST, LONGEST = 30, 300  # characters in a passage
# The first of these that fits: up to a sentence's end, all that is left, up to a space, or a cut.
_PASSAGE = re.compile(
    rf"(?:.{{{SHORTEST},{LONGEST}}}?(?:[.!?؟۔।]['\"”’»)]?(?= |[A-Z][a-z])|[።፧។။。！？]|፡፡)"
    rf"|.{{1,{LONGEST}}}(?= |$)|.{{{LONGEST}}}) ?"
)


class _Query(NamedTuple):
    language: int
    terms: dict[str, float]  # with their weights
    phrases: list[str]
    vector: list[float]
    words: list[list[float]]  # the vector of each
    trust: float  # in those vectors, from 0 to 1
    within: float  # the weight of a cosine with a text of the same language

    def cosine_weight(self, language: int) -> float:
        return self.trust * (self.within if language == self.language else _COSINE_ACROSS)


class Index:
    """Finds the documents that match a query by their words, related forms and meaning.

    `model` is a model, a folder or a path; a list of them, one for each language; or None, to go
    by spelling alone. `documents` are texts, or the path of a folder, a table or a file of lines.
    With a `cache` folder, the same documents are indexed only once. Threads may share an index.

    >>> index = Index(None, ["The rains failed.", "Ọmọ náà ń kàwé.", "It is raining."])
    >>> [position for position, score in index.search("rain")], index.search("omo")[0][0]
    ([0, 2], 1)
    """

    def __init__(
        self,
        model: SomeModels | None,
        documents: Documents = (),
        *,
        column: Columns = None,
        encoding: str = "utf-8",
        language: str | None = None,
        letters: str | None = None,
        cache: FilePath | None = None,
        progress: ProgressOption = None,
    ) -> None:
        report = as_reporter(progress)
        texts, places = _read_documents(documents, column, encoding)
        languages = Languages.of(model, language, letters)
        key = b"" if cache is None else storage.fingerprint(languages, texts)
        self._open(languages, key, [*texts], places, None)

        def build() -> Arrays:
            self._index(texts, report)
            return self._arrays()

        if cache is None:
            self._index(texts, report)
        else:
            self._open(languages, key, self.texts, places, storage.cached(cache, key, build))

    def __len__(self) -> int:
        """The number of documents, not counting those that were removed."""
        return len(self.texts) - self.texts.count(None)

    def __repr__(self) -> str:
        return f"<Index: {len(self):,} documents>"

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            return self._languages, self._postings.key, self.texts, self.places, self._arrays()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._open(*state)

    def search(
        self,
        query: str,
        topn: int = 10,
        *,
        among: Iterable[int] | None = None,
        min_score: float = 0.0,
    ) -> list[tuple[int, float]]:
        """The best documents' positions, with scores from 0 to 1. Nonsense stays under 0.25.

        Documents that have the query's "phrases in quotes" come first. The search can be kept to
        those `among` some positions. None are listed if nothing at all matches.
        """
        topn, min_score = whole_number("topn", topn, 0), real_number("min_score", min_score, 0, 1)
        allowed = None if among is None else set(self._positions("among", among))
        with self._lock:
            asked = self._query(query)
            hits = self._best(asked, topn, allowed)
            if asked.phrases and (exact := self._with_phrases(asked, topn, allowed)):
                others = [(n, score / 2) for n, score in hits if n not in exact]
                hits = [*((n, (1 + score) / 2) for n, score in exact.items()), *others][:topn]
        return [hit for hit in hits if hit[1] >= min_score]

    def passage(self, position: int, query: str) -> str:
        """The sentence or so of a document that best matches the query, as it was written."""
        (position,) = self._positions("position", [position])

        def score(passage: str) -> float:
            reading = self._read(passage)
            shared = sum(worth.get(term, 0.0) for term in self._terms(reading)) / most
            cosine = dot(asked.vector, unit(self._languages.centred(reading)))
            phrases = sum(self._has_phrase(passage, reading.language, p) for p in asked.phrases)
            return phrases + shared + asked.cosine_weight(reading.language) * cosine

        if len(some := passages(self.texts[position] or "")) < 2:
            return "".join(some)
        with self._lock:
            asked, rarity = self._query(query), self._postings.rarity
            worth = {term: weight * rarity(term) for term, weight in asked.terms.items()}
            most = sum(worth.values()) or 1.0
            return max(some, key=score)

    def add(
        self, documents: Documents, *, column: Columns = None, encoding: str = "utf-8"
    ) -> list[int]:
        """Index more documents, given as to `Index`, and return their positions."""
        texts, places = _read_documents(documents, column, encoding)
        with self._lock:
            self._index(texts, as_reporter(None))
            self.texts += texts
            self.places += places
            return list(range(len(self.texts) - len(texts), len(self.texts)))

    def remove(self, positions: int | Iterable[int]) -> None:
        """Forget some documents. The others keep their positions, and none is ever used again."""
        chosen = positions if isinstance(positions, Iterable) else [positions]
        with self._lock:
            for position in self._positions("positions", chosen):
                language, gone = self._written_in[position], self._postings.remove(position)
                if self._meanings:
                    self._meanings.remove(position, language, gone)
                self._sizes[language] -= 1
                self._written_in[position] = _NO_WORDS
                self.texts[position] = self.places[position] = None

    def save(self, path: FilePath) -> None:
        """Write one file for `load_index`. It holds the documents and the models too."""
        models = [model.record for model in self._languages.models]
        tokenizer = None if models else self._languages.tokenizers[0].settings()
        with self._lock:
            key, texts, places = self._postings.key.hex(), self.texts, self.places
            fields = {"key": key, "tokenizer": tokenizer, "texts": texts, "places": places}
            storage.write(path, fields, self._arrays(), models)

    def _open(
        self,
        languages: Languages,
        key: bytes,
        texts: list[str | None],
        places: list[Place | None],
        stored: Arrays | None,
    ) -> None:
        self.texts, self.places = texts, places  # None for a document that was removed
        self._languages, self._lock = languages, Lock()
        self._postings = Postings(key, stored)
        self._meanings = Meanings(languages, stored) if languages.models else None
        self._written_in = stored["languages"] if stored else array("h")
        self._sizes = Counter(self._written_in)
        self._codes = Memo(codes, size=len)

    def _arrays(self) -> Arrays:
        vectors = self._meanings.arrays() if self._meanings else {}
        return {"languages": self._written_in, **self._postings.arrays(), **vectors}

    def _positions(self, name: str, positions: Iterable[int]) -> list[int]:
        if isinstance(positions, str) or not isinstance(positions, Iterable):
            raise SkipgramError(f"`{name}` takes a list of positions, not {positions!r:.40}")
        return [whole_number(name, n, 0, len(self.texts) - 1) for n in positions]

    # Indexing

    def _index(self, texts: Sequence[str], report: Reporter) -> None:
        fresh = count().__next__  # until all are known, words go by the order in which they are met
        met: list[dict[str, int]] = [defaultdict(fresh) for _ in self._languages.tokenizers]
        documents = []
        for done, (language, words) in enumerate(map(self._read, texts)):
            if done % 256 == 0:
                report(Progress("indexing", done, 2 * len(texts)))
            documents.append((language, array("I", map(met[language].__getitem__, words))))
        spelled = {n: word for own in met for word, n in own.items()}
        numbers = self._word_numbers(met)
        for done, (language, places) in enumerate(documents, len(texts)):
            if done % 256 == 0:
                report(Progress("indexing", done, 2 * len(texts)))
            counted = places + places[:_OPENING] if len(places) > _OPENING else places
            self._postings.add(map(numbers.__getitem__, counted))
            if self._meanings:
                self._meanings.add(Reading(language, list(map(spelled.__getitem__, places))))
            self._written_in.append(language if places else _NO_WORDS)
            self._sizes[self._written_in[-1]] += 1
        report(Progress("indexing", 1, 1, f"{len(texts):,} documents"))

    def _word_numbers(self, met: list[dict[str, int]]) -> dict[int, int]:
        """New words are numbered in the order of their hashes, which tells nothing of the texts."""
        postings, numbers, is_first = self._postings, {}, not self._postings.documents
        for language, own in enumerate(met):
            for word in sorted(own, key=postings.hash):
                name = f"\n{language} {word}"  # a term that only this word has
                if not is_first and postings.occurrences(known := postings.words_with(name)):
                    numbers[own[word]] = known[-1]
                    continue
                numbers[own[word]] = postings.add_word([name, *self._terms_of(language, word)])
                if self._meanings:
                    self._meanings.add_word(language, word, numbers[own[word]])
        return numbers

    def _read(self, text: str) -> Reading:
        language, words = self._languages.read(text)
        with_signs = filterfalse(str.isalnum, text.split())
        if lost := [*chain.from_iterable(map(self._codes.__getitem__, with_signs))]:
            words = [*words, *filterfalse(set(words).__contains__, lost)]
        return Reading(language, words)

    def _terms_of(self, language: int, word: str) -> list[str]:
        is_code = word.startswith(WHOLE)
        return [word] if is_code else search_terms(self._languages.fold(language, word))

    # Searching

    def _query(self, query: str) -> _Query:
        if not isinstance(query, str):
            raise SkipgramError(f"`query` must be a string, not {type(query).__name__}")
        language, words = reading = self._read(query)
        terms, phrases = self._terms(reading), _QUOTED.findall(query)
        if not self._meanings:
            return _Query(language, terms, phrases, [], [], 0.0, 0.0)
        model = self._languages.models[language]
        vectors = {word: x for word in words if (x := self._languages.word_vector(language, word))}
        found = [self._postings.has(term) for term in terms if term[0] == WHOLE]
        missing = found.count(False) / (len(found) or 1)
        within = _COSINE_WITHIN + (_COSINE_ACROSS - _COSINE_WITHIN) * missing**3
        vector = unit(self._languages.centred(reading))
        trust = _trust(model, vectors)
        return _Query(language, terms, phrases, vector, [*vectors.values()], trust, within)

    def _terms(self, reading: Reading) -> dict[str, float]:
        weights: dict[str, float] = defaultdict(float)
        for word in dict.fromkeys(reading.words):
            terms = self._terms_of(reading.language, word)
            for term in terms:
                weights[term] += _WHOLE_WORD if term[0] == WHOLE else len(terms) ** -0.5
        return weights

    def _best(self, query: _Query, topn: int, among: set[int] | None) -> list[tuple[int, float]]:
        others = [n for n in +self._sizes if n not in (query.language, _NO_WORDS)]
        depth = max(topn, _RESCORED) if others else topn
        scores = self._postings.scores(query.terms, depth, among)
        if (meanings := self._meanings) and any(query.vector):
            if others:
                translations = self._translations(meanings, query, others)
                weight = query.trust * _TRANSLATIONS_WEIGHT
                self._postings.add_stand_ins(scores, translations, weight, among)
            rows = self._contenders(query, scores, depth, among)
            weights = list(map(query.cosine_weight, range(len(self._languages.models))))
            cosines, written_in = meanings.documents.cosines(query.vector, rows), self._written_in
            weighted = [weights[written_in[row]] * cosine for row, cosine in zip(rows, cosines)]
            sums = list(map(add, map(scores.get, rows, repeat(0.0)), weighted))
        else:
            rows = sorted(scores)
            sums = list(map(scores.__getitem__, rows))
        best = {rows[n]: sums[n] for n in nlargest(depth, range(len(rows)), key=sums.__getitem__)}
        if meanings and others and query.words:
            weight = query.trust * _WORD_BY_WORD_WEIGHT * min(len(query.words) / _SENTENCE, 1)
            for row, match in self._matches(meanings, query, list(best)[:_RESCORED]):
                best[row] += weight * max(match - _BY_CHANCE, 0.0)
        ranked = sorted(best, key=best.__getitem__, reverse=True)[:topn]
        return [(row, tanh(_STEEPNESS * max(best[row], 0.0))) for row in ranked]

    def _contenders(
        self, query: _Query, scores: Scores, topn: int, among: set[int] | None
    ) -> list[int]:
        """The documents that a cosine, which is from -1 to 1, could still bring to the top."""
        written_in = self._written_in
        weights = {n: query.cosine_weight(n) for n in +self._sizes if n != _NO_WORDS}
        best = nlargest(topn, scores, key=scores.__getitem__)
        assured = min([scores[n] - weights[written_in[n]] for n in best], default=0)
        needed = {n: assured - x if len(best) == topn else 0 for n, x in weights.items()}
        if min(needed.values(), default=1) > 0:
            return sorted(n for n, score in scores.items() if score >= needed[written_in[n]])
        rows = range(len(written_in)) if among is None else sorted(among)
        return [n for n in rows if written_in[n] != _NO_WORDS]

    def _translations(
        self, meanings: Meanings, query: _Query, languages: list[int]
    ) -> Iterator[tuple[float, dict[int, float]]]:
        """Each word's weight, and how far the documents' nearest words each stand for it."""
        for vector in nlargest(_TRANSLATED, query.words, key=lambda vector: hypot(*vector)):
            nearest = (meanings.nearest_words(n, vector, _TRANSLATIONS) for n in languages)
            yield hypot(*vector), {word: _STAND_IN * x**3 for word, x in chain(*nearest)}

    def _matches(
        self, meanings: Meanings, query: _Query, rows: list[int]
    ) -> Iterator[tuple[int, float]]:
        """How well each document of another language matches the query word by word."""
        directions = {
            row: meanings.of_words(self._written_in[row], set(self._postings.words[row]))
            for row in rows
            if self._written_in[row] != query.language
        }
        table = array("b", b"".join(chain.from_iterable(map(dict.values, directions.values()))))
        words = QuantisedRows(table, self._languages.dim)
        products = list(map(words.cosine_steps, query.words)) if table else []
        lengths, end = [hypot(*vector) for vector in query.words], 0
        for row, own in directions.items():
            start, end = end, end + len(own)
            weights = [meanings.lengths[word] for word in own]
            yield row, words.step * word_by_word([x[start:end] for x in products], lengths, weights)

    # Phrases

    def _with_phrases(self, query: _Query, topn: int, among: set[int] | None) -> dict[int, float]:
        """The best documents that have every phrase, with their scores."""
        for phrase in query.phrases:
            having = set().union(*(self._with_words(phrase, n) for n in +self._sizes if n >= 0))
            among = having if among is None else among & having
        assert among is not None
        ranked = (
            (row, score)
            for row, score in (self._best(query, len(among), among) if among else ())
            if all(
                self._has_phrase(self.texts[row] or "", self._written_in[row], phrase)
                for phrase in query.phrases
            )
        )
        return dict(islice(ranked, topn))

    def _with_words(self, phrase: str, language: int) -> Collection[int]:
        """The documents that have all the words of a phrase, in any order."""
        words = self._languages.tokenizers[language].tokens(phrase)
        needed = set()
        for word in chain(words, *map(codes, phrase.split())):
            terms = self._terms_of(language, word)
            if is_unspaced(word[0]):  # it may lie anywhere in a run of letters
                needed |= {term for term in terms if not re.search("[ <>=]", term)}
            else:
                needed |= {term for term in terms if term[0] == WHOLE}
        postings = self._postings
        found = [set(postings.documents_with(postings.words_with(term))) for term in needed]
        return set.intersection(*found) if found else ()

    def _has_phrase(self, text: str, language: int, phrase: str) -> bool:
        tokenizer = self._languages.tokenizers[language]
        return _in_a_line(tokenizer, phrase) in _in_a_line(tokenizer, text)


def load_index(path: FilePath) -> Index:
    """Open a file that `Index.save` wrote."""
    with storage.reading(path) as (fields, arrays, records):
        tokenizer = None if records else Tokenizer.from_settings(fields["tokenizer"])
        languages = Languages(list(map(WordVectors, records)), tokenizer)
        texts, places = fields["texts"], [place and tuple(place) for place in fields["places"]]
        if not len(texts) == len(places) == len(arrays["languages"]):
            raise ValueError
        index = Index.__new__(Index)
        index.__setstate__((languages, bytes.fromhex(fields["key"]), texts, places, arrays))
    return index


def passages(text: str) -> list[str]:
    """The whole text if it is short, or else its sentences. None has a line break.

    >>> passages("A short\\ntext. It stays whole.")
    ['A short text. It stays whole.']
    """
    if len(text) <= LONGEST:
        return [" ".join(text.split())]
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [passage.strip() for each in paragraphs for passage in _PASSAGE.findall(each)]


def _read_documents(
    documents: Documents, column: Columns, encoding: str
) -> tuple[list[str], list[Place | None]]:
    if not isinstance(documents, str | os.PathLike):
        texts = list(map(as_string, each_text(documents, "documents")))
        return texts, [None] * len(texts)
    from skipgram.corpus import read_documents

    found = list(read_documents(documents, column=column, encoding=encoding))
    if not found:
        raise SkipgramError(f"{documents} has no documents to search; give some text")
    return [each.text for each in found], [(each.file, each.row) for each in found]


def _trust(model: WordVectors, words: Collection[str]) -> float:
    """A model builds a vector for any letters, so a query of unknown words may be nonsense."""
    known = sum(model.find(word) is not None for word in words) / (len(words) or 1)
    return min(_GUESSED + 2 * known, 1.0)


def _in_a_line(tokenizer: Tokenizer, text: str) -> str:
    """The bare words, each between spaces unless its script has none."""
    keys = " ".join(map(tokenizer.fold, tokenizer.tokens(text))).replace(GLUE, " ")
    return "".join(w if is_unspaced(w[0]) else f" {w} " for w in bare(keys.lower()).split())
