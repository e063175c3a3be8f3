"""The errors that bad input causes."""


class SkipgramError(Exception):
    """Bad input. The message is one line that names the cause and the cure."""


class UnknownWordError(SkipgramError, KeyError):
    """A word that has no vector. It is a KeyError too, as a failed look-up should be."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes
