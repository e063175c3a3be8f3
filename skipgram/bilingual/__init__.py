"""Two languages in one space."""

from skipgram.bilingual.alignment import Alignment, LexiconScore, as_alignment, load_alignment
from skipgram.bilingual.matching import PairScore
from skipgram.bilingual.scoring import evaluate_lexicon, evaluate_pairs
from skipgram.bilingual.training import align

__all__ = [
    "Alignment",
    "LexiconScore",
    "PairScore",
    "align",
    "as_alignment",
    "evaluate_lexicon",
    "evaluate_pairs",
    "load_alignment",
]
