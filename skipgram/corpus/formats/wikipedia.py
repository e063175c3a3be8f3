"""Wikipedia as WikiExtractor leaves it: a title and paragraphs in a <doc>, or in JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape

from skipgram.corpus.formats import Passage
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, numbered_lines
from skipgram.tables.texts import text_rows

# Switches, placeholders, templates and the targets of links, which the extractor lets through.
_LEFT_OVER = r"__[A-Z]+__|\b(?:formula|codice)_\d+|(?:Section|BULLET):{4}|\{\{[^{}\n]*\}\}"
_LEFT_OVER += r"|\[\[(?:[^][|\n]*\|)*|\]\]"


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    start = file.peek().lstrip()
    if start.startswith("<mediawiki"):
        raise SkipgramError(
            f"{file.name} is a wiki's dump, full of templates; give what WikiExtractor makes of it"
        )
    articles = text_rows(file, ["text"], dropped) if start[0] == "{" else _docs(file, dropped)
    for first, paragraphs in articles:
        text, found = re.subn(_LEFT_OVER, "", "\n".join(paragraphs))
        dropped["tags"] += found
        yield first, text


def _docs(file: TextFile, dropped: Counter[str]) -> Iterator[tuple[int, list[str]]]:
    first, title = 1, None
    paragraphs: list[str] = []
    for number, line in numbered_lines(file, file.name):
        if line.lstrip().startswith(("<doc ", "</doc>")):
            yield first, paragraphs
            named = re.search(' title="(.*)"', line)
            first, title, paragraphs = number, unescape(named[1]) if named else None, []
        elif title and unescape(line.strip()) == title:
            dropped["titles and headings"] += 1
            title = None
        elif line.strip():
            paragraphs.append(line)
            title = None
    yield first, paragraphs
