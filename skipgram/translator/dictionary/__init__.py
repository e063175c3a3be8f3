"""A bilingual dictionary, for people to read and correct.

pairs -> side (with stems) -> links -> phrases -> senses -+-> entries
a folder -----------------------------------> folders ----+
"""

from skipgram.translator.dictionary.building import build_dictionary
from skipgram.translator.dictionary.entries import Dictionary, Entry

__all__ = ["Dictionary", "Entry", "build_dictionary"]
