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
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, pairwise
from math import hypot
from operator import sub
from sys import intern
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import CompactMatrix, Vector, rounded, total
from skipgram.parallel.corpus import Aligned, ParallelCorpus
from skipgram.teaching.ridge import Design, Sums, summed
from skipgram.vectors.parts import as_letters
from skipgram.vectors.subwords import Subwords
from skipgram.workers import Workers

Lines = Sequence[Sequence[int]]

SUBWORDS = Subwords(shortest=3, longest=5, geez_shortest=4)
USUAL_SIZE = 4.5  # of the numbers of a word of full weight, so that most can be whole and one digit
STEP = 0.5  # of the rows that unseen words are made of

_MOST_NGRAMS = 40_000  # each is saved with the model
_MOST_HOLDERS = 300  # an n-gram of more words says little, and would take most of the time
_DISCOUNT = 0.3  # a common word is linked to many by chance, so its links count as count ** -this
_FAINTEST = 0.01  # the share of a word's links below which a translation is not worth adding
_UNSEEN_GAIN = 4.0  # ridge regression shrinks its guesses
_WIDEST = 128  # columns in a task. The tasks depend on the width alone, and so does the result.
_NGRAM, _OWN = 0.06, 0.16  # the variance expected of an n-gram's row, and of a word's own
_WELL_SEEN_WORD = 0.3  # with this much weight in the sentences, its own row has half the variance
_SETTLED = 0.005  # an n-gram with less variance than this is not worth moving in the second fit


class _Fit(NamedTuple):
    noise: float  # the variance of an example of weight 1
    well_seen: float  # a row with this much weight in the data has half the variance of a new one
    epochs: int


_WORDS, _SENTENCES, _SPELLING = _Fit(0.15, 3.0, 1), _Fit(0.8, 0.8, 1), _Fit(0.3, 3.0, 2)


class Ngrams:
    """The n-grams that most of these folded words hold.

    >>> ngrams = Ngrams(["cat", "cats"])
    >>> ngrams.names[:3], ngrams.held_by(["cat", "cab"])
    (['<ca', 'cat', '<cat'], [[0, 1, 3, 2, 7, 9], [0]])
    """

    def __init__(self, keys: Sequence[str], most: int = _MOST_NGRAMS) -> None:
        held = [[*map(intern, _ngrams(key))] for key in keys]
        counts = Counter(chain.from_iterable(held))
        telling = sorted(ngram for ngram, count in counts.items() if count <= _MOST_HOLDERS)
        telling.sort(key=len)
        self.names = sorted(telling, key=counts.__getitem__, reverse=True)[:most]
        self._numbers = {ngram: place for place, ngram in enumerate(self.names)}
        self._held = dict(zip(keys, map(self._numbered, held)))

    def held_by(self, keys: Iterable[str]) -> Lines:
        """Each word's n-grams, by their numbers."""
        return [self._held.get(key) or self._numbered(_ngrams(key)) for key in keys]

    def _numbered(self, ngrams: Iterable[str]) -> list[int]:
        return [self._numbers[ngram] for ngram in ngrams if ngram in self._numbers]

    def fitted_to(
        self, keys: Iterable[str], vectors: CompactMatrix, gain: float, workers: Workers
    ) -> list[str]:
        """A row of letters for each n-gram, so that a word's add up to its given vector."""
        held = self.held_by(keys)
        priors = _priors(held, [1.0] * len(held), len(self.names), _SPELLING)
        spelling = Design(held, priors, [_SPELLING.noise] * len(held), _SPELLING.epochs)
        tasks = [(spelling, block, gain) for block in _blocks(vectors, vectors.width)]
        return list(map("".join, zip(*workers.map(_fit_spelling, tasks))))


def _ngrams(key: str) -> list[str]:
    return SUBWORDS.ngrams(strip_diacritics(key))


class _Problem(NamedTuple):
    """All that a worker needs but its columns. The features are the n-grams, then the own rows."""

    translations: list[tuple[Sequence[int], Vector]]  # each word's, and their shares
    words: Design
    sentences: Design
    sources: Lines
    targets: Lines
    in_full: list[bool]


def learn(
    aligned: Aligned,
    teacher: Iterable[Vector],
    width: int,
    ngrams: Ngrams,
    in_full: list[bool],
    workers: Workers,
) -> tuple[CompactMatrix, list[str]]:
    """The vectors of the source words that are wanted `in_full`, and rows of letters.

    Those are for the `ngrams`, and then the other words. `teacher` has the target words' vectors.
    """
    problem = _pose(aligned, ngrams, in_full)
    tasks = [(problem, block) for block in _blocks(teacher, width)]
    vectors, letters = zip(*workers.map(_solve, tasks))
    values = array("d")
    for part in chain.from_iterable(zip(*vectors)):
        values += part
    return CompactMatrix(values, width), list(map("".join, zip(*letters)))


def _pose(aligned: Aligned, ngrams: Ngrams, in_full: list[bool]) -> _Problem:
    corpus, strengths = aligned.corpus, aligned.strengths()
    source, target = corpus.source, corpus.target
    discounts = [(count + 1) ** -_DISCOUNT for count in target.counts]
    translations = [_shares(links, discounts) for links in strengths]
    held = ngrams.held_by(source.keys)
    words = _by_words(strengths, held, len(ngrams.names))
    sentences = _by_sentences(corpus, held, len(ngrams.names))
    ours, theirs = ([array("I", line) for line in side.lines] for side in (source, target))
    return _Problem(translations, words, sentences, ours, theirs, in_full)


def _by_words(strengths: Sequence[Mapping[int, float]], held: Lines, ngrams: int) -> Design:
    """A word counts for more the more links it has."""
    weights = [links / (links + 1) for links in (sum(own.values()) for own in strengths)]
    return Design(
        [array("I", [*own, ngrams + word]) for word, own in enumerate(held)],
        [*_priors(held, weights, ngrams, _WORDS), *[_OWN] * len(held)],
        [_WORDS.noise / (weight or 1e-9) for weight in weights],
        _WORDS.epochs,
    )


def _by_sentences(corpus: ParallelCorpus, held: Lines, ngrams: int) -> Design:
    """A long sentence has larger errors, so it counts for less."""
    lines, seen = corpus.source.lines, [0.0] * len(held)
    weights = [weight / len(line) for line, weight in zip(lines, corpus.weights)]
    for line, weight in zip(lines, weights):
        for word in line:
            seen[word] += weight
    priors, features = _priors(held, seen, ngrams, _SENTENCES), []
    for word, own in enumerate(held):
        # Most n-grams are well seen and would hardly move, so the word's own row stands for them.
        features.append(array("I", [*(n for n in own if priors[n] > _SETTLED), ngrams + word]))
        settled = sum([priors[n] for n in own if priors[n] <= _SETTLED])
        priors.append(_OWN / (1 + seen[word] / _WELL_SEEN_WORD) + settled)
    examples = [array("I", b"".join(map(features.__getitem__, line))) for line in lines]
    noises = [_SENTENCES.noise / weight for weight in weights]
    return Design(examples, priors, noises, _SENTENCES.epochs)


def _priors(held: Lines, weights: Vector, ngrams: int, fit: _Fit) -> list[float]:
    """A rare n-gram is freer than a common one, given each word's weight in the data."""
    seen = [0.0] * ngrams
    for own, weight in zip(held, weights):
        for ngram in own:
            seen[ngram] += weight
    return [_NGRAM / (1 + weight / fit.well_seen) for weight in seen]


def _shares(links: Mapping[int, float], discounts: Vector) -> tuple[Sequence[int], Vector]:
    """
    >>> _shares({0: 2.0, 1: 1.0, 2: 2.0, 3: 0.0}, discounts=[1, 1, 0.5, 1])
    ((0, 1, 2), array('f', [0.5, 0.25, 0.25]))
    """
    claims = [strength * discounts[word] for word, strength in links.items()]
    whole = sum(claims)
    kept = [claim > _FAINTEST * whole for claim in claims]
    return (*compress(links, kept),), array("f", [x / whole for x in compress(claims, kept)])


def _solve(problem: _Problem, teacher: CompactMatrix) -> tuple[CompactMatrix, list[str]]:
    sums = Sums(teacher.width, USUAL_SIZE)
    rows = _fitted(problem, list(map(sums.pack, teacher)), sums)
    words = list(summed(rows, problem.words.examples))
    del rows[-len(words) :]
    _centre(words, problem.sources, sums)
    in_full = (sums.steps(word).tolist() for word in compress(words, problem.in_full))
    others = (word for word, is_full in zip(words, problem.in_full) if not is_full)
    letters = _letters(rows, _UNSEEN_GAIN, sums) + _letters(others, 1, sums)
    return CompactMatrix.of(shortened(steps, sums.step) for steps in in_full), letters


def _fitted(problem: _Problem, theirs: Sequence[int], sums: Sums) -> list[int]:
    means = (sums.mix(shares, map(theirs.__getitem__, own)) for own, shares in problem.translations)
    rows = sums.fit(problem.words, means)
    ours = summed(list(summed(rows, problem.words.examples)), problem.sources)
    left = list(map(sub, summed(theirs, problem.targets), ours))
    for feature, move in enumerate(sums.fit(problem.sentences, left)):
        rows[feature] += move
    return rows


def _centre(words: list[int], lines: Lines, sums: Sums) -> None:
    """Each word gives up the mean of the text in proportion to its length."""
    lengths = list(map(sums.length, words))
    whole = sum(map(lengths.__getitem__, chain.from_iterable(lines))) or 1.0
    longest, text = max(lengths) or 1.0, total(map(sums.steps, summed(words, lines)))
    shift = sums.pack([steps * sums.step * longest / whole for steps in text])
    for word, length in enumerate(lengths):
        words[word] -= sums.mix([length / longest], [shift])


def _fit_spelling(spelling: Design, vectors: CompactMatrix, gain: float) -> list[str]:
    sums = Sums(vectors.width, USUAL_SIZE)
    return _letters(sums.fit(spelling, map(sums.pack, vectors)), gain, sums)


def _letters(rows: Iterable[int], gain: float, sums: Sums) -> list[str]:
    return [as_letters(sums.steps(row), STEP / gain / sums.step) for row in rows]


def _blocks(vectors: Iterable[Vector], width: int) -> list[CompactMatrix]:
    count = -(-width // _WIDEST)
    edges = list(pairwise(width * part // count for part in range(count + 1)))
    blocks = [CompactMatrix(array("f"), end - first) for first, end in edges]
    for vector in vectors:
        for block, (first, end) in zip(blocks, edges):
            block.values.fromlist([*vector[first:end]])
    return blocks


def shortened(vector: Vector, scale: float = 1.0) -> list[float]:
    """`scale` times the vector, with the fewest decimals that keep its direction.

    >>> shortened([3.14159, 2.71828]), shortened([0.0314159, 0.0271828])
    ([3.0, 3.0], [0.031, 0.027])
    """
    typical = scale * hypot(*vector) / len(vector) ** 0.5
    digits = sum(typical < size for size in (1.5, 0.15, 0.05))
    return rounded(vector, digits, scale)
