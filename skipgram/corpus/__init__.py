"""Users' text, from wherever they keep it."""

from skipgram.corpus.inputs import Source
from skipgram.corpus.reader import Corpus, Document, read_documents, read_passages

__all__ = ["Corpus", "Document", "Source", "read_documents", "read_passages"]
