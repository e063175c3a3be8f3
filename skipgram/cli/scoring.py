"""Old names for the tables of `evaluate`."""

from skipgram.cli.judging import _aligned as aligned
from skipgram.cli.judging import _tables as tables

__all__ = ["aligned", "tables"]
