"""When few sentences are translated, vectors trained on the text alone carry the model.

They go in further dimensions, where the teacher's words have zeros. So the cosine of two source
words is a weighted mean of the two models' cosines, and a sentence still has the same best match.
"""

import warnings
from array import array
from collections.abc import Sequence
from math import hypot, sqrt

from skipgram.bilingual.teaching.weights import shortened
from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix, Vector
from skipgram.neighbors import WordVectors
from skipgram.progress import Reporter
from skipgram.train import fit

_WEIGHT = 0.3  # of the trained part against the taught, were all the text translated
_LEAST_WEIGHT = 0.5  # below this, the part does not repay its time and room


def weight_of_text(tokens: int, translated: int) -> float:
    """The length of a vector's trained part, where that of its taught part is 1."""
    weight = _WEIGHT * sqrt(tokens / translated)
    return weight if weight >= _LEAST_WEIGHT else 0.0


def train_quietly(text: Source, seed: int, workers: int, report: Reporter) -> WordVectors | None:
    """None for text that teaches nothing alone, such as a list of words."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they would advise on settings that `teach` does not have
        try:
            return fit(text, seed=seed, workers=workers, progress=report)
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
