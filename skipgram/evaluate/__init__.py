"""Score vectors against people's judgements, always saying how much of a test they covered."""

from skipgram.evaluate.analogies import AnalogyScore, evaluate_analogies
from skipgram.evaluate.similarity import SimilarityScore, evaluate_similarity

__all__ = ["AnalogyScore", "SimilarityScore", "evaluate_analogies", "evaluate_similarity"]
