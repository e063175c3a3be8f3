"""What is particular to a script or a language."""

from skipgram.languages.scripts import strip_diacritics

__all__ = ["strip_diacritics"]
