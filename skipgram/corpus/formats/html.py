"""Web pages: the text that a browser shows, a paragraph at a time, without the menus."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from skipgram.corpus.formats import Passage
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile

LONGEST_TAG = 1 << 24  # characters in a tag, comment or script; a tag may hold a whole image

_UNSEEN = {
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "nav",
    "select",
    "button",
    "iframe",
    "rt",
}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]|title"
)


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    if '<div class="message ' in file.peek() and 'class="from_name"' in file.peek():
        from skipgram.corpus.formats.chat import without_names

        page = _TelegramPage(dropped)
        return without_names(list(page.read(file)), page.senders, dropped)
    return _Page(dropped).read(file)


class _Page(HTMLParser):
    def __init__(self, dropped: Counter[str]) -> None:
        super().__init__()
        self._dropped = dropped
        self._paragraphs: list[Passage] = []
        self._pieces: list[str] = []  # of the paragraph that is being read
        self._line = 1
        self._unseen: list[str] = []  # the open element that hides its text, and others so named
        self._keeps_lines = False

    def read(self, file: TextFile) -> Iterator[Passage]:
        try:
            for block in file:
                self.feed(block)
                if len(self.rawdata) > LONGEST_TAG:
                    raise AssertionError(f"a tag of over {LONGEST_TAG:,} characters")
                yield from self._paragraphs
                self._paragraphs.clear()
            if not self.rawdata.startswith("<"):  # else the page was cut off inside a tag
                self.close()
        except AssertionError as error:  # which is how the parser objects
            raise SkipgramError(
                f"{file.name}, line {self.getpos()[0]}: the HTML is damaged ({error}); "
                "save the page as text"
            ) from None
        self._end_paragraph()
        yield from self._paragraphs

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._dropped["tags"] += 1
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN:
            self._unseen.append(tag)
            self._dropped["scripts, styles and menus"] += 1
        if _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        self._keeps_lines |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        self._dropped["tags"] += 1
        if tag in self._unseen[:1]:
            self._unseen.pop()
        elif tag == "ruby" and self._unseen[:1] == ["rt"]:  # whose end tag is optional
            self._unseen.clear()
        if _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        self._keeps_lines &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unseen and (self._pieces or data.strip()):
            self._line = self._line if self._pieces else self.getpos()[0]
            self._pieces.append(data)

    def _end_paragraph(self) -> None:
        if text := "".join(self._pieces):
            text = text if self._keeps_lines else re.sub(r"[ \t\n]+", " ", text)
            self._paragraphs.append((self._line, text))
            self._pieces.clear()


class _TelegramPage(_Page):
    """A chat as Telegram exports it, where a division's class says what it holds."""

    def __init__(self, dropped: Counter[str]) -> None:
        super().__init__(dropped)
        self.senders: set[str] = set()
        self._holds: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        super().handle_starttag(tag, attrs)
        if tag == "div":
            self._holds = dict(attrs).get("class")

    def handle_data(self, data: str) -> None:
        if self._holds == "text":
            super().handle_data(data)
        elif self._holds == "from_name":
            self.senders.add(data.strip())
