"""Translation, dictionary first: from sentence pairs, or from two aligned models.

rates, order, names, negation -> lexicon -> gloss -+-----------------------------------+-> pipeline
                                                   +-> choices -> network -> decoding -+

`training` learns it all, with `fitting` for the network, and `text` cuts a line into words.
"""

from skipgram.translator.gloss import Gloss, Translation
from skipgram.translator.pipeline import Translator, load_translator
from skipgram.translator.scoring import bleu, chrf
from skipgram.translator.training import train_translator

__all__ = [
    "Gloss",
    "Translation",
    "Translator",
    "bleu",
    "chrf",
    "load_translator",
    "train_translator",
]
