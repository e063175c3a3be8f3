"""A bilingual dictionary, for people to read and correct.

pairs -> side, stems -> affinity -> links -> phrases -> senses -+-> entries
a translator or an alignment -> learned ------------------------+
"""

from skipgram.dictionary.building import build_dictionary
from skipgram.dictionary.entries import Dictionary, Entry

__all__ = ["Dictionary", "Entry", "build_dictionary"]
