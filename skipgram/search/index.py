"""Searching documents. A document's score for a query is the sum of

- BM25 on the query's words and their n-grams, which find exact words and related forms;
- the cosine between the two texts' vectors, which counts for little unless the words fail: across
  two languages, or when the query's words are in no document;
- across two languages, BM25 on the nearest words to each word of the query.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, partial
from heapq import nlargest
from itertools import repeat
from operator import add
from typing import NamedTuple

from skipgram.bilingual.space import Models
from skipgram.errors import SkipgramError, whole_number
from skipgram.files.saving import FilePath
from skipgram.linalg import dot, recentred
from skipgram.linalg.search import Cosines
from skipgram.progress import ProgressOption, as_reporter
from skipgram.search import cache as caching
from skipgram.search.postings import Postings, Scores, build
from skipgram.search.reading import WHOLE, Languages, Reading
from skipgram.vectors.sentences import Text, as_string, each_text

_WHOLE_WORD = 1.5  # its weight in a query, where each of its n n-grams has 1 / sqrt(n)
_COSINE_WITHIN, _COSINE_ACROSS = 0.03, 0.25  # weights in the score, where that of the terms is 1
_TRANSLATIONS_WEIGHT = 0.5
_TRANSLATIONS = 10  # words of the documents stand in for each word of a query
_SLIGHT = 0.15  # a word with less than this share of the heaviest's weight is not worth translating
_STAND_IN = 2.4  # one counts as this many occurrences, times the cube of its cosine

SHORTEST, LONGEST = 30, 300  # characters in a passage
# The first of these that fits: up to a sentence's end, all that is left, up to a space, or a cut.
_PASSAGE = re.compile(
    rf"(?:.{{{SHORTEST},{LONGEST}}}?(?:[.!?؟۔।]['\"”’»)]?(?= |[A-Z][a-z])|[።፧។။。！？]|፡፡)"
    rf"|.{{1,{LONGEST}}}(?= |$)|.{{{LONGEST}}}) ?"
)


class _Query(NamedTuple):
    language: int
    words: list[str]
    terms: dict[str, float]  # with their weights
    vector: list[float]
    within: float  # the weight of a cosine with a text of the same language

    def cosine_weight(self, language: int) -> float:
        return self.within if language == self.language else _COSINE_ACROSS


class Index:
    """Finds the documents that match a query by their words, related forms and meaning.

    `model` is a model, an alignment, the path of either, or None to go by spelling alone.
    `documents` are texts, or the path of a folder, a table or a file of lines. With a `cache`
    folder, the same documents are indexed only once.

    >>> index = Index(None, ["The rains failed.", "Ọmọ náà ń kàwé.", "It is raining."])
    >>> [position for position, score in index.search("rain")], index.search("omo")[0][0]
    ([0, 2], 1)
    """

    def __init__(
        self,
        model: Models | None,
        documents: Iterable[Text | None] | FilePath,
        *,
        column: str | int | list[str | int] | None = None,
        encoding: str = "utf-8",
        language: str | None = None,
        cache: FilePath | None = None,
        progress: ProgressOption = None,
    ) -> None:
        report = as_reporter(progress)
        if isinstance(documents, str | os.PathLike):
            from skipgram.corpus import read_documents

            found = list(read_documents(documents, column=column, encoding=encoding))
            self.texts = [document.text for document in found]
            self.places = [(document.file, document.row) for document in found]
        else:
            self.texts = list(map(as_string, each_text(documents, "documents")))
            self.places = []
        if not self.texts:
            raise SkipgramError("there are no documents to search; give some text")
        self._languages = Languages.of(model, language)
        key = caching.fingerprint(self._languages, self.texts)
        built = partial(build, self._languages, self.texts, key, report)
        self._arrays = built() if cache is None else caching.kept(cache, key, built)
        self._postings = Postings(self._arrays, key)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Index: {len(self):,} documents>"

    def search(self, query: str, topn: int = 10) -> list[tuple[int, float]]:
        """The best documents' positions and scores. None are listed if nothing at all matches."""
        topn, asked = whole_number("topn", topn, 0), self._query(query)
        scores = self._postings.scores(asked.terms, topn)
        if self._rows[1 - asked.language]:
            self._postings.add_stand_ins(scores, self._translations(asked), _TRANSLATIONS_WEIGHT)
        if any(asked.vector):
            contenders = self._contenders(asked, scores, topn)
            cosines = self._weighted_cosines(asked, contenders)
            totals = list(map(add, map(scores.get, contenders, repeat(0.0)), cosines))
        else:
            contenders = sorted(scores)
            totals = list(map(scores.__getitem__, contenders))
        places = nlargest(topn, range(len(totals)), key=totals.__getitem__)
        return [(contenders[place], totals[place]) for place in places]

    def passage(self, position: int, query: str) -> str:
        """The sentence or so of a document that best matches the query, as it was written."""
        text = self.texts[whole_number("position", position, 0, len(self) - 1)]
        asked = self._query(query)
        worth = {term: weight * self._postings.rarity(term) for term, weight in asked.terms.items()}
        most = sum(worth.values()) or 1.0

        def score(passage: str) -> float:
            reading = self._languages.read(passage)
            shared = sum(worth.get(term, 0.0) for term in self._terms(reading)) / most
            cosine = dot(asked.vector, self._vector(reading))
            return shared + asked.cosine_weight(reading.language) * cosine

        some = passages(text)
        return max(some, key=score) if len(some) > 1 else "".join(some)

    def _query(self, query: str) -> _Query:
        if not isinstance(query, str):
            raise SkipgramError(f"`query` must be a string, not {type(query).__name__}")
        reading = self._languages.read(query)
        terms = self._terms(reading)
        found = [term in self._postings for term in terms if term[0] == WHOLE]
        missing = found.count(False) / (len(found) or 1)
        within = _COSINE_WITHIN + (_COSINE_ACROSS - _COSINE_WITHIN) * missing**3
        return _Query(*reading, terms, self._vector(reading), within)

    def _vector(self, reading: Reading) -> list[float]:
        return recentred(self._languages.vector(reading), self._arrays["centre"])

    def _terms(self, reading: Reading) -> dict[str, float]:
        weights: dict[str, float] = defaultdict(float)
        for word in dict.fromkeys(reading.words):
            terms = self._languages.terms(reading.language, word)
            for term in terms:
                weights[term] += _WHOLE_WORD if term[0] == WHOLE else len(terms) ** -0.5
        return weights

    def _contenders(self, query: _Query, scores: Scores, topn: int) -> list[int]:
        """The documents that a cosine, which is from -1 to 1, could still bring to the top."""
        languages, weights = self._arrays["languages"], [query.cosine_weight(n) for n in (0, 1)]
        best = nlargest(topn, scores, key=scores.__getitem__)
        assured = min([scores[n] - weights[languages[n]] for n in best], default=0)
        contenders = []
        for language, rows in enumerate(self._rows):
            needed = assured - weights[language] if len(best) == topn else 0
            if needed > 0 and rows:
                rows = [n for n, x in scores.items() if x >= needed and languages[n] == language]
            contenders += rows
        return sorted(contenders)

    def _weighted_cosines(self, query: _Query, rows: list[int]) -> list[float]:
        steps = [query.cosine_weight(language) * self._cosines.step for language in (0, 1)]
        languages = self._arrays["languages"]
        cosines = self._cosines.with_vector(query.vector, rows)
        return [cosine * steps[languages[row]] for row, cosine in zip(rows, cosines)]

    def _translations(self, query: _Query) -> list[tuple[float, dict[int, float]]]:
        """Each word's weight, and how far the documents' nearest words each stand for it."""
        model, other = self._languages.models[query.language], 1 - query.language
        numbers = self._arrays[f"word numbers {other}"]
        vectors = {word: vector for word in query.words if (vector := model.get(word))}
        weights = {word: model.encoder.weight(word, vector) for word, vector in vectors.items()}
        least, translations = _SLIGHT * max(weights.values(), default=0), []
        for word, weight in weights.items():
            if weight >= least:
                nearest = self._word_cosines[other].nearest(vectors[word], _TRANSLATIONS)
                parts = {numbers[row]: _STAND_IN * cosine**3 for row, cosine in nearest.items()}
                translations.append((weight, parts))
        return translations

    @cached_property
    def _rows(self) -> list[list[int]]:
        """The positions of the documents in each language."""
        languages = self._arrays["languages"]
        return [[n for n, own in enumerate(languages) if own == language] for language in (0, 1)]

    @cached_property
    def _cosines(self) -> Cosines:
        return Cosines(self._arrays["vectors"], self._languages.dim)

    @cached_property
    def _word_cosines(self) -> list[Cosines]:
        return [Cosines(self._arrays[f"word vectors {n}"], self._languages.dim) for n in (0, 1)]


def passages(text: str) -> list[str]:
    """The whole text if it is short, or else its sentences. None has a line break.

    >>> passages("A short\\ntext. It stays whole.")
    ['A short text. It stays whole.']
    """
    if len(text) <= LONGEST:
        return [" ".join(text.split())]
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [passage.strip() for each in paragraphs for passage in _PASSAGE.findall(each)]
