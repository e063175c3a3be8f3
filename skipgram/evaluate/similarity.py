"""Word similarity: do the cosines order pairs of words as people do?"""

from collections.abc import Sequence
from itertools import groupby
from statistics import correlation
from typing import NamedTuple

from skipgram.evaluate.files import Test, read_rated_pairs
from skipgram.evaluate.matching import Matcher
from skipgram.linalg import dot
from skipgram.neighbors import ModelSource, as_model
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.columns import ColumnName
from skipgram.vectors.lookup import check_same_space


class SimilarityScore(NamedTuple):
    """Correlations from -1 to 1, or None where too few pairs were covered to have one."""

    spearman: float | None
    pearson: float | None
    coverage: float
    covered: int
    total: int


def evaluate_similarity(
    model: ModelSource,
    path: Test,
    *,
    other: ModelSource | None = None,
    subwords: bool = False,
    first_column: ColumnName | None = None,
    second_column: ColumnName | None = None,
    score_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> SimilarityScore:
    """Score a file or a list of (word, word, rating), skipping pairs with an unknown word.

    With `subwords`, such words get vectors from their spelling. With `other`, a model in the same
    space, the second word of each pair is looked up there.
    """
    report = as_reporter(progress)
    pairs = read_rated_pairs(path, encoding, first_column, second_column, score_column)
    model = as_model(model, contexts=False)
    left = right = Matcher(model, subwords=subwords)
    if other is not None:
        other = as_model(other, contexts=False)
        check_same_space(model, other)
        right = Matcher(other, subwords=subwords)
    cosines, ratings = [], []
    for done, (first, second, rating) in enumerate(pairs, 1):
        if (x := left.direction(first)) and (y := right.direction(second)):
            cosines.append(round(dot(x, y), 12))  # so that equal cosines tie
            ratings.append(rating)
        report(Progress("similarity", done, len(pairs)))
    return SimilarityScore(
        spearman=_pearson(ranks(cosines), ranks(ratings)),
        pearson=_pearson(cosines, ratings),
        coverage=len(cosines) / len(pairs),
        covered=len(cosines),
        total=len(pairs),
    )


def ranks(values: Sequence[float]) -> list[float]:
    """Each value's place in rising order; equal values share the mean of their places.

    >>> ranks([7, 3, 7, 9])
    [2.5, 1.0, 2.5, 4.0]
    """
    places, below = {}, 0
    for value, run in groupby(sorted(values)):
        size = len(list(run))
        places[value] = below + (size + 1) / 2
        below += size
    return [places[value] for value in values]


def _pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    return correlation(xs, ys) if len(set(xs)) > 1 and len(set(ys)) > 1 else None
