"""The forms that text comes in, besides tables, and how each is known.

Each is a module here, imported when a file needs it. Its `read(file, dropped)` gives the file's
passages, each with the line on which it starts, and counts in `dropped` what it leaves out.
"""

import re
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from typing import NamedTuple

from skipgram.files.text import TextFile, numbered_lines

Passage = tuple[int, str]


class Format(NamedTuple):
    module: str
    description: str  # as in "read a.srt as subtitles"
    suffixes: str
    start: str | None = None  # a pattern for the start of such a file
    is_collection: bool = False  # its passages are documents in their own right

    def read(self, file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
        passages: Iterator[Passage] = import_module(f"{__name__}.{self.module}").read(file, dropped)
        return passages


_WIKIPEDIA = r'<doc id="|<mediawiki\b|\{"id": "\d+", ("revid": "\d*", )?"url": "[^"]*", "title":'
_TAGGED = Format("tagged", "tagged words", ".conll .iob .iob2 .bio .vert .vrt")
CHAT = Format("chat", "a chat", "", is_collection=True)
FORMATS = (
    Format("docx", "Word text", ".docx .docm"),
    Format("html", "HTML", ".html .htm .xhtml", r"(?i)(<\?xml.*>\s*)?<(!doctype html|html\b)"),
    Format("wikipedia", "Wikipedia articles", "", _WIKIPEDIA, is_collection=True),
    Format("conllu", "CoNLL-U", ".conllu", r"(#.*\n+)*1(-\d+)?(\t[^\t\n]+){9}\n"),
    Format("usfm", "USFM", ".usfm", r"\\id \w{3}\b|(\\.*\n+)*?\\v \d"),
    Format("subtitles", "subtitles", ".srt .vtt", r"WEBVTT\b|(\d+ *\n+)?\d[\d:,.]{6,} *--> *\d"),
    _TAGGED,
)


def format_named(file: TextFile) -> Format | None:
    """The format that the file's extension stands for."""
    return next((format for format in FORMATS if file.suffix in format.suffixes.split()), None)


def format_seen(file: TextFile) -> Format | None:
    """The format that the file's first lines are in."""
    from skipgram.corpus.formats import chat, tagged

    start = file_start(file)
    for format in FORMATS:
        if format.start and re.match(format.start, start):
            return format
    return CHAT if chat.is_chat(file) else _TAGGED if tagged.is_tagged(start) else None


def file_start(file: TextFile) -> str:
    """The text by which a file of any name is known."""
    return file.peek()[:3000].lstrip()


def stanzas(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines between blank ones, with the number of its first."""
    for is_blank, group in groupby(
        numbered_lines(file, file.name), lambda line: not line[1].strip()
    ):
        if not is_blank:
            numbers, lines = zip(*group)
            yield numbers[0], list(lines)
