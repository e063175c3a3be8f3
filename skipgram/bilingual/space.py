"""The one way to take a model, a folder or a path, or several that are to be compared."""

import os
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from skipgram.files.saving import models_in
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import ModelSource, WordVectors, as_model, load
from skipgram.vectors.space import shared_width, taught_width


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
    """The models, if they share a space. No private dimensions are left that could meet others."""
    for other in models[1:]:
        shared_width(models[0], other)
    private = sum("dimensions_from_text_alone" in model.record.settings for model in models)
    if private < 2 and len({model.dim for model in models}) < 2:
        return list(models)
    return list(map(shared_part, models))


def shared_part(model: WordVectors) -> WordVectors:
    """A taught model without the dimensions that its text alone added."""
    record, width = model.record, taught_width(model)
    if width == model.dim:
        return model
    return WordVectors(
        record._replace(
            vectors=CompactMatrix.of(row[:width] for row in record.vectors),
            parts=record.parts and record.parts.narrowed(width),
            settings={
                k: v for k, v in record.settings.items() if k != "dimensions_from_text_alone"
            },
        )
    )
