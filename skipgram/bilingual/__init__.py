"""Two languages in one space."""

from skipgram.bilingual.alignment import Alignment, LexiconScore, load_alignment
from skipgram.bilingual.scoring import evaluate_lexicon
from skipgram.bilingual.training import align

__all__ = ["Alignment", "LexiconScore", "align", "evaluate_lexicon", "load_alignment"]
