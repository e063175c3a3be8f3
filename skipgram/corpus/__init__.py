"""Users' text, from wherever they keep it."""

from skipgram.corpus.reader import Corpus, Source

__all__ = ["Corpus", "Source"]
