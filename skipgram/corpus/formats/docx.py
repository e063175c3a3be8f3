"""Word documents: the paragraphs of the body, of its tables and text boxes, and of its notes."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from skipgram.corpus.formats import Passage
from skipgram.errors import SkipgramError
from skipgram.files.markup import elements
from skipgram.files.text import TextFile

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n"}
# Styles; tracked changes; a copy of a text box for older programs; a reading printed over a word.
_UNSEEN = ("pPr", "del", "moveFrom", "Fallback", "rt")


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """A paragraph's number stands for its line."""
    parts = file.parts()
    body = [name for name in parts if re.fullmatch(r"word/document\d*\.xml", name)]
    if not body:
        raise SkipgramError(f"{file.name} is not a Word document; save it again as .docx")
    notes = [name for name in parts if re.fullmatch(r"word/(foot|end)notes\.xml", name)]
    paragraphs = (found for name in body + notes for _, found in elements(parts[name], "p"))
    for number, paragraph in enumerate(paragraphs, 1):
        yield number, "".join(_text(paragraph))
    for name in parts:
        if re.fullmatch(r"word/(header|footer|comments)\d*\.xml", name):
            texts = ("".join(_text(paragraph)) for _, paragraph in elements(parts[name], "p"))
            dropped["page headers, footers and comments"] += sum(map(bool, texts))


def _text(element: Element) -> Iterator[str]:
    for child in element:
        if child.tag == "t":
            yield child.text or ""
        elif child.tag not in _UNSEEN:
            yield _CHARACTERS.get(child.tag, "")
            yield from _text(child)
            if child.tag == "p":
                yield "\n"
