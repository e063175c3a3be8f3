"""Write rows so that text stays text when a spreadsheet opens them, and read such text back."""

import re
from collections.abc import Iterable

# A spreadsheet would run it as a formula, or turn it into a date, a time or a shorter number.
# To our own readers, # would start a comment. Apostrophes may come first, so that every text
# has a written form of its own.
_NOT_SAFE = re.compile(r"'*(\s*[-=+@#＝＋－＠]|\d[-\d/:.,%eE ]*$)")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})")  # it is shown as it was written


def table_line(cells: Iterable[object], delimiter: str = "\t") -> str:
    """One row, with its line end. An apostrophe marks text that would be taken for something else.

    >>> table_line(["=1+1", "007", "'yan", 'a "b", c', -0.5, None], ",")
    '\\'=1+1,\\'007,\\'yan,"a ""b"", c",-0.5,\\n'
    """
    return delimiter.join(_cell(cell, delimiter) for cell in cells) + "\n"


def as_written(cell: str) -> str:
    """The text that `table_line` was given, without the apostrophe that it added."""
    return cell[1:] if cell[:1] == "'" and _needs_mark(cell[1:]) else cell


def _cell(value: object, delimiter: str) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = "'" + value if _needs_mark(value) else value
    # A spreadsheet may cut at semicolons whatever the file is called, and so start a formula.
    if delimiter in text or re.search(r'["\t\r\n]|[;,]\s*[-=+@]', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _needs_mark(text: str) -> bool:
    return bool(_NOT_SAFE.match(text)) and not _PLAIN_NUMBER.fullmatch(text)
