"""A bilingual dictionary, for people to read and correct."""

from skipgram.dictionary.building import build_dictionary
from skipgram.dictionary.entries import Dictionary, Entry

__all__ = ["Dictionary", "Entry", "build_dictionary"]
