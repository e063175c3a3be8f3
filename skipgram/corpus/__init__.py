"""Users' text, from wherever they keep it."""

from skipgram.corpus.documents import Document, read_documents
from skipgram.corpus.reader import Corpus
from skipgram.corpus.sources import Source

__all__ = ["Corpus", "Document", "Source", "read_documents"]
