"""When teaching has little to go on, vectors trained on the text alone carry the model.

They go in further dimensions, where the teacher's words have zeros. So the cosine of two source
words is a weighted mean of the two models' cosines, and a sentence still has the same best match.
"""

import warnings
from array import array
from collections.abc import Sequence
from math import hypot, sqrt
from typing import Any, NamedTuple

from skipgram.bilingual.teaching.weights import shortened
from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix, Vector
from skipgram.neighbors import WordVectors
from skipgram.train import fit

_WEIGHT = 0.3  # of the trained part, were all the text translated
_LEAST_WEIGHT = 0.5  # below this, the part does not repay its time and room
_FEWEST_TOKENS = 50_000  # to train a part that adds to a teacher trained on as little


class TrainedPart(NamedTuple):
    weight: float  # its length, where that of the taught part is 1
    dim: int | None = None


_WITH_NO_TEACHER = TrainedPart(0.6, dim=50)


def trained_part(tokens: int, translated: int, has_teacher: bool) -> TrainedPart | None:
    """How much to add for a text of so many `tokens`, of which some were `translated`."""
    if (weight := _WEIGHT * sqrt(tokens / translated)) >= _LEAST_WEIGHT:
        return TrainedPart(weight)
    return None if has_teacher or tokens < _FEWEST_TOKENS else _WITH_NO_TEACHER


def train_quietly(text: Source, **options: Any) -> WordVectors | None:
    """None for text that teaches nothing alone, such as a list of words."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they would advise on settings that `teach` does not have
        try:
            return fit(text, **options)
        except SkipgramError:
            return None


def joined(
    keys: Sequence[str], taught: CompactMatrix, trained: WordVectors, weight: float
) -> CompactMatrix:
    """Each taught vector followed by the trained one, and as long as it was."""
    shrink = 1 / hypot(1, weight)

    def join(key: str, vector: Vector) -> Vector:
        other = trained.get(key) or [0.0] * trained.dim
        scale = shrink * weight * hypot(*vector) / (hypot(*other) or 1.0)
        return shortened(vector, shrink) + shortened(other, scale)

    return CompactMatrix.of(map(join, keys, taught))


def padded(vectors: CompactMatrix, width: int) -> CompactMatrix:
    zeros = array("d", [0.0] * (width - vectors.width))
    return CompactMatrix.of(row + zeros for row in vectors) if zeros else vectors
