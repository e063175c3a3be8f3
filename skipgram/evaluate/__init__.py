"""Score vectors against people's judgements, always saying how much of a test they covered."""

from skipgram.evaluate.words import (
    AnalogyScore,
    SimilarityScore,
    evaluate_analogies,
    evaluate_similarity,
)

__all__ = ["AnalogyScore", "SimilarityScore", "evaluate_analogies", "evaluate_similarity"]
