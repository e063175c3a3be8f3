"""Scripture in USFM: the text of each verse, without headings, notes or Strong's numbers."""

import re
from collections import Counter
from collections.abc import Iterator

from skipgram.corpus.formats import Passage
from skipgram.files.text import TextFile, numbered_lines

# These begin a paragraph that is not part of a verse: names, titles, headings, introductions.
_HEADING = (
    r"(?:id|ide|usfm|sts|rem|h|toca?|mte?|ms|mr|sr?|sp|sd|r|d|qa|c[ldp]?|periph|i(?!t\b)[a-z]+)"
)
_BODY = r"(?:v|p|m|po|pr|pc|pm[ocr]?|pi|ph|mi|nb|cls|b|q[rcmd]?|l[hfi]|lim|tr)"
_PARAGRAPH = re.compile(rf"(\\(?:(?P<body>{_BODY})|{_HEADING})\d?)(?![\w*])")
# Footnotes, cross references, figures and other numberings.
_NOTE = r"(?s)\\(f|fe|ef|x|ex|fig|rq|[cv]a|vp)\s(?:(?!\\\1\s).)*?\\\1\*"
_MARKER = r"\|[^\\|]*(?=\\)|\\\+?(?:[a-z][a-z\d-]*)?(?:\*| ?)"  # with a word's attributes


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    first, in_body = 1, True
    verse: list[str] = []
    for number, line in numbered_lines(file, file.name):
        before, *pieces = _PARAGRAPH.split(line)
        verse += [before] * in_body
        for marker, body, text in zip(pieces[::3], pieces[1::3], pieces[2::3]):
            in_body = body is not None
            if marker in ("\\v", "\\c"):
                yield first, _plain(verse, dropped)
                first, verse, text = number, [], re.sub(r"^\s*[^\s\\]+", "", text)
            if in_body:
                verse.append(text)
            elif text.strip():
                dropped["titles and headings"] += 1
    yield first, _plain(verse, dropped)


def _plain(verse: list[str], dropped: Counter[str]) -> str:
    text, notes = re.subn(_NOTE, "", " ".join(verse))
    dropped["footnotes and references"] += notes
    return " ".join(re.sub(_MARKER, "", text).replace("~", " ").replace("//", " ").split())
