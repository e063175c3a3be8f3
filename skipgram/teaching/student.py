"""The source language's vectors, by two least-squares fits to the teacher's.

    vector(word) = its own row + the rows of its n-grams

So the forms of a stem share what is learned, and so do spellings with and without diacritics.
1. Fit the rows so that each word is near the mean of the words that it is aligned with.
2. Fit what is left, so that each sentence adds up to its translation.
3. Centre the words. Each is a little like the mean of all, and that adds up in a long sentence.

No step mixes the columns, so each worker takes some of them through all three.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from math import hypot
from operator import add, mul, sub
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import CompactMatrix, Vector, rounded
from skipgram.parallel.corpus import Aligned
from skipgram.teaching.ridge import Design, Sums, summed
from skipgram.vectors.parts import as_letters
from skipgram.vectors.subwords import Subwords
from skipgram.workers import Workers

SUBWORDS = Subwords(shortest=3, longest=5, geez_shortest=4)
USUAL_SIZE = 4.5  # of the numbers of a word of full weight, so that most can be whole and one digit
STEP = 0.5  # of the rows that unseen words are made of

_MOST_NGRAMS = 30_000  # each is saved with the model
_MOST_HOLDERS = 300  # an n-gram of more words says little, and would take most of the time
_DISCOUNT = 0.3  # a common word is linked to many by chance, so its links count as count ** -this
_FAINTEST = 0.01  # the share of a word's links below which a translation is not worth adding
_UNSEEN_GAIN = 4.0  # ridge regression shrinks its guesses
_WIDEST = 128  # columns in a task. The tasks depend on the width alone, and so does the result.
_NGRAM, _OWN = 0.06, 0.16  # the variance expected of an n-gram's row, and of a word's own
_ENT = 1
_SETTLED = 0.005  # an n-gram with less variance than this is not worth moving in the second fit


class _Fit(NamedTuple):
    noise: float  # the variance of an example of weight 1
    well_seen: float  # a row with this much weight in the data has half the variance of a new one
    epochs: int


_WORDS, _SENTENCES, _SPELLING = _Fit(0.15, 3.0, 1), _Fit(0.5, 0.8, 1), _Fit(0.3, 3.0, 2)
_SEENW = 0.3


class Ngrams:
    """The n-grams that most of these folded words hold, and those of each word by their numbers.

    >>> ngrams = Ngrams(["cat", "cats"])
    >>> ngrams.names[:3], ngrams.of_word[0]
    (['<ca', 'cat', '<cat'], [0, 1, 3, 2, 6, 9])
    """

    def __init__(self, keys: Iterable[str]) -> None:
        held = [SUBWORDS.ngrams(strip_diacritics(key)) for key in keys]
        counts = Counter(chain.from_iterable(held))
        telling = sorted(ngram for ngram, count in counts.items() if count <= _MOST_HOLDERS)
        telling.sort(key=len)
        self.names = sorted(telling, key=counts.__getitem__, reverse=True)[:_MOST_NGRAMS]
        number = {ngram: place for place, ngram in enumerate(self.names)}
        self.of_word = [[number[ngram] for ngram in own if ngram in number] for own in held]

    def priors(self, weights: Vector, fit: _Fit) -> list[float]:
        """A rare n-gram is freer than a common one, given the first words' weights in the data."""
        seen = [0.0] * len(self.names)
        for own, weight in zip(self.of_word, weights):
            for ngram in own:
                seen[ngram] += weight
        return [_NGRAM / (1 + weight / fit.well_seen) for weight in seen]

    def fitted_to(self, vectors: Sequence[Vector], gain: float, workers: Workers) -> list[str]:
        """A row of letters for each n-gram, so that a word's add up to its given vector."""
        priors = self.priors([1.0] * len(vectors), _SPELLING)
        spelling = Design(self.of_word, priors, [_SPELLING.noise] * len(vectors), _SPELLING.epochs)
        tasks = [(spelling, block, gain) for block in _blocks(vectors)]
        return list(map("".join, zip(*workers.map(_fit_spelling, tasks))))


class _Problem(NamedTuple):
    """All that a worker needs but its columns. The features are the n-grams, then the own rows."""

    translations: list[dict[int, float]]  # each word's, with their shares
    words: Design
    sentences: Design
    sources: Sequence[Sequence[int]]
    targets: Sequence[Sequence[int]]
    counts: Sequence[int]


def learn(
    aligned: Aligned, teacher: Sequence[Vector], ngrams: Ngrams, workers: Workers
) -> tuple[CompactMatrix, list[str]]:
    """A vector for each source word, and a row of letters for each of the `ngrams`.

    `teacher` has the target words' vectors. The source words are the first of the n-grams' words.
    """
    problem = _pose(aligned, ngrams)
    vectors, letters = zip(*workers.map(_solve, [(problem, block) for block in _blocks(teacher)]))
    values = array("d")
    for part in chain.from_iterable(zip(*vectors)):
        values += part
    return CompactMatrix(values, len(teacher[0])), list(map("".join, zip(*letters)))


def _pose(aligned: Aligned, ngrams: Ngrams) -> _Problem:
    corpus, strengths = aligned.corpus, aligned.strengths()
    source, target = corpus.source, corpus.target
    strengths = list(map(dict, strengths))
    entries = range(corpus.sentence_pairs, len(corpus)) if _ENT else ()
    for word, line in ((source.lines[n], target.lines[n]) for n in entries):
        if len(word) == 1 < len(line):
            for other in line:
                strengths[word[0]][other] = strengths[word[0]].get(other, 0) + 3
    discounts = [(count + 1) ** -_DISCOUNT for count in target.counts]
    trusts = [total / (total + 1) for total in (sum(links.values()) for links in strengths)]
    seen = [0.0] * len(strengths)
    for line, weight in zip(source.lines, corpus.weights):
        for word in line:
            seen[word] += weight / len(line)
    own_rows = range(len(ngrams.names), len(ngrams.names) + len(strengths))
    words = Design(
        [[*held, own] for held, own in zip(ngrams.of_word, own_rows)],
        [*ngrams.priors(trusts, _WORDS), *[_OWN] * len(trusts)],
        [_WORDS.noise / (trust or 1e-9) for trust in trusts],
        _WORDS.epochs,
    )
    priors = [*ngrams.priors(seen, _SENTENCES), *(_OWN / (1 + weight / _SEENW) for weight in seen)]
    free = [[n for n in held if priors[n] > _SETTLED or n in own_rows] for held in words.examples]
    for held, own in zip(ngrams.of_word, own_rows):  # the own row takes over what they could do
        priors[own] += sum(priors[n] for n in held if priors[n] <= _SETTLED)
    sentences = Design(
        [[*chain.from_iterable(map(free.__getitem__, line))] for line in source.lines],
        priors,
        [
            _SENTENCES.noise * len(line) / weight
            for line, weight in zip(source.lines, corpus.weights)
        ],
        _SENTENCES.epochs,
    )
    translations = [_shares(links, discounts) for links in strengths]
    return _Problem(translations, words, sentences, source.lines, target.lines, source.counts)


def _shares(links: Mapping[int, float], discounts: Vector) -> dict[int, float]:
    """
    >>> _shares({0: 2.0, 1: 1.0, 2: 2.0, 3: 0.0}, discounts=[1, 1, 0.5, 1])
    {0: 0.5, 1: 0.25, 2: 0.25}
    """
    claims = [strength * discounts[word] for word, strength in links.items()]
    whole = sum(claims)
    return {word: claim / whole for word, claim in zip(links, claims) if claim > _FAINTEST * whole}


def _solve(problem: _Problem, teacher: CompactMatrix) -> tuple[CompactMatrix, list[str]]:
    sums = Sums(teacher.width)
    theirs = list(map(sums.pack, teacher))
    means = (sums.mix(own.values(), map(theirs.__getitem__, own)) for own in problem.translations)
    rows = sums.fit(problem.words, means)

    words = list(summed(rows, problem.words.examples))
    left = map(sub, summed(theirs, problem.targets), summed(words, problem.sources))
    rows = list(map(add, rows, sums.fit(problem.sentences, left)))

    words = list(summed(rows, problem.words.examples))
    vectors = CompactMatrix.of(_centred(words, problem.counts, sums))
    return vectors, _letters(rows[: -len(words)], _UNSEEN_GAIN, sums)


def _centred(words: Sequence[int], counts: Sequence[int], sums: Sums) -> Iterator[list[float]]:
    """Each word gives up the mean of the text in proportion to its length."""
    lengths = list(map(sums.length, words))
    whole = sum(map(mul, counts, lengths)) or 1.0
    mean = sums.pack([x / whole for x in sums.numbers(sum(map(mul, counts, words)))])
    for word, length in zip(words, lengths):
        yield shortened(sums.steps(word - sums.mix([length], [mean])).tolist(), sums.step)


def _fit_spelling(spelling: Design, vectors: CompactMatrix, gain: float) -> list[str]:
    sums = Sums(vectors.width)
    return _letters(sums.fit(spelling, map(sums.pack, vectors)), gain, sums)


def _letters(rows: Iterable[int], gain: float, sums: Sums) -> list[str]:
    return [as_letters(sums.steps(row), STEP / gain / sums.step) for row in rows]


def _blocks(vectors: Sequence[Vector]) -> list[CompactMatrix]:
    width = len(vectors[0])
    count = -(-width // _WIDEST)
    edges = pairwise(width * part // count for part in range(count + 1))
    return [CompactMatrix.of(row[first:end] for row in vectors) for first, end in edges]


def shortened(vector: Vector, scale: float = 1.0) -> list[float]:
    """`scale` times the vector, with the fewest decimals that keep its direction.

    >>> shortened([3.14159, 2.71828]), shortened([0.0314159, 0.0271828])
    ([3.0, 3.0], [0.031, 0.027])
    """
    typical = scale * hypot(*vector) / len(vector) ** 0.5
    digits = sum(typical < size for size in (1.5, 0.15, 0.05))
    return rounded(vector, digits, scale)
