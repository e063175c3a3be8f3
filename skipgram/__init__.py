"""Word vectors for languages with little text, in pure Python."""

from skipgram.errors import SkipgramError

__all__ = ["SkipgramError"]
__version__ = "0.1.0"
