"""Score vectors against people's judgements, always saying how much of a test they covered.

Each score is a float with a 95% `interval`, and `compare` tests two of them on the same rows.
"""

from skipgram.evaluate.scores import (
    AnalogyScore,
    RelatednessScore,
    SimilarityScore,
    evaluate_analogies,
    evaluate_relatedness,
    evaluate_similarity,
)
from skipgram.linalg.intervals import Difference, compare

__all__ = [
    "AnalogyScore",
    "Difference",
    "RelatednessScore",
    "SimilarityScore",
    "compare",
    "evaluate_analogies",
    "evaluate_relatedness",
    "evaluate_similarity",
]
