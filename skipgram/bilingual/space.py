"""Models of several languages, and whether they lie in one space so that they can be compared."""

import os
import warnings
from collections.abc import Sequence
from operator import mul
from random import Random
from typing import Protocol, runtime_checkable

from skipgram.errors import SkipgramError
from skipgram.files.saving import models_in
from skipgram.linalg import CompactMatrix, Matrix, Search, normalised
from skipgram.neighbors import ModelSource, WordVectors, as_model, load

_WORDS, _QUERIES = 2000, 200  # the commonest of each language, and how many look for neighbours
_FEWEST_WORDS = 100  # for the cosines to tell
_FLIPS = 3
_MARGIN = 0.015  # unrelated models gain under 0.01, and even a poor alignment gains 0.05
_CURE = "teach both with one teacher, or run align on them"


@runtime_checkable
class TwoModels(Protocol):
    """An `Alignment`, which is slow to import."""

    source: WordVectors
    target: WordVectors


Models = ModelSource | TwoModels  # a path is a model's file, or a folder from `teach` or `align`


def as_models(
    *sources: Models | None, most: int | None = None, limit: int | None = None
) -> list[WordVectors]:
    """The models that a user named, in any way, ready to be compared with one another.

    A folder or an alignment stands for its source language. The first one's target language comes
    last, unless there are `most` models already. `limit` reads only so many words of each file.
    """
    named = [_languages_of(source) for source in sources if source is not None]
    targets = [languages[1] for languages in named if len(languages) > 1]
    chosen = [*(languages[0] for languages in named), *targets[:1]][:most]
    return in_one_space(
        [
            load(model, limit=limit, contexts=False)
            if isinstance(model, str | os.PathLike)
            else as_model(model)
            for model in chosen
        ]
    )


def _languages_of(source: Models) -> Sequence[ModelSource]:
    if isinstance(source, TwoModels):
        return source.source, source.target
    is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
    return models_in(source) if is_folder and not isinstance(source, WordVectors) else [source]


def in_one_space(models: Sequence[WordVectors]) -> list[WordVectors]:
    """The models, without any dimensions that are private to a language, if they share a space."""
    if len(models) < 2 or _agree_on("alignment", models):
        return list(models)
    if all("space" in model.record.settings for model in models):
        if not _agree_on("space", models):
            raise SkipgramError(f"the models have different teachers, so two spaces; {_CURE}")
        return list(map(shared_part, models))
    for other in models[1:]:
        _check_by_neighbours(models[0], other)
    return list(models)


def shared_part(model: WordVectors) -> WordVectors:
    """A taught model without the dimensions that its text alone added."""
    record = model.record
    width = record.settings.get("taught_dimensions", model.dim)
    if width == model.dim:
        return model
    settings = {k: v for k, v in record.settings.items() if k != "dimensions_from_text_alone"}
    vectors = CompactMatrix.of(row[:width] for row in record.vectors)
    return WordVectors(record._replace(vectors=vectors, settings=settings))


def _agree_on(setting: str, models: Sequence[WordVectors]) -> bool:
    first, *others = (model.record.settings.get(setting) for model in models)
    return first is not None and all(other == first for other in others)


def _check_by_neighbours(source: WordVectors, target: WordVectors) -> None:
    """For models that do not say which space they are in.

    Flipping the signs of some axes keeps a model's shape, but turns it away from any other. So in
    one space, words have nearer neighbours in the other language than they do after such a flip.
    """
    if source.dim != target.dim:
        raise SkipgramError(f"the models have {source.dim} and {target.dim} dimensions; {_CURE}")
    ours, theirs = source.record.settings, target.record.settings
    if min(len(source), len(target)) >= _FEWEST_WORDS:
        aligned = _gain_over_flips(_commonest(source), _commonest(target)) > _MARGIN
    elif aligned := not ("solver" in ours and "solver" in theirs):  # each training has its own axes
        warnings.warn("too few words to tell whether the models are aligned", stacklevel=5)
    if not aligned:
        raise SkipgramError(
            f"the models are not in one space, so comparing them would mean nothing; {_CURE}"
        )


def _commonest(model: WordVectors) -> Matrix:
    return normalised(model.vectors[row] for row in model.record.rows_by_frequency()[:_WORDS])


def _gain_over_flips(source: Matrix, target: Matrix) -> float:
    search, queries = Search(target), source[:: len(source) // _QUERIES or 1]

    def mean_best_cosine(signs: list[int]) -> float:
        found = search.nearest_many([list(map(mul, signs, query)) for query in queries], 1)
        return sum(cosine for [(_, cosine)] in found) / len(found)

    dim, rng = len(source[0]), Random(0)
    flipped = max(mean_best_cosine(rng.choices((-1, 1), k=dim)) for _ in range(_FLIPS))
    return mean_best_cosine([1] * dim) - flipped
