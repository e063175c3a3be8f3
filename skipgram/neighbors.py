"""Step seven: the trained vectors, and the questions asked of them.

Words used alike end up pointing the same way, so nearly every question comes down to a cosine.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial

from skipgram import io
from skipgram.errors import SkipgramError, UnknownWordError, whole_number
from skipgram.files.saving import FilePath
from skipgram.io import records
from skipgram.linalg import Search, Vector, dot, mean, unit
from skipgram.vectors.lookup import (
    Query,
    Terms,
    WordTable,
    asked_vector,
    checked_topn,
    query_from,
)
from skipgram.vectors.sentences import SentenceEncoder, Text, each_text, one_text

Ranking = list[tuple[str, float]]

_PARTNERS = 4  # other models whose words `relatedness` keeps ready
_USUAL_FORMS = 30  # few words have more among their neighbours, so one search is mostly enough


def cosine(x: Vector, y: Vector) -> float:
    """
    >>> cosine([3, 4], [0, 2])
    0.8
    """
    return max(-1.0, min(1.0, dot(unit(x), unit(y))))


def odd_one_out(vectors: Sequence[Vector]) -> int:
    """The place of the vector that is furthest from the mean of their directions."""
    middle = mean([unit(vector) for vector in vectors])
    return min(range(len(vectors)), key=lambda place: cosine(vectors[place], middle))


class WordVectors(WordTable):
    """A vector for each word.

    >>> rows = {"man": [1, 0, 0], "woman": [0, 1, 0], "king": [3, 0, 4], "queen": [0, 3, 4]}
    >>> model = WordVectors.from_vectors(rows.keys(), rows.values())
    >>> [(word, round(score, 2)) for word, score in model.most_similar("king", topn=2)]
    [('queen', 0.64), ('man', 0.6)]
    >>> model.analogy("man", "king", "woman")[0][0]
    'queen'
    """

    @classmethod
    def from_vectors(cls, words: Iterable[str], rows: Iterable[Vector]) -> "WordVectors":
        """A model of vectors from elsewhere, such as a NumPy array. Give common words first."""
        return cls(records.from_rows(words, rows))

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self.dim} dimensions>"

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return type(self), (self.record,)  # all else is worked out from it

    def similarity(self, first: str, second: str) -> float:
        """The cosine between two words: 1 for the same direction, about 0 for unrelated ones."""
        return cosine(asked_vector(self, first), asked_vector(self, second))

    def most_similar(
        self,
        positive: Terms = (),
        negative: Terms = (),
        topn: int = 10,
        *,
        among: Iterable[str] | None = None,
        restrict_vocab: int | None = None,
        forms: bool = True,
    ) -> Ranking:
        """The words nearest to the sum of `positive` less `negative`, other than those given.

        Each is a word, a vector, or a list of words, vectors and (word, weight) pairs. Answers can
        be kept to those `among` some words, or to the `restrict_vocab` commonest. Without `forms`,
        the given words' other forms are passed over too.
        """
        query = query_from(self, positive, negative)
        allowed = self._allowed_rows(among, restrict_vocab)
        if forms:
            return self._nearest([query], topn, allowed)[0]
        return self._nearest_apart(query, topn, allowed)[0]

    def neighbors_and_forms(self, word: str, topn: int = 10) -> tuple[Ranking, Ranking]:
        """`most_similar(word, forms=False)`, and the forms that it passed over."""
        return self._nearest_apart(query_from(self, word), topn)

    def most_similar_many(self, queries: Iterable[Terms], *, topn: int = 10) -> list[Ranking]:
        """`most_similar` for each query."""
        queries = [queries] if isinstance(queries, str) else queries
        return self._nearest([query_from(self, terms) for terms in queries], topn)

    def analogy(self, a: str, b: str, c: str, *, topn: int = 10) -> Ranking:
        """`a` is to `b` as `c` is to what?"""
        return self.most_similar([b, c], [a], topn)

    def doesnt_match(self, words: Sequence[str]) -> str:
        """The word that fits least with the others."""
        if isinstance(words, str) or len(words) < 2:
            raise SkipgramError("give a list of several words to find the odd one among")
        return words[odd_one_out([asked_vector(self, word) for word in words])]

    def sentence_vector(self, sentence: Text) -> list[float]:
        """A unit vector for a string or a list of words, in which frequent words count for less."""
        if not any(vector := self.encoder(one_text(self, sentence))):
            raise UnknownWordError(f"no word of {sentence!r} is in the vocabulary; try other words")
        return vector

    def sentence_vectors(self, texts: Iterable[Text | None]) -> list[list[float]]:
        """A row for each text: zeros for None, NaN, and a text in which no word has a vector."""
        return list(map(self.encoder, each_text(texts)))

    def sentence_similarity(self, first: Text, second: Text) -> float:
        return cosine(self.sentence_vector(first), self.sentence_vector(second))

    def relatedness(
        self, text: Text, other_text: Text, *, other: "WordVectors | None" = None
    ) -> float:
        """How related two texts are, from 0 to 1. It agrees with people better than a cosine does.

        With `other`, a model in the same space, the second text is in that one's language.
        """
        if other is not None and not isinstance(other, WordVectors):
            raise SkipgramError(f"`other` takes a loaded model, not {type(other).__name__}")
        return self._relatedness_with(self if other is None else other)(text, other_text)

    def predict_output_word(self, words: str | Sequence[str], topn: int = 10) -> Ranking:
        """The likeliest context words, with their probabilities: the softmax of h U."""
        from skipgram.model import softmax

        contexts, solver = self.record.contexts, self.record.settings.get("solver", "sgd")
        if contexts is None or solver not in ("sgd", "softmax"):
            raise SkipgramError("this model gives no probabilities; train with `solver='softmax'`")
        if not words or topn < 0:
            raise SkipgramError("give at least one word, and a topn of 0 or more")
        hidden = self[words] if isinstance(words, str) else mean([self[word] for word in words])
        probabilities = softmax([dot(hidden, context) for context in contexts])
        return sorted(zip(self.words, probabilities), key=lambda pair: -pair[1])[:topn]

    def save(self, path: FilePath, *, format: str | None = None, digits: int | None = None) -> None:
        """Write the model, in the format that the extension names unless `format` is given."""
        io.write(self.record, path, format=format, digits=digits)

    @cached_property
    def search(self) -> Search:
        """Finds rows by cosine."""
        return Search(self.vectors)

    @cached_property
    def encoder(self) -> SentenceEncoder:
        """Turns texts into vectors."""
        return SentenceEncoder(self)

    @cached_property
    def _relatedness_with(self) -> Callable[["WordVectors"], Callable[[Text, Text], float]]:
        from skipgram.vectors.relatedness import Relatedness

        return lru_cache(_PARTNERS)(partial(Relatedness, self))

    def _allowed_rows(self, among: Iterable[str] | None, commonest: int | None) -> list[int] | None:
        rows = None
        if among is not None:
            if isinstance(among, str):
                raise SkipgramError(f"`among` takes a list of words; write [{among!r}]")
            rows = {row for row in map(self.row, among) if row is not None}
        if commonest is not None:
            first = self.record.rows_by_frequency()[: whole_number("restrict_vocab", commonest, 1)]
            rows = set(first) if rows is None else rows.intersection(first)
        return None if rows is None else sorted(rows)

    def _nearest(
        self, queries: Sequence[Query], topn: int, allowed: Sequence[int] | None = None
    ) -> list[Ranking]:
        topn = checked_topn(topn)
        spare = max((len(query.rows) for query in queries), default=0)
        found = self.search.nearest_many([query.vector for query in queries], topn + spare, allowed)
        return [
            [(self.words[row], score) for row, score in hits if row not in query.rows][:topn]
            for query, hits in zip(queries, found)
        ]

    def _nearest_apart(
        self, query: Query, topn: int, allowed: Sequence[int] | None = None
    ) -> tuple[Ranking, Ranking]:
        stems = set().union(*map(self.stems, query.words))
        depth = checked_topn(topn) + _USUAL_FORMS
        while True:
            others: Ranking = []
            forms: Ranking = []
            (hits,) = self._nearest([query], depth, allowed)
            for word, score in hits:
                if len(others) < topn:
                    (others if stems.isdisjoint(self.stems(word)) else forms).append((word, score))
            if len(others) == topn or len(hits) < depth:
                return others, forms
            depth *= 4


def load(
    path: FilePath, *, limit: int | None = None, contexts: bool = True, weighted: bool = False
) -> WordVectors:
    """Read a model in any known format; with `limit`, only its commonest words.

    Without its `contexts`, which only `predict_output_word` needs, JSON loads in half the time.
    `weighted` says what some files cannot: that a vector's length is its word's weight in a text,
    as in a taught model.
    """
    return WordVectors(io.read(path, limit=limit, contexts=contexts, weighted=weighted))


ModelSource = WordVectors | FilePath


def as_model(model: ModelSource, *, contexts: bool = True) -> WordVectors:
    """Whatever takes a model takes its path too."""
    if isinstance(model, str | os.PathLike):
        return load(model, contexts=contexts)
    if not isinstance(model, WordVectors):
        raise SkipgramError(f"give a model or its path, not {type(model).__name__}")
    return model
