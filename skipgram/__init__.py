"""Word vectors for languages with little text, in pure Python.

model = skipgram.fit("corpus.txt")
model.most_similar("ሰብ")
model.save("model.json")
"""

from importlib import import_module

from skipgram.errors import SkipgramError, UnknownWordError

TYPE_CHECKING = False  # importing `typing` for this would double the time that this file takes
if TYPE_CHECKING:
    from skipgram.bilingual.aligning import align
    from skipgram.bilingual.alignment import Alignment, load_alignment
    from skipgram.bilingual.scoring import evaluate_lexicon, evaluate_pairs
    from skipgram.classify import train_classifier
    from skipgram.classify.classifier import Classifier, load_classifier
    from skipgram.dictionary import build_dictionary
    from skipgram.evaluate import (
        compare,
        evaluate_analogies,
        evaluate_relatedness,
        evaluate_similarity,
    )
    from skipgram.export import export_model2vec
    from skipgram.graph import evaluate_coherence, read_graph, refine
    from skipgram.neighbors import WordVectors, load
    from skipgram.parallel.pairing import pair_sentences
    from skipgram.parallel.scoring import score_pairs
    from skipgram.search import Index, load_index
    from skipgram.teaching import teach
    from skipgram.tokenize import Tokenizer
    from skipgram.train import fit
    from skipgram.translator import Translator, load_translator, train_translator

__version__ = "0.3.0"
__all__ = [
    "Alignment",
    "Classifier",
    "Index",
    "SkipgramError",
    "Tokenizer",
    "Translator",
    "UnknownWordError",
    "WordVectors",
    "align",
    "build_dictionary",
    "compare",
    "evaluate_analogies",
    "evaluate_coherence",
    "evaluate_lexicon",
    "evaluate_pairs",
    "evaluate_relatedness",
    "evaluate_similarity",
    "export_model2vec",
    "fit",
    "load",
    "load_alignment",
    "load_classifier",
    "load_index",
    "load_translator",
    "pair_sentences",
    "read_graph",
    "refine",
    "score_pairs",
    "teach",
    "train_classifier",
    "train_translator",
]

# Each name is imported on first use, so nobody waits for a part that they do not need.
_HOMES = {
    "bilingual.aligning": ("align",),
    "bilingual.alignment": ("Alignment", "load_alignment"),
    "bilingual.scoring": ("evaluate_lexicon", "evaluate_pairs"),
    "classify": ("train_classifier",),
    "classify.classifier": ("Classifier", "load_classifier"),
    "dictionary": ("build_dictionary",),
    "evaluate": ("compare", "evaluate_analogies", "evaluate_relatedness", "evaluate_similarity"),
    "export": ("export_model2vec",),
    "graph": ("evaluate_coherence", "read_graph", "refine"),
    "neighbors": ("WordVectors", "load"),
    "parallel.pairing": ("pair_sentences",),
    "parallel.scoring": ("score_pairs",),
    "search": ("Index", "load_index"),
    "teaching": ("teach",),
    "tokenize": ("Tokenizer",),
    "train": ("fit",),
    "translator": ("Translator", "load_translator", "train_translator"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"skipgram.{module}"), name)
    raise AttributeError(f"module 'skipgram' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
