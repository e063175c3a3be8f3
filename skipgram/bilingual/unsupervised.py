"""First pairs from nothing but the shapes of two clouds of vectors."""

from skipgram.bilingual.induction import matches, principal_coordinates
from skipgram.bilingual.mapping import Pairs, paired, principal_axes, procrustes
from skipgram.errors import SkipgramError
from skipgram.linalg import Matrix, Search, dot_products, normalised
from skipgram.neighbors import WordVectors

FEWEST_WORDS, FEWEST_DIMENSIONS = 100, 8  # below either, unrelated clouds often seem to match
_PROFILE_WORDS = 1000
_TWIN_AXES, _TWIN_WORDS, _TWIN_ROUNDS = 32, 600, 4
_CLEAR = 0.7  # a match is clear if its squared distance is under this share of the runner-up's


def check_size(source: WordVectors, target: WordVectors) -> None:
    for name, model in (("source", source), ("target", target)):
        if len(model) < FEWEST_WORDS or model.dim < FEWEST_DIMENSIONS:
            raise SkipgramError(
                f"the {name} model, with {len(model):,} words in {model.dim} dimensions, is too "
                f"small to align, as it would match any other; it takes {FEWEST_WORDS} words and "
                f"{FEWEST_DIMENSIONS} dimensions, so train on more text, or give `lexicon`"
            )


def profile_guesses(xs: Matrix, ys: Matrix) -> Pairs:
    """VecMap's start: a word and its translation have much the same sorted similarities.

    The commonest words must come first. Few of the pairs are right, but more than by chance.
    """
    size = min(_PROFILE_WORDS, len(xs), len(ys))
    forward, backward = matches(_profiles(xs[:size]), _profiles(ys[:size]))
    return [*enumerate(forward), *((i, j) for j, i in enumerate(backward))]


def _profiles(rows: Matrix) -> Matrix:
    """Each row of the root of the similarity matrix, sorted."""
    spreads, axes = principal_axes(rows)
    scaled = [[x / s**0.25 for x in axis] for s, axis in zip(spreads, axes) if s > 1e-3] or axes
    roots = dot_products(rows, scaled)
    return normalised(list(map(sorted, dot_products(roots, roots))))


def twins(xs: Matrix, ys: Matrix) -> Pairs:
    """Pairs if one cloud is nearly a turned copy of the other, in any order of rows; else none.

    Such clouds have the same principal axes, and each word has one clear match.
    """
    dim = min(_TWIN_AXES, len(xs[0]), len(ys[0]))
    short_xs, short_ys = (principal_coordinates(rows, rows, dim) for rows in (xs, ys))
    stride = max(len(xs) // _TWIN_WORDS, 1)
    rows = range(0, len(xs), stride)
    pairs, _ = _clearest(rows, [short_xs[i] for i in rows], Search(short_ys))
    search = Search(ys)
    for done in range(1, _TWIN_ROUNDS + 1):
        rows = range(done % stride, len(xs), stride)  # new words, which the rotation was not fit to
        rotation = procrustes(*paired(xs, ys, pairs))
        pairs, are_clear = _clearest(rows, dot_products([xs[i] for i in rows], rotation), search)
    return pairs if are_clear else []


def _clearest(rows: range, queries: Matrix, search: Search) -> tuple[Pairs, bool]:
    """The clearer two thirds of the nearest matches, and whether all of those are clear."""
    ranked = sorted(
        ((1 - best) / max(1 - second, 1e-9), i, j)
        for i, ((j, best), (_, second)) in zip(rows, search.nearest_many(queries, 2))
    )
    kept = ranked[: 2 * len(ranked) // 3]
    return [(i, j) for _, i, j in kept], kept[-1][0] < _CLEAR
