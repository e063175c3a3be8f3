"""The source language's vectors, fitted to the teacher's in four steps.

1. Take the mean of the words that each word is aligned with.
2. Fit rows to the n-grams, so that a word's guess, their sum / sqrt(their number), is near that
   mean. So the forms of a stem share what is learned, with and without their diacritics. Each word
   starts between its guess and its mean, nearer the mean the more links it has.
3. Move the words so that each sentence adds up to its translation.
4. Centre them. Each is a little like the mean of all, and that adds up in a long sentence.

No step mixes the columns, so each worker takes some of them through all four.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from math import hypot, sqrt
from operator import mul
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import CompactMatrix, Vector, rounded
from skipgram.parallel.corpus import Aligned
from skipgram.teaching.ridge import Sums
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
_UNSEEN_GAIN = 1.2  # ridge regression shrinks its guesses
_WIDEST = 128  # columns in a task. The tasks depend on the width alone, and so does the result.
_EPOCHS = 2
_EPOCHS2 = 2
_NORM = 0
_REFIT = 0

# Variances, where that of a new word's guess is 1.
_OWN = 0.16  # of a word about its guess
_LINKS = 0.15  # of the mean of its translations about the word, given many links
_MOVE = 0.3  # of a new word's move in step 3
_SENTENCE = 0.5  # of a sentence about its translation, for each of its words
# A row with this much weight in the data has half the variance of a new one.
_WELL_SEEN_NGRAM, _WELL_SEEN_WORD = 0.2, 0.3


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

    def fitted_to(self, vectors: Sequence[Vector], gain: float, workers: Workers) -> list[str]:
        """A row of letters for each n-gram, by which they guess the words' given vectors."""
        spelling = _Spelling.of(self, [1.0] * len(vectors))
        tasks = [(spelling, block, gain) for block in _blocks(vectors)]
        return list(map("".join, zip(*workers.map(_fit_spelling, tasks))))


class _Spelling(NamedTuple):
    """Step 2. Its examples are the words, and its features their n-grams."""

    ngrams: Sequence[Sequence[int]]
    roots: list[float]  # of how many each word has
    priors: list[float]
    noises: list[float]

    @classmethod
    def of(cls, ngrams: Ngrams, trusts: Vector) -> "_Spelling":
        """For the first words, given how far each one's vector is to be trusted, from 0 to 1."""
        held, masses = ngrams.of_word[: len(trusts)], [0.0] * len(ngrams.names)
        sizes = [len(own) or 1 for own in held]
        for own, trust, size in zip(held, trusts, sizes):
            for ngram in own:
                masses[ngram] += trust / size
        priors = [1 / (1 + mass / _WELL_SEEN_NGRAM) for mass in masses]
        noises = [size * (_OWN + _LINKS / (trust or 1e-9)) for size, trust in zip(sizes, trusts)]
        return cls(held, list(map(sqrt, sizes)), priors, noises)

    def fit(self, vectors: Sequence[int], sums: Sums) -> list[int]:
        rows = [0] * len(self.priors)
        targets = (sums.mix([root], [vector]) for root, vector in zip(self.roots, vectors))
        sums.fit(rows, self.priors, self.ngrams, targets, self.noises, _EPOCHS)
        return rows


class _Problem(NamedTuple):
    """All that a worker needs, but for its columns of the teacher."""

    translations: list[dict[int, float]]  # each word's, with their shares
    spelling: _Spelling
    reliance: list[float]  # of each word on its mean, rather than its guess
    sources: Sequence[Sequence[int]]  # step 3's examples; its features are the words
    targets: Sequence[Sequence[int]]
    priors: list[float]
    noises: list[float]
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
    discounts = [(count + 1) ** -_DISCOUNT for count in target.counts]
    trusts = [total / (total + 1) for total in (sum(links.values()) for links in strengths)]
    seen = [0.0] * len(strengths)
    for line, weight in zip(source.lines, corpus.weights):
        for word in line:
            seen[word] += weight / len(line)
    return _Problem(
        [_shares(links, discounts) for links in strengths],
        _Spelling.of(ngrams, trusts),
        [_OWN * trust / (_OWN * trust + _LINKS) for trust in trusts],
        source.lines,
        target.lines,
        [_MOVE / (1 + mass / _WELL_SEEN_WORD) for mass in seen],
        [_SENTENCE * len(line) / weight for line, weight in zip(source.lines, corpus.weights)],
        source.counts,
    )


def _shares(links: Mapping[int, float], discounts: Vector) -> dict[int, float]:
    """
    >>> _shares({0: 2.0, 1: 1.0, 2: 2.0, 3: 0.0}, discounts=[1, 1, 0.5, 1])
    {0: 0.5, 1: 0.25, 2: 0.25}
    """
    claims = [strength * discounts[word] for word, strength in links.items()]
    whole = sum(claims)
    return {word: claim / whole for word, claim in zip(links, claims) if claim > _FAINTEST * whole}


def _solve(problem: _Problem, teacher: CompactMatrix) -> tuple[CompactMatrix, list[str]]:
    sums, spelling = Sums(teacher.width), problem.spelling
    theirs = list(map(sums.pack, teacher)).__getitem__
    words = [sums.mix(own.values(), map(theirs, own)) for own in problem.translations]

    rows = spelling.fit(words, sums)
    for word, (ngrams, root, reliance) in enumerate(zip(*spelling[:2], problem.reliance)):
        guess = sum(map(rows.__getitem__, ngrams))
        words[word] = sums.mix([reliance, (1 - reliance) / root], [words[word], guess])

    targets = (sum(map(theirs, line)) for line in problem.targets)
    sums.fit(words, problem.priors, problem.sources, targets, problem.noises, _EPOCHS2)
    if _REFIT:
        rows = spelling.fit(words, sums)
    return CompactMatrix.of(_centred(words, problem.counts, sums)), _letters(
        rows, _UNSEEN_GAIN, sums
    )


def _centred(words: Sequence[int], counts: Sequence[int], sums: Sums) -> Iterator[list[float]]:
    """Each word gives up the mean of the text in proportion to its length."""
    lengths = list(map(sums.length, words))
    whole = sum(map(mul, counts, lengths)) or 1.0
    mean = sums.pack([x / whole for x in sums.numbers(sum(map(mul, counts, words)))])
    for word, length in zip(words, lengths):
        yield shortened(sums.steps(word - sums.mix([length], [mean])).tolist(), sums.step)


def _fit_spelling(spelling: _Spelling, vectors: CompactMatrix, gain: float) -> list[str]:
    sums = Sums(vectors.width)
    return _letters(spelling.fit(list(map(sums.pack, vectors)), sums), gain, sums)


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
