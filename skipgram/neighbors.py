"""Step seven: the trained vectors, and the questions asked of them.

Words used alike end up pointing the same way, so nearly every question comes down to a cosine.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from skipgram import io
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.linalg import Search, Vector, dot, mean, unit
from skipgram.vectors.lookup import WordTable
from skipgram.vectors.queries import Query, Terms, check_topn, query_from, sentence_weights

Ranking = list[tuple[str, float]]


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

    >>> from skipgram.linalg import CompactMatrix
    >>> from skipgram.vectors.record import Record
    >>> rows = {"man": [1, 0, 0], "woman": [0, 1, 0], "king": [3, 0, 4], "queen": [0, 3, 4]}
    >>> model = WordVectors(Record(list(rows), CompactMatrix.of(list(rows.values()))))
    >>> [(word, round(score, 2)) for word, score in model.most_similar("king", topn=2)]
    [('queen', 0.64), ('man', 0.6)]
    >>> model.analogy("man", "king", "woman")[0][0]
    'queen'
    """

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self.dim} dimensions>"

    def similarity(self, first: str, second: str) -> float:
        """The cosine between two words: 1 for the same direction, about 0 for unrelated ones."""
        return cosine(self[first], self[second])

    def most_similar(self, positive: Terms = (), negative: Terms = (), topn: int = 10) -> Ranking:
        """The words nearest to the sum of `positive` less `negative`, other than those given.

        Each is a word, a vector, or a list of words, vectors and (word, weight) pairs.
        """
        return self._nearest([query_from(self, positive, negative)], topn)[0]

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
        return words[odd_one_out([self[word] for word in words])]

    def sentence_vector(self, sentence: str | Iterable[str]) -> list[float]:
        """The unit mean of the directions of its words, in which frequent words count for less."""
        return unit(query_from(self, sentence_weights(self, sentence)).vector)

    def sentence_similarity(self, first: str | Iterable[str], second: str | Iterable[str]) -> float:
        return cosine(self.sentence_vector(first), self.sentence_vector(second))

    def predict_output_word(self, words: str | Sequence[str], topn: int = 10) -> Ranking:
        """The likeliest context words, with their probabilities: the softmax of h U."""
        from skipgram.model import softmax

        contexts, solver = self.record.contexts, self.record.settings.get("solver", "sgd")
        if contexts is None or solver not in ("sgd", "softmax"):
            raise SkipgramError("this model gives no probabilities; train with --solver softmax")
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

    def _nearest(self, queries: Sequence[Query], topn: int) -> list[Ranking]:
        check_topn(topn)
        spare = max((len(query.rows) for query in queries), default=0)
        found = self.search.nearest_many([query.vector for query in queries], topn + spare)
        return [
            [(self.words[row], score) for row, score in hits if row not in query.rows][:topn]
            for query, hits in zip(queries, found)
        ]


def load(path: FilePath, *, limit: int | None = None, contexts: bool = True) -> WordVectors:
    """Read a model in any known format; with `limit`, only its commonest words.

    Without its `contexts`, which only `predict_output_word` needs, JSON loads in half the time.
    """
    return WordVectors(io.read(path, limit=limit, contexts=contexts))
